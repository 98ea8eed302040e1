"""Finds users' own metrics among those that a study is asked to judge."""

from collections.abc import Sequence
from typing import TypeAlias

from meeplesim._src.analysis.findings.metrics import GENERAL, PARTICULAR
from meeplesim._src.analysis.request.arguments import Request, listed
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded
from meeplesim._src.sim.results.user_metrics import RowFunction, RowMetric, declared_metric, metric

Metrics: TypeAlias = str | RowFunction | Sequence[str | RowFunction] | None


def metric_names(request: Request, given: Metrics) -> list[str]:
    """The request's batches will then work out those that are the user's own."""
    taken = [*GENERAL, *PARTICULAR, "win_rate", "winners_edge"]
    taken += [each.name for each in request.game.metrics]
    names, own = [], dict[str, RowMetric]()
    for each in [given] if callable(given) else listed(given):
        if isinstance(each, str):
            found = declared_metric(each)
        else:
            found = each if isinstance(each, RowMetric) else metric(each)
        names.append(found.name if found else str(each))
        if found and (
            folded(found.name) in map(folded, taken) or own.setdefault(found.name, found) != found
        ):
            raise InputError(f"two metrics are both named {found.name}; give yours another name")
    request.metrics = tuple(own.values())
    request.needs_python |= not all(each.is_loaded for each in own.values())
    return names
