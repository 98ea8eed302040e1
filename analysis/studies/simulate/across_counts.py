"""What changes with the number of players, in sentences and in one figure."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from meeplesim._src.analysis.findings.effects import grouped
from meeplesim._src.analysis.findings.sentences import (
    by_chance,
    joined,
    players_text,
    seats_are_confounded,
    side_rates,
)
from meeplesim._src.analysis.output.charts import Chart, Intervals, Mark, Panels
from meeplesim._src.analysis.stats.estimates import NEGLIGIBLE_RATE, Estimate, percent
from meeplesim._src.analysis.stats.ranking import Ranking
from meeplesim._src.analysis.stats.summary import Summary


def _with(counts: Sequence[Summary]) -> str:
    return f"with {joined([str(summary.setup.players) for summary in counts])}"


def on_chances(counts: Sequence[Summary]) -> list[str]:
    """Say how a cooperative game's chance of winning depends on the number of players."""
    chances = [each.estimate("win_chance", comparisons=len(counts)) for each in counts]
    ranking = Ranking.apart(chances)
    pairs = list(pairwise(range(len(counts))))
    verdict = "depends on the count" if ranking.above else "is not shown to depend on the count"
    if all((later, earlier) in ranking.above for earlier, later in pairs):
        verdict = "rises with the count"
    elif all(pair in ranking.above for pair in pairs):
        verdict = "falls with the count"
    each = (f"{s.estimate('win_chance')} with {players_text(s.setup.players)}" for s in counts)
    return [f"The chance of winning {verdict}: {joined(list(each))}."]


def _unfairness(counts: Sequence[Summary]) -> dict[int, Estimate]:
    """Return how far the least fair seat or team is from its fair share, by player count.

    The intervals hold all at once, whichever seat is truly the furthest.
    """
    found = {}
    for summary in counts:
        if seats_are_confounded(summary.setup) or summary.estimate("win_chance").value == 0:
            continue
        offs = [rate.minus(by_chance(summary)) for rate in side_rates(summary, len(counts))]
        if offs and all(off.is_bounded for off in offs):
            found[summary.setup.players] = Estimate(
                max(abs(off.value) for off in offs),
                max(off.least for off in offs),
                max(off.most for off in offs),
                "rate_difference",
            )
    return found


def _side(counts: Sequence[Summary]) -> str:
    kinds = {"team" if summary.setup.team_names else "seat" for summary in counts}
    return " or ".join(sorted(kinds))


def on_fairness(counts: Sequence[Summary]) -> list[str]:
    """Name the least fair count, or those that the games leave in question for that."""
    unfairness, side = _unfairness(counts), _side(counts)
    if len(unfairness) < 2:
        return []
    unfair = [players for players, off in unfairness.items() if off.low > 0]
    if not unfair:
        return [f"No {side} is detectably favoured at any player count."]
    worst = max(unfair, key=lambda players: unfairness[players].value)
    off = unfairness[worst]
    where = (
        f"with {players_text(worst)}, where one {side}'s win rate is {off.number(off.value)} pp "
        "from its fair share"
    )
    rivals = [n for n, each in unfairness.items() if n != worst and each.high >= off.low]
    sentence = f"The game is least fair {where}."
    if rivals:
        sentence = (
            f"The game looks least fair {where}. It would take more games to show that it is "
            f"fairer with {players_text(rivals)}."
        )
    if all(each.high < NEGLIGIBLE_RATE for each in unfairness.values()):
        sentence += " That is negligible."
    return [sentence]


def at_a_glance(counts: Sequence[Summary]) -> list[Chart]:
    """One figure with a line for each count: is it fair, close, open to a comeback, and long?"""

    def measured(name: str, of: Sequence[Summary]) -> dict[int, Estimate]:
        return {summary.setup.players: summary.estimate(name) for summary in of}

    def panel(
        name: str, title: str, axis: str, found: dict[int, Estimate], by_luck: bool = False
    ) -> Intervals:
        chance = {each.setup.players: by_chance(each) for each in counts} if by_luck else {}
        marks = [
            Mark(players_text(players), estimate, reference=chance.get(players))
            for players, estimate in found.items()
            if estimate.defined
        ]
        return Intervals(f"player_counts_{name}", title, marks, axis, "by chance", bars=True)

    together = [each for each in counts if each.setup.is_cooperative]
    rivalled = [each for each in counts if not each.setup.is_cooperative]
    on_points = [each for each in rivalled if not each.setup.says_who_won]
    chances = measured("win_chance", [each for each in together if each.setup.has_wins])
    comebacks = measured("comeback_rate", rivalled)
    furthest = f"furthest {_side(counts)} from its fair share"
    panels = [
        panel("win_chance", "Chance of winning", "games won", chances),
        panel("unfairness", "Unfairness", furthest, _unfairness(counts)),
        panel("winning_margin", "Winning margin", "points", measured("winning_margin", on_points)),
        panel("comebacks", "Comebacks", "wins from last at halfway", comebacks, by_luck=True),
        panel("turns", "Length", "turns", measured("turns", counts)),
    ]
    drawn = [each for each in panels if len(each.marks) > 1]
    return [Panels("player_counts", "The player counts at a glance", drawn)] if drawn else []


def on_routes(counts: Sequence[Summary]) -> list[str]:
    """Say which source of points winners gain most from, and whether that depends on the count."""
    sources = [source.replace("_", " ") for source in counts[0].setup.game.sources]
    counts = [each for each in counts if each.estimate("winners_edge", 0).defined]
    if len(sources) < 2 or not counts:
        return []
    best = grouped(counts, lambda s: tuple(s.ranking("winners_edge", len(counts)).contenders))
    routes = [
        f"{' or '.join(sources[source] for source in contenders)} {_with(alike)} players"
        for contenders, alike in best.items()
        if len(contenders) < len(sources)
    ]
    if not routes:
        return ["No source of points is shown to separate winners from losers more than another."]
    if len(best) == 1:
        return [f"At every count, winners gain most from {routes[0].rpartition(' with ')[0]}."]
    changes = any(not set(a) & set(b) for a, b in combinations(best, 2))
    opening = "The winning route changes with the count: winners" if changes else "Winners"
    return [f"{opening} gain most from {'; from '.join(routes)}."]


def _ends(counts: Sequence[Summary], measure: str) -> list[tuple[Summary, Estimate]]:
    """Return the measure at the fewest and at the most players at which it is defined."""
    found = [(each, each.estimate(measure)) for each in counts if each.estimate(measure).defined]
    return [found[0], found[-1]] if len(found) > 1 else found


def on_games(counts: Sequence[Summary]) -> Iterator[str]:
    if comebacks := _ends([s for s in counts if not s.setup.is_cooperative], "comeback_rate"):
        rates = (
            f"{rate} {_with([each])} players (chance would give {percent(by_chance(each))})"
            for each, rate in comebacks
        )
        yield f"Whoever is last at halfway wins {joined(list(rates))}."
    clauses = []
    for each, turns in _ends(counts, "turns"):
        clause = f"{players_text(each.setup.players)} a game lasts {turns} turns"
        if not (each.setup.is_cooperative or each.setup.says_who_won):
            clause += f" and is won by {each.estimate('winning_margin')} points"
        clauses.append(clause)
    yield f"With {'; with '.join(clauses)}."
