"""Users' own measures: functions of the rows, worked out chunk by chunk.

A metric's values become a column of the rows, so a stored run reports on it without its code.
"""

import inspect
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

import numpy as np

from meeplesim._src.sim.basics.errors import InputError, unknown
from meeplesim._src.sim.basics.spelling import folded
from meeplesim._src.sim.compiler.reach import LOADED
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.results.rows import Rows, metric_columns
from meeplesim._src.sim.results.setup import MetricDescription, Setup

if TYPE_CHECKING:
    import pandas as pd

RowFunction: TypeAlias = Callable[["pd.DataFrame"], Any]
Expression: TypeAlias = str | RowFunction
MetricUnit: TypeAlias = Literal["rate", "points", "count"]

_UNITS = ("rate", "points", "count")
_declared: dict[str, "RowMetric"] = {}


def _describe(expression: Expression) -> str:
    return (
        repr(expression) if isinstance(expression, str) else getattr(expression, "__name__", "it")
    )


def _raw(expression: Expression, frame: "pd.DataFrame") -> Any:
    if isinstance(expression, str) and expression in frame.columns:
        return frame[expression]
    try:
        if isinstance(expression, str):
            return frame.eval(expression, engine="python", local_dict={}, global_dict={})
        return expression(frame.copy(deep=False))
    except Exception as error:
        is_name = isinstance(error, NameError if isinstance(expression, str) else KeyError)
        if is_name or (isinstance(error, AttributeError) and "'DataFrame'" in str(error)):
            name = str(error).rstrip("'").replace("' is not defined", "").rpartition("'")[2]
            raise unknown("column", name, frame.columns, f"in {_describe(expression)}") from error
        raise InputError(
            f"cannot work out {_describe(expression)}: {type(error).__name__}: {error}"
        ) from error


def column(expression: Expression, frame: "pd.DataFrame") -> "pd.Series[Any]":
    """A value for each row. One for each game or deal is repeated; a row left out is missing."""
    import pandas as pd

    found = _raw(expression, frame)
    if isinstance(found, pd.Series):
        keys = list(found.index.names)
        if set(keys) <= {"deal", "game", "seat"} and found.index.is_unique:
            return frame[keys].join(found.rename("value"), on=keys)["value"]
        if keys == [None] and found.index.is_unique and found.index.isin(frame.index).all():
            return found.reindex(frame.index)
    elif isinstance(found, np.ndarray | list) and np.shape(found) == (len(frame),):
        return pd.Series(found, frame.index)
    raise InputError(
        f"{_describe(expression)} must give a value for each row, as rows.score > 100 does, or "
        "for each game, as rows.groupby('game').score.max() does; the averaging is done for you"
    )


def numbers(expression: Expression, frame: "pd.DataFrame", used: Array | bool = True) -> Array:
    """`column`, as floats. NaN leaves a row out."""
    values = column(expression, frame)
    try:
        found: Array = values.to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError):
        raise InputError(f"{_describe(expression)} must give numbers, or true and false") from None
    if (np.isinf(found) & used).any():
        raise InputError(f"{_describe(expression)} is infinite in some rows; does it divide by 0?")
    return found


def refuse_unless_by_deal(expression: Expression, frame: "pd.DataFrame") -> None:
    """Rows come in chunks, so what reads other deals would depend on where the chunks are cut."""
    import pandas as pd

    deals = frame["deal"]
    part = frame[deals <= (deals.iloc[0] + deals.iloc[-1]) // 2]
    alone, among_all = column(expression, part), column(expression, frame).iloc[: len(part)]
    try:
        pd.testing.assert_series_equal(
            alone, among_all, check_dtype=False, check_categorical=False, rtol=1e-9
        )
    except AssertionError:
        raise InputError(
            f"{_describe(expression)} gives a row another value when other deals are beside it. "
            "It may read only one deal's rows, so put a number in place of a mean or a quantile"
        ) from None


@dataclass(frozen=True)
class RowMetric:
    """What `metric` makes of a function."""

    function: RowFunction
    name: str
    definition: str
    unit: MetricUnit | None

    def __call__(self, rows: "pd.DataFrame") -> Any:
        return self.function(rows)

    @property
    def __name__(self) -> str:
        return self.name

    def __str__(self) -> str:
        return self.name

    @property
    def is_loaded(self) -> bool:
        return str(getattr(self.function, "__module__", "")).startswith(LOADED)

    def described(self, setup: Setup) -> MetricDescription:
        unit = self.unit
        if unit is None:
            with suppress(InputError, AttributeError):  # real rows will show whether it fails
                found = _raw(self, Rows.made_up(setup).to_frame().assign(players=setup.players))
                unit = "rate" if found.dtype.kind == "b" else None
        return MetricDescription(self.name, self.definition, unit or "count")


@overload
def metric(function: RowFunction, /) -> RowMetric: ...
@overload
def metric(
    *, name: str | None = None, unit: MetricUnit | None = None
) -> Callable[[RowFunction], RowMetric]: ...
def metric(
    function: RowFunction | None = None,
    /,
    *,
    name: str | None = None,
    unit: MetricUnit | None = None,
) -> Any:
    """Declare a `function` of the rows as a metric for `compare`, `sweep` and `balance`.

    It gets a pandas table of whole deals, and gives a value for each row or for each game. The
    metric is their mean; missing values are left out. Its docstring is the definition, and `name`
    is by default its own. `unit` is "rate", "points" or "count"; by default true and false make a
    rate, and numbers a count.
    """
    if function is None:
        return lambda later: metric(later, name=name, unit=unit)  # type: ignore[call-overload]
    name = name or getattr(function, "__name__", "")
    if not (callable(function) and isinstance(name, str) and name.isidentifier()):
        raise InputError("a metric is a function with a name: use def, or metric(name=...)")
    if unit not in (None, *_UNITS):
        raise unknown("unit", str(unit), _UNITS)
    definition = " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())
    declared = RowMetric(function, name, definition or f"The mean of {name}.", unit)
    _declared[folded(name)] = declared
    return declared


def declared_metric(name: str) -> RowMetric | None:
    """One from a loaded file is gone once a later request has loaded its own files."""
    found = _declared.get(folded(name))
    if found and found.is_loaded:
        home = sys.modules.get(found.function.__module__)
        return found if home and any(each is found for each in vars(home).values()) else None
    return found


def with_metrics(rows: Rows, metrics: Sequence[RowMetric]) -> Rows:
    if not metrics:
        return rows
    frame, found = replace(rows, metrics={}).to_frame(), {}
    frame["players"] = rows.setup.players
    described = zip(rows.setup.game.row_metrics, metric_columns(rows.setup), strict=True)
    for each, (description, name) in zip(metrics, described, strict=True):
        values = numbers(each, frame)
        if rows.first_deal == 0:
            refuse_unless_by_deal(each, frame)
        if description.unit == "rate" and ((values < 0) | (values > 1)).any():
            raise InputError(f"{each.name} is a rate, so its values must lie from 0 to 1")
        found[name] = values.reshape(rows["score"].T.shape).T
    return replace(rows, metrics=found)
