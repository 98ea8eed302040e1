"""The rules in force: a game, a number of players, and a value for every option."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import match_name, shielded, split_setting
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.option_parts import OptionPart, card_names, read_part
from meeplesim._src.sim.define.options import pack
from meeplesim._src.sim.define.sides import EVERYONE, Sides, sides_of, team_names
from meeplesim._src.sim.parts.records import Record, allocate

Settings = Mapping[str, Any] | Iterable[str] | str
"""Options as a mapping, or as texts of the form `OPTION=VALUE`."""


class ImpossibleError(InputError):
    """Each part of the request is fine, but together they cannot be played."""


@dataclass(frozen=True)
class Rules:
    game: Game
    players: int
    given: Mapping[str, Any]
    """The options that were set. The others follow their defaults."""
    values: Mapping[str, Any]
    plain: bool = False
    """Whether the game runs as plain Python."""

    @property
    def rounds(self) -> int:
        """The most rounds that a game can last."""
        return int(self.values.get("rounds", 1))

    @cached_property
    def teams(self) -> tuple[str, ...]:
        """Each seat's, or nothing if each seat plays for itself."""
        if self.game.cooperative:
            return (EVERYONE,) * self.players
        try:
            return team_names(self.game.teams, self.namespace())
        except InputError as fault:
            raise InputError(f"game {self.game.name}: {fault}") from None

    @property
    def sides(self) -> Sides:
        return sides_of(self.teams, self.players)

    def namespace(self) -> SimpleNamespace:
        return SimpleNamespace(players=self.players, **self.values)

    def changed(self, settings: Settings) -> "Rules":
        """These rules with more options set. Defaults that depend on them follow."""
        changes = read_settings(self.game, settings)
        return make_rules(self.game, self.players, self.given, changes, plain=self.plain)

    def packed(self) -> Record:
        """The record that compiled code reads."""
        packed = allocate(self.game.rules_layout)
        packed["players"] = self.players
        for number, seats in enumerate(() if self.game.teams is None else self.sides):
            packed["team"][list(seats)] = number
        pack(packed, self.game.options, self.values)
        return packed


def _part(game: Game, spelled: str) -> OptionPart:
    return read_part(spelled, game.options, "option", game.name)


def read_settings(game: Game, settings: Settings) -> dict[str, Any]:
    """Validated options, or parts of them, under their proper names. None may be set twice."""
    if isinstance(settings, Mapping):
        pairs = list(settings.items())
    else:
        texts, names = (
            [settings] if isinstance(settings, str) else settings,
            card_names(game.options),
        )
        pairs = [split_setting(shielded(text, names)) for text in texts]
    values: dict[str, Any] = {}
    for spelled, value in pairs:
        part = _part(game, spelled)
        if part.name in values:
            raise InputError(f"{part.name} is set twice")
        values[part.name] = part.kind.validated(part.name, value)
    return values


def variant_settings(game: Game, variant: str) -> dict[str, Any]:
    name = match_name(variant, game.variants, "variant", f"of {game.name}")
    return read_settings(game, game.variants[name].options)


def player_range(game: Game) -> str:
    fewest, most = min(game.players), max(game.players)
    return str(most) if fewest == most else f"{fewest} to {most}"


def _with_defaults(game: Game, players: int, given: Mapping[str, Any]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, option in game.options.items():
        values[name] = (
            given[name] if name in given else option.default_for({"players": players} | values)
        )
    return values


def overlaid(game: Game, players: int, *layers: Mapping[str, Any]) -> dict[str, Any]:
    """The whole options that layers of validated settings give, each on top of those before."""
    given: dict[str, Any] = {}
    for layer in layers:
        for part in sorted((_part(game, name) for name in layer), key=lambda part: part.turn):
            current = _with_defaults(game, players, given)[part.key] if any(part.turn) else None
            try:
                given[part.key] = part.applied(current, layer[part.name])
            except InputError as error:
                raise ImpossibleError(str(error)) from None
    return given


def make_rules(game: Game, players: int, *layers: Mapping[str, Any], plain: bool = False) -> Rules:
    """The defaults, overlaid with each layer of validated options in turn.

    With `plain`, a user's game runs as plain Python; the built-in ones never do.
    """
    if players not in game.players:
        raise InputError(f"{game.name} is for {player_range(game)} players, not {players}")
    given = overlaid(game, players, *layers)
    values = _with_defaults(game, players, given)
    rules = Rules(game, players, given, values, plain and not game.built_in)
    if conflict := game.conflict(rules.namespace()):
        raise ImpossibleError(conflict)
    return rules
