import subprocess
import sys

import pytest

from tests.browser.driver import Reader, find_browser, serving


@pytest.fixture(scope="session")
def browser(pytestconfig):
    sync_api = pytest.importorskip("playwright.sync_api", reason="The browser tests need Playwright.")
    with sync_api.sync_playwright() as playwright:
        if not find_browser(playwright) and pytestconfig.getoption("--install-browser"):
            subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=False)
        if not (path := find_browser(playwright)):
            pytest.skip("The browser tests need Chrome or Chromium, on PATH or in BROWSER_PATH.")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def url(browser):
    with serving() as address:
        yield address


@pytest.fixture(scope="session")
def context(browser):
    """Shared, for its cache of scripts. Each page still has its own session and tab storage."""
    return browser.new_context(viewport={"width": 1366, "height": 768})


@pytest.fixture
def reader(context, url):
    with context.new_page() as page:
        reader = Reader(page, url)
        yield reader
        assert reader.faults == []


@pytest.fixture
def offline(browser, tmp_path):
    """A reader of the files in `tmp_path`, with no network."""
    with browser.new_page(viewport={"width": 1366, "height": 768}, offline=True) as page:
        reader = Reader(page, tmp_path.as_uri())
        yield reader
        assert reader.faults == []
