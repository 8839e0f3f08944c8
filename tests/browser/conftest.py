import os

import pytest

from tests.browser.lab import chromium, find_chromium, jupyterlab


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("No Chromium on PATH. Install it, or set CHROMIUM to a Chrome or Edge program.")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    with jupyterlab(browser, tmp_path_factory.mktemp("course")) as running:
        yield running
