"""Computes every standard measure from a chunk of rows, deal by deal."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

from meeplesim._src.analysis.stats.moments import PerDeal
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.results.rows import Rows

Measures: TypeAlias = Iterator[tuple[str, PerDeal]]

SEAT, REPLICATE = -3, -2


def by_deal(values: Array) -> Array:
    """Add up the games of each deal."""
    return values[..., 0, :] if values.shape[REPLICATE] == 1 else values.sum(REPLICATE, float)


def _over_seats(values: Array) -> Array:
    # Left alone, numpy would widen to 64 bits, which takes three times as long.
    return values.sum(SEAT, dtype=np.int8 if values.dtype == bool else values.dtype)


def _per_game(sums: Array, games: Array | float) -> Array:
    return sums if isinstance(games, int) and games == 1 else sums / np.maximum(games, 1)


def _by_seat_and_strategy(rows: Rows) -> Measures:
    setup = rows.setup
    per_deal = rows.setup.games_per_deal
    score = rows["score"].astype(float)
    lead = (score * setup.players - _over_seats(score)) / max(setup.players - 1, 1)
    columns = {"win_rate": rows.win, "mean_score": score, "lead": lead, "points": rows.points}
    columns["square"] = score * score

    by_seat = {name: np.asarray(by_deal(values), float) for name, values in columns.items()}
    if len(setup.strategies) == 1:
        by_strategy = {name: values.sum(-2, keepdims=True) for name, values in by_seat.items()}
        held: Array | float = float(setup.players * per_deal)
    else:
        holds = np.stack([rows["strategy"] == index for index in range(len(setup.strategies))])
        by_strategy = {
            name: np.stack([(values * mask).sum((SEAT, REPLICATE), float) for mask in holds], -2)
            for name, values in columns.items()
        }
        held = holds.sum((SEAT, REPLICATE), float)

    for group, sums, games in (("seat", by_seat, per_deal), ("strategy", by_strategy, held)):
        wins, *moments = (_per_game(sums[n], games) for n in ("win_rate", "square", "mean_score"))
        yield f"{group}_win_rate", PerDeal(wins, 1.0, "rate", is_ranked=True)
        for name in ("mean_score", "lead", "points"):
            yield f"{group}_{name}", PerDeal(sums[name], games, "points")
        yield f"{group}_score_sd", PerDeal(moments[0], moments[1], "points", is_deviation=True)
    first_minus_last = by_seat["win_rate"][0] - by_seat["win_rate"][-1]
    yield "seat_advantage", PerDeal(first_minus_last, per_deal, "rate_difference")
    yield "mean_score", PerDeal(by_seat["mean_score"].sum(0), per_deal * setup.players, "points")


def winning_margins(rows: Rows) -> Array:
    """The highest score minus the second highest, by side, as `[replicate, deal]`."""
    best, *others = scores = rows.side_means(rows["score"])
    second = scores.min(SEAT)
    for score in others:
        best, second = np.maximum(best, score), np.maximum(second, np.minimum(best, score))
    return best - second


def _endings(rows: Rows) -> Measures:
    per_deal, players = rows.setup.games_per_deal, rows.setup.players
    winners = _over_seats(rows["won"])
    margins = winning_margins(rows)
    sides = _over_seats(rows.of_sides(rows["won"])) if rows.setup.teams else winners
    scores = rows.side_means(rows["score"])
    spread = scores.max(SEAT) - scores.min(SEAT)
    yield "tie_rate", PerDeal(by_deal(sides > 1), per_deal, "rate")
    yield "tie_break_rate", PerDeal(by_deal((margins == 0) & (sides == 1)), per_deal, "rate")
    yield "winning_margin", PerDeal(by_deal(margins), per_deal, "points")
    yield "score_spread", PerDeal(by_deal(spread), per_deal, "points")
    for length in ("rounds", "turns", "decisions"):
        yield length, PerDeal(by_deal(rows[length][0]), per_deal, "count")
    yield "cut_short", PerDeal(by_deal(rows["cut_short"][0]), per_deal, "rate")

    has_both = (winners > 0) & (winners < players)
    of_winner, of_loser = (has_both / np.maximum(n, 1) for n in (winners, players - winners))
    edge = np.einsum("psrd,srd->prd", rows.points, np.where(rows["won"], of_winner, -of_loser))
    yield "winners_edge", PerDeal(by_deal(edge), by_deal(has_both), "points", is_ranked=True)


def _outcomes(rows: Rows) -> Measures:
    setup = rows.setup
    per_deal = rows.setup.games_per_deal
    if setup.says_who_won:
        yield "win_chance", PerDeal(by_deal(rows["won"].any(SEAT)), per_deal, "rate")
    if setup.team_names:
        wins = by_deal(rows.of_sides(rows.win))
        scores = by_deal(rows.side_means(rows["score"]))
        yield "team_win_rate", PerDeal(wins / per_deal, 1.0, "rate", is_ranked=True)
        yield "team_mean_score", PerDeal(scores, per_deal, "points")


def _roles(rows: Rows) -> Measures:
    """Yield the roles' results. In a cooperative game, a match-up is how a pair fares together."""
    setup = rows.setup
    if not setup.roles:
        return
    holds = [rows["role"] == role for role in range(len(setup.roles))]
    held, wins, scores = (
        np.stack([(values * each).sum(SEAT) for each in holds])
        for values in (1, rows.win, rows["score"])
    )
    yield "role_win_rate", PerDeal(by_deal(wins), by_deal(held), "rate")
    yield "role_mean_score", PerDeal(by_deal(scores), by_deal(held), "points")

    a, b = np.triu_indices(len(holds), 1)
    meet = (held[a] > 0) & (held[b] > 0)
    each = wins / np.maximum(held, 1)
    for seats in setup.sides if setup.team_names else ():
        is_on_team = np.stack([role[list(seats)].any(SEAT) for role in holds])
        meet &= ~(is_on_team[a] & is_on_team[b])
    between = meet if setup.is_cooperative else (each[a] + each[b]) * meet
    yield "role_matchups", PerDeal(by_deal(each[a] * meet), by_deal(between), "rate")


def _lead_changes(leads: Array) -> Array:
    """Count the changes of lead. The lead changes when none of those who held it still has it."""
    holders = leads[0]
    changes = np.zeros(leads.shape[-2:], np.int32)
    for leaders in leads[1:]:
        still = holders & leaders
        changed = ~still.any(SEAT)
        holders = still | (leaders & changed)
        changes += changed
    return changes


def _leads(rows: Rows) -> Measures:
    """Yield the measures of leads. In a game without rounds, each tenth stands for a round."""
    standings = rows.side_means(rows.standings)
    rounds = rows["rounds"][0] + rows.setup.stages
    leads = standings == standings.max(SEAT, keepdims=True)
    yield "lead_changes", PerDeal(by_deal(_lead_changes(leads)), by_deal(rounds - 1), "rate")

    after = np.arange(1, len(standings), dtype=np.int32)[:, None, None]
    goes_on = after < rounds
    is_halfway = after == rounds // 2
    trails = standings[:-1] == standings[:-1].min(SEAT, keepdims=True)
    won = rows.of_sides(rows["won"]).astype(bool)
    share = rows.win.max(SEAT)
    for name, holds in (("leader_wins", leads[:-1]), ("comeback_rate", trails)):
        alone = (_over_seats(holds) == 1) & goes_on
        wins = (holds & won).any(SEAT) & alone
        yield f"{name}_by_round", PerDeal(by_deal(wins * share), by_deal(alone), "rate")
        halfway_wins = (wins & is_halfway).any(0) * share
        halfway = (alone & is_halfway).any(0)
        yield name, PerDeal(by_deal(halfway_wins), by_deal(halfway), "rate")
    if rows.setup.stages:
        is_ahead = (leads & won).any(SEAT) & (_over_seats(leads) == 1)
        held_for = np.logical_and.accumulate(is_ahead[::-1]).sum(0)
        open_for = np.minimum(1 - (held_for - 1) / len(leads), 1)
        is_won = won.any(SEAT)
        yield "tension", PerDeal(by_deal(open_for * is_won), by_deal(is_won), "rate")
        *_, second, best = np.sort(standings[:-1], SEAT).swapaxes(0, 1).astype(float)
        yield "lead_by_stage", PerDeal(by_deal(best - second), rows.setup.games_per_deal, "points")


def _game_metrics(rows: Rows) -> Measures:
    seats = rows.setup.players * rows.setup.games_per_deal
    totals = {name: by_deal(_over_seats(rows.tally(name))) for name in rows.setup.game.tallies}
    totals |= {"seat": seats, "round": by_deal(rows["rounds"][0]) * rows.setup.players}
    yield from _from_tallies(rows, totals, "own")


def _from_tallies(rows: Rows, totals: dict[str, Any], prefix: str) -> Measures:
    for metric in rows.setup.game.metrics:
        top, bottom = totals[metric.total], totals[metric.per]
        if not metric.by:
            top = top[0]
            bottom = bottom[0] if np.ndim(bottom) == 2 else bottom
        yield f"{prefix}_{metric.name}", PerDeal(top, bottom, metric.unit)


def game_metrics_by_strategy(rows: Rows) -> Measures:
    """The game's own metrics, each from the seats of one strategy alone."""
    if len(rows.setup.strategies) == 1 or not rows.setup.game.metrics:
        return
    for index in range(len(rows.setup.strategies)):
        holds = rows["strategy"] == index
        names = rows.setup.game.tallies
        totals = {name: by_deal(_over_seats(rows.tally(name) * holds)) for name in names}
        totals["seat"] = by_deal(_over_seats(holds))
        totals["round"] = by_deal(_over_seats(rows["rounds"] * holds))
        yield from _from_tallies(rows, totals, f"strategy_{index}_own")


def _user_metrics(rows: Rows) -> Measures:
    for metric, values in zip(rows.setup.game.row_metrics, rows.metrics.values(), strict=True):
        parts = (np.nansum(values, (SEAT, REPLICATE)), (~np.isnan(values)).sum((SEAT, REPLICATE)))
        yield f"own_{metric.name}", PerDeal(*parts, metric.unit)


def measures(rows: Rows) -> Measures:
    """Yield every measure. They come one at a time, so that each reuses the last one's memory."""
    standard = (_by_seat_and_strategy, _endings, _outcomes, _roles, _leads)
    for family in (*standard, _game_metrics, _user_metrics):
        yield from family(rows)
