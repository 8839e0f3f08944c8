import os
import shutil
from dataclasses import replace
from importlib.util import find_spec

import pytest

from tests.browser.lab import LAPTOP, PATIENCE_MS, chromium, find_chromium, jupyterlab


def needs(found, words):
    """Skip a test whose tool is missing; but in CI, fail."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(words)


@pytest.fixture(scope="session")
def browser():
    needs(find_chromium(), "No Chromium on PATH. Install it, or set CHROMIUM to a Chrome or Edge program.")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    with jupyterlab(browser, tmp_path_factory.mktemp("course")) as running:
        yield running


@pytest.fixture(params=["JupyterLab", "Notebook 7"])
def front(request, lab):
    """Like `lab`, in each front end."""
    if request.param == "JupyterLab":
        return lab
    needs(find_spec("notebook"), "Notebook 7 is not installed.")
    return replace(lab, front_end="notebooks")


@pytest.fixture(scope="module")
def firefox():
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    needs(program and driver and find_spec("selenium"), "Firefox, geckodriver or selenium is missing.")
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as running:
        running.set_window_size(LAPTOP["width"], LAPTOP["height"] + 90)  # with the browser's own bars
        running.set_script_timeout(PATIENCE_MS / 1000)
        yield running
