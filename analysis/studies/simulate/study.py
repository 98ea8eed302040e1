"""`simulate`: who wins, by how much, and is any seat favoured?"""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Unpack

from meeplesim._src.analysis.conduct.plan import Plan, study
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.findings import metrics, sentences
from meeplesim._src.analysis.findings.sentences import players_text
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.request.arguments import StudyRequest, parse_share
from meeplesim._src.analysis.request.declarations import Form, StudyArguments
from meeplesim._src.analysis.stats.estimates import percent
from meeplesim._src.analysis.stats.summary import Measuring, Summaries, Summary
from meeplesim._src.analysis.studies.simulate import across_counts, outcomes
from meeplesim._src.analysis.studies.simulate import sections as simulate_sections
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.play.jobs import Job, Outcome

if TYPE_CHECKING:
    import pandas as pd

_MOST_GAMES_FOR_PRECISION = 100_000_000
_ENOUGH_TO_TELL = 50


def _widest_margin(summary: Summary) -> float:
    """Return the widest margin among the win rates that are not fixed by symmetry."""
    entries = metrics.all_metrics(summary.setup)
    rates = [e.estimate(summary) for e in entries if e.metric in ("win_rate", "win_chance")]
    return max((rate.margin if rate.defined else 1 for rate in rates), default=0)


def _seems_cooperative(summary: Summary) -> bool:
    """Whether all the seats of a user's game have won or lost together every time."""
    setup = summary.setup
    won = summary.estimate("win_chance")
    if setup.game.built_in or setup.is_cooperative or summary.games < _ENOUGH_TO_TELL:
        return False
    shared = summary.estimate("tie_rate").value
    is_level = summary.estimate("score_spread").value == 0 and shared == 1
    return is_level or (won.value == shared > 0 and summary.estimate("seat_gap").value == 0)


def _is_precise(precision: float, summaries: Summaries) -> bool:
    return _widest_margin(summaries[0]) <= precision


class Simulation(Study):
    """The result of `simulate`."""

    seats = Tabled("Each seat's win rate and scores.")
    strategies = Tabled("Each strategy's win rate and scores.")
    chances = Tabled("In a solo or cooperative game: the chance of winning at each player count.")
    teams = Tabled("In a game with teams: each one's win rate and mean score.")
    roles = Tabled("In a game with roles: each one's win rate and mean score.")
    matchups = Tabled("In a game with roles: each one's share of the wins against each other one.")
    points = Tabled("The mean points from each source, by seat and by strategy.")
    winners_edge = Tabled("How many more points winners get from each source than losers.")
    leads = Tabled("After each round, or each tenth: how often the leader wins, and the last.")
    metrics = Tabled("The balance metrics that every game has.")
    game_metrics = Tabled("The game's own metrics.")
    game_metrics_by_strategy = Tabled("With several strategies: those metrics for each.")
    deals = Value[int]("The number of deals, each of which was played in every rotation.")
    decisions = Value[int]("The number of moves in all the games.")

    _purposes: ClassVar[tuple[type[Measuring], ...]] = (Measuring,)
    _outcomes: list[Outcome[Measuring]]

    @cached_property
    def _summaries(self) -> list[Summary]:
        """The summary at each player count, in rising order."""
        summaries = (outcome.summary[0] for outcome in self._outcomes)
        return sorted(summaries, key=lambda summary: summary.setup.players)

    @cached_property
    def rows(self) -> "pd.DataFrame":
        """One row for each seat of each game. Ask for it with `simulate(..., rows=True)`."""
        import pandas as pd

        frames = [
            chunk[0].to_frame().assign(players=chunk[0].setup.players)
            for outcome in self._outcomes
            for chunk in outcome.rows
        ]
        if not frames:
            raise InputError("the rows were not kept; ask for them with rows=True")
        # A count with fewer rounds lacks some standings. They stay whole numbers, with gaps.
        rounds = [outcome.setups[0].rounds for outcome in self._run.outcomes]
        gappy = [f"standing_{number + 1}" for number in range(min(rounds), max(rounds))]
        table = pd.concat(frames, ignore_index=True)
        columns = dict.fromkeys(["players", *table.columns, *gappy])
        return table.reindex(columns=list(columns)).astype(dict.fromkeys(gappy, "Int32"))

    def _json_values(self) -> dict[str, Any]:
        return super()._json_values() | {
            "deals": sum(summary.deals for summary in self._summaries),
            "decisions": sum(summary.total("decisions") for summary in self._summaries),
        }

    def _heading(self) -> str:
        return self._players_text

    def _subtitle(self) -> str:
        asked = self._arguments.games
        if all(summary.games <= asked for summary in self._summaries):
            return self._full_subtitle()
        each = " at each count" if len(self._summaries) > 1 else ""
        return self._full_subtitle(asked=f"{asked:,}{each}, rounded up to whole rotations")

    def _warnings(self) -> list[str]:
        return self._on_cooperation() + self._on_precision()

    def _on_cooperation(self) -> list[str]:
        if not any(map(_seems_cooperative, self._summaries)):
            return []
        return [
            "In every game, all the seats had the same result. If the players win or lose "
            "together, give the game cooperative=True and a function won."
        ]

    def _on_precision(self) -> list[str]:
        precision = self._arguments.precision
        widest = max(map(_widest_margin, self._summaries))
        if precision is None or widest <= precision or self._run.partial:
            return []
        return [
            f"The cap on games was reached with win rates known to ± {percent(widest)}, "
            f"not ± {percent(precision)}."
        ]

    def _findings(self) -> list[str]:
        setup = self._summaries[-1].setup
        aimless = (
            "That is under random play, which says little of how hard the game is. Make a player "
            "with `train`, or try -s search."
        )
        first, *others = self._told()
        return [
            first,
            *([aimless] if setup.is_cooperative and setup.labels == ["random"] else []),
            *others,
        ]

    def _told(self) -> list[str]:
        if len(self._summaries) == 1:
            (summary,) = self._summaries
            return [*sentences.on_batch(summary), *outcomes.on_matchups(summary)]
        counts = len(self._summaries)
        are_together = all(s.setup.is_cooperative and s.setup.has_wins for s in self._summaries)
        told = [
            *((s, sentences.on_chance(s)) for s in self._summaries if not are_together),
            *((s, sentences.on_strategies(s, counts)) for s in self._summaries),
            *((s, sentences.on_roles(s, counts)) for s in self._summaries),
            *((s, sentences.on_seats(s, counts)) for s in self._summaries),
        ]
        return [
            *(across_counts.on_chances(self._summaries) if are_together else ()),
            *across_counts.on_fairness(self._summaries),
            *(
                f"{players_text(summary.setup.players)}: {sentence}"
                for summary, each in told
                for sentence in each
            ),
            *across_counts.on_routes(self._summaries),
            *across_counts.on_games(self._summaries),
        ]

    def _sections(self) -> list[Section]:
        return simulate_sections.sections(self._summaries, self._changed_rules)


@study()
def simulate(
    game: str | Game,
    *,
    precision: Annotated[float | str | None, Form("SHARE", float)] = None,
    rows: Annotated[bool, Form(python_only=True)] = False,
    **common: Unpack[StudyArguments],
) -> Plan[Simulation]:
    """Play a game many times, and measure who wins, by how much, and how.

    Args:
        precision: Stop once every win rate is known to plus or minus this, such as 0.1%.
        rows: Keep every game, as `result.rows`.
        games: Games at each player count; 100k by default. With `precision`, the most to play.

    Returns:
        The findings, and tables such as `seats`, `strategies` and `metrics`.

    Example:
        ms.simulate(game, strategies=["expert", "greedy"], players=4, games="1M").seats
    """
    request = StudyRequest(game, common)
    batches = request.batch_at_each_count()
    until = None
    if precision is not None:
        precision = parse_share(precision, "precision")
        if not all(batch.setup.has_wins for batch in batches):
            raise InputError("--precision is for win rates, and this game is played for a score")
        request.games = request.games_given or _MOST_GAMES_FOR_PRECISION
        until = partial(_is_precise, precision)
    jobs = [
        Job(Measuring(), (batch,), batch.deals_for(request.games), until, keep_rows=rows)
        for batch in batches
    ]
    return Plan(request, jobs, {"precision": precision})
