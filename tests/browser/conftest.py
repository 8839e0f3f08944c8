import os
from dataclasses import replace
from importlib.util import find_spec

import pytest

from tests.browser.lab import chromium, find_chromium, jupyterlab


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
