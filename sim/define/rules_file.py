"""Reads and writes rules files: TOML, as forgiving about spelling as `--set` is."""

import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded, parse_value, shielded, unshielded
from meeplesim._src.sim.basics.statements import statements, text_of
from meeplesim._src.sim.define.cards import read_edited_table, tables_among
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.option_parts import card_names, whole_name
from meeplesim._src.sim.define.options import Depends
from meeplesim._src.sim.define.rules import player_range, read_settings
from meeplesim._src.sim.define.tables.files import SUFFIXES

_KEY = re.compile(r'((?:"[^"]*"|[^=])*)(=?)(.*)', re.DOTALL)
_DOT_OUTSIDE_QUOTES = re.compile(r'\.(?=[^"]*(?:"[^"]*"[^"]*)*$)')


@dataclass(frozen=True)
class RulesFile:
    """Validated options: those for every player count, and those for one."""

    general: dict[str, Any] = field(default_factory=dict)
    by_players: dict[int, dict[str, Any]] = field(default_factory=dict)

    def settings(self, players: int) -> dict[str, Any]:
        own = self.by_players.get(players, {})
        return {n: v for n, v in self.general.items() if whole_name(n) not in own} | own


def _key_parts(key: str) -> list[str]:
    return [part.strip().strip("\"'") for part in _DOT_OUTSIDE_QUOTES.split(key)]


def _count_of(game: Game, section: list[str]) -> int:
    if len(section) != 2 or folded(section[0]) != "players" or not section[1].isdecimal():
        raise InputError(f"unknown section [{'.'.join(section)}]; the only kind is [players.N]")
    if len(section[1]) > 2 or int(section[1]) not in game.players:
        raise InputError(f"{game.name} is for {player_range(game)} players, not {section[1]}")
    return int(section[1])


class _Reader:
    def __init__(self, game: Game) -> None:
        self.game, self.rules = game, RulesFile()
        self._section: list[str] = []
        self._cards = [
            [folded(name)] for each in tables_among(game.options) for name in each.labels
        ]
        self._lines: dict[tuple[int | None, str], int] = {}

    def _note(self, count: int | None, name: str, line: int) -> None:
        if (first := self._lines.setdefault((count, name), line)) != line:
            raise InputError(f"{name} is already given on line {first}")

    def read(self, line: int, statement: str) -> None:
        key, equals, value = _KEY.findall(statement)[0]
        if statement.count("[") != statement.count("]"):
            raise InputError("the square brackets do not match")
        if not equals and statement.startswith("[") and statement.endswith("]"):
            self._section = _key_parts(statement[1:-1])
            if list(map(folded, self._section)) not in [["players"], *self._cards]:
                count = _count_of(self.game, self._section)
                self._note(count, f"[players.{count}]", line)
        elif not (equals and key.strip() and value.strip()):
            raise InputError(f"expected OPTION = VALUE, not {unshielded(statement)[:60]!r}")
        else:
            *section, name = self._section + _key_parts(key)
            if list(map(folded, section[-1:])) in self._cards:
                name = f"{section.pop()}.{name}"
            self._set(_count_of(self.game, section) if section else None, name, value, line)

    def _set(self, count: int | None, name: str, value: str, line: int) -> None:
        if folded(name) == "players":
            raise InputError("give the number of players with --players; use [players.N] here")
        if folded(name) == "game" and count is None:
            self._note(None, "game", line)
            if folded(named := str(parse_value(value))) != folded(self.game.name):
                raise InputError(f"these rules are for {named!r}, not for {self.game.name}")
            return
        setting = read_settings(self.game, {unshielded(name): unshielded(value)})
        self._note(count, next(iter(setting)), line)
        target = (
            self.rules.general if count is None else self.rules.by_players.setdefault(count, {})
        )
        target.update(setting)


def read_rules_file(game: Game, path: str | Path) -> RulesFile:
    """An edited card table will do too."""
    if Path(path).suffix.lower() in SUFFIXES:
        return RulesFile(read_edited_table(game.options, str(path)))
    reader = _Reader(game)
    text = text_of(Path(path), "rules file").replace('\\"', '"').replace("\\\\", "\\")
    for line, statement in statements(shielded(text, card_names(game.options))):
        try:
            reader.read(line, statement)
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    return reader.rules


def _assignment(name: str, value: Any) -> str:
    import tomlkit

    return tomlkit.dumps({name: value}).strip()


def _comment(text: str) -> list[str]:
    return textwrap.wrap(text, 96, initial_indent="# ", subsequent_indent="# ")


def rules_file_text(game: Game, rules: RulesFile, heading: str = "") -> str:
    """A commented rules file. Options that `rules` does not set are commented out.

    So a default that depends on the player count, or on another option, stays free to follow it.
    """
    lines = _comment(heading or f"Rules for {game.title}. Use this file with --rules.")
    lines += _comment("To change an option, remove the # before its name and edit the value.")
    lines += ["", _assignment("game", game.name)]
    example: dict[str, Any] = {"players": max(game.players)}
    for name, option in game.options.items():
        example[name] = option.default_for(example)
        lines += ["", *_comment(f"{option.help} Takes {option.accepts()}.")]
        if isinstance(option.default, Depends):
            lines += _comment(f"Default: {option.default.text}.")
        if option.assumed:
            lines += _comment(f"ASSUMED. {option.assumed}")
        if name in rules.general:
            lines.append(_assignment(name, rules.general[name]))
        else:
            lines.append(f"# {_assignment(name, example[name])}")
    lines += ["", *_comment("Options under a heading like this apply at one player count only.")]
    if not rules.by_players:
        lines.append(f"# [players.{min(game.players)}]")
    for count, settings in sorted(rules.by_players.items()):
        lines += [f"[players.{count}]", *_assignments(settings), ""]
    return "\n".join(lines).rstrip() + "\n"


def _assignments(settings: Mapping[str, Any]) -> list[str]:
    return [_assignment(name, value) for name, value in settings.items()]
