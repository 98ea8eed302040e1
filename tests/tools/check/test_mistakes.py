"""`check` finds the mistakes that would give wrong numbers in silence."""

import numpy as np
import pytest

import meeplesim as ms
from meeplesim._src.analysis.tools.check.likeness import Allowance, worst_mismatch
from tests.command_line import ROOT
from tests.tools.check import push_your_luck as luck


def failures(game, **table):
    checks = ms.check(game, seed=1, **table).checks
    return dict(checks.query("result == 'failed'")[["check", "problem"]].to_numpy())


@pytest.mark.slow
@pytest.mark.parametrize("plain", [True, False])
def test_a_sound_game_passes(plain):
    result = ms.check(luck.SOUND, seed=1, plain=plain, games=2 if plain else None)
    assert result.passed and len(result.warnings) == plain


@pytest.mark.parametrize(
    ("game", "check", "told"),
    [
        (luck.NO_SAMPLE, "sampling", "no sample function"),
        (luck.UNSHUFFLED, "fair_sampling", "def lay_out_unshuffled"),
        (luck.LEDGER, "imagined_state", "without the state.points"),
        (luck.FORESEEN, "chance", "ms.derive(state.table.seed, 1)"),
        (luck.ONE_DEAL, "chance", "the same in every deal"),
        (luck.OVERFLOW, "overflow", "does not fit the 32 bits of its field"),
        (luck.OVERDRAWN, "indexes", "runs past the start of hidden.deck"),
    ],
    ids=lambda each: getattr(each, "name", ""),
)
def test_each_mistake_fails_its_check(game, check, told):
    assert told in failures(game, plain=True, games=2)[check]


@pytest.mark.slow
def test_a_sampler_that_deals_cards_that_are_gone_is_unfair():
    assert list(failures(luck.FORGETFUL)) == ["fair_sampling"]


def test_a_deal_from_too_small_a_deck_is_found(tmp_path):
    source = (ROOT / "examples" / "lantern_market.py").read_text(encoding="utf-8")
    unguarded = source.replace("if hidden.left == 0:", "if False:")
    (tmp_path / "game.py").write_text(
        unguarded.replace("= 10, 5, 5", "= 10, 3, 5"), encoding="utf-8"
    )
    found = failures("lantern-market", load="game.py", players=5, plain=True, games=1)
    assert "hidden.deck" in found["indexes"] and "game.py, line" in found["indexes"]


def test_search_refuses_a_game_that_it_cannot_sample():
    with pytest.raises(ms.InputError, match="search cannot imagine no-sample"):
        ms.simulate(luck.NO_SAMPLE, strategies="search", games=2, plain=True)


def test_false_alarms_are_no_more_frequent_than_stated():
    """Without the allowance, and at a rate that a few hundred trials can measure."""
    random = np.random.default_rng(1)

    def alarm(shift):
        values = random.poisson([5, 5 + shift], (10, 300, 2))
        return worst_mismatch((("", each) for each in values), [Allowance(1)]).p_value < 0.05

    assert np.mean([alarm(0) for _ in range(300)]) <= 0.05
    assert np.mean([alarm(0.7) for _ in range(20)]) >= 0.9
