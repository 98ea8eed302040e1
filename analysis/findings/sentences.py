"""One batch's results in plain sentences. Every number in them comes from the summary."""

from collections.abc import Sequence

from analysis.stats.estimates import NEGLIGIBLE_RATE, Estimate, percent
from analysis.stats.ranking import Ranking
from analysis.stats.summary import Summary
from sim.play.setup import Setup

NEGLIGIBLE = f"{100 * NEGLIGIBLE_RATE:g} pp"
EQUAL = "equal as far as these games show"
_MOST_SOURCES = 3


def joined(items: Sequence[str]) -> str:
    """`a`, `a and b`, `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def seat_names(seats: Sequence[int]) -> str:
    """`seat 1`, `seats 1 and 3`, `seats 2 to 4`, from seats counted from 0."""
    first, *_, last = (numbers := sorted(seat + 1 for seat in seats)) * 2
    if len(numbers) > 2 and last - first == len(numbers) - 1:
        return f"seats {first} to {last}"
    return f"seat{'s' * (first != last)} {joined(list(map(str, numbers)))}"


def bare(*estimates: Estimate) -> list[str]:
    """The values without their intervals, all with the decimals of the vaguest."""
    vaguest = max(estimates, key=lambda each: each.margin)
    return [vaguest.number(each.value) + each.suffix for each in estimates]


def from_to(estimates: Sequence[Estimate]) -> str:
    """Several figures, without ranking them: `18.2% to 18.5%, each ± 0.4`."""
    if len(estimates) == 1:
        return str(estimates[0])
    ends = bare(*sorted(estimates, key=lambda each: each.value))
    vaguest = max(estimates, key=lambda each: each.margin)
    margin = vaguest.number(vaguest.margin) if vaguest.is_bounded else "?"
    span = " to ".join(dict.fromkeys([ends[0], ends[-1]]))
    return span + f", each ± {margin}" * (vaguest.margin != 0)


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


def _on_close_calls(ranking: Ranking, names: Sequence[str]) -> str:
    told = ""
    for tier in (tier for tier in ranking.tiers if tier[1:]):
        group = joined([names[entry] for entry in tier])
        is_level = ranking.are_level(tier)
        told += f" {group} are {EQUAL}." if is_level else f" The order of {group} is not settled."
    return told


def on_strategies(summary: Summary, comparisons: int = 1) -> list[str]:
    """`comparisons` is the number of batches that are judged at once."""
    labels, fair = summary.setup.labels, 1 / summary.setup.players
    if len(labels) == 1:
        return []
    rates = [
        summary.estimate("strategy_win_rate", index, comparisons=comparisons * len(labels))
        for index in range(len(labels))
    ]
    ranking = summary.ranking("strategy_win_rate", comparisons)
    lead = next((index for index in ranking.order if rates[index].excludes(fair)), None)
    if lead is None:
        each = joined([f"{label} wins {rate}" for label, rate in zip(labels, rates, strict=True)])
        return [f"No strategy is detectably off the fair share of {percent(fair)}: {each}."]
    others = joined([f"{labels[index]} {rates[index]}" for index in ranking.order if index != lead])
    sentence = (
        f"{labels[lead]} wins {rates[lead]} of its games, against a fair {percent(fair)}; {others}."
    )
    if all(rate.minus(fair).most < NEGLIGIBLE_RATE for rate in rates):
        return [f"{sentence} The differences are negligible: under {NEGLIGIBLE} from fair."]
    if seats_are_confounded(summary.setup):
        return [sentence]
    return [sentence + _on_close_calls(ranking, labels)]


def seat_rates(summary: Summary, comparisons: int = 1) -> list[Estimate]:
    """With intervals that hold all at once, in so many batches."""
    players = summary.setup.players
    comparisons *= players if players > 2 else 1  # of two seats, one's rate gives the other's
    return [summary.estimate("seat_win_rate", s, comparisons=comparisons) for s in range(players)]


def unfairness(summary: Summary, comparisons: int = 1) -> float:
    """How far from the fair share some seat is shown to be, at the least."""
    fair = 1 / summary.setup.players
    return max(rate.minus(fair).least for rate in seat_rates(summary, comparisons))


def _on_unequal_seats(rates: Sequence[Estimate], ranking: Ranking) -> str:
    """The seat furthest from fair comes first. Only ranks that were shown are told."""
    fair, tiers = 1 / len(rates), ranking.tiers
    lead = max(ranking.order, key=lambda seat: round(rates[seat].minus(fair).least, 9))
    if len(rates) == 2:
        lead = ranking.order[0]
    level = [tier for tier in tiers if ranking.are_level(tier) and tiers[1:]]
    group = next((tier for tier in level if lead in tier), [lead])
    group = group if all(rates[seat].excludes(fair) for seat in group) else [lead]

    def figures(seats: Sequence[int]) -> str:
        return from_to([rates[seat] for seat in seats])

    opening = f"{seat_names(group).capitalize()} win{'s' * (len(group) == 1)} {figures(group)}"
    clauses = [
        f"{opening}, against a fair {percent(fair)}{f', and are {EQUAL}' * (len(group) > 1)}"
    ]
    for tier in (tier for tier in level if lead not in tier):
        if tier[1:]:
            clauses.append(f"{seat_names(tier)} are {EQUAL}, with {figures(tier)}")
        elif tier in (tiers[0], tiers[-1]):
            how = "best" if tier == tiers[0] else "worst"
            clauses.append(f"{seat_names(tier)} does {how}, with {figures(tier)}")
    if not clauses[1:]:
        others = [seat for seat in ranking.order if seat not in group]
        clauses.append(f"{seat_names(others)} win{'s' * (len(others) == 1)} {figures(others)}")
    return "; ".join(clauses) + "."


def on_seats(summary: Summary, comparisons: int = 1) -> list[str]:
    """`comparisons` is the number of batches whose seats are judged at once."""
    if seats_are_confounded(summary.setup):
        return ["Seats were fixed, so a seat's effect cannot be told from its strategy's."]
    rates, fair = seat_rates(summary, comparisons), 1 / summary.setup.players
    furthest = max(rate.minus(fair).most for rate in rates)
    if not any(rate.excludes(fair) for rate in rates):
        bound = rates[0].number(furthest)
        return [
            f"No seat is detectably favoured: each is within {bound} pp of a fair {percent(fair)}."
        ]
    sentence = _on_unequal_seats(rates, summary.ranking("seat_win_rate", comparisons))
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
    return [
        f"Whoever leads after {when} wins {leader} of games; whoever is last then wins {last}. "
        f"Chance would give each {percent(1 / summary.setup.players)}."
    ]


def on_sources(summary: Summary) -> list[str]:
    sources = [source.replace("_", " ") for source in summary.setup.game.sources]
    edges = [
        summary.estimate("winners_edge", i, comparisons=len(sources)) for i in range(len(sources))
    ]
    if len(sources) < 2 or not any(edge.low > 0 for edge in edges):
        return []
    ranking = summary.ranking("winners_edge")
    first, *later = ranking.tiers

    def gains(tier: Sequence[int]) -> str:
        equally = f", which are {EQUAL}" * (len(tier) > 1)
        figures = joined([str(edges[source]) for source in tier])
        return f"from {joined([sources[source] for source in tier])}{equally}: {figures} points"

    def is_clear(tier: Sequence[int]) -> bool:
        return ranking.are_level(tier) and all(edges[source].low > 0 for source in tier)

    if not is_clear(first):
        shown = [i for i in ranking.order if edges[i].low > 0][:_MOST_SOURCES]
        each = joined([f"{sources[source]} ({edges[source]} points)" for source in shown])
        return [f"Winners gain on the others from {each}; no source is shown to give the most."]
    then = f", then {gains(later[0])}" if later and is_clear(later[0]) else ""
    return [f"Winners gain {'most ' * bool(later)}on the others {gains(first)}{then}."]


def on_batch(summary: Summary) -> list[str]:
    parts = (on_strategies, on_seats, on_endings, on_leads, on_sources)
    return [sentence for part in parts for sentence in part(summary)]
