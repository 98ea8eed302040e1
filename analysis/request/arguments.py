"""The arguments that the commands share, checked and turned into rules and line-ups."""

import os
import re
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NoReturn, TypeAlias, TypedDict, TypeVar, Unpack

from meeplesim._src.sim.basics.errors import InputError, unknown
from meeplesim._src.sim.basics.paths import located
from meeplesim._src.sim.basics.spelling import ascii_punctuation, folded
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.options import Integer
from meeplesim._src.sim.define.rules import (
    ImpossibleError,
    Rules,
    Settings,
    make_rules,
    overlaid,
    player_range,
    read_settings,
    variant_settings,
)
from meeplesim._src.sim.define.rules_file import RulesFile, read_rules_file
from meeplesim._src.sim.define.strategy import Entrant, Strategy
from meeplesim._src.sim.games.catalogue import find_game
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.results.user_metrics import RowMetric
from meeplesim._src.strategies.like import Like
from meeplesim._src.strategies.lineup import StrategySpec, fill_seats, make_entrants
from meeplesim._src.strategies.loading import load_files

PathLike: TypeAlias = str | os.PathLike[str]
Built = TypeVar("Built")

IN_PYTHON = "  # and --load FILE.py, with the code that was defined in Python"
"""Follows a command line that cannot name all that its request used."""
USUAL_PLAYERS = 4
_SEED = Integer(0, 0, 2**63 - 1, help="")
_DRAWN_SEEDS = 10**9


class TableArguments(TypedDict, total=False):
    """What is played, and by whom."""

    players: int | str | Iterable[int] | None
    strategies: StrategySpec | Sequence[StrategySpec] | None
    seed: int | None
    variants: str | Sequence[str] | None
    rules: PathLike | None
    set: Settings | None
    fixed_seats: bool
    load: PathLike | Sequence[PathLike] | None
    plain: bool


def listed(value: Any) -> list[Any]:
    """None, one thing or several, as a list."""
    if value is None:
        return []
    return [value] if isinstance(value, str | os.PathLike) else list(value)


def skipped_text(entry: Mapping[str, Any]) -> str:
    what = entry["what"] or "This"
    return f"{what} is impossible with {entry['players']} players: {entry['reason']}"


def refuse_unknown(arguments: Iterable[str], known: Iterable[str]) -> None:
    for name in set(arguments) - set(known):
        raise unknown("argument", name, sorted(known))


def player_counts(game: Game, players: int | str | Iterable[int]) -> tuple[int, ...]:
    """`3`, `"2,3,4"`, `"2-4"`, `"all"` or a list, as the counts in rising order."""
    text = ",".join(map(str, players if isinstance(players, Iterable) else [players]))
    text = ascii_punctuation(players) if isinstance(players, str) else text
    if folded(text) == "all":
        return tuple(game.players)
    counts: set[int] = set()
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,6})\s*(?:(?:-|\.\.)\s*(\d{1,6})\s*)?", part)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise InputError(f"players must be a number, 2,3,4 or 2-4 or all, not {text!r}")
        counts |= set(range(int(found[1]), int(found[2] or found[1]) + 1))
    for count in sorted(counts - set(game.players)):
        raise InputError(f"{game.name} is for {player_range(game)} players, not {count}")
    return tuple(sorted(counts))


def seed_from(asked: int | str | None) -> int:
    return secrets.randbelow(_DRAWN_SEEDS) if asked is None else int(_SEED.validated("seed", asked))


def seat_index(seat: int | str, players: int) -> int:
    """From a seat as users count them."""
    return int(Integer(1, 1, players, help="").validated("seat", seat)) - 1


def _default_count(game: Game, strategies: int, extra_seats: int) -> int:
    if strategies > max(most := max(game.players) - extra_seats, 1):
        raise InputError(f"{strategies} strategies do not fit: {game.name} has room for {most}")
    if strategies > 1:
        return min(count for count in game.players if count >= strategies + extra_seats)
    return USUAL_PLAYERS if USUAL_PLAYERS in game.players else max(game.players)


class Request:
    """A checked request. Making one compiles nothing."""

    def __init__(
        self,
        game: str | Game,
        usual_players: int | None = None,
        extra_seats: int = 0,
        **given: Unpack[TableArguments],
    ) -> None:
        """`usual_players` is the default count for a command whose `-s` are not one a seat.
        `extra_seats` are taken by someone other than the `-s`."""
        refuse_unknown(given, TableArguments.__annotations__)
        self.files = [os.fspath(file) for file in listed(given.get("load"))]
        load_files(map(located, self.files))
        self.game = find_game(game)
        self.needs_python = isinstance(game, Game) and not game.built_in
        """Whether it uses a game or a strategy that was passed as an object, not by name."""
        self.plain = bool(given.get("plain"))
        self.fixed_seats = bool(given.get("fixed_seats"))
        self.named_entrants = self.make_entrants(given.get("strategies") or [])
        self.entrants = self.named_entrants or self.make_entrants(self.game.default_strategy)

        players = given.get("players")
        if players is None and usual_players is not None:
            players = min(self.game.players, key=lambda count: abs(count - usual_players))
        elif players is None:
            players = _default_count(self.game, len(self.entrants), extra_seats)
        self.counts = player_counts(self.game, players)

        self.seed = seed_from(given.get("seed"))

        self.variants = listed(given.get("variants"))
        self._variant_layers = [variant_settings(self.game, name) for name in self.variants]
        path = given.get("rules")
        if path is not None and not isinstance(path, str | os.PathLike):
            raise InputError("rules is the path of a rules file; give options with set={...}")
        self.rules_path = None if path is None else os.fspath(path)
        self._file = read_rules_file(self.game, self.rules_path) if self.rules_path else RulesFile()
        self.settings = read_settings(self.game, given.get("set") or {})
        self.metrics: tuple[RowMetric, ...] = ()
        """The user's own, which every batch works out."""
        self.skipped: list[dict[str, Any]] = []
        """What could not be played, as `players`, `what` and `reason`."""

    def make_entrants(self, specs: StrategySpec | Sequence[StrategySpec]) -> list[Entrant]:
        entrants = make_entrants(self.game, specs, plain=self.plain)
        self.needs_python |= _holds_strategy(specs) or any(each.needs_python for each in entrants)
        return entrants

    def only_count(self) -> int:
        if len(self.counts) > 1:
            raise InputError("one game has one number of players; give --players a single number")
        return self.counts[0]

    def given_options(self, players: int) -> dict[str, Any]:
        """The options set at a player count: variants, then the file, then `--set`."""
        layers = (*self._variant_layers, self._file.settings(players), self.settings)
        return overlaid(self.game, players, *layers)

    def rules(self, players: int, *changes: Mapping[str, Any]) -> Rules:
        """The requested rules, with any further validated options on top."""
        given = self.given_options(players)
        return make_rules(self.game, players, given, *changes, plain=self.plain)

    def batch(
        self, rules: Rules, entrants: Sequence[Entrant] | None = None, seed: int | None = None
    ) -> Batch:
        """By default the requested line-up and seed."""
        lineup = fill_seats(self.entrants if entrants is None else entrants, rules.players)
        seed = self.seed if seed is None else seed
        batch = Batch.of(rules, lineup, seed, fixed_seats=self.fixed_seats)
        return replace(batch, metrics=self.metrics, with_stages=True)

    def skip(self, players: int, what: str, error: ImpossibleError) -> None:
        self.skipped.append({"players": players, "what": what, "reason": str(error)})

    def refuse_as_impossible(self) -> NoReturn:
        """For when all that was asked for had to be skipped."""
        raise ImpossibleError(skipped_text(self.skipped[-1]))

    def at_each_count(self, build: Callable[[int], Built]) -> list[Built]:
        """Build something for each player count. An impossible count is noted, unless all are."""
        built = []
        for players in self.counts:
            try:
                built.append(build(players))
            except ImpossibleError as error:
                if not built and players == self.counts[-1]:
                    raise
                self.skip(players, "", error)
        return built

    def arguments(self) -> dict[str, Any]:
        """Plain data that makes the same request again."""
        return {
            "game": self.game.name,
            "players": self.counts[0] if len(self.counts) == 1 else ",".join(map(str, self.counts)),
            "strategies": [entrant.label for entrant in self.named_entrants],
            "seed": self.seed,
            "variants": self.variants,
            "rules": self.rules_path,
            "set": self.settings,
            "fixed_seats": self.fixed_seats,
            "load": self.files,
            "plain": self.plain,
        }


def _holds_strategy(specs: Any) -> bool:
    if isinstance(specs, list | tuple):
        return any(map(_holds_strategy, specs))
    if isinstance(specs, Like) and not specs.name:  # its label spells its rules out
        return _holds_strategy(specs.base)
    return isinstance(specs, Strategy) and not specs.built_in


def parse_share(share: float | str, what: str) -> float:
    """A share above 0 and below a half: `0.001`, or `0.1%`."""
    text = str(share).strip()
    try:
        value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = 0
    if not 0 < value < 0.5:
        raise InputError(f"{what} must be above 0 and below 50%, as 0.1% or 0.001, not {share!r}")
    return value
