"""A second opinion: a study repeats its games with a player of another level of skill.

An effect that only one level of skill shows may be a blind spot of that player.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, TypeAlias

from meeplesim._src.analysis.findings.effects import Effect
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.request.arguments import Request
from meeplesim._src.analysis.request.declarations import Form
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.strategies.lineup import StrategySpec

SecondLevel: TypeAlias = Annotated[
    StrategySpec | bool | None,
    Form(
        "STRATEGY",
        str,
        "Repeat the study with this strategy in every seat, or none. By default it is a neighbour "
        "on the game's ladder.",
    ),
]
EffectPair: TypeAlias = tuple[Effect, Effect]
"""One effect, at the first and at the second level of skill."""

_DISAGREEMENTS = ("opposite", "at one level only", "differs in size")
_MOST_EXAMPLES = 2


def read_second_level(
    request: Request, asked: SecondLevel, retrain: bool = False
) -> Entrant | None:
    """Return the player of the second level, if there is to be one.

    None or True picks the rung above the line-up's best, or the rung below if that is the top. A
    trained player counts as above the whole ladder.
    """
    if asked is False or (isinstance(asked, str) and folded(asked) == "none"):
        return None
    if asked is not None and asked is not True:
        entrant = request.make_entrants(asked)[0]
        if not retrain and {each.label for each in request.entrants} == {entrant.label}:
            raise InputError(f"the second level, {entrant.label}, is the line-up itself")
        return entrant
    ladder = list(request.game.ladder)
    seated = {each.strategy.name for each in request.entrants}
    best = max((rung for rung, name in enumerate(ladder) if name in seated), default=None)
    if retrain or best is None:
        neighbours = ladder[-1:]
    else:
        neighbours = ladder[best + 1 : best + 2] or ladder[:best][-1:]
    return request.make_entrants(neighbours)[0] if neighbours else None


def agreement(first: Effect, second: Effect) -> str:
    """Whether one effect, measured at two levels of skill, tells the same story."""
    one, other = first.difference, second.difference
    if not (one.defined and other.defined):
        return "n/a"
    if not (first.matters or second.matters):
        return "agrees"
    smaller, larger = sorted((abs(one.value), abs(other.value)))
    are_apart = one.low > other.high or other.low > one.high
    if first.matters and second.matters and first.verdict != second.verdict:
        return "opposite"
    if are_apart and (larger > 2 * smaller or one.value * other.value < 0):
        return "differs in size" if first.matters and second.matters else "at one level only"
    return "agrees" if first.matters and second.matters else "unsettled"


def disputed(pairs: Iterable[EffectPair]) -> list[EffectPair]:
    """Return the effects on which the two levels disagree, the sharpest disagreement first."""
    found = [pair for pair in pairs if agreement(*pair) in _DISAGREEMENTS]
    return sorted(found, key=lambda pair: _DISAGREEMENTS.index(agreement(*pair)))


def on_agreement(
    pairs: Sequence[EffectPair],
    level: str,
    singular: str,
    plural: str,
    example: Callable[[Effect, Effect], str],
) -> str:
    """Say whether the two levels agree.

    `singular` and `plural` are what the study calls its effects. `example` words one disagreement.
    """
    if disagreements := disputed(pairs):
        examples = "; ".join(example(*pair) for pair in disagreements[:_MOST_EXAMPLES])
        return (
            f"The skill levels disagree on {len(disagreements)} of {len(pairs)} {plural}, so those "
            f"depend on who plays. With {level} in every seat, {examples}."
        )
    sentence = f"Repeated with {level} in every seat, no {singular} disagrees"
    found = [agreement(first, second) for first, second in pairs if first.matters]
    if found:
        sentence += f": {found.count('agrees')} of the {len(found)} found are confirmed"
    if "unsettled" in found:
        sentence += ", and the rest need more games"
    return f"{sentence}."


def levels_table(
    pairs: Sequence[EffectPair], level: str, title: str, note: str = ""
) -> ResultTable:
    """Return the table `levels`, with each effect at both levels."""
    rows: list[dict[str, Any]] = [
        {
            "players": first.players,
            "change": first.change,
            "metric": first.entry.metric,
            "of": first.entry.of,
            "difference": first.difference,
            "second_level": level,
            "second_difference": second.difference,
            "agreement": agreement(first, second),
        }
        for first, second in pairs
    ]
    shown = ResultTable(
        "",
        [row | {"metric": first.entry.label} for row, (first, _) in zip(rows, pairs, strict=True)],
        hidden=["second_level", "of"],
        signed=["difference", "second_difference"],
        headings={"second_difference": f"with {level} alone"},
    )
    return ResultTable("levels", rows, title, note, shown_as=shown, in_terminal=False)
