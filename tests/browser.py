"""Opens a page in a real browser."""

import json
import os
import shutil
from contextlib import ExitStack, closing, contextmanager
from functools import cache

import pytest
from playwright.sync_api import sync_playwright

from tests.firefox import opened_in_firefox

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "chrome")


_running = ExitStack()


@cache
def _chromium():
    """Launching takes longer than most tests, so those of one module share a browser."""
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        assert not os.environ.get("CI"), "the browser tests need Chromium"
        pytest.skip("no Chromium on the PATH, and CHROMIUM is not set")
    playwright = _running.enter_context(sync_playwright())
    _running.callback(_chromium.cache_clear)
    return _running.enter_context(closing(playwright.chromium.launch(executable_path=program)))


def close_browser():
    """Playwright keeps an event loop running, which would get in the way of other modules."""
    _running.close()


@contextmanager
def opened(path, width=1000):
    """Yields playwright's page. Leaving checks that it fetched nothing and raised nothing."""
    with closing(_chromium().new_page(viewport={"width": width, "height": 800})) as page:
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(path.as_uri())
        yield page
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
