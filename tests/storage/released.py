"""Runs that release 1.0.0 stored, and how they were made. Never rewrite the archive.

    PYTHONPATH=A_CHECKOUT_OF_1.0.0 python tests/storage/released.py ARCHIVE.tar.xz

Each run is there whole, and cut off halfway. `rows.json` has a digest of the whole run's rows, and
one of the rows that the same release gave for `LONGER` games.
"""

import hashlib
import json
import sys
import tarfile
import tempfile
from contextlib import chdir, suppress
from pathlib import Path
from unittest import mock

import pandas as pd

import meeplesim as ms

GAMES, LONGER = 24, 60
CARDS, BOARD = "cardcassonne", "lost-cities-board"
DICE = {"game": "dice", "load": "dice.py"}
SEATS = {"targets": "seats", "vary": "rounds=1..3", "budget": 300}
TWO = {"strategies": "expert", "players": 2}
RUNS = {
    "simulate": {"game": CARDS, "strategies": ["expert", "greedy", "random"], "players": "3,5"},
    "simulate-board": {"game": BOARD, "strategies": ["expert", "greedy"], "players": "2,4"},
    "simulate-precision": {"game": "lost-cities", "precision": "1%", "players": 2},
    "simulate-search": {"game": CARDS, "strategies": ["search:playouts=4", "greedy"]},
    "simulate-files": {
        "game": CARDS,
        "load": "mine.py",
        "strategies": ["mine", "greedy"],
        "rules": "house.toml",
    },
    "simulate-eight": DICE | {"strategies": [f"roll:base={n}" for n in range(8)]},
    "compare": {"game": CARDS, "changes": ["no-wilds", "House: house.toml"], "players": "2,3"},
    "compare-retune": {"game": CARDS, "changes": "rounds=1", "retune": True, "budget": 200} | TWO,
    "sweep": {"game": CARDS, "vary": ["rounds=1..2", "joker_points=5,20"], "players": 2},
    "skill": {"game": CARDS, "players": 3},
    "assumptions": {"game": CARDS, "players": 2},
    "balance": {"game": CARDS, "save": "balanced.toml"} | SEATS | TWO,
    "balance-wide": DICE | SEATS | {"vary": ["bonus=0..9", "faces=2..9"], "players": 2},
    "tournament": {"game": CARDS, "strategies": ["expert", "greedy", "random"], "players": "2,3"},
    "duel": {"game": CARDS, "first": "expert", "second": "greedy", "players": "2,3"},
    "tune": {"game": CARDS, "strategy": "expert", "players": 2, "budget": 200},
    "tune-files": DICE | {"strategy": "roll", "players": 2, "budget": 4000},
}
FILES = {
    "house.toml": "joker_points = 20\n",
    "mine.py": """import meeplesim as ms

CHOICE = 0


@ms.strategy("cardcassonne")
def mine(view):
    moves = ms.legal_moves(view)
    return moves[CHOICE]
""",
    "dice.py": """import meeplesim as ms


def start(state, rules):
    pass


def legal_moves(table, me, rules, legal):
    for move in range(20):
        ms.allow(legal, move)


def apply(state, rules, move):
    table, seat = state.table, state.table.seat
    table.score[seat] = move + ms.derive(state.key, seat) % rules.faces + rules.bonus * seat
    state.points[seat].dice = table.score[seat]
    table.over = seat + 1 == rules.players
    table.seat = (seat + 1) % rules.players


def standing(state, rules, seat):
    return state.table.score[seat]


GAME = ms.Game(
    name="dice",
    title="Dice",
    players=range(2, 10),
    moves=20,
    options={
        "faces": ms.Integer(6, 1, 20, help="The die's faces."),
        "bonus": ms.Integer(2, 0, 9, help="Points for each earlier seat."),
    },
    table=ms.record(score=(int, 9)),
    sources=["dice"],
    start=start,
    legal_moves=legal_moves,
    apply=apply,
    standing=standing,
    default_strategy="roll",
)


@ms.strategy(GAME, params={"base": ms.Integer(0, 0, 10, help="Added to its die.")})
def roll(view):
    return view.params.base + ms.random_below(view.rng, 6)
""",
}


def digest(rows):
    return hashlib.sha256(rows.to_csv(index=False, lineterminator="\n").encode()).hexdigest()[:16]


def stored_digest(folder):
    files = sorted(Path(folder).glob("rows/*.parquet"))
    return digest(pd.concat(map(pd.read_parquet, files), ignore_index=True))


def _store(name, out, games, chunks=None):
    """With `chunks`, Ctrl-C comes after so many."""
    replace = Path.replace

    def replace_until_cut(draft, target):
        if target.suffix == ".parquet" and len(list(target.parent.glob("*.parquet"))) == chunks:
            raise KeyboardInterrupt
        return replace(draft, target)

    with mock.patch.object(Path, "replace", replace_until_cut), suppress(ms.Interrupted):
        getattr(ms, name.partition("-")[0])(**RUNS[name], games=games, seed=1, out=out, workers=1)
    manifest = Path(out, "manifest.json")
    manifest.write_text(manifest.read_text().replace(json.dumps(str(Path.cwd())), '"/project"'))
    Path(out, ".lock").unlink(missing_ok=True)


def _anonymous(entry):
    return entry.replace(mtime=0, uid=0, gid=0, uname="", gname="", deep=False)


def _make(archive):
    digests = {}
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
        archive.add(name, filter=_anonymous)
    for name in RUNS:
        _store(name, name, GAMES)
        _store(name, f"{name}-longer", LONGER)
        _store(name, f"{name}-cut", GAMES, len(list(Path(name).glob("rows/*"))) // 2)
        digests[name] = {"whole": stored_digest(name), "longer": stored_digest(f"{name}-longer")}
        archive.add(name, filter=_anonymous)
        archive.add(f"{name}-cut", filter=_anonymous)
    Path("rows.json").write_text(json.dumps(digests, indent=1))
    archive.add("rows.json", filter=_anonymous)


if __name__ == "__main__":
    with (
        tarfile.open(sys.argv[1], "x:xz") as archive,
        tempfile.TemporaryDirectory() as scratch,
        chdir(scratch),
    ):
        _make(archive)
