"""One batch's results in plain sentences. Every number in them comes from the summary.

A verdict rests on intervals that hold all at once. A figure is quoted as the tables show it.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from meeplesim._src.analysis.findings import metrics
from meeplesim._src.analysis.stats.estimates import NEGLIGIBLE_RATE, Estimate, percent
from meeplesim._src.analysis.stats.ranking import Ranking
from meeplesim._src.analysis.stats.summary import Summary
from meeplesim._src.sim.basics.spelling import format_value
from meeplesim._src.sim.results.setup import Setup

NEGLIGIBLE = f"{100 * NEGLIGIBLE_RATE:g} pp"
EQUAL = "equal as far as these games show"
_MOST_SOURCES = 3
_CONFOUNDED = "Seats were fixed, so a seat's effect cannot be told from its strategy's."


def joined(items: Sequence[str]) -> str:
    """Join items into a phrase: `a`, `a and b`, `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def capitalised(text: str) -> str:
    """Capitalise our own opening words. A name stays as its owner spelled it."""
    is_ours = text.startswith(("the ", "seat ", "seats ", "team "))
    return text[0].upper() + text[1:] if is_ours else text


def abridged(items: Sequence[str], most: int = 5) -> str:
    """Join the items, or the first `most` of a long list: `a, b and 3 more`."""
    more = len(items) - most
    return joined([*items[:most], f"{more} more"] if more > 1 else items)


def spaced(text: str) -> str:
    """Put a space after each comma, so that a long value can wrap in a table."""
    return text.replace(", ", ",").replace(",", ", ")


def settings_text(settings: Mapping[str, Any]) -> list[str]:
    return [f"{name}={format_value(value)}" for name, value in settings.items()]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def players_text(counts: int | Iterable[int]) -> str:
    """Name one or more player counts: `1 player`, `2, 3 and 4 players`."""
    each = [str(count) for count in dict.fromkeys([counts] if isinstance(counts, int) else counts)]
    return "1 player" if each == ["1"] else f"{joined(each)} players"


def with_players(counts: Iterable[int]) -> str:
    return f"with {players_text(counts)}"


def seat_names(seats: Sequence[int]) -> str:
    """Name seats that are counted from 0: `seat 1`, `seats 1 and 3`, `seats 2 to 4`."""
    numbers = sorted(seat + 1 for seat in seats)
    if len(numbers) == 1:
        return f"seat {numbers[0]}"
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"seats {numbers[0]} to {numbers[-1]}"
    return f"seats {joined(list(map(str, numbers)))}"


def bare(*estimates: Estimate) -> list[str]:
    """Format the values without intervals, all with the decimals of the least precise one."""
    vaguest = max(estimates, key=lambda each: each.margin)
    return [vaguest.number(each.value) + each.suffix for each in estimates]


def from_to(estimates: Sequence[Estimate]) -> str:
    """Give the range of several figures without ranking them: `18.2% to 18.5%, each ± 0.4`."""
    if len(estimates) == 1:
        return str(estimates[0])
    ends = bare(*sorted(estimates, key=lambda each: each.value))
    vaguest = max(estimates, key=lambda each: each.margin)
    span = " to ".join(dict.fromkeys([ends[0], ends[-1]]))
    if not vaguest.is_bounded:
        return f"roughly {span}"
    return f"{span}, each ± {vaguest.number(vaguest.margin)}" if vaguest.margin else span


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


def lineups_text(setups: Sequence[Setup]) -> str:
    """Describe a line-up that was played at one or more player counts."""
    if len(setups) > 1 and len(setups[-1].strategies) > 1:
        return f"{joined(setups[-1].labels)}, the last in all other seats"
    return lineup(setups[-1])


def confounding_warnings(setups: Sequence[Setup]) -> list[str]:
    return [_CONFOUNDED] if any(map(seats_are_confounded, setups)) else []


def _on_close_calls(ranking: Ranking, names: Sequence[str]) -> str:
    told = ""
    for tier in (tier for tier in ranking.tiers if len(tier) > 1):
        group = joined([names[entry] for entry in tier])
        is_level = ranking.are_level(tier)
        told += f" {group} are {EQUAL}." if is_level else f" The order of {group} is not settled."
    return told


def team_labels(setup: Setup) -> list[str]:
    named = zip(setup.team_names, setup.sides, strict=False)
    return [f"{name} ({seat_names(seats)})" for name, seats in named]


def _on_shares(summary: Summary, group: str, labels: Sequence[str], comparisons: int) -> str:
    """Describe the win rates of the strategies, the teams or the roles."""
    measure = f"{group}_win_rate"
    rates = [
        summary.estimate(measure, index, comparisons=comparisons * len(labels))
        for index in range(len(labels))
    ]
    if not all(rate.defined for rate in rates):
        return f"These games are too few to have had every {group} in play."
    fair = summary.fair_share(measure)
    ranking = summary.ranking(measure, comparisons)
    quoted = [summary.estimate(measure, index) for index in range(len(labels))]
    off = [index for index in ranking.order if rates[index].excludes(fair)]
    if not off:
        each = joined([f"{label} wins {rate}" for label, rate in zip(labels, quoted, strict=True)])
        return f"No {group} is detectably off the fair share of {percent(fair)}: {each}."
    # A role that is far too weak matters more than the others' being a little strong.
    lead = off[0]
    if group == "role" and len(labels) > 2:
        lead = max(off, key=lambda index: round(rates[index].minus(fair).least, 9))
    others = joined(
        [f"{labels[index]} {quoted[index]}" for index in ranking.order if index != lead]
    )
    name = labels[lead].capitalize() if labels[lead].startswith("team ") else labels[lead]
    against = "an average of" if summary.setup.is_cooperative else "a fair"
    sentence = (
        f"{name} wins {quoted[lead]} of its games, against {against} {percent(fair)}; {others}."
    )
    if all(rate.minus(fair).most < NEGLIGIBLE_RATE for rate in rates):
        return f"{sentence} The differences are negligible: under {NEGLIGIBLE} from fair."
    if group != "role" and seats_are_confounded(summary.setup):
        return sentence
    return sentence + _on_close_calls(ranking, labels)


def on_strategies(summary: Summary, comparisons: int = 1) -> list[str]:
    """Describe the strategies' win rates. `comparisons` counts the batches judged at once."""
    labels = [entry.of for entry in metrics.win_rates(metrics.strategy_metrics(summary.setup))]
    return [_on_shares(summary, "strategy", labels, comparisons)] if labels else []


def on_roles(summary: Summary, comparisons: int = 1) -> list[str]:
    labels = [entry.of for entry in metrics.win_rates(metrics.role_metrics(summary.setup))]
    return [_on_shares(summary, "role", labels, comparisons)] if labels else []


def side_rates(summary: Summary, comparisons: int = 1) -> list[Estimate]:
    """Return the seats' or the teams' win rates, with simultaneous intervals."""
    entries = [*metrics.seat_metrics(summary.setup), *metrics.team_metrics(summary.setup)]
    is_one_figure = len(entries) == 2 and entries[0].fair  # one's rate gives the other's
    return [
        e.estimate(summary, comparisons * (1 if is_one_figure else len(entries))) for e in entries
    ]


def by_chance(summary: Summary) -> float:
    """Return the win rate of the average seat or team."""
    return summary.fair_share("team_win_rate" if summary.setup.team_names else "seat_win_rate")


def _on_unequal_seats(summary: Summary, rates: Sequence[Estimate], ranking: Ranking) -> str:
    """Describe unequal seats, starting with the least fair. Only proven ranks are stated."""
    fair = summary.fair_share()
    tiers = ranking.tiers
    lead = max(ranking.order, key=lambda seat: round(rates[seat].minus(fair).least, 9))
    if len(rates) == 2:
        lead = ranking.order[0]
    level = [tier for tier in tiers if ranking.are_level(tier) and len(tiers) > 1]
    group = next((tier for tier in level if lead in tier), [lead])
    group = group if all(rates[seat].excludes(fair) for seat in group) else [lead]

    def figures(seats: Sequence[int]) -> str:
        return from_to([summary.estimate("seat_win_rate", seat) for seat in seats])

    def winning(seats: Sequence[int]) -> str:
        return f"{seat_names(seats)} {'wins' if len(seats) == 1 else 'win'} {figures(seats)}"

    clauses = [f"{capitalised(winning(group))}, against a fair {percent(fair)}"]
    if len(group) > 1:
        clauses[0] += f", and are {EQUAL}"
    for tier in (tier for tier in level if lead not in tier):
        if len(tier) > 1:
            clauses.append(f"{seat_names(tier)} are {EQUAL}, with {figures(tier)}")
        elif tier in (tiers[0], tiers[-1]):
            how = "best" if tier == tiers[0] else "worst"
            clauses.append(f"{seat_names(tier)} does {how}, with {figures(tier)}")
    if len(clauses) == 1:
        others = [seat for seat in ranking.order if seat not in group]
        clauses.append(winning(others))
    return "; ".join(clauses) + "."


def on_chance(summary: Summary) -> list[str]:
    setup = summary.setup
    chance = summary.estimate("win_chance")
    if not setup.has_wins:
        return ["The game does not say when it is won, so it is judged by its score alone."]
    if setup.is_cooperative:
        return [f"The {'players win' if setup.players > 1 else 'player wins'} {chance} of games."]
    return [f"Nobody wins {chance.complement()} of games."] if chance.value < 1 else []


def on_seats(summary: Summary, comparisons: int = 1) -> list[str]:
    """Say whether the seats or teams are fair. `comparisons` counts the batches judged at once."""
    setup = summary.setup
    if setup.is_cooperative or summary.estimate("win_chance").value == 0:
        return []
    if seats_are_confounded(setup):
        return [_CONFOUNDED]
    if setup.team_names:
        return [_on_shares(summary, "team", team_labels(setup), comparisons)]
    rates = side_rates(summary, comparisons)
    fair = summary.fair_share()
    furthest = max(rate.minus(fair).most for rate in rates)
    if not any(rate.excludes(fair) for rate in rates):
        bound = rates[0].number(furthest)
        return [
            f"No seat is detectably favoured: each is within {bound} pp of a fair {percent(fair)}."
        ]
    sentence = _on_unequal_seats(summary, rates, summary.ranking("seat_win_rate", comparisons))
    if furthest < NEGLIGIBLE_RATE:
        sentence += f" That is negligible: every seat is within {NEGLIGIBLE} of fair."
    return [sentence]


def _with_unit(amount: object, unit: str) -> str:
    return f"{amount} {unit}{'' if str(amount) == '1' else 's'}"


def on_endings(summary: Summary) -> list[str]:
    setup, estimate = summary.setup, summary.estimate
    scores = f"The average score is {estimate('mean_score')}"
    margin = estimate("winning_margin")
    if not setup.is_cooperative:
        first = "the highest" if setup.says_who_won else "the winner"
        points = _with_unit(margin, "point") + (" a seat" if setup.teams else "")
        scores += f", and {first} is {points} ahead of the runner-up. "
        scores += f"The win is shared in {estimate('tie_rate')} of games"
    rounds = f"{_with_unit(estimate('rounds'), 'round')} and " if "rounds" in setup.rules else ""
    return [f"{scores}.", f"A game lasts {rounds}{_with_unit(estimate('turns'), 'turn')}."]


def on_leads(summary: Summary) -> list[str]:
    setup = summary.setup
    rounds = summary.estimate("rounds")
    leader, last = summary.estimate("leader_wins"), summary.estimate("comeback_rate")
    if setup.is_cooperative or not (leader.defined and last.defined):
        return []
    fixed = rounds.low == rounds.high
    when = f"round {int(rounds.value) // 2} of {int(rounds.value)}" if fixed else "half the rounds"
    when = "at halfway" if setup.stages else f"after {when}"
    sentence = (
        f"Whoever leads {when} wins {leader} of games; whoever is last then wins {last}. "
        f"Chance would give each {percent(by_chance(summary))}."
    )
    if (tension := summary.estimate("tension")).defined:
        sentence += f" The winner takes the lead for good after {tension} of the game."
    return [sentence]


def on_sources(summary: Summary) -> list[str]:
    sources = [source.replace("_", " ") for source in summary.setup.game.sources]
    edges = [
        summary.estimate("winners_edge", i, comparisons=len(sources)) for i in range(len(sources))
    ]
    if len(sources) < 2 or not any(edge.low > 0 for edge in edges):
        return []
    ranking = summary.ranking("winners_edge")
    first, *later = ranking.tiers
    quoted = [summary.estimate("winners_edge", index) for index in range(len(sources))]

    def gains(tier: Sequence[int]) -> str:
        equally = f", which are {EQUAL}" if len(tier) > 1 else ""
        figures = joined([str(quoted[source]) for source in tier])
        return f"from {joined([sources[source] for source in tier])}{equally}: {figures} points"

    def is_clear(tier: Sequence[int]) -> bool:
        return ranking.are_level(tier) and all(edges[source].low > 0 for source in tier)

    if not is_clear(first):
        shown = [i for i in ranking.order if edges[i].low > 0][:_MOST_SOURCES]
        each = joined([f"{sources[source]} ({quoted[source]} points)" for source in shown])
        return [f"Winners gain on the others from {each}; no source is shown to give the most."]
    then = f", then {gains(later[0])}" if later and is_clear(later[0]) else ""
    verb = "gain most" if later else "gain"
    return [f"Winners {verb} on the others {gains(first)}{then}."]


def on_batch(summary: Summary) -> list[str]:
    parts = (on_chance, on_strategies, on_roles, on_seats, on_endings, on_leads, on_sources)
    return [sentence for part in parts for sentence in part(summary)]
