"""Checks the arguments that the commands share, and turns them into rules and line-ups."""

import math
import os
import re
import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NoReturn, TypeVar, Unpack

from meeplesim._src.analysis.request.declarations import Quantity, StudyArguments, TableArguments
from meeplesim._src.sim.basics.errors import InputError, unknown
from meeplesim._src.sim.basics.paths import located, writable_file
from meeplesim._src.sim.basics.spelling import ascii_punctuation, folded, parse_count
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.options import Integer
from meeplesim._src.sim.define.rules import (
    ImpossibleError,
    Rules,
    make_rules,
    overlaid,
    player_range,
    read_settings,
    variant_settings,
)
from meeplesim._src.sim.define.rules_file import RulesFile, read_rules_file
from meeplesim._src.sim.define.strategy import Entrant, Strategy
from meeplesim._src.sim.games.catalogue import find_game
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.results.user_metrics import RowMetric
from meeplesim._src.sim.run.threads import usable_cores
from meeplesim._src.sim.storage.reading import StoredRun
from meeplesim._src.sim.storage.writing import Store
from meeplesim._src.strategies.like import Like
from meeplesim._src.strategies.lineup import StrategySpec, fill_seats, make_entrants
from meeplesim._src.strategies.loading import load_files

Item = TypeVar("Item")

IN_PYTHON = "  # and --load FILE.py, with the code that was defined in Python"
"""Follows a command line that cannot name all that its request used."""
USUAL_PLAYERS = 4
_SEED = Integer(0, 0, 2**63 - 1, help="")
_DRAWN_SEEDS = 10**9
_WORKERS = Integer(1, 1, 1024, help="")


def listed(value: Any) -> list[Any]:
    """Return a list of the values, given None, one value or several."""
    if value is None:
        return []
    return [value] if isinstance(value, str | os.PathLike) else list(value)


def skipped_text(entry: Mapping[str, Any]) -> str:
    what = entry["what"] or "This"
    return f"{what} is impossible with {entry['players']} players: {entry['reason']}"


def refuse_unknown(arguments: Iterable[str], known: Iterable[str]) -> None:
    if strangers := set(arguments) - set(known):
        raise unknown("argument", min(strangers), sorted(known))


def player_counts(game: Game, players: int | str | Iterable[int]) -> tuple[int, ...]:
    """Read `3`, `"2,3,4"`, `"2-4"`, `"all"` or a list as player counts in rising order."""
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
    if impossible := counts - set(game.players):
        raise InputError(f"{game.name} is for {player_range(game)} players, not {min(impossible)}")
    return tuple(sorted(counts))


def seed_from(asked: int | str | None) -> int:
    """Check a seed, or draw one if none was given."""
    return secrets.randbelow(_DRAWN_SEEDS) if asked is None else int(_SEED.validated("seed", asked))


def seed_for(seed: int, stream: int) -> int:
    """Derive an independent seed. The same seed and stream number always give the same one."""
    return derive(seed, stream + 1) & (2**63 - 1)


def worker_count(asked: int | None) -> int:
    return usable_cores() if asked is None else int(_WORKERS.validated("workers", asked))


def optional_count(count: Quantity, what: str) -> int | None:
    return None if count is None else parse_count(count, what)


def first_duplicate(items: Iterable[Item]) -> Item | None:
    """Return the first item that occurs more than once, if any does."""
    return next((item for item, count in Counter(items).items() if count > 1), None)


def seat_index(seat: int | str, players: int) -> int:
    """Convert a seat that is counted from 1, as users do, to an index."""
    return int(Integer(1, 1, players, help="").validated("seat", seat)) - 1


def _default_count(game: Game, strategies: int, extra_seats: int) -> int:
    most = max(game.players) - extra_seats
    if strategies > max(most, 1):
        raise InputError(f"{strategies} strategies do not fit: {game.name} has room for {most}")
    if strategies > 1:
        return min(count for count in game.players if count >= strategies + extra_seats)
    return USUAL_PLAYERS if USUAL_PLAYERS in game.players else max(game.players)


class Request:
    """The checked `TableArguments` of one call. Making a request compiles nothing."""

    def __init__(
        self,
        game: str | Game,
        usual_players: int | None = None,
        extra_seats: int = 0,
        **given: Unpack[TableArguments],
    ) -> None:
        """Load the user's files, find the game, and check every argument.

        Args:
            usual_players: The default player count, if `strategies` are not one for each seat.
            extra_seats: How many seats the command fills itself, besides `strategies`.
        """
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
        """The user's own metrics, which every batch computes."""
        self.skipped: list[dict[str, Any]] = []
        """What could not be played, as `players`, `what` and `reason`."""

    def make_entrants(self, specs: StrategySpec | Sequence[StrategySpec]) -> list[Entrant]:
        entrants = make_entrants(self.game, specs, plain=self.plain)
        self.needs_python |= _holds_strategy(specs) or any(each.needs_python for each in entrants)
        return entrants

    def marked(self, command: str) -> str:
        """Add a remark to a command line if it cannot name all the code that was used."""
        return command + IN_PYTHON if self.needs_python else command

    def only_count(self) -> int:
        if len(self.counts) > 1:
            raise InputError("one game has one number of players; give --players a single number")
        return self.counts[0]

    def given_options(self, players: int) -> dict[str, Any]:
        """Return the options that the variants, the rules file and `set` give, in that order."""
        layers = (*self._variant_layers, self._file.settings(players), self.settings)
        return overlaid(self.game, players, *layers)

    def rules(self, players: int, *changes: Mapping[str, Any]) -> Rules:
        """Return the requested rules, with any further validated options on top."""
        given = self.given_options(players)
        return make_rules(self.game, players, given, *changes, plain=self.plain)

    def batch(
        self, rules: Rules, entrants: Sequence[Entrant] | None = None, seed: int | None = None
    ) -> Batch:
        """Return a batch under these rules, by default with the requested line-up and seed."""
        lineup = fill_seats(self.entrants if entrants is None else entrants, rules.players)
        seed = self.seed if seed is None else seed
        batch = Batch.of(rules, lineup, seed, fixed_seats=self.fixed_seats)
        return replace(batch, metrics=self.metrics, with_stages=True)

    def batch_at_each_count(self) -> list[Batch]:
        """Return the requested rules and line-up at each player count that is possible."""
        return self.at_each_count(lambda players: self.batch(self.rules(players)))

    def as_rules_file(self, changes: Mapping[int, Mapping[str, Any]]) -> RulesFile:
        """Return the requested options as a rules file, with `changes` by player count on top."""
        given = {players: self.given_options(players) for players in self.game.players}
        first, *others = given.values()
        general = {
            name: value
            for name, value in first.items()
            if all(other.get(name) == value for other in others)
        }
        by_players = {}
        for players, options in given.items():
            particular = {name: value for name, value in options.items() if name not in general}
            if particular or players in changes:
                by_players[players] = particular | dict(changes.get(players, {}))
        return RulesFile(general, by_players)

    def skip(self, players: int, what: str, error: ImpossibleError) -> None:
        self.skipped.append({"players": players, "what": what, "reason": str(error)})

    def refuse_as_impossible(self) -> NoReturn:
        """Raise the reason for the last skip. Call this when everything had to be skipped."""
        raise ImpossibleError(skipped_text(self.skipped[-1]))

    def at_each_count(self, build: Callable[[int], Item]) -> list[Item]:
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
        """Return the plain data that makes the same request again."""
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


class StudyRequest(Request):
    """The checked `StudyArguments` of one call."""

    def __init__(
        self,
        game: str | Game,
        given: StudyArguments,
        usual_games: int = 100_000,
        usual_players: int | None = None,
        extra_seats: int = 0,
    ) -> None:
        table: Any = {k: v for k, v in given.items() if k in TableArguments.__annotations__}
        super().__init__(game, usual_players, extra_seats, **table)
        self.games_given = optional_count(given.get("games"), "games")
        self.games = self.games_given or usual_games
        self.workers = worker_count(given.get("workers"))
        self.scheduler = given.get("scheduler")
        self.resumed = run_being_resumed(given)
        self.needs_python |= self.resumed is not None and self.resumed.study.needs_python
        report = given.get("report")
        self.report = None if report is None else writable_file(report, "the report")

    def fresh_seed(self, stream: int) -> int:
        """Derive a seed whose deals differ from the request's own."""
        return seed_for(self.seed, stream)


def run_being_resumed(given: StudyArguments) -> StoredRun | None:
    """Return the stored run if the call resumes one. By now, `out` is an open `Store`."""
    out: object = given.get("out")
    return out.before if isinstance(out, Store) and out.is_resumed else None


def _holds_strategy(specs: Any) -> bool:
    if isinstance(specs, list | tuple):
        return any(map(_holds_strategy, specs))
    if isinstance(specs, Like) and not specs.name:  # its label spells its rules out
        return _holds_strategy(specs.base)
    return isinstance(specs, Strategy) and not specs.built_in


def number_or_percentage(text: str) -> float:
    """Read `0.15` or `15%`. Return NaN if the text is neither."""
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return math.nan


def parse_share(share: float | str, what: str) -> float:
    """Read a share above 0 and below a half, written as `0.001` or `0.1%`."""
    value = number_or_percentage(str(share).strip())
    if not 0 < value < 0.5:
        raise InputError(f"{what} must be above 0 and below 50%, as 0.1% or 0.001, not {share!r}")
    return value
