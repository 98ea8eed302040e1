"""One batch's results in plain sentences. Every number in them comes from the summary."""

from collections.abc import Sequence

from analysis.stats.estimates import NEGLIGIBLE_RATE, percent
from analysis.stats.summary import Summary
from sim.play.setup import Setup

NEGLIGIBLE = f"{100 * NEGLIGIBLE_RATE:g} pp"


def joined(items: Sequence[str]) -> str:
    """`a`, `a and b`, `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def seats_are_confounded(setup: Setup) -> bool:
    """Whether different strategies sat in fixed seats, so that the two cannot be told apart."""
    seatings = {seating for deal in setup.seatings for seating in deal}
    return len(seatings) == 1 and len(setup.strategies) > 1


def lineup(setup: Setup) -> str:
    seating = setup.seatings[0][0]
    if len(setup.strategies) == 1:
        return f"{setup.labels[0]} in every seat"
    if seats_are_confounded(setup):
        return f"{', '.join(setup.labels[index] for index in seating)} in fixed seats"
    seats = [(seating.count(index), label) for index, label in enumerate(setup.labels)]
    return joined([f"{n} × {label}" if n > 1 else label for n, label in seats]) + ", seats rotated"


def on_strategies(summary: Summary) -> list[str]:
    setup, count = summary.setup, len(summary.setup.strategies)
    if count == 1:
        return []
    rates = [summary.estimate("strategy_win_rate", i, comparisons=count) for i in range(count)]
    ranked = sorted(zip(setup.labels, rates, strict=True), key=lambda pair: -pair[1].value)
    fair = 1 / setup.players
    (best, best_rate), others = ranked[0], joined([f"{label} {rate}" for label, rate in ranked[1:]])
    sentence = f"{best} wins {best_rate} of its games, against a fair {percent(fair)}; {others}."
    if not any(rate.excludes(fair) for rate in rates):
        sentence += " No strategy is detectably off the fair share."
    elif all(abs(rate.value - fair) + rate.margin < NEGLIGIBLE_RATE for rate in rates):
        sentence += f" The differences are negligible: under {NEGLIGIBLE} from fair."
    return [sentence]


def on_seats(summary: Summary, comparisons: int = 1) -> list[str]:
    """`comparisons` is the number of batches whose seats are judged at once."""
    players, fair = summary.setup.players, 1 / summary.setup.players
    if seats_are_confounded(summary.setup):
        return ["Seats were fixed, so a seat's effect cannot be told from its strategy's."]
    # With two seats, one rate gives the other.
    comparisons *= players if players > 2 else 1
    rates = [summary.estimate("seat_win_rate", s, comparisons=comparisons) for s in range(players)]
    furthest = max(max(rate.high - fair, fair - rate.low) for rate in rates)
    if not any(rate.excludes(fair) for rate in rates):
        bound = rates[0].number(furthest)
        return [
            f"No seat is detectably favoured: each is within {bound} pp of a fair {percent(fair)}."
        ]
    order = sorted(range(players), key=lambda seat: rates[seat].value)
    best, worst = order[-1], order[0]
    sentence = (
        f"Seat {best + 1} wins {rates[best]}, against a fair {percent(fair)}; "
        f"seat {worst + 1} does worst, with {rates[worst]}."
    )
    if furthest < NEGLIGIBLE_RATE:
        sentence += f" That is negligible: every seat is within {NEGLIGIBLE} of fair."
    return [sentence]


def on_endings(summary: Summary) -> list[str]:
    estimate = summary.estimate
    rounds = f"{estimate('rounds')} round{'' if estimate('rounds').value == 1 else 's'}"
    return [
        f"The average score is {estimate('mean_score')}, and the winner is "
        f"{estimate('winning_margin')} points ahead of the runner-up. "
        f"The win is shared in {estimate('tie_rate')} of games.",
        f"A game lasts {rounds} and {estimate('turns')} turns.",
    ]


def on_leads(summary: Summary) -> list[str]:
    leader, last = summary.estimate("leader_wins"), summary.estimate("comeback_rate")
    if not (leader.defined and last.defined):
        return []
    rounds = summary.estimate("rounds")
    fixed = rounds.low == rounds.high
    when = f"round {int(rounds.value) // 2} of {int(rounds.value)}" if fixed else "half the rounds"
    return [f"Whoever leads after {when} wins {leader} of games; whoever is last then wins {last}."]


def on_sources(summary: Summary) -> list[str]:
    sources = summary.setup.game.sources
    edges = [
        summary.estimate("winners_edge", i, comparisons=len(sources)) for i in range(len(sources))
    ]
    clear = [(edge, source) for edge, source in zip(edges, sources, strict=True) if edge.low > 0]
    if len(sources) < 2 or not clear:
        return []
    (edge, source), *rest = sorted(clear, key=lambda pair: -pair[0].value)
    sentence = f"Winners gain most on the others from {source.replace('_', ' ')}: {edge} points"
    then = f", then from {rest[0][1].replace('_', ' ')}: {rest[0][0]}" if rest else ""
    return [f"{sentence}{then}."]


def on_batch(summary: Summary) -> list[str]:
    parts = (on_strategies, on_seats, on_endings, on_leads, on_sources)
    return [sentence for part in parts for sentence in part(summary)]
