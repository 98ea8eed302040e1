"""The balance metrics that users see: their names, their definitions, and where each is kept."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, TypeAlias

from meeplesim._src.analysis.request.arguments import Request, listed
from meeplesim._src.analysis.request.declarations import Form
from meeplesim._src.analysis.stats.estimates import Estimate
from meeplesim._src.analysis.stats.summary import GAPS, Summary
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded, match_name
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.sim.results.user_metrics import RowFunction, RowMetric, declared_metric, metric

GENERAL = {
    "seat_advantage": "The first seat's win rate minus the last seat's.",
    "seat_gap": "The best seat's win rate minus the worst seat's, whichever they are.",
    "tie_rate": "The share of games whose win is shared.",
    "tie_break_rate": "The share of games that the tie-break decides.",
    "mean_score": "The average final score.",
    "winning_margin": "The highest score minus the second highest.",
    "score_spread": "The highest score minus the lowest.",
    "rounds": "Rounds in a game.",
    "turns": "Turns in a game, all players together.",
    "decisions": "Moves in a game, all players together; a turn can have several.",
    "lead_changes": "The share of rounds, after the first, in which the lead changes hands.",
    "leader_wins": "How often a player who leads alone after half the rounds goes on to win.",
    "comeback_rate": "How often a player who is last alone after half the rounds goes on to win.",
    "cut_short": "The share of games in which a guard, not a rule, ended a round.",
}
PARTICULAR = {
    "win_chance": "The share of games that are won at all. For a game that says who won.",
    "team_gap": "The best team's win rate minus the worst team's.",
    "role_gap": "The best role's win rate minus the worst role's.",
    "tension": "The share of the game that is played before the winner leads alone for good. For "
    "a game without rounds.",
}
_WITHOUT_ROUNDS = {
    "lead_changes": "The share of a game's later tenths in which the lead changes hands.",
    "leader_wins": "How often a player who leads alone at halfway goes on to win.",
    "comeback_rate": "How often a player who is last alone at halfway goes on to win.",
}
_WITHOUT_RIVALS = ("mean_score", "rounds", "turns", "decisions", "cut_short")
_PLAIN = {
    "win_chance": "chance of winning",
    "team_gap": "best team minus worst",
    "role_gap": "best role minus worst",
    "seat_advantage": "first seat minus last",
    "seat_gap": "best seat minus worst",
    "leader_wins": "halfway leader wins",
    "cut_short": "games cut short",
    "winners_edge": "winner's extra points",
}
Metrics: TypeAlias = Annotated[
    str | RowFunction | Sequence[str | RowFunction] | None,
    Form("NAME", list[str], "The only metrics to judge, which narrows their intervals."),
]


@dataclass(frozen=True)
class MetricEntry:
    """One number that a batch has: a metric, or one entry of a metric that has several."""

    metric: str
    of: str
    """Which seat, strategy, source, round or the like; "" if the metric is one number."""
    definition: str
    measure: str
    index: tuple[int, ...] = ()
    of_what: str = field(default="", compare=False)
    """What `of` stands for, if that is not obvious, such as "round"."""
    fair: float | None = field(default=None, compare=False)
    """What it would be if nobody were favoured, where that is known before playing."""

    @property
    def name(self) -> str:
        """The name that users type: `tie_rate`, or `win_rate[seat 1]`."""
        return f"{self.metric}[{self.of}]" if self.of else self.metric

    @property
    def words(self) -> str:
        """The metric's name in plain words."""
        return _PLAIN.get(self.metric, self.metric.replace("_", " "))

    @property
    def label(self) -> str:
        of = self.of.replace("_", " ") if self.metric == "winners_edge" else self.of
        if self.of_what and folded(self.of_what) != folded(self.metric):
            of = f"{self.of_what}: {of}"
        return self.words + (f" ({of})" if self.of else "")

    @property
    def is_seat(self) -> bool:
        return self.measure == "seat_win_rate"

    def estimate(self, summary: Summary, comparisons: int = 1) -> Estimate:
        return summary.estimate(self.measure, *self.index, comparisons=comparisons)

    def difference(self, summary: Summary, base: Summary, comparisons: int = 1) -> Estimate:
        return summary.difference(base, self.measure, *self.index, comparisons=comparisons)


def _entries(
    metric: str, labels: Iterable[str], definition: str, measure: str
) -> list[MetricEntry]:
    return [MetricEntry(metric, of, definition, measure, (i,)) for i, of in enumerate(labels)]


def _roles_can_differ(setup: Setup) -> bool:
    """Return whether the roles' win rates can differ. They cannot if all are always on one side."""
    return bool(setup.roles) and (not setup.is_cooperative or len(setup.roles) > setup.players)


def general_metrics(setup: Setup) -> list[MetricEntry]:
    """Return the standard metrics that apply to this kind of game."""
    applies = {
        **dict.fromkeys(("seat_advantage", "seat_gap"), bool(seat_metrics(setup))),
        **dict.fromkeys(_WITHOUT_RIVALS, True),
        "tie_break_rate": not (setup.is_cooperative or setup.says_who_won),
        "win_chance": setup.says_who_won,
        "team_gap": bool(setup.team_names),
        "role_gap": _roles_can_differ(setup) and setup.has_wins,
        "tension": bool(setup.stages),
    }
    definitions = GENERAL | PARTICULAR | (_WITHOUT_ROUNDS if setup.stages else {})
    return [
        MetricEntry(name, "", text, name, fair=0.0 if name in (*GAPS, "seat_advantage") else None)
        for name, text in definitions.items()
        if applies.get(name, not setup.is_cooperative)
    ]


def _win_rates(
    setup: Setup, group: str, labels: Iterable[str], definition: str
) -> list[MetricEntry]:
    are_sides_alike = group == "team" or len(set(map(len, setup.sides))) == 1
    fair = setup.fair_share if are_sides_alike and not setup.says_who_won else None
    entries = _entries("win_rate", labels, definition, f"{group}_win_rate")
    return [replace(entry, fair=fair) for entry in entries if setup.has_wins]


def seat_metrics(setup: Setup) -> list[MetricEntry]:
    """Return the seats' win rates. The list is empty in a solo game, and in a game with teams."""
    has_rivals = setup.players > 1 and not setup.teams
    seats = [f"seat {seat + 1}" for seat in range(setup.players) if has_rivals]
    return _win_rates(setup, "seat", seats, "The seat's share of the wins.")


def team_metrics(setup: Setup) -> list[MetricEntry]:
    return _win_rates(setup, "team", setup.team_names, "The team's share of the wins.")


def _win_rates_and_scores(
    setup: Setup, group: str, labels: Sequence[str], wins: bool
) -> list[MetricEntry]:
    definition = f"The {group}'s share of the wins, for each seat that it holds."
    return [
        *_win_rates(setup, group, labels if wins else (), definition),
        *_entries("mean_score", labels, f"The {group}'s average score.", f"{group}_mean_score"),
    ]


def role_metrics(setup: Setup) -> list[MetricEntry]:
    return _win_rates_and_scores(setup, "role", setup.roles, _roles_can_differ(setup))


def strategy_metrics(setup: Setup) -> list[MetricEntry]:
    """Return the strategies' win rates and scores. The list is empty if there is one strategy."""
    labels = setup.labels if len(setup.labels) > 1 else []
    return _win_rates_and_scores(setup, "strategy", labels, not setup.is_cooperative)


def win_rates(entries: Iterable[MetricEntry]) -> list[MetricEntry]:
    return [entry for entry in entries if entry.metric == "win_rate"]


def source_metrics(setup: Setup) -> list[MetricEntry]:
    definition = "The winner's points from this source minus the average loser's."
    sources = () if setup.is_cooperative else setup.game.sources
    return _entries("winners_edge", sources, definition, "winners_edge")


def own_metrics(setup: Setup) -> list[MetricEntry]:
    """Return the metrics that the game declares, and then the user's own."""
    entries = []
    for each in setup.game.metrics:
        measure = f"own_{each.name}"
        whole = [MetricEntry(each.name, "", each.definition, measure)]
        parts = _entries(each.name, each.by, each.definition, measure)
        entries += [replace(part, of_what=each.by_title) for part in parts] or whole
    users = setup.game.row_metrics
    return entries + [MetricEntry(m.name, "", m.definition, f"own_{m.name}") for m in users]


def all_metrics(setup: Setup) -> list[MetricEntry]:
    return [
        *general_metrics(setup),
        *seat_metrics(setup),
        *team_metrics(setup),
        *role_metrics(setup),
        *strategy_metrics(setup),
        *source_metrics(setup),
        *own_metrics(setup),
    ]


def find_metrics(setup: Setup, name: str) -> list[MetricEntry]:
    """Return the one entry that `metric[of]` names, or all the entries of `metric`."""
    entries = all_metrics(setup)
    if setup.is_cooperative and folded(name) == folded("win_rate"):
        name = "win_chance"
    named = [entry for entry in entries if folded(entry.name) == folded(name)]
    if named:
        return named
    if (standard := folded(name)) in GENERAL | PARTICULAR:
        has = ", ".join(entry.metric for entry in general_metrics(setup))
        raise InputError(
            f"{standard} does not apply to {setup.game.name} as played here; try {has}"
        )
    known = [entry.name if "[" in name else entry.metric for entry in entries]
    metric = match_name(name, dict.fromkeys(known), "metric")
    return [entry for entry in entries if entry.metric == metric]


def selection(setup: Setup, names: Sequence[str]) -> Callable[[Setup], list[MetricEntry]]:
    """Resolve the names in this setup, and return a function that finds them in any setup."""
    wanted = dict.fromkeys((e.measure, e.name) for name in names for e in find_metrics(setup, name))

    def chosen(other: Setup) -> list[MetricEntry]:
        known = {(entry.measure, entry.name): entry for entry in all_metrics(other)}
        return [known[key] for key in wanted if key in known]

    return chosen


def metric_names(request: Request, given: Metrics) -> list[str]:
    """Return the metrics' names, and make the request's batches compute the user's own."""
    taken = [*GENERAL, *PARTICULAR, "win_rate", "winners_edge"]
    taken += [each.name for each in request.game.metrics]
    names = []
    own: dict[str, RowMetric] = {}
    for each in [given] if callable(given) else listed(given):
        found: Any = declared_metric(each) if isinstance(each, str) else each
        if isinstance(each, str) and found is None:
            names.append(each)
            continue
        name = found.name if isinstance(found, RowMetric) else getattr(found, "__name__", "")
        # A function is declared only once its name is free, or it would hide the game's metric.
        is_taken = folded(name) in map(folded, taken)
        if not (is_taken or isinstance(found, RowMetric)):
            found = metric(found)
        if is_taken or own.setdefault(name, found) != found:
            raise InputError(f"two metrics are both named {name}; give yours another name")
        names.append(name)
    request.metrics = tuple(own.values())
    request.needs_python |= not all(each.is_loaded for each in own.values())
    return names
