"""Gathers the members of a panel, and finds which of them are good enough to vote."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from meeplesim._src.analysis.adapt.training import is_random, player_file_of
from meeplesim._src.analysis.panel.inquiry import Budget, Standing
from meeplesim._src.analysis.panel.workshop import Member, Workshop, effort_of
from meeplesim._src.analysis.request.arguments import Request
from meeplesim._src.sim.define.attachments import Attachment
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.learn.arena import Mean
from meeplesim._src.sim.learn.player_file import read_player
from meeplesim._src.sim.learn.self_play import MOST_RIVALS
from meeplesim._src.strategies.catalogue import find_strategy, panel_files, strategy_names

TRAINED_MEMBERS = 3
BEATEN = 2 / 3
"""A member is beaten if its odds of winning among some rival are under this share of fair odds."""
_BEHIND = 0.25
"""Without rivals, it is beaten if it is so many standard deviations of a game behind the best."""
_QUICK = 50
"""A heuristic of more effort is too slow to teach, or to join the panel unasked."""
_ADAPTING = 3
"""A player that was trained for other rules goes on for a member's budget divided by this."""
_FIRST_ROUND = 8


def heuristics(request: Request) -> list[Member]:
    """The players that need no training: those named, the game's ladder, and the user's own."""
    game = request.game
    own = [name for name in strategy_names(game) if not find_strategy(game, name).built_in]
    names = dict.fromkeys([game.default_strategy, *reversed(game.ladder), *own, "random"])
    unasked = [each for name in names for each in request.make_entrants(name)]
    entrants = [*request.named_entrants, *(each for each in unasked if effort_of(each) <= _QUICK)]
    members = {}
    for entrant in entrants:
        origin = "rules of thumb" if entrant.strategy.built_in else "yours"
        if is_random(entrant):
            origin = "random moves"
        elif player_file_of(entrant):
            origin = "trained before"
        members[entrant.label] = Member(entrant.label, origin, entrant)
    return list(members.values())


def _shipped(request: Request) -> Iterator[Member]:
    (master,) = request.make_entrants("master")
    yield Member("master", "trained before", master)
    for number, path in enumerate(panel_files(request.game), start=2):
        file = Attachment(path.read_bytes(), f"{path.parent.name}'s {path.stem}")
        yield Member(f"trained {number}", "trained before", master.changed({"file": file}))


def _is_unsuited(entrant: Entrant, workshop: Workshop) -> bool:
    file = player_file_of(entrant)
    return bool(file and read_player(file, workshop.rules.game).unsuited_to(workshop.rules))


def first_members(request: Request, workshop: Workshop, budget: Budget) -> list[Member]:
    """The trained players and then the heuristics. None was trained for other rules."""
    ready = heuristics(request)
    lessons: list[tuple[str, str, Entrant | None, int]] = []
    if panel_files(request.game):
        shipped = list(_shipped(request))
        ready = shipped + [each for each in ready if each.name != shipped[0].name]
    else:
        teachers = [each.entrant for each in ready if not player_file_of(each.entrant)]
        teacher = next(each for each in teachers if effort_of(each) <= _QUICK)
        for number in range(1, TRAINED_MEMBERS + 1):
            # One has no teacher, in case the teacher's blind spots are handed on.
            start = None if number == TRAINED_MEMBERS or is_random(teacher) else teacher
            origin = f"trained from {start.label if start else 'scratch'}"
            lessons.append((f"trained {number}", origin, start, budget.member))
    for member in [each for each in ready if _is_unsuited(each.entrant, workshop)]:
        ready.remove(member)
        games = max(budget.member // _ADAPTING, 1)
        lessons.append((member.name, "trained on for these rules", member.entrant, games))

    def train(lesson: tuple[str, str, Entrant | None, int]) -> Member:
        name, origin, start, games = lesson
        return Member(name, origin, workshop.train(name, start, games))

    return workshop.side_by_side(train, lessons, "Training the panel") + ready


def least_unbeaten(sides: int) -> float:
    """The win rate below which a member is beaten: 40% with two sides, and 18% with four."""
    return BEATEN / (BEATEN + sides - 1)


def _among_each_other(
    workshop: Workshop, members: Sequence[Member], games: int
) -> dict[str, tuple[str, Mean]]:
    """Each member's hardest rival, and its win rate among copies of that rival."""
    pairs = list(permutations(members, 2))

    def play(pair: tuple[Member, Member]) -> Mean:
        one, rival = pair
        purpose = f"{one.name} among {rival.name}, {games}"
        return workshop.measure(purpose, one.entrant, [rival.entrant], games).result

    hardest: dict[str, tuple[str, Mean]] = {}
    for (one, rival), result in zip(pairs, workshop.side_by_side(play, pairs), strict=True):
        if one.name not in hardest or result.value < hardest[one.name][1].value:
            hardest[one.name] = (rival.name, result)
    return hardest


def _round_robin(
    workshop: Workshop, members: Sequence[Member], games: int
) -> tuple[dict[str, tuple[str, Mean]], set[str]]:
    """Each member's worst result, and the members that are not clearly beaten.

    A short first round spares the second the members that are far behind.
    """
    usual = workshop.measure("usual wins", members[0].entrant, [], games).result.value
    sides = len(workshop.rules.sides)
    # Where a game may have no winner, or several, the fair share is not one over the sides.
    scale = usual * sides if workshop.rules.game.won else 1
    least = Mean(scale * least_unbeaten(sides), 0, 0)
    results: dict[str, tuple[str, Mean]] = {}
    for length in (max(games // _FIRST_ROUND, 1), games):
        if len(members) < 2:
            break
        results |= _among_each_other(workshop, members, length)
        unbeaten = [each for each in members if not least.exceeds(results[each.name][1], errors=2)]
        members = unbeaten or members  # they beat each other in a circle
    return results, {each.name for each in members}


def _alone(
    workshop: Workshop, members: Sequence[Member], games: int
) -> tuple[dict[str, tuple[str, Mean]], set[str]]:
    def play(member: Member) -> Mean:
        return workshop.measure("alone", member.entrant, [], games).result

    found = dict(zip(members, workshop.side_by_side(play, members), strict=True))
    best = max(found.values(), key=lambda result: result.value)
    margin = _BEHIND * best.error * best.games**0.5
    unbeaten = {each.name for each, result in found.items() if not best.exceeds(result, margin)}
    return {each.name: ("", result) for each, result in found.items()}, unbeaten


def ranked(
    workshop: Workshop, members: Sequence[Member], games: int
) -> tuple[list[Standing], bool]:
    """The members' standings, strongest first, and whether `random` is beaten.

    `random` votes only if it beats all the others.
    """
    results, unbeaten = (_round_robin if workshop.has_rivals else _alone)(workshop, members, games)
    aimless = {each.name for each in members if is_random(each.entrant)}
    in_order = sorted(
        members, key=lambda each: (each.name not in unbeaten, -results[each.name][1].value)
    )
    voters = [each.name for each in in_order if each.name in (unbeaten - aimless or unbeaten)]
    standings = [
        Standing(each.name, each.origin, *results[each.name], each.name in voters[:MOST_RIVALS])
        for each in in_order
    ]
    standings.sort(key=lambda each: not each.votes)
    return standings, aimless.isdisjoint(unbeaten)
