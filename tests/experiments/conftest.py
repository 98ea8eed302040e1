import pytest

from meeplesim._src.analysis.output import html


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing them would take most of a test's time."""
    monkeypatch.setitem(html._templates().filters, "images", lambda *_: [])
    html._templates().cache.clear()
    yield
    html._templates().cache.clear()
