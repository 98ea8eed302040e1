"""What changes with the number of players, in sentences."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from meeplesim._src.analysis.findings.effects import grouped
from meeplesim._src.analysis.findings.sentences import by_chance, joined, players_text
from meeplesim._src.analysis.stats.estimates import Estimate, percent
from meeplesim._src.analysis.stats.ranking import Ranking
from meeplesim._src.analysis.stats.summary import Summary


def _with(counts: Sequence[Summary]) -> str:
    return f"with {joined([str(summary.setup.players) for summary in counts])}"


def on_chances(counts: Sequence[Summary]) -> list[str]:
    """Of a game that is cooperative at each of these counts."""
    chances = [each.estimate("win_chance", comparisons=len(counts)) for each in counts]
    ranking = Ranking.apart(chances)
    pairs = list(pairwise(range(len(counts))))
    verdict = "depends on the count" if ranking.above else "is not shown to depend on the count"
    if all((later, earlier) in ranking.above for earlier, later in pairs):
        verdict = "rises with the count"
    elif all(pair in ranking.above for pair in pairs):
        verdict = "falls with the count"
    each = (
        f"{c} with {players_text(s.setup.players)}" for s, c in zip(counts, chances, strict=True)
    )
    return [f"The chance of winning {verdict}: {joined(list(each))}."]


def on_routes(counts: Sequence[Summary]) -> list[str]:
    """A route is said to change only if no source can be the best at two of the counts."""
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
    """At the fewest players and at the most, of those that have it."""
    found = [(each, each.estimate(measure)) for each in counts if each.estimate(measure).defined]
    return found[:1] + found[1:][-1:]


def on_games(counts: Sequence[Summary]) -> Iterator[str]:
    if comebacks := _ends([s for s in counts if not s.setup.is_cooperative], "comeback_rate"):
        rates = (
            f"{rate} {_with([each])} players (chance would give {percent(by_chance(each))})"
            for each, rate in comebacks
        )
        yield f"Whoever is last at halfway wins {joined(list(rates))}."
    clauses = [
        f"with {players_text(each.setup.players)} a game lasts {turns} turns"
        + f" and is won by {each.estimate('winning_margin')} points"
        * (not (each.setup.is_cooperative or each.setup.says_who_won))
        for each, turns in _ends(counts, "turns")
    ]
    yield "W" + "; ".join(clauses)[1:] + "."
