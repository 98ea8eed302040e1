"""The declaration of a strategy, and a strategy with its parameters set."""

import copyreg
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import format_value, match_name
from meeplesim._src.sim.compiler.reach import is_built_in
from meeplesim._src.sim.define.attachments import Attached, Attachment
from meeplesim._src.sim.define.faults import strategy_faults
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.options import Option, layout_of, pack
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.shipping import reduced
from meeplesim._src.sim.parts.fields import Field, attributes_of, fields_of, lay_out
from meeplesim._src.sim.parts.moves import View
from meeplesim._src.sim.parts.records import Layout, Record, record


@dataclass(frozen=True, eq=False)
class Strategy:
    """A way to play: a function from a seat's view to a move, and its parameters."""

    name: str
    game: str | None
    """The game that it plays, or None if it plays any."""
    choose: Callable[[View], int]
    params: Mapping[str, Option]
    memory: Layout | Callable[[Game], Layout]
    effort: Callable[[Mapping[str, Any]], float]
    version: int = 1

    @property
    def help(self) -> str:
        return inspect.getdoc(self.choose) or ""

    @property
    def built_in(self) -> bool:
        return is_built_in(self.choose)

    @property
    def py_func(self) -> Callable[[View], int]:
        """As on numba's functions; it lets one strategy call another."""
        return self.choose

    def __call__(self, view: View) -> int:
        return self.choose(view)

    def __repr__(self) -> str:
        return f"<strategy {self.name} for {self.game or 'any game'}>"


copyreg.pickle(Game, reduced)
copyreg.pickle(Strategy, reduced)


def _laid_out(fields: Mapping[str, Field[Any]], game: Game) -> Layout:
    return lay_out(fields, max(game.players))


def strategy(
    game: str | Game | None = None,
    *,
    name: str | None = None,
    params: type | Mapping[str, Option] | None = None,
    memory: type | Layout | Callable[[Game], Layout] | None = None,
    effort: Callable[[Mapping[str, Any]], float] = lambda params: 1,
    version: int = 1,
) -> Callable[[Callable[[View], int]], Strategy]:
    """Declare a strategy for a game, or for any game.

    The function takes a view and returns a legal move. Its name, with `-` for `_`, names the
    strategy. `params`, a class or a mapping of options, are read as `view.params.NAME`. `memory`,
    a class of fields or a `record`, is kept through a game as `view.memory`. `effort` is its rough
    cost against a heuristic's, given its parameters; it only sets how many games go into one chunk
    of work. `version` goes up whenever the same view and parameters would give another move.
    """
    if callable(game):
        raise InputError('name the game that the strategy plays: @strategy("GAME")')
    options = attributes_of(params, Option) if isinstance(params, type) else dict(params or {})
    notes = partial(_laid_out, fields_of(memory)) if isinstance(memory, type) else memory

    def declare(choose: Callable[[View], int]) -> Strategy:
        choose = getattr(choose, "py_func", choose)
        called = name or choose.__name__.replace("_", "-")
        for fault in strategy_faults(called, choose, options, notes):
            raise InputError(f"strategy {called}: {fault}")
        if type(version) is not int:
            raise InputError(f"strategy {called}: version must be a whole number, not {version!r}")
        return Strategy(
            name=called,
            game=game.name if isinstance(game, Game) else game,
            choose=choose,
            params=options,
            memory=record() if notes is None else notes,
            effort=effort,
            version=version,
        )

    return declare


@dataclass(frozen=True)
class Entrant:
    """A strategy as it sits at the table."""

    strategy: Strategy
    given: Mapping[str, Any] = field(default_factory=dict)
    """The parameters that were set. A parameter that names a strategy holds an `Entrant`."""
    plain: bool = False
    """Whether it runs as plain Python."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """The game's own, which labels leave out."""

    @property
    def values(self) -> dict[str, Any]:
        values: dict[str, Any] = {}
        known = {**self.defaults, **self.given}
        for name, option in self.strategy.params.items():
            values[name] = known[name] if name in known else option.default_for(values)
        return values

    @property
    def effort(self) -> float:
        """The rough cost of its decisions, against a heuristic's."""
        return self.strategy.effort(self.values)

    @property
    def origin(self) -> Strategy:
        """The declared strategy that its label names."""
        return self.strategy

    @property
    def needs_python(self) -> bool:
        """Whether its label names something that only this Python session has."""
        return False

    @property
    def assistants(self) -> dict[str, "Entrant"]:
        """The strategies that this one calls on, by the parameter that names each."""
        return {name: value for name, value in self.given.items() if isinstance(value, Entrant)}

    @property
    def attachments(self) -> list[Attachment]:
        """The data that it reads, and that its assistants do."""
        own = [value for value in self.values.values() if isinstance(value, Attachment)]
        return own + [each for helper in self.assistants.values() for each in helper.attachments]

    @property
    def label(self) -> str:
        """Its name as `-s` takes it."""
        settings = []
        for name, value in self.given.items():
            if not isinstance(value, Entrant):
                settings.append(f"{name}={format_value(value)}")
            elif not isinstance(value, DefaultAssistant):
                settings.append(
                    f"{name}=[{value.label}]" if value.given else f"{name}={value.label}"
                )
        return self.strategy.name + (":" + ",".join(settings) if settings else "")

    @property
    def uses_python(self) -> bool:
        return self.plain or any(each.uses_python for each in self.assistants.values())

    def as_plain_python(self) -> "Entrant":
        """With users' code uncompiled, also in its assistants. Built-in code stays compiled."""
        assistants = {name: each.as_plain_python() for name, each in self.assistants.items()}
        return replace(self, given={**self.given, **assistants}, plain=not self.strategy.built_in)

    def params_layout(self) -> Layout:
        """The layout of `view.params`."""
        return layout_of(self.strategy.params)

    def seats_of_assistants(self, rules: Rules) -> int:
        """How many copies of each assistant it needs. `search` has one play each seat."""
        return rules.players

    def fill_params(
        self, params: Record, rules: Rules, assistants: Mapping[str, Sequence[Record]]
    ) -> list[object]:
        """Fill `view.params` in, given the `PLAYER` records of the assistants.

        Returns the owners of the memory that the record then points to.
        """
        values = self.values
        pack(params, self.strategy.params, values)
        for name, players in assistants.items():
            for seat, player in enumerate(players):
                params[name][seat] = player
        return [
            option.attach(params, name, values[name], rules)
            for name, option in self.strategy.params.items()
            if isinstance(option, Attached)
        ]

    def changed(self, params: Mapping[str, Any]) -> "Entrant":
        """The same strategy with more of its parameters set."""
        given = dict(self.given)
        for spelled, value in params.items():
            name = match_name(
                spelled, self.strategy.params, "parameter", f"of {self.strategy.name}"
            )
            given[name] = self.strategy.params[name].validated(name, value)
        return replace(self, given=given)


class DefaultAssistant(Entrant):
    """An assistant that nobody asked for by name, which labels therefore leave out."""
