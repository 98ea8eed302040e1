"""Makes a tidy Arrow table of the decisions that a probe wrote down."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.move_rules.gauge_names import Gauges
from meeplesim._src.sim.move_rules.gauges import (
    Gauge,
    OfFunction,
    OfMove,
    OfView,
    kind_gauge,
)
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.probes.logger import CHOICES, MOVE, ROUND, SEAT, Log

_FIXED = ("game", "deal", "decision", "round", "seat", "strategy", "kind", "move", "choices")
_OUTCOME = ("final_score", "win")


def _numbers(values: Array, is_known: Array | None = None) -> Any:
    if is_known is None or is_known.all():
        return pa.array(values)
    if values.dtype == bool:
        return pa.array(values, mask=~is_known)
    # Arrow's own reading of a mask takes several times as long.
    buffers = [pa.py_buffer(np.packbits(is_known, bitorder="little")), pa.py_buffer(values)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def _labelled(codes: Array, labels: Sequence[str]) -> Any:
    """Return an Arrow column of labels. A code below 0 is a missing value."""
    return pa.DictionaryArray.from_arrays(_numbers(codes, codes >= 0), labels, safe=False)


class Columns:
    """The moves' arguments, and the fields that were asked for."""

    def __init__(
        self, rules: Rules, fields: Sequence[str], functions: Mapping[str, OfFunction]
    ) -> None:
        game = rules.game
        gauges = Gauges(game, list(game.named_moves.values()), functions, rules.values)
        arguments = {name for kind in game.kinds for name in kind.arguments}
        found: list[Gauge] = [
            gauge
            for name, gauge in gauges.of_moves.items()
            if name in arguments
            or name in {f"{k.name}.{a}" for k in game.kinds for a in k.arguments}
        ]
        found += [gauge for text in fields for gauge in gauges.all(text)]
        named = {("_" if g.name in _FIXED + _OUTCOME else "") + g.name: g for g in found}
        self._game = game
        self._of_moves = {
            name: (gauge.by_move(game).astype(np.int32), gauge.labels)
            for name, gauge in ({"kind": kind_gauge(game)} | named).items()
            if isinstance(gauge, OfMove)
        }
        self.read = {name: g for name, g in named.items() if not isinstance(g, OfMove)}
        """The gauges that the probe must read during play."""

    def _reading(self, gauge: OfView | OfFunction, values: Array, moves: Array) -> Any:
        if isinstance(gauge, OfFunction):
            is_asked = None if gauge.moves is None else np.isin(moves, list(gauge.moves))
            return _numbers(values, is_asked)
        is_known = None
        if len(gauge.cells) < len(self._game.named_moves):  # it is indexed by an argument
            is_known = np.isin(np.arange(self._game.moves), list(gauge.cells)).take(moves)
        if gauge.labels and gauge.dtype != bool:
            is_labelled = (values < len(gauge.labels)) & (True if is_known is None else is_known)
            return _labelled(np.where(is_labelled, values, -1).astype(np.int32), gauge.labels)
        if gauge.dtype.kind == "f":
            return _numbers(values.astype(f"u{gauge.dtype.itemsize}").view(gauge.dtype), is_known)
        # Narrow numbers would overflow in an analyst's sums.
        kind = bool if gauge.dtype == bool else np.int32 if gauge.bits < 32 else np.int64
        return _numbers((values + gauge.shift).astype(kind), is_known)

    def table(self, log: Log) -> Any:
        rows = log.rows
        moves = log.basics[MOVE].astype(np.intp)
        players, per_deal = rows.setup.players, rows.setup.games_per_deal
        lengths = rows["decisions"][0].T.reshape(-1)
        places = np.arange(rows.games)
        games = places + rows.first_deal * per_deal
        mover = np.repeat(places * players - 1, lengths) + log.basics[SEAT]
        earlier = np.repeat((np.cumsum(lengths) - lengths).astype(np.int32), lengths)

        def of_mover(column: Array) -> Array:
            return column.T.reshape(-1).take(mover)

        columns = {
            "game": np.repeat(games + 1, lengths),
            "deal": np.repeat(games // per_deal + 1, lengths),
            "decision": np.arange(1, len(moves) + 1, dtype=np.int32) - earlier,
            "round": log.basics[ROUND],
            "seat": log.basics[SEAT],
            "strategy": _labelled(of_mover(rows["strategy"]), rows.setup.labels),
        }
        for name, (codes, labels) in self._of_moves.items():
            columns[name] = _labelled(codes.take(moves), labels)
        columns |= {"move": log.basics[MOVE], "choices": log.basics[CHOICES]}
        for (name, gauge), values in zip(self.read.items(), log.readings, strict=True):
            columns[name] = self._reading(gauge, values, moves)
        return pa.table(
            columns | {"final_score": of_mover(rows["score"]), "win": of_mover(rows.win)}
        )
