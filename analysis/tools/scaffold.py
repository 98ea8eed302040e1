"""`new`: an editable copy of a built-in game and its strategies, which uses only public names."""

import json
import re
import shlex
from pathlib import Path

import sim.games
import strategies
from analysis.output.document import Document
from analysis.request.arguments import PathLike
from analysis.tools.listings import Listing
from sim.basics.errors import InputError, RunError
from sim.basics.spelling import folded, match_name
from sim.games.catalogue import built_in_folders


def _public(source: str, game: str, folder: str, name: str) -> str:
    quoted = json.dumps(name, ensure_ascii=False)
    source = source.replace("from sim.toolkit import", "from meeplesim import")
    source = source.replace("from sim import toolkit as ms", "import meeplesim as ms")
    source = source.replace(f"from sim.games import {folder} as", "from .. import rules as")
    source = re.sub(rf'(@strategy\(\s*|\bname=)"{game}"', lambda found: found[1] + quoted, source)
    return re.sub(r'(\n    title=".*)",', lambda found: f'{found[1]} ({name})",', source)


def _files(game: str, name: str) -> dict[str, str]:
    folder = built_in_folders()[game]
    files = {
        f"{part}/{path.name}": _public(path.read_text(encoding="utf-8"), game, folder, name)
        for part, package in (("rules", sim.games), ("strategies", strategies))
        for path in sorted((Path(package.__path__[0]) / folder).glob("*.py"))
    }
    players = [Path(file).stem for file in files if re.match("strategies/[^_]", file)]
    lines = [f'"""{name}: a copy of {game}. --load finds what is imported here."""', ""]
    lines.append("from .rules.game import GAME")
    lines += [f"from .strategies.{each} import {each}" for each in players]
    return {"__init__.py": "\n".join(lines) + "\n", **files}


def new(name: str, game: str, *, out: PathLike | None = None) -> Listing:
    """Write a copy of a built-in `game` to the folder `out`, by default named after the copy.

    Edit it, and load the folder with `load`. `compare` takes the copy's `name` as a change.
    """
    game = match_name(game, built_in_folders(), "built-in game")
    if not re.fullmatch(r"\w[\w-]*", name):
        raise InputError(f"a game's name has only letters, digits, - and _, unlike {name!r}")
    if folded(name) in map(folded, built_in_folders()):
        raise InputError(f"{name} is a built-in game's name; give yours another")
    folder, files = Path(name if out is None else out).expanduser(), _files(game, name)
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} already exists; give --out a new or empty folder")
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
    try:
        for file, text in files.items():
            (folder / file).parent.mkdir(exist_ok=True)
            (folder / file).write_text(text, encoding="utf-8")
    except OSError as error:
        raise RunError(f"cannot write to {folder}: {error.strerror}") from error
    load = f"--load {shlex.quote(str(folder))}"
    footer = [
        f"Check it:   meeplesim check {name} {load}",
        f"Compare it: meeplesim compare {game} {name} {load}",
    ]
    where = f"Edit the rules in {folder / 'rules'}; each file's first line says what it does."
    document = Document(f"Wrote {name}, a copy of {game}, to {folder}", where, footer=footer)
    return Listing(document, game=name, folder=str(folder), files=list(files))
