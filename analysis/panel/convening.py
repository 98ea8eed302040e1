"""Convenes a panel: gathers it, attacks it, challenges it, and lets those who beat it join."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from meeplesim._src.analysis.adapt.training import player_file_of, why_untrainable
from meeplesim._src.analysis.adapt.usage import MoveSet, move_sets, usages_of
from meeplesim._src.analysis.findings.sentences import players_text
from meeplesim._src.analysis.panel.attack import strongest_attack
from meeplesim._src.analysis.panel.challengers import Court, Winner, by_points
from meeplesim._src.analysis.panel.costs import Costs
from meeplesim._src.analysis.panel.inquiry import (
    FAR_FROM_SOUND,
    Budget,
    Finding,
    Inquiry,
    Standing,
)
from meeplesim._src.analysis.panel.members import first_members, heuristics, ranked
from meeplesim._src.analysis.panel.solver import Solver
from meeplesim._src.analysis.panel.workshop import Member, Workshop, effort_of
from meeplesim._src.analysis.request.arguments import StudyRequest
from meeplesim._src.analysis.stats.summary import Measuring
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.learn.arena import Mean, TrainingError
from meeplesim._src.sim.play.jobs import Job
from meeplesim._src.sim.play.steps import refuse_unsampled
from meeplesim._src.sim.run.runner import Runner
from meeplesim._src.strategies.catalogue import panel_files

_QUICK_ENOUGH_TO_TEACH = 50
_NEW_MEMBERS = 2


@dataclass(frozen=True)
class Agenda:
    """What is put on trial."""

    moves: Sequence[MoveSet] = ()
    sources: Sequence[str] = ()
    most_trials: int = 4
    """Of neglected moves, each of which takes two challengers."""


class Panel:
    """The players who stand for a game under one set of rules. `inquiry` is what they found.

    Whoever beats the panel is trained on into new members, at most `rounds` times.
    """

    def __init__(
        self,
        request: StudyRequest,
        runner: Runner,
        rules: Rules,
        budget: Budget,
        agenda: Agenda,
        rounds: int = 1,
    ) -> None:
        self.rules = rules
        self.workshop = Workshop(request, runner, rules)
        self.inquiry = Inquiry(rules.players, untrainable=why_untrainable(rules))
        self._request = request
        self._budget = budget
        self._agenda = agenda
        if self.inquiry.untrainable:
            self._members = heuristics(request)[:1]
            (only,) = self._members
            self.inquiry.standings = [Standing(only.name, only.origin, "", None, votes=True)]
            return
        notices.say(f"{players_text(rules.players)}: gathering a panel of players.")
        try:
            self._convene(rounds)
        except TrainingError:
            self._fail_in_the_open()
            raise
        self.inquiry.games = self.workshop.games

    @property
    def members(self) -> list[Member]:
        """The strongest first."""
        by_name = {each.name: each for each in self._members}
        return [by_name[each.name] for each in self.inquiry.standings]

    @property
    def voters(self) -> list[Entrant]:
        return [each.entrant for each in self.members if each.name in self.inquiry.voters]

    @property
    def start(self) -> Entrant | None:
        """The strongest member that a new player can go on from, or be taught by."""
        entrants = [each.entrant for each in self.members]
        learned = [each for each in self.voters if player_file_of(each)]
        quick = [each for each in entrants if effort_of(each) <= _QUICK_ENOUGH_TO_TEACH]
        return next(iter(learned + quick), None)

    def _fail_in_the_open(self) -> None:
        """Play like games in the ordinary loop, which names the line and the deal of a failure."""
        for member in reversed(heuristics(self._request)):
            batch = self._request.batch(self.rules, [member.entrant])
            Runner(self._request.workers).run([Job(Measuring(), (batch,), batch.chunk_deals)])

    def _convene(self, rounds: int) -> None:
        inquiry = self.inquiry
        workshop = self.workshop
        self._members = first_members(self._request, workshop, self._budget)
        self._rank()
        if self._solve():
            return
        for done in range(rounds + 1):
            winner = self._test(may_join=done < rounds)
            if winner is None or done == rounds:
                break
            notices.say(f"The panel is beaten by {winner.description}, so new members are trained.")
            inquiry.joined.append(winner.description)
            self._members = self._successors(winner) + self._members
            self._rank()
        if inquiry.doubt:
            inquiry.moves = list(map(_withheld, inquiry.moves))
            inquiry.sources = list(map(_withheld, inquiry.sources))

    def _rank(self) -> None:
        inquiry = self.inquiry
        workshop = self.workshop
        games = self._budget.measuring
        inquiry.standings, inquiry.is_random_beaten = ranked(workshop, self._members, games)
        if workshop.has_rivals and self.rules.game.won is None:
            inquiry.baseline = Mean(1 / len(self.rules.sides), 0, 0)
        else:
            leader = self.voters[0]
            voters = self.voters
            inquiry.baseline = workshop.measure("baseline", leader, voters, 4 * games).result

    def _solve(self) -> bool:
        """Whether the game was solved outright, which makes attacks and challengers needless."""
        if self.rules.game.built_in or not self.workshop.has_wins:  # ours all shuffle cards
            return False
        inquiry = self.inquiry
        agenda = self._agenda
        sets = [each.moves for each in agenda.moves]
        solver = Solver(self.rules, sets)
        inquiry.solution = solver.solution
        inquiry.is_too_large_to_solve = solver.is_too_large and self.workshop.has_rivals
        if solver.solution is None:
            return False
        games = self._budget.measuring
        tally = self.workshop.measure("own play", self.voters[0], self.voters, games, None, sets)
        inquiry.moves = [
            Finding(each.name, usage.pick_rate, solver.verdict(place))
            for place, (each, usage) in enumerate(zip(agenda.moves, usages_of(tally), strict=True))
        ]
        if agenda.sources:
            findings = by_points(self.rules.game.sources, tally.points)
            inquiry.sources = [each for each in findings if each.name in agenda.sources]
        return True

    def _test(self, may_join: bool) -> Winner | None:
        """Attack the panel and try its habits. Returns the player who beat it by most, if any."""
        inquiry = self.inquiry
        workshop = self.workshop
        agenda = self._agenda
        voters = self.voters
        baseline = inquiry.baseline
        assert baseline is not None
        if may_join and len(voters) == 1 and self.start:
            return Winner(inquiry.voters[0], self.start, baseline)
        control = baseline
        if workshop.has_rivals:
            inquiry.attack, response = strongest_attack(
                workshop, self.start, self._search(), voters, baseline, self._budget
            )
            control = inquiry.attack.result
            if (
                may_join
                and inquiry.attack.gain.value > FAR_FROM_SOUND
                and inquiry.attack.least_gain
            ):
                return Winner(inquiry.attack.by, response, control)
        if not workshop.has_wins:
            return None
        court = Court(workshop, voters, self.start, baseline, control, self._budget)
        if agenda.moves:
            names = {each.name for each in agenda.moves}
            others = [each for each in move_sets(self.rules) if each.name not in names]
            inquiry.moves = court.moves([*agenda.moves, *others], agenda.moves, agenda.most_trials)
        if agenda.sources:
            inquiry.sources = court.sources(agenda.sources)
        winner = max(court.winners, key=lambda each: each.result.value, default=None)
        if winner and not may_join:
            inquiry.unanswered = winner.description
        return winner

    def _search(self) -> Entrant | None:
        """A shipped panel is far stronger than `search`, which is also slow to compile."""
        if panel_files(self.rules.game):
            return None
        try:
            refuse_unsampled(self.rules.game, "search")
        except InputError:  # the game cannot say what a seat may not see
            return None
        (search,) = self._request.make_entrants("search")
        # Playouts can last far longer than games between the panel's own players.
        costs = Costs(self._request, [self.rules], [search.assistants["rollout"]])
        playouts = costs.playouts(self.rules.players)
        return search.changed({"playouts": playouts}) if playouts else None

    def _successors(self, winner: Winner) -> list[Member]:
        """A winner may only exploit the panel. It becomes sound by going on to play itself."""
        trained = sum(each.name.startswith("trained ") for each in self._members)

        def train(number: int) -> Member:
            name = f"trained {number}"
            player = self.workshop.train(name, winner.player, self._budget.member)
            return Member(name, f"trained on from {winner.description}", player)

        numbers = range(trained + 1, trained + 1 + _NEW_MEMBERS)
        return self.workshop.side_by_side(train, numbers, "Training new members")


def _withheld(finding: Finding) -> Finding:
    if finding.verdict in ("dominant", "dead", "unused", "necessary"):
        return replace(finding, verdict="unsettled")
    return finding
