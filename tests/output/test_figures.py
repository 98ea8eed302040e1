"""Figures in a notebook, on a user's own axes, and as files."""

import re

import matplotlib as mpl
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text

import meeplesim as ms
from meeplesim._src.analysis.output.charts import Distributions, panels_of
from tests.command_line import refusal, run
from tests.small import SMALL_STUDIES, small_study

THEIRS = {"axes.prop_cycle": mpl.rcsetup.cycler(color=["#123456"]), "font.size": 17}


@pytest.fixture(scope="module")
def result():
    return ms.simulate("cardcassonne", games=100, seed=1)


def test_every_axis_is_labelled():
    result = small_study("simulate", "lost-cities-board")
    for name in result.figures:
        (axes,) = result.plot(name).axes
        assert axes.get_xlabel() and (axes.get_ylabel() or axes.get_yticklabels()[0].get_text())


@pytest.mark.parametrize("command", SMALL_STUDIES)
def test_every_figure_is_drawn_on_the_axes_given(command):
    result = small_study(command)
    for name in result.figures:
        figure = Figure()
        untouched, axes = figure.subplots(1, 2)
        assert result.plot(name, ax=axes) is figure
        assert axes.has_data() and axes.get_title() and not untouched.has_data()


@pytest.mark.parametrize("command", SMALL_STUDIES)
def test_every_figure_names_its_game_its_players_and_its_whiskers(command):
    result = small_study(command)
    for chart in result._document.charts:
        for ax in (None, Figure().subplots()):
            texts = result.plot(chart.name, ax=ax).findobj(Text)
            words = " ".join(" ".join(text.get_text() for text in texts).split())
            assert re.search(r"Cardcassonne, \d players\. [\d,]+ games by computer players", words)
            assert "95% intervals" in words or isinstance(panels_of(chart)[0], Distributions)


def test_win_rates_are_drawn_as_they_are_and_one_figure_compares_the_counts():
    result = ms.simulate("cardcassonne", players="2,5", games=400, seed=1)
    panels = result.plot("seat_win_rates").axes
    for axes, (_, seats) in zip(panels, result.seats.groupby("players"), strict=True):
        dots = [line.get_xdata()[0] for line in axes.lines if len(line.get_xdata()) == 1]
        assert dots == pytest.approx(list(100 * seats["win_rate"]))
    two, five = (axes.get_xlim() for axes in panels)
    assert two[1] - two[0] == pytest.approx(five[1] - five[0]) and five[1] < 50 < two[1]
    (caption,) = result.plot("seat_win_rates_5", ax=Figure().subplots()).axes[0].texts
    assert caption.get_text().startswith("Cardcassonne, 5 players. 400 games")

    glance = result.plot("player_counts").axes
    titles = [axes.get_title("left") for axes in glance]
    assert titles == ["Unfairness", "Winning margin", "Comebacks", "Length"]
    off = (result.seats["win_rate"] - result.seats["fair_share"]).abs()
    furthest = 100 * off.groupby(result.seats["players"]).max()
    assert [bar.get_width() for bar in glance[0].patches] == pytest.approx(list(furthest))


def test_panels_take_axes_each_or_come_by_name():
    result = ms.simulate("cardcassonne", players="2,3", games=100, seed=1)
    row = Figure().subplots(1, 3)
    result.plot("seat_win_rates", ax=row[:2])
    result.plot("seat_win_rates_3", ax=row[2])
    assert [len(axes.get_yticks()) for axes in row] == [2, 3, 3]
    with pytest.raises(ms.InputError, match="ax must be matplotlib axes"):
        result.plot(ax=Figure())


@pytest.mark.parametrize("on_their_axes", [False, True])
def test_a_plot_follows_the_users_style_and_leaves_it_alone(result, on_their_axes):
    with mpl.rc_context(THEIRS):
        before = {**mpl.rcParams}
        (axes,) = result.plot(ax=Figure().subplots() if on_their_axes else None).axes
        assert {**mpl.rcParams} == before
    assert "#123456" in {to_hex(line.get_color()) for line in axes.lines}
    assert axes.xaxis.label.get_size() == 17


def test_a_report_does_not_follow_it(result):
    with mpl.rc_context(THEIRS):
        styled = result.to_html()
    assert styled == result.to_html()


def test_figures_are_saved_under_safe_names(tmp_path):
    asked = ["compare", "cardcassonne", "rounds=1", "--games", 50, "--figures", tmp_path / "new"]
    assert run(*asked).returncode == run(*asked, "--figure-format", "PNG").returncode == 0
    assert b"<svg" in (tmp_path / "new/effects.svg").read_bytes()
    assert (tmp_path / "new/effects.png").read_bytes().startswith(b"\x89PNG")
    assert "did you mean 'png'" in refusal(*asked, "--figure-format", "pngs")
    assert "it is a file" in refusal(*asked[:-1], tmp_path / "new/effects.svg")
    vary = ["rounds=1,2", "hand_size=3,4"]
    maps = ms.sweep("cardcassonne", vary=vary, metrics="win_rate", games=20)
    assert maps.save_figures(tmp_path)[0] == tmp_path / "win_rate_seat_1.svg"
