"""Reports in a real browser, and users' text wherever it is shown."""

import base64
import html
import io
import re
from dataclasses import replace

import pytest
from matplotlib.image import imread

import meeplesim as ms
from meeplesim._src.analysis.findings.metrics import MetricEntry
from meeplesim._src.analysis.stats.estimates import interval
from tests.browser import opened
from tests.command_line import run_process
from tests.small import SMALL_STUDIES, small_study

NAME = "<script>x</script> $x^{$ [bold]规则 & more"


OPEN_ALL = "document.querySelectorAll('details').forEach(each => each.open = true)"
CLIPPED = "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).length"


@pytest.mark.slow
@pytest.mark.parametrize("command", SMALL_STUDIES)
def test_a_report_fits_a_desktop_and_a_phone_and_fetches_nothing(command, tmp_path):
    result = small_study(command, report=tmp_path / "report.html")
    with opened(tmp_path / "report.html", width=1280) as page:
        assert page.locator("nav").bounding_box()["y"] < 800
        page.evaluate(OPEN_ALL)
        assert page.eval_on_selector_all(".scroll", CLIPPED) == 0
        page.set_viewport_size({"width": 390, "height": 800})
        widths = page.eval_on_selector_all("img", "all => all.map(img => img.naturalWidth)")
        assert min(widths) > 280
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        findings = page.locator(".findings li").all_inner_texts()
        assert [text.replace("\u00a0", " ") for text in findings] == result.findings
        closing = page.locator("h2").all_inner_texts()[-3:]
        assert closing == ["Rules used", "Assumed rules", "Reproduce this"]
        assert page.inner_text("pre") == result.command


@pytest.mark.slow
def test_twelve_changes_make_a_short_page_whose_folds_open_for_a_link_and_for_print(tmp_path):
    changes = [f"joker_points={points}" for points in range(11, 23)]
    ms.compare("cardcassonne", changes, games=100, seed=1, report=tmp_path / "a.html")
    height = "document.documentElement.scrollHeight"
    with opened(tmp_path / "a.html", width=1280) as page:
        folded = page.evaluate(height)
        assert folded < 2500 and page.locator("nav").bounding_box()["y"] < 800
        page.emulate_media(media="print")
        assert page.evaluate(height) > 2 * folded
        page.emulate_media(media="screen")
        for link in page.locator("nav a").all():
            link.click()
            assert page.locator(link.get_attribute("href")).is_visible()


@pytest.mark.slow
def test_a_wide_table_is_not_clipped_on_a_desktop(tmp_path):
    metrics = ["claim_timing", "claim_points", "winners_edge"]
    ms.sweep(
        "cardcassonne", vary="rounds=1,2", metrics=metrics, games=99, report=tmp_path / "a.html"
    )
    with opened(tmp_path / "a.html", width=1280) as page:
        page.evaluate(OPEN_ALL)
        assert page.eval_on_selector_all(".scroll", CLIPPED) == 0
        assert "cards played before the claim: 0" in page.inner_text("main")


@pytest.fixture(scope="module")
def counts_page(tmp_path_factory):
    page = tmp_path_factory.mktemp("counts") / "a.html"
    ms.simulate("cardcassonne", players="2,3", games=200, seed=1, report=page)
    return page


@pytest.mark.slow
def test_a_wide_table_keeps_the_names_of_its_rows_on_a_phone(counts_page):
    with opened(counts_page, width=390) as page:
        table = page.locator(".scroll").first
        players, seat, rate = table.locator("tbody tr").first.locator("td").all()[:3]
        before = [cell.bounding_box()["x"] for cell in (players, seat, rate)]
        table.evaluate("table => table.scrollLeft = 100")
        after = [cell.bounding_box()["x"] for cell in (players, seat, rate)]
        assert after == pytest.approx([*before[:2], before[2] - 100], abs=1)


@pytest.mark.slow
def test_a_dark_page_has_dark_figures_and_prints_light_and_unfolded(counts_page):
    def paper(selector):
        """The brightness of the element's top right corner, from 0 to 1."""
        return imread(io.BytesIO(page.locator(selector).first.screenshot()))[1, -2, :3].mean()

    with opened(counts_page, width=1280) as page:
        assert paper("nav") > 0.9 and paper("img") > 0.9
        page.emulate_media(color_scheme="dark")
        page.reload()
        assert paper("nav") < 0.2 and paper("img") < 0.2
        page.emulate_media(media="print")
        assert paper("footer") > 0.9 and paper("img") > 0.9
        assert not page.locator("nav").is_visible()
        assert page.evaluate("[...document.images].every(image => image.checkVisibility())")


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        (interval(-24, 0, 20_000, "count", rare=1), "−24"),
        (interval(-24, 0, 4, "count", rare=1), "−24 ± 2.5"),
        (interval(100, 0, 1, "points"), "roughly 100"),
        (interval(0, 0, 1_000_000, "rate"), "0% (at most 0.01%)"),
        (interval(0, 0, 100, "rate"), "0% (at most 4%)"),
        (interval(1, 0, 1000, "rate"), "100% (at least 99.6%)"),
        (interval(0, 0, 1_000_000, "rate_difference"), "0 pp ± 0.01"),
    ],
)
def test_a_value_that_never_varied_has_no_absurd_margin(estimate, text):
    assert str(estimate) == text


def test_a_label_does_not_repeat_itself():
    entry = MetricEntry("paths_opened", "1", "", "own_paths_opened", of_what="paths opened")
    assert entry.label == "paths opened (1)"
    assert replace(entry, of_what="round").label == "paths opened (round: 1)"


def test_a_sentence_quotes_the_margin_that_the_table_shows():
    lineup = ["expert", "random", "greedy"]
    result = ms.simulate("cardcassonne", strategies=lineup, games=3000, seed=1)
    cells = set(re.findall(r"<td[^>]*>([^<]*)</td>", result.to_html()))
    quoted = re.findall(r"[\d.]+%? ± [\d.]*\d", " ".join(result.findings))
    assert len(quoted) > 5 and set(quoted) <= cells


def test_player_counts_get_a_panel_each_and_the_findings_say_what_changes():
    result = ms.simulate("cardcassonne", strategies="expert", players="all", games=4000, seed=1)
    titles = [axes.get_title("left") for axes in result.plot("seat_win_rates").axes]
    assert titles == ["2 players", "3 players", "4 players", "5 players"]
    told = " ".join(result.findings)
    assert "The winning route changes with the count: winners gain most from persons with 2" in told
    assert "with 2 players (chance would give 50%)" in told
    page = result.to_html()
    assert ">(chance would give those two)<" in page
    assert ">games cut short<" not in page and re.search("Always 0[^<]*games cut short", page)


def test_a_mean_after_a_choice_is_not_drawn_as_if_it_were_advice():
    result = ms.simulate("cardcassonne", games=100, seed=1)
    drawn = re.findall(r'alt="(.*?)"', result.to_html())
    assert "Claim timing" in drawn and not any("Claim points" in title for title in drawn)
    assert "not causal" in " ".join(result.plot("claim_points").get_suptitle().split())


def test_a_tournaments_matrix_has_no_number_that_could_pass_for_a_rank():
    field = [f"crowds:claim_at={points}" for points in range(20, 80, 10)]
    text = repr(ms.tournament("cardcassonne", strategies=field, players=2, games=20, seed=1))
    heading, _, first, *_ = text.partition("strategy  ")[2].partition("\nstrategy ")[2].splitlines()
    assert heading.split() == list("ABCDEF")
    assert re.fullmatch(r"crowds\S* \(A\)( +\d+%){5}", first)


def test_a_sweep_has_plain_labels_and_draws_nothing_that_is_flat():
    result = ms.sweep("cardcassonne", vary="building_points*=1,3", games=200, seed=1)
    text = " ".join(repr(result).rpartition("Assumed rules")[0].split())
    assert "building points × 3" in text and "building_points" not in text
    drawn = re.findall(r'alt="(.*?) by', result.to_html())
    assert "Mean score" in drawn and "Turns" not in drawn


def test_a_name_stays_text_everywhere():
    result = ms.compare("cardcassonne", {NAME: "no-wilds"}, games=100, seed=1)
    page = result.to_html()
    for text in (page, result._repr_html_()):
        assert "<script>" not in text and NAME in html.unescape(text)
    figure = base64.b64decode(re.search(r'base64,(.*?)"', page)[1]).decode()
    assert "$x^{$" in figure and "规则" in figure and "<script>" not in figure
    assert NAME in " ".join(repr(result).split())


@pytest.mark.slow
def test_a_name_stays_text_on_the_replay_page(tmp_path):
    random = ms.strategy("lost-cities", name=NAME)(lambda view: ms.legal_moves(view)[-1])
    ms.replay(
        "lost-cities", strategies=random, plain=True, variants="short", report=tmp_path / "a.html"
    )
    with opened(tmp_path / "a.html") as page:
        assert NAME in page.inner_text("#seats")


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
