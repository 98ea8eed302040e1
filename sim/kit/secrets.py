"""Secret numbers: how a seat reads its own, and how an imagined game guesses the others'."""

from typing import Any

import numpy as np

from meeplesim._src.sim.kit.directory import Handle, Indexed, array, fixed, link, number, whole
from meeplesim._src.sim.parts.records import Array


class OwnSecret(Handle):
    """A secret number in a `when`. It takes the mover's seat as its index, and no other."""

    _values: Array = array(np.int32)
    _length: int = fixed()
    """Of its further axis, or 0 if it has none."""
    _seat: int = number(np.int32, on_table=True)

    def _refuse_rival(self, seat: int) -> None:
        if whole(seat) != self._seat:
            raise ValueError("a seat cannot see another seat's secret number")

    def _item(self, seat: int) -> int:
        self._refuse_rival(seat)
        if self._length:
            raise IndexError("this secret takes two indexes, as in [view.seat, 0]")
        return whole(self._values[0])

    def _cell(self, index: tuple[int, int]) -> int:
        seat, place = index
        self._refuse_rival(seat)
        if not 0 <= whole(place) < self._length:
            raise IndexError("the secret has no entry at that index")
        return whole(self._values[place])

    def __getitem__(self, index: Any) -> int:
        return self._cell(index) if isinstance(index, tuple) else self._item(index)


class StoredSecret(Handle):
    """One secret number, or one row of them, in the private record of every seat."""

    values: Indexed[Array] = array(np.int32, indexed=True)
    length: int = fixed()
    low: int = fixed()
    high: int = fixed()


class Secrets(Handle):
    """All of a game's secret numbers."""

    each: Indexed[StoredSecret] = link("StoredSecret", indexed=True)
    count: int = fixed()
    players: int = number(np.uint8)


def copy_rivals(source: Secrets, target: Secrets, seat: int) -> None:
    """Copy the secrets of every seat but this one from one game to another."""
    for index in range(target.count):
        for rival in range(target.players):
            if rival != seat:
                for place in range(target.each[index].length):
                    guess = source.each[index].values[rival][place]
                    target.each[index].values[rival][place] = guess


def keep_in_range(secrets: Secrets) -> None:
    """A guess need not fit what has happened in the open, as when a rival must pay its bid."""
    for index in range(secrets.count):
        secret = secrets.each[index]
        for seat in range(secrets.players):
            values = secret.values[seat]
            for place in range(secret.length):
                values[place] = min(max(whole(values[place]), secret.low), secret.high)
