"""Opens a page in a real browser."""

import json
import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from tests.firefox import opened_in_firefox

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "chrome")


@contextmanager
def opened(path, width=1000):
    """Yields playwright's page. Leaving checks that it fetched nothing and raised nothing."""
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        assert not os.environ.get("CI"), "the browser tests need Chromium"
        pytest.skip("no Chromium on the PATH, and CHROMIUM is not set")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        page = browser.new_page(viewport={"width": width, "height": 800})
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(path.as_uri())
        yield page
        browser.close()
    fetched = {url.partition("#")[0] for url in requests if not url.startswith("data:")}
    assert fetched == {path.as_uri()}
    assert errors == []


in_both_browsers = pytest.mark.parametrize(
    "open_page", [opened, opened_in_firefox], ids=["chromium", "firefox"]
)
"""For a test that needs only the page's `evaluate`, `click` and `reload`."""


def text_of(page, selector):
    return page.evaluate(f"document.querySelector({json.dumps(selector)}).innerText")


def is_in_view(page, selector):
    """Whether the element is shown, and lies in the window from its top to its bottom."""
    return page.evaluate(
        f"""(element => {{
            const {{ top, bottom }} = element.getBoundingClientRect();
            return element.checkVisibility() && top >= -1 && bottom <= innerHeight + 1;
        }})(document.querySelector({json.dumps(selector)}))"""
    )
