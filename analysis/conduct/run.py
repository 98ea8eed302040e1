"""A run: all that a study's result is made from, live or stored."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from functools import cache
from typing import Any, TypeVar, cast

from meeplesim._src.sim.play.jobs import Outcome, Purpose, Tag
from meeplesim._src.sim.storage.manifest import StoredStudy

Kind = TypeVar("Kind")


@dataclass(frozen=True)
class Nothing:
    """For a study that has no arguments of its own, or no notes."""


@dataclass(frozen=True)
class CommonArguments:
    """Those of every study, as plain data that makes the same request again."""

    game: str
    players: int | str
    """A text if several counts were asked for."""
    strategies: list[str]
    seed: int
    variants: list[str]
    rules: str | None
    set: dict[str, Any]
    fixed_seats: bool
    load: list[str]
    plain: bool
    games: int


@dataclass(frozen=True, kw_only=True)
class Run:
    common: CommonArguments
    own: Any
    notes: Any
    """These two are dataclasses of the study's."""
    needs_python: bool
    skipped: list[dict[str, Any]]
    seconds: float
    partial: bool
    outcomes: list[Outcome[Any]]

    @property
    def arguments(self) -> dict[str, Any]:
        own = {each.name: getattr(self.own, each.name) for each in fields(self.own)}
        return vars(self.common) | own

    def as_stored(self, command: str) -> StoredStudy:
        return StoredStudy(
            command,
            self.arguments,
            self.needs_python,
            asdict(self.notes),
            self.skipped,
            self.seconds,
            self.partial,
        )

    @classmethod
    def from_stored(
        cls, stored: StoredStudy, own: type, notes: type, outcomes: list[Outcome[Any]]
    ) -> "Run":
        return cls(
            common=parsed(CommonArguments, stored.arguments),
            own=parsed(own, stored.arguments),
            notes=parsed(notes, stored.notes),
            needs_python=stored.needs_python,
            skipped=stored.skipped,
            seconds=stored.seconds,
            partial=stored.partial,
            outcomes=outcomes,
        )


@cache
def _adapter(kind: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


def parsed(kind: type[Kind], data: Mapping[str, Any]) -> Kind:
    """The dataclass, from those keys that are its fields. A `ValueError` if they do not fit."""
    found: Kind = _adapter(cast(Hashable, kind)).validate_python(data)
    return found


def purpose_of(tag: Tag, kinds: Sequence[type[Purpose[Any]]]) -> Purpose[Any]:
    for kind in kinds:
        names = {*kind.mark, *(each.name for each in fields(kind))}
        if kind.mark.items() <= tag.items() and tag.keys() <= names:
            return parsed(kind, tag)
    raise ValueError(f"no job of this study has the tag {tag}")
