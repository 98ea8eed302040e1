"""The log of decisions."""

import pandas as pd
import pytest

import meeplesim as ms
from meeplesim._src.analysis.tools.log import decisions as log
from tests.studies import boast

TABLE = {"players": 3, "strategies": ["expert", "greedy"], "games": 60, "seed": 3}


def test_the_log_agrees_with_the_rows_of_the_same_games():
    fields = ["cards_played", "me.hand", "phase", "face", "unclaimed.size[row]"]
    moves = ms.decisions("cardcassonne", fields, **TABLE).rows
    rows = ms.simulate("cardcassonne", rows=True, **TABLE).rows.set_index(["game", "seat"])
    seats = moves.groupby(["game", "seat"])
    for ours, theirs in [("final_score", "score"), ("win", "win"), ("deal", "deal")]:
        assert seats[ours].first().tolist() == rows[theirs].tolist()
    assert seats.strategy.first().tolist() == rows.strategy.tolist()
    assert moves.groupby("game").decision.max().tolist() == rows.decisions[:, 1].tolist()
    claims, plays = moves[moves.kind == "claim"], moves[moves.kind == "play"]
    assert (claims.cards_played == 2).sum() == rows.tally_claims_2.sum()
    assert (claims["unclaimed.size[row]"] == 0).sum() == rows.tally_empty_claims.sum()
    assert claims.card.isna().all() and claims.row.notna().all()
    assert moves[moves.kind == "cash"]["unclaimed.size[row]"].isna().all()
    jokers = plays[(plays.card == "joker") & (plays.phase == "turn")]
    assert len(jokers) and (jokers["me.hand[joker]"] > 0).all() and (jokers.face == "joker").all()
    assert set(moves[moves.phase == "off colour"].choices) == {2}
    assert moves["round"].min() == 1 and moves["round"].max() == rows.rounds.max()


def test_a_stored_run_and_a_file_give_the_same_log_however_it_is_cut(monkeypatch):
    whole = ms.decisions("cardcassonne", "score", **TABLE).rows
    ms.simulate("cardcassonne", out="run", **TABLE)
    monkeypatch.setattr(log, "_CELLS_IN_A_CHUNK", 20_000)
    saved = ms.decisions("run", "score", save="log.parquet", workers=2)
    pd.testing.assert_frame_equal(pd.read_parquet("log.parquet"), whole, check_categorical=False)
    assert (saved.decisions, saved.games) == (len(whole), 60)
    assert ms.decisions("run", games=6).rows.game.max() == 6


def test_a_function_makes_a_column():
    rows = ms.decisions("boast", ["gem_holder_works", "hand"], load=boast.__file__, games=50).rows
    expected = (rows.kind == "work") & (rows["hand[gem]"] > 0)
    assert expected.any() and (rows.gem_holder_works == expected).all()


def test_a_run_that_no_longer_plays_the_same_is_refused_and_nothing_is_written(tmp_path):
    file = tmp_path / "mine.py"
    code = "import meeplesim as ms\n@ms.strategy()\ndef mine(view): return ms.legal_moves(view)[{}]"
    file.write_text(code.format(0))
    ms.simulate("cardcassonne", strategies="mine", load=file, plain=True, games=2, out="run")
    file.write_text(code.format(-1))
    with pytest.raises(ms.RunError, match="no longer end as they were stored"):
        ms.decisions("run", plain=True, save="log.parquet")
    assert not list(tmp_path.glob("*.par*"))


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"fields": "deck"}, "unknown argument or field"),
        ({"save": "log.csv"}, "log.parquet"),
        ({"players": "all"}, "one number of players"),
        ({"batch": 2}, "for a stored run"),
        ({"games": "1B"}, "--save"),
    ],
)
def test_bad_input_is_refused(given, said):
    with pytest.raises(ms.InputError, match=said):
        ms.decisions("cardcassonne", **given)
