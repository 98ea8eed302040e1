"""Turns the kinds that were asked for into jobs."""

from collections.abc import Sequence

from meeplesim._src.analysis.adapt.usage import MoveSet
from meeplesim._src.analysis.panel.convening import Agenda
from meeplesim._src.analysis.studies.moves.notes import Dealing, Weighing
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.descriptions import describe_strategy
from meeplesim._src.sim.play.jobs import Job
from meeplesim._src.sim.play.probes.gauges import OfFunction, OfMove
from meeplesim._src.sim.play.probes.holdings import holdings_of
from meeplesim._src.sim.play.probes.kinds import gauges_of
from meeplesim._src.sim.play.probes.parts import Part
from meeplesim._src.sim.play.probes.restricted import ProbedBatch, ProbingEngine


def agenda_of(parts: Sequence[Part]) -> Agenda:
    """Without the kinds that depend on the situation, which no challenger can be held to."""
    sets = [
        MoveSet(part.kind.name, part.kind.moves, part.split.name if part.split.by else "")
        for part in parts
        if not part.kind.conditions
    ]
    return Agenda(sets, most_trials=len(sets))


def weighing(batch: Batch, parts: Sequence[Part], games: int, is_second: bool) -> Job[Weighing]:
    kinds = tuple(part.kind for part in parts)
    helpers = {g.name: g.entrant for g in gauges_of(kinds) if isinstance(g, OfFunction)}
    described = {name: describe_strategy(each, batch.rules) for name, each in helpers.items()}
    by_card = (p.split for p in parts if isinstance(p.split.by, OfMove) and p.split.by.is_card)
    purpose = Weighing(
        level="second" if is_second else "first",
        kinds=[kind.name for kind in kinds],
        splits=[part.split.name if part.split.by else "" for part in parts],
        values=[part.value for part in parts],
        card_splits=list(dict.fromkeys(split.name for split in by_card)),
        code={name: each.code_hash for name, each in described.items() if not each.built_in},
    )
    probed = ProbedBatch.on(batch, kinds=kinds, restricts=True)
    return Job(purpose, (probed,), _whole_cycles(probed, games), engine=ProbingEngine)


def dealing(batch: Batch, games: int) -> Job[Dealing] | None:
    if not (holdings := holdings_of(batch.rules)):
        return None
    purpose = Dealing([each.name for each in holdings], sum(each.is_card for each in holdings))
    probed = ProbedBatch.on(batch, notes_deal=True)
    return Job(purpose, (probed,), _whole_cycles(probed, games), engine=ProbingEngine)


def _whole_cycles(batch: Batch, games: int) -> int:
    return games + -games % len(batch.seatings)
