"""Reports in a real browser, and users' text wherever it is shown."""

import base64
import html
import re

import pytest

import meeplesim as ms
from tests.browser import opened
from tests.command_line import run_process
from tests.small import SMALL_STUDIES, small_study

NAME = "<script>x</script> $x^{$ [bold]规则 & more"


@pytest.mark.parametrize("command", SMALL_STUDIES)
def test_a_report_shows_its_figures_on_a_phone_and_fetches_nothing(command, tmp_path):
    result = small_study(command, report=tmp_path / "report.html")
    with opened(tmp_path / "report.html", width=390) as page:
        widths = page.eval_on_selector_all("img", "all => all.map(img => img.naturalWidth)")
        assert len(widths) == len(result.figures) > 0 and min(widths) > 300
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        findings = page.locator(".findings li").all_inner_texts()
        assert [text.replace("\u00a0", " ") for text in findings] == result.findings
        closing = page.locator("h2").all_inner_texts()[-3:]
        assert closing == ["Rules used", "Assumed rules", "Reproduce this"]
        assert page.inner_text("pre") == result.command


def test_a_name_stays_text_everywhere():
    result = ms.compare("cardcassonne", {NAME: "no-wilds"}, games=100, seed=1)
    page = result.to_html()
    for text in (page, result._repr_html_()):
        assert "<script>" not in text and NAME in html.unescape(text)
    figure = base64.b64decode(re.search(r'base64,(.*?)"', page)[1]).decode()
    assert "$x^{$" in figure and "规则" in figure and "<script>" not in figure
    assert NAME in " ".join(repr(result).split())


def test_a_name_stays_text_on_the_replay_page(tmp_path):
    random = ms.strategy("lost-cities", name=NAME)(lambda view: ms.legal_moves(view)[-1])
    ms.replay(
        "lost-cities", strategies=random, plain=True, variants="short", report=tmp_path / "a.html"
    )
    with opened(tmp_path / "a.html") as page:
        assert NAME in page.inner_text("#seats")


def test_every_axis_is_labelled():
    result = small_study("simulate", "lost-cities-board")
    for name in result.figures:
        (axes,) = result.plot(name).axes
        assert axes.get_xlabel() and (axes.get_ylabel() or axes.get_yticklabels()[0].get_text())


def test_a_wide_table_goes_on_below_and_no_estimate_is_wrapped():
    text = repr(ms.sweep("lost-cities", vary="rounds=1,2", metrics="expedition_points", games=200))
    assert max(map(len, text.splitlines()[:-1])) <= 110 and not re.search("±$", text, re.MULTILINE)
    wide = ms.sweep(
        "cardcassonne", vary="rounds=1,2", metrics=["claim_timing", "claim_points"], games=200
    )
    assert len(re.findall(r"^rounds ", repr(wide), re.MULTILINE)) > 1


def test_a_terminal_that_knows_only_ascii():
    done = run_process("simulate", "lost-cities", "--games", 100, env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0 and "+/-" in done.stdout and done.stdout.isascii()
