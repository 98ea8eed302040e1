"""Puts a panel's habits on trial.

The panel's own play only raises a suspicion: that a move is dead because nobody makes it, or
dominant because everybody does. A challenger is then trained to prove the panel wrong, and the
verdict is given only if it fails.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from meeplesim._src.analysis.adapt.usage import MoveSet, Usage, usages_of
from meeplesim._src.analysis.panel.inquiry import Aim, Budget, Finding, Trial, Verdict
from meeplesim._src.analysis.panel.workshop import Workshop
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.learn.arena import Habit, Mean, Tally
from meeplesim._src.sim.learn.trainer import Goal

RARE_PICK, RARE_GAME = 0.02, 0.1
"""A move is neglected if every voter is under both: of its chances, and of its games."""
SHUNNED = 0.02
"""A move can be dead only if every voter makes it in less than this share of its games."""
RARE_POINTS = 0.01
MOST = 0.5
"""A move may be dominant if it is picked more often than this, and a source if it gives more."""
SLIGHT_LOSS = 0.01
HEAVY_LOSS = 0.2
"""The first is in win rate, and the second is a share of what the panel wins."""
CLEAR_GAIN = 0.05
COST_OF_A_DEAD_MOVE = 0.03
"""A challenger has to make its move in most games. If the move is right only now and then, that
costs it a little, so a little is not enough to call the move dead."""
_STANDS_OUT = 2
"""Going without a dominant move costs so many times as much as going without any other."""
_ALL_IN = 5.0
"""What each point from its source counts to a challenger that seeks it."""
_REACHED = 0.05
"""A challenger has reached a source if it gets this share of its points there."""
_ANOTHER_ROUTE = 1.5
"""There is another route if a challenger that avoids a source gets so many times the panel's
points from the others."""


@dataclass(frozen=True)
class Winner:
    """A player who beat the panel."""

    description: str
    player: Entrant
    result: Mean


@dataclass(frozen=True)
class _Challenge:
    subject: str
    aim: Aim
    goal: Goal


class Court:
    """Tries moves and sources of points before one panel.

    `start` is the player that challengers go on from. `control` is the result of one that was
    trained with no goal, which tells a challenger's own gains and losses from those of training.
    """

    def __init__(
        self,
        workshop: Workshop,
        voters: Sequence[Entrant],
        start: Entrant | None,
        baseline: Mean,
        control: Mean,
        budget: Budget,
    ) -> None:
        self._workshop = workshop
        self._voters = voters
        self._start = start
        self._baseline = baseline
        self._floor = min(baseline, control, key=lambda each: each.value)
        self._ceiling = max(baseline, control, key=lambda each: each.value)
        self._budget = budget
        self.winners: list[Winner] = []

    def _loses(self, result: Mean) -> bool:
        return self._floor.exceeds(result, SLIGHT_LOSS)

    def _loses_heavily(self, result: Mean) -> bool:
        return self._floor.exceeds(result, HEAVY_LOSS * self._baseline.value)

    def _try(self, challenge: _Challenge) -> tuple[Entrant, Tally]:
        workshop = self._workshop
        budget = self._budget
        goal = challenge.goal
        purpose = f"{challenge.aim} {challenge.subject}"
        player = workshop.train(purpose, self._start, budget.challenger, self._voters, goal)
        games = 2 * budget.measuring
        if not (challenge.aim == "use" and goal.habit):
            return player, workshop.measure(purpose, player, self._voters, games, goal.habit)
        # It picks its own moments, unless it has not learned to make the move at all.
        tally = workshop.measure(purpose, player, self._voters, games, None, [goal.habit.moves])
        if usages_of(tally)[0].share_of_games <= MOST:
            tally = workshop.measure(purpose, player, self._voters, games, goal.habit)
        # Training can spoil a player, which says nothing about the move. So a voter tries it too.
        untrained = workshop.measure(purpose, self._voters[0], self._voters, games, goal.habit)
        return player, max(tally, untrained, key=lambda each: each.result.value)

    def _tried(self, challenges: Sequence[_Challenge]) -> dict[tuple[str, Aim], Tally]:
        results = self._workshop.side_by_side(self._try, challenges, "Training challengers")
        tallies = {}
        for challenge, (player, tally) in zip(challenges, results, strict=True):
            tallies[challenge.subject, challenge.aim] = tally
            if tally.result.exceeds(self._ceiling, CLEAR_GAIN):
                verb = "avoid" if challenge.aim == "avoid" else "use"
                description = f"a player trained to {verb} {challenge.subject}"
                self.winners.append(Winner(description, player, tally.result))
        return tallies

    def _untrained(self, habits: Sequence[Habit]) -> list[Mean]:
        """A cheap screen: the strongest voter keeps each habit, without learning to."""

        def play(habit: Habit) -> Mean:
            voters = self._voters
            games = self._budget.measuring
            return self._workshop.measure("screen", voters[0], voters, games, habit).result

        return self._workshop.side_by_side(play, habits)

    def _own_play(self, sets: Sequence[MoveSet]) -> list[Tally]:
        def play(voter: Entrant) -> Tally:
            counted = [each.moves for each in sets]
            games = self._budget.measuring
            return self._workshop.measure("own play", voter, self._voters, games, None, counted)

        return self._workshop.side_by_side(play, self._voters)

    def _avoiding(self, moves: frozenset[int]) -> Habit:
        return Habit(frozenset(range(self._workshop.rules.game.moves)) - moves)

    def _is_dead(self, usages: Sequence[Usage], trials: Sequence[Trial]) -> bool:
        """A move that a voter makes now and then may be kept for the right moment."""
        is_shunned = all(usage.share_of_games < SHUNNED for usage in usages)
        does_lose = (self._floor.exceeds(trial.result, COST_OF_A_DEAD_MOVE) for trial in trials)
        return is_shunned and all(does_lose)

    def _stands_out(self, suspect: MoveSet, choices: Sequence[MoveSet]) -> bool:
        """Whether a ban on it costs far more than a ban on any move of the same sort."""
        others = [each for each in choices if each.family == suspect.family and each != suspect]
        banned = self._untrained([self._avoiding(each.moves) for each in (suspect, *others)])
        own, *theirs = (self._baseline.value - result.value for result in banned)
        return own > _STANDS_OUT * max(theirs, default=0)

    def moves(
        self, sets: Sequence[MoveSet], asked: Sequence[MoveSet], most_trials: int
    ) -> list[Finding]:
        """The verdicts on the `asked` sets. They are compared with all the `sets`."""
        by_voter = [usages_of(tally) for tally in self._own_play(sets)]
        usages: dict[MoveSet, list[Usage]] = {
            each: [own[place] for own in by_voter if own[place].offered]
            for place, each in enumerate(sets)
        }
        choices = [each for each in sets if usages[each]]
        verdicts = {each: by_usage(usages[each]) for each in asked}

        popular = [
            each for each in asked if usages[each] and all(u.pick_rate > MOST for u in usages[each])
        ]
        suspects = []
        for each in popular:
            always, never = self._untrained([Habit(each.moves), self._avoiding(each.moves)])
            if self._loses_heavily(never):
                verdicts[each] = "necessary"
                if not self._baseline.exceeds(always, SLIGHT_LOSS) and self._stands_out(
                    each, choices
                ):
                    suspects.append(each)

        neglected = [each for each in asked if verdicts[each] == "unused"]
        neglected.sort(key=lambda each: (bool(each.family), -sum(u.offered for u in usages[each])))
        neglected = neglected[:most_trials]
        challenges = [
            _Challenge(each.name, "avoid", Goal(self._avoiding(each.moves))) for each in suspects
        ]
        for each in neglected:
            challenges.append(_Challenge(each.name, "use", Goal(Habit(each.moves, limit=1))))
            challenges.append(_Challenge(each.name, "always", Goal(Habit(each.moves))))
        tallies = self._tried(challenges)

        findings = []
        for each in asked:
            trials = _trials_of(each.name, tallies)
            if each in suspects:
                verdicts[each] = "dominant" if self._loses_heavily(trials[0].result) else "used"
            elif each in neglected and self._is_dead(usages[each], trials):
                verdicts[each] = "dead"
            rate = fmean([usage.pick_rate for usage in usages[each]] or [0])
            findings.append(Finding(each.name, rate, verdicts[each], trials))
        return findings

    def sources(self, asked: Sequence[str]) -> list[Finding]:
        names = self._workshop.rules.game.sources
        own_play = [tally.points for tally in self._own_play([])]
        points = [fmean(column) for column in zip(*own_play, strict=True)]
        findings = [each for each in by_points(names, points) if each.name in asked]
        challenges = []
        for each in findings:
            source = names.index(each.name)
            if each.verdict == "unused" or each.share > MOST:
                challenges.append(_Challenge(each.name, "use", Goal(source=source, weight=_ALL_IN)))
            if each.share > MOST:
                challenges.append(_Challenge(each.name, "avoid", Goal(source=source, weight=0)))
        tallies = self._tried(challenges)
        return [
            replace(
                each,
                verdict=self._on_source(each, names.index(each.name), points, tallies),
                trials=_trials_of(each.name, tallies),
            )
            for each in findings
        ]

    def _on_source(
        self,
        finding: Finding,
        source: int,
        points: Sequence[float],
        tallies: dict[tuple[str, Aim], Tally],
    ) -> Verdict:
        seeker = tallies.get((finding.name, "use"))
        avoider = tallies.get((finding.name, "avoid"))
        if seeker and avoider:
            if not self._loses_heavily(avoider.result):
                return "viable"
            usual, instead = (
                _gains(each) - max(each[source], 0) for each in (points, avoider.points)
            )
            has_alternative = instead > max(_ANOTHER_ROUTE * usual, _gains(points) / 3)
            return "dominant" if has_alternative and not self._loses(seeker.result) else "necessary"
        if seeker and seeker.points[source] == points[source] == 0:
            return "never scored"
        if seeker and seeker.points[source] > _REACHED * _gains(seeker.points):
            return "dead" if self._loses(seeker.result) else "unused"
        return finding.verdict


def _trials_of(subject: str, tallies: dict[tuple[str, Aim], Tally]) -> list[Trial]:
    return [Trial(aim, tally.result) for (name, aim), tally in tallies.items() if name == subject]


def _gains(points: Sequence[float]) -> float:
    return sum(each for each in points if each > 0)


def by_usage(usages: Sequence[Usage]) -> Verdict:
    """What the voters' own play says of a move, before any trial."""
    if not usages:
        return "never a choice"
    if all(each.pick_rate < RARE_PICK and each.share_of_games < RARE_GAME for each in usages):
        return "unused"
    return "used"


def by_points(names: Sequence[str], points: Sequence[float]) -> list[Finding]:
    """What the voters' own points say of each source, before any trial."""
    findings = []
    for name, amount in zip(names, points, strict=True):
        share = amount / (_gains(points) or 1)
        verdict: Verdict = "viable"
        if amount < 0:
            verdict = "a cost"
        elif share < RARE_POINTS:
            verdict = "unused"
        findings.append(Finding(name, share, verdict))
    return findings
