"""The statistics, against known truths. Every test is seeded."""

from dataclasses import replace

import numpy as np
import pytest

from meeplesim._src.analysis.request.arguments import Request
from meeplesim._src.analysis.stats.deal_means import DealMeans
from meeplesim._src.analysis.stats.estimates import interval
from meeplesim._src.analysis.stats.histogram import Histogram
from meeplesim._src.analysis.stats.ratings import POINTS, Ratings, cycles, pairs
from meeplesim._src.analysis.stats.sequential import Shares
from meeplesim._src.analysis.stats.summary import summarise
from meeplesim._src.analysis.stats.variance import variance_shares, variance_terms
from meeplesim._src.sim.play.seating import rotations
from meeplesim._src.sim.results.rows import Rows, column_names

SIMULATIONS = 2000


def setup_for(players, rounds, strategies=("expert", "greedy")):
    request = Request("lost-cities-board", strategies=list(strategies), players=players, seed=0)
    setup = request.batch(request.rules(players, {"rounds": rounds})).setup
    return replace(setup, game=replace(setup.game, tallies={}, metrics=(), sources=("only",)))


def rows_of(setup, standings):
    """From `standings[round, seat, replicate, deal]`."""
    names, score = column_names(setup), standings[-1]
    values = np.zeros((len(names), *score.shape), np.int32)
    values[-len(standings) :] = standings
    columns = {"score": score, "points_only": score, "won": score == score.max(axis=0)}
    columns |= {"strategy": np.array(setup.seatings[0]).T[..., None], "rounds": len(standings)}
    for name, column in columns.items():
        values[names.index(name)] = column
    return Rows(setup, 0, values)


def covered(estimates, truth):
    return np.mean([not estimate.excludes(truth) for estimate in estimates])


@pytest.mark.slow
def test_intervals_cover_the_truth_for_rotated_line_ups_and_paired_differences():
    """Each seat's luck is Gumbel, so its chance of winning is known exactly. Most of that luck is
    the deal's, which its rotations and the variant share."""
    setup, rng, deals = setup_for(3, 1), np.random.default_rng(1), 200
    setups = [setup, replace(setup, rules={"changed": True})]
    is_expert = np.array(setup.seatings[0]).T[..., None] == 0
    seat_edge = np.array([0.3, 0, 0])[:, None, None]

    def chances(skill):
        odds = np.exp(seat_edge + skill * is_expert)
        return (odds / odds.sum(axis=0))[..., 0]

    found = {name: [] for name in ("seat", "strategy", "score", "paired", "paired score", "naive")}
    for _ in range(SIMULATIONS):
        keeps_luck = rng.random((2, 1, 3, deals)) < 0.8
        luck = np.where(
            keeps_luck, rng.gumbel(size=(3, 1, deals)), rng.gumbel(size=(2, 3, 3, deals))
        )
        scores = [1e4 * (luck[i] + seat_edge + s * is_expert) for i, s in enumerate((0.4, 0.7))]
        base, variant = summarise(list(map(rows_of, setups, np.rint(scores)[:, None])))
        found["seat"].append(seat := base.estimate("seat_win_rate", 0))
        found["strategy"].append(base.estimate("strategy_win_rate", 0))
        found["score"].append(base.estimate("seat_mean_score", 1))
        found["paired"].append(variant.difference(base, "strategy_win_rate", 0))
        found["paired score"].append(variant.difference(base, "strategy_mean_score", 0))
        as_if_independent = seat.value * (1 - seat.value) / (3 * deals)
        found["naive"].append(interval(seat.value, as_if_independent, 3 * deals, "rate"))

    def experts(skill):
        return chances(skill)[is_expert[..., 0]].mean()

    truths = {
        "seat": chances(0.4)[0].mean(),
        "strategy": experts(0.4),
        "score": 1e4 * (np.euler_gamma + 0.4 / 3),
        "paired": experts(0.7) - experts(0.4),
        "paired score": 3000,
    }
    for name, truth in truths.items():
        assert 0.93 <= covered(found[name], truth) <= 0.97, name
    assert covered(found["naive"], truths["seat"]) < 0.9


@pytest.mark.parametrize(("rate", "games_a_deal"), [(0.5, 1), (0.03, 1), (0.03, 16), (0.9, 4)])
def test_rates_are_covered_however_many_games_a_deal_has(rate, games_a_deal):
    shares = np.random.default_rng(2).binomial(games_a_deal, rate, (SIMULATIONS, 1, 500))
    estimates = [DealMeans.of(each / games_a_deal).rate(0) for each in shares]
    assert 0.93 <= covered(estimates, rate) <= 0.975


@pytest.mark.parametrize("rate", [0, 1])
def test_a_rate_never_seen_to_vary_still_has_an_interval(rate):
    estimate = DealMeans.of(np.full((1, 100), float(rate))).rate(0)
    assert estimate.high - estimate.low == pytest.approx(0.038, abs=0.001)


def test_the_metrics_of_four_games_worked_by_hand():
    games = [  # the standings of three seats after each of four rounds
        [[3, 2, 1], [6, 4, 2], [9, 6, 3], [12, 8, 4]],  # a procession
        [[3, 2, 1], [6, 4, 2], [6, 7, 3], [8, 9, 10]],  # last at halfway wins; two lead changes
        [[1, 1, 0], [2, 2, 2], [2, 3, 2], [5, 5, 1]],  # level at halfway, and a shared win
        [[0, 5, 1], [1, 5, 3], [2, 5, 6], [2, 5, 7]],  # the halfway leader loses; one change
    ]
    standings = np.array(games).transpose(1, 2, 0)[:, :, None]
    (summary,) = summarise([rows_of(setup_for(3, 4, ["greedy"]), standings)])
    expected = {
        "seat_advantage": (1.5 - 2) / 4,
        "tie_rate": 1 / 4,
        "winning_margin": (4 + 1 + 0 + 2) / 4,
        "score_spread": (8 + 2 + 4 + 5) / 4,
        "lead_changes": 3 / 12,
        "leader_wins": 1 / 3,
        "comeback_rate": 1 / 3,
    }
    assert {name: summary.estimate(name).value for name in expected} == pytest.approx(expected)
    assert summary.estimate("winners_edge", 0).value == pytest.approx((6 + 1.5 + 4 + 3.5) / 4)
    assert summary.estimate("leader_wins_by_round", 2).value == pytest.approx(2.5 / 4)


def test_leads_are_undefined_in_a_game_of_one_round():
    standings = np.arange(8).reshape(1, 2, 1, 4)
    (summary,) = summarise([rows_of(setup_for(2, 1, ["greedy"]), standings)])
    assert {str(summary.estimate(name)) for name in ("lead_changes", "comeback_rate")} == {"n/a"}


def test_variance_shares_are_recovered_from_synthetic_scores():
    rng, seating, repeats, deals = np.random.default_rng(3), (0, 1, 1, 1), 2, 300
    strategies = np.array(rotations(seating) * repeats).T[..., None].repeat(deals, axis=2)
    seat_effects = np.array([3.0, 1, -1, -3])[:, None, None]
    # Taking the table's mean away leaves 3/4 of the variance of independent terms.
    parts = {"cards": 0.75 * 6**2, "seat": 5, "strategy": 8**2 * 3 / 16, "rest": 0.75 * 5**2}
    found = []
    for _ in range(600):
        scores = seat_effects + 8 * (strategies == 0) + rng.normal(0, 5, strategies.shape)
        scores += rng.normal(0, 6, (4, 1, deals)) + rng.normal(0, 50, deals)
        terms = DealMeans.of(variance_terms(scores, strategies, repeats))
        found.append(variance_shares(terms, len(seating), seating))
    for cause, part in parts.items():
        truth, estimates = part / sum(parts.values()), [each[cause] for each in found]
        assert np.mean([each.value for each in estimates]) == pytest.approx(truth, abs=0.002)
        assert 0.93 <= covered(estimates, truth) <= 0.995, cause


def duel_verdict(rng, chance, margin):
    """Two games a deal, and a look after every 250 deals."""
    counts, chances = np.zeros(3, int), [(1 - chance) ** 2, 2 * chance * (1 - chance), chance**2]
    for _ in range(24):
        counts = counts + rng.multinomial(250, chances)
        verdict = Shares(Histogram(np.arange(3), counts), 2).verdict(margin, alpha=0.05)
        if verdict != "undecided":
            break
    return verdict


@pytest.mark.parametrize(
    ("chance", "wrong"), [(0.5, {"stronger", "weaker"}), (0.52, {"within_margin", "weaker"})]
)
def test_a_duel_errs_at_most_as_often_as_it_says(chance, wrong):
    rng = np.random.default_rng(4)
    verdicts = [duel_verdict(rng, chance, margin=0.02) for _ in range(1000)]
    assert np.mean([verdict in wrong for verdict in verdicts]) <= 0.05
    assert np.mean([verdict not in {*wrong, "undecided"} for verdict in verdicts]) > 0.7


def test_ratings_recover_known_strengths_with_honest_intervals():
    rng, strengths = np.random.default_rng(5), np.array([120.0, 30, -50, -100])
    chances = [1 / (1 + np.exp((strengths[b] - strengths[a]) / POINTS)) for a, b in pairs(4)]
    fits = [
        Ratings(4, DealMeans.of(rng.binomial(2, np.array(chances)[:, None], (6, 400)) / 2))
        for _ in range(SIMULATIONS)
    ]
    assert 0.93 <= covered([fit.rating(0) for fit in fits], 120) <= 0.97
    assert 0.93 <= covered([fit.gap(1, 2) for fit in fits], 80) <= 0.97


def test_cycles():
    assert cycles(4, {(0, 1), (1, 2), (2, 0), (0, 3), (1, 3)}) == [(0, 1, 2)]
    assert cycles(3, {(0, 1), (1, 2), (0, 2)}) == []
