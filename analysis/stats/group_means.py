"""The mean of any expression of the rows, group by group, with the deal as the unit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from meeplesim._src.analysis.stats.estimates import Estimate, Unit
from meeplesim._src.analysis.stats.moments import Moments
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.results.user_metrics import (
    Expression,
    column,
    numbers,
    refuse_unless_by_deal,
)

if TYPE_CHECKING:
    import pandas as pd

Group: TypeAlias = tuple[Any, ...]

MOST_GROUPS = 10_000


@dataclass(frozen=True)
class GroupMeans:
    """For each group, sums over the deals of: its total t, its rows n, t², tn and n²."""

    deals: int
    sums: dict[Group, Array]
    is_rate: bool
    """Whether every value lay from 0 to 1."""

    def __add__(self, other: "GroupMeans") -> "GroupMeans":
        sums = self.sums | {key: each + self.sums.get(key, 0) for key, each in other.sums.items()}
        _refuse_too_many(len(sums))
        return GroupMeans(self.deals + other.deals, sums, self.is_rate and other.is_rate)

    def rows(self, group: Group) -> int:
        return int(self.sums[group][1])

    def estimate(self, group: Group) -> Estimate:
        total, rows, tt, tn, nn = self.sums[group]
        sums = np.array([total, rows])
        squares = np.array([[tt, tn], [tn, nn]])
        unit: Unit = "rate" if self.is_rate else "count"
        return Moments(unit, False, self.deals, sums, squares).estimate()


def _refuse_too_many(groups: int) -> None:
    if groups > MOST_GROUPS:
        raise InputError(
            f"by makes over {MOST_GROUPS:,} groups; put its values in bands, as in score // 50"
        )


@dataclass(frozen=True)
class Question:
    expression: Expression
    by: Mapping[str, Expression]
    """The expressions to group by, keyed by their columns' names in the answer."""
    where: Expression | None

    def _kept(self, frame: "pd.DataFrame") -> Array:
        if self.where is None:
            return np.ones(len(frame), bool)
        holds = np.nan_to_num(numbers(self.where, frame))
        if not np.isin(holds, (0, 1)).all():
            raise InputError("where must be true or false in each row, as in score > 100")
        return holds.astype(bool)

    def check(self, frame: "pd.DataFrame") -> None:
        parts: Sequence[Any] = (self.expression, self.where, *self.by.values())
        for part in (part for part in parts if part is not None):
            refuse_unless_by_deal(part, frame)

    def means(self, frame: "pd.DataFrame", deals: int) -> GroupMeans:
        """Summarise one chunk of rows, which has `deals` deals."""
        import pandas as pd

        kept = self._kept(frame)
        # Where `where` guards a division, the rows that it leaves out may be infinite.
        values = numbers(self.expression, frame, kept)
        kept &= ~np.isnan(values)
        keys = [column(each, frame)[kept].reset_index(drop=True) for each in self.by.values()]
        keys = keys or [pd.Series(np.zeros(kept.sum(), int))]
        levels = list(range(len(keys)))
        of_deals = pd.Series(values[kept]).groupby(
            [*keys, frame["deal"].to_numpy()[kept]], observed=True, sort=False
        )
        total = of_deals.sum()
        rows = of_deals.size().astype(float)
        terms = pd.concat([total, rows, total * total, total * rows, rows * rows], axis=1)
        sums = terms.groupby(level=levels, observed=True, sort=False).sum()
        _refuse_too_many(len(sums))
        groups = list(sums.index)
        if len(self.by) < 2:  # pandas makes tuples only of several keys
            groups = [(key,) if self.by else () for key in groups]
        is_rate = bool(((values[kept] >= 0) & (values[kept] <= 1)).all())
        return GroupMeans(deals, dict(zip(groups, sums.to_numpy(), strict=True)), is_rate)
