"""A learned player as a file: a `.npz` of plain arrays and a JSON header, with no pickle.

Compiled code trusts every index in a model, so all of them are checked here.
"""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import format_value
from meeplesim._src.sim.compiler.vectors import LANES
from meeplesim._src.sim.define.attachments import LARGEST, Attachment, as_npy, from_npy
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.learn import network as net
from meeplesim._src.sim.learn.adam import PARENTS
from meeplesim._src.sim.learn.features import (
    A_SEAT,
    AS_IT_IS,
    FROM_THE_TOP,
    LESS_OWN,
    shared_places,
    view_leaves,
)
from meeplesim._src.sim.learn.first_layer import MOST_DERIVED
from meeplesim._src.sim.learn.model import READING, Model, form_of, most_readings
from meeplesim._src.sim.learn.relabel import ChangedError, Names, names_in, relabelled
from meeplesim._src.sim.parts.axes import SEAT
from meeplesim._src.sim.parts.bits import WORD_BITS
from meeplesim._src.sim.parts.fields import ListOf
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.parts.state import Leaf
from meeplesim._src.sim.play.descriptions import describe_game, hashing_toolkit

FORMAT = "meeplesim learned player"
VERSION = 2
_ARRAYS = {
    "readings": READING,
    "lookup": np.dtype(np.int32),
    "moves": net.MOVE,
    "parents": PARENTS,
    "weights": np.dtype(np.float16),
}
_STORED_AS = {"parents": "lineage", "teacher_bonus": "trust"}
"""The file's names for a model's attributes, where they differ."""


@dataclass(frozen=True)
class History:
    """What a model was trained under."""

    games: int
    rules: dict[str, str]
    game_version: int
    game_code: tuple[str, str]
    """Of a user's game: what hashed its code, and the hash."""

    @classmethod
    def of(cls, rules: Rules, games: int = 0) -> "History":
        game = rules.game
        code = ("", "") if game.built_in else (hashing_toolkit(), describe_game(game).code_hash)
        values = {name: format_value(value) for name, value in rules.values.items()}
        return cls(games, values, game.version, code)


@dataclass(frozen=True)
class _Entry:
    history: History
    fields: dict[str, tuple[int, ...]]
    colours: int
    trust: float
    # Format 1 has none of these.
    places: int = 0
    noise: float = 0.0
    counts_seats_from_mover: bool = False
    new_fields: bool = False
    plays_in_floats: bool = False


_SETTINGS = (
    "fields",
    "colours",
    "teacher_bonus",
    "places",
    "noise",
    "counts_seats_from_mover",
    "new_fields",
    "plays_in_floats",
)
"""The attributes of a model that its entry holds."""


def _stored(name: str) -> str:
    return _STORED_AS.get(name, name)


@dataclass(frozen=True)
class _Header:
    format: str
    version: int
    game: str
    teacher: str | None
    players: dict[int, _Entry]
    names: Names | None = None
    moves: str = ""
    """Format 1 has this hash of the moves in place of the names."""


def _moves_hash(game: Game) -> str:
    named = [(n, m.kind.name, *m.arguments.values()) for n, m in sorted(game.named_moves.items())]
    return hashlib.sha256(json.dumps([game.moves, named], default=int).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class LearnedPlayer:
    """A model for each number of players."""

    game: Game
    teacher: str | None
    """The label of the strategy whose move it is told."""
    models: Mapping[int, tuple[Model, History]] = field(default_factory=dict)

    def nearest_count(self, players: int) -> int:
        return min(self.models, key=lambda count: (abs(count - players), -count))

    def unsuited_to(self, rules: Rules) -> list[str]:
        """The names of whatever differs between these rules and those of its training."""
        count = self.nearest_count(rules.players)
        then = self.models[count][1]
        now = History.of(rules)
        other = [name for name in now.rules if then.rules.get(name) != now.rules[name]]
        is_edited = then.game_code[0] == now.game_code[0] and then.game_code != now.game_code
        is_edited |= then.game_version != now.game_version
        is_edited |= any(then.game_code) != any(now.game_code)  # a built-in game has house rules
        if count != rules.players:
            other.insert(0, "players")
        if is_edited:
            other.append("the game's code")
        return other

    def as_bytes(self) -> bytes:
        entries = {}
        arrays = dict[str, Array]()
        for count, (model, history) in sorted(self.models.items()):
            entries[count] = _Entry(
                history, **{_stored(name): getattr(model, name) for name in _SETTINGS}
            )
            arrays |= {f"{count}/{_stored(name)}": getattr(model, name) for name in _ARRAYS}
        about = _Header(FORMAT, VERSION, self.game.name, self.teacher, entries, names_in(self.game))
        header = json.dumps(about, default=vars).encode()
        written = io.BytesIO()
        with zipfile.ZipFile(written, "w") as archive:
            for name, array in {"header": np.frombuffer(header, np.uint8), **arrays}.items():
                member = zipfile.ZipInfo(f"{name}.npy")  # undated, so the bytes are reproducible
                member.create_system = 3
                archive.writestr(member, as_npy(array))
        return written.getvalue()


def _within(numbers: Array, end: int, start: int = 0) -> bool:
    return bool(((numbers >= start) & (numbers < end)).all())


def _can_be_read(reading: Any, leaf: Leaf) -> bool:
    is_list = isinstance(leaf.field, ListOf) and bool(leaf.field.length)
    ways = {AS_IT_IS: True, A_SEAT: True, LESS_OWN: leaf.axes == (SEAT,), FROM_THE_TOP: is_list}
    return bool(ways.get(reading["how"]) and 0 <= reading["entry"] < np.prod(leaf.shape))


def _checks(model: Model, game: Game, leaves: list[Leaf]) -> Iterator[bool]:
    """Whether compiled code can safely play the model. Each check relies on those before it."""
    arrays = {name: getattr(model, name) for name in _ARRAYS}
    yield all(a.dtype == _ARRAYS[n] and a.ndim == 1 + (n == "weights") for n, a in arrays.items())
    rows = len(model.parents)
    readings = model.readings
    moves = model.moves
    yield model.weights.shape == (rows, LANES) and rows >= net.FIXED_ROWS
    yield bool(np.isfinite(model.weights).all()) and 0 <= model.teacher_bonus < 1000
    yield 0 <= model.noise <= 1 and not (model.plays_in_floats and model.places)
    yield len(moves) == game.moves <= net.MOST_MOVES
    yield len(readings) <= most_readings(shared_places(game))
    slots = 1 + (model.places or net.MOST_COLOURS)
    yield 0 <= model.colours < (1 if model.places else 1 << slots) and model.colours % 2 == 0
    named_rows = (model.lookup, moves["row"], moves["second_row"], moves["hint_row"])
    yield all(_within(each, rows) for each in named_rows)
    yield all(_within(s, slots) for s in (moves["slot"], moves["second_slot"], readings["slot"]))
    yield _within(model.parents["pace"], 1000)
    for parents in (model.parents["parent"], model.parents["second_parent"]):
        yield bool(((parents >= 0) & (parents < np.arange(rows).clip(1))).all())
    yield all(_within(readings[name], 1 << 28, -(1 << 28)) for name in READING.names or ())
    yield all(_within(readings[name], WORD_BITS) for name in ("first_bit", "depth"))
    yield _within(readings["bits"] - 1, WORD_BITS) and _within(readings["field"], len(leaves))
    yield _within(readings["first_bit"] + readings["bits"], WORD_BITS + 1)
    spans = readings["high"] - readings["low"]
    yield _within(spans, 1 << 12) and _within(readings["lookup"], len(model.lookup))
    yield _within(readings["lookup"] + spans, len(model.lookup))
    yield all(_can_be_read(each, leaves[each["field"]]) for each in readings)
    derived = readings[np.isin(readings["how"], (LESS_OWN, FROM_THE_TOP))]
    yield len(set(derived[["field", "entry", "depth"]].tolist())) <= MOST_DERIVED


def _arrays_in(file: Attachment) -> dict[str, Array]:
    with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        if "header.npy" not in archive.namelist():
            raise InputError(f"{file} is not a player that `train` saved")
        if sum(member.file_size for member in archive.infolist()) > LARGEST:
            raise InputError(f"{file} is too large: it unpacks to over {LARGEST >> 20} MB")
        return {n.removesuffix(".npy"): from_npy(archive.read(n)) for n in archive.namelist()}


def _header_in(file: Attachment, text: bytes, game: Game) -> _Header:
    from pydantic import TypeAdapter

    found = json.loads(text)
    if found["format"] != FORMAT:
        raise InputError(f"{file} is not a player that `train` saved")
    if found["version"] not in range(1, VERSION + 1):
        raise InputError(
            f"{file} has format {found['version']}, and this release reads up to "
            f"format {VERSION}; upgrade meeplesim"
        )
    header = TypeAdapter(_Header).validate_python(found)
    if header.game not in (game.name, game.original.name):
        raise InputError(f"{file} was trained for {header.game}, not for {game.name}")
    return header


def _names_in_format_1(header: _Header, entry: _Entry, game: Game) -> Names:
    """Format 1 keeps no names, but its history lists the cards' options in the cards' order."""
    if header.moves != _moves_hash(game):
        raise ChangedError("the moves")
    forms = {leaf.name: form_of(leaf) for leaf in view_leaves(game)}
    for name, form in entry.fields.items():
        if forms.get(name) != form:
            raise ChangedError(name)
    cards = (option.rpartition(".")[0] for option in entry.history.rules if "." in option)
    return names_in(game, list(dict.fromkeys(cards)))


def _model_in(arrays: Mapping[str, Array], header: _Header, count: int, game: Game) -> Model:
    entry = header.players[count]
    leaves = {leaf.name: leaf for leaf in view_leaves(game)}
    parts: dict[str, Any] = {name: arrays[f"{count}/{_stored(name)}"] for name in _ARRAYS}
    model = Model(**parts, **{name: getattr(entry, _stored(name)) for name in _SETTINGS})
    if header.version == 1:
        model = replace(model, plays_in_floats=True)
    names = header.names or _names_in_format_1(header, entry, game)
    if model.places not in (0, shared_places(game)):
        raise ChangedError("the board")
    model = relabelled(model, names, game, leaves)
    if not all(_checks(model, game, [leaves[name] for name in model.fields])):
        raise ValueError("an index or a weight is impossible")
    return model


@lru_cache(16)
def read_player(file: Attachment, game: Game) -> LearnedPlayer:
    if not file.content.startswith(b"PK"):
        raise InputError(f"{file} is not a player that `train` saved")
    try:
        arrays = _arrays_in(file)
        header = _header_in(file, arrays["header"].tobytes(), game)
        models = {
            count: (_model_in(arrays, header, count, game), entry.history)
            for count, entry in header.players.items()
        }
        if not models:
            raise ValueError("it has no model")
    except ChangedError as change:
        raise InputError(
            f"{file} was trained before {game.name} changed {change}; train it again"
        ) from None
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, *_MISREAD) as error:
        raise InputError(f"{file} is damaged; train it again, or restore a copy") from error
    return LearnedPlayer(game, header.teacher, models)


_MISREAD = (ValueError, LookupError, TypeError, OverflowError)
