"""`new`: a small game to start from, or an editable copy of a built-in one and its strategies."""

import json
import re
from pathlib import Path

from meeplesim._src import strategies
from meeplesim._src.analysis.output.document import Document
from meeplesim._src.analysis.request.declarations import PathLike
from meeplesim._src.analysis.tools.listings import Listing
from meeplesim._src.sim import games
from meeplesim._src.sim.basics.command_line import quoted
from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.basics.spelling import folded, match_name
from meeplesim._src.sim.games.catalogue import built_in_folders


def _public(source: str, game: str, folder: str, name: str) -> str:
    quoted = json.dumps(name, ensure_ascii=False)
    source = source.replace("from meeplesim._src.sim.toolkit import", "from meeplesim import")
    source = source.replace(
        "from meeplesim._src.sim import toolkit as ms", "import meeplesim as ms"
    )
    source = source.replace(
        f"from meeplesim._src.sim.games import {folder} as", "from .. import rules as"
    )
    source = re.sub(rf'(@strategy\(\s*|\bname=)"{game}"', lambda found: found[1] + quoted, source)
    return re.sub(r'(\n    title=".*)",', lambda found: f'{found[1]} ({name})",', source)


def _files(game: str, name: str) -> dict[str, str]:
    folder = built_in_folders()[game]
    files = {
        f"{part}/{path.name}": _public(path.read_text(encoding="utf-8"), game, folder, name)
        for part, package in (("rules", games), ("strategies", strategies))
        for path in sorted((Path(package.__path__[0]) / folder).glob("*.py"))
    }
    players = [Path(file).stem for file in files if re.match("strategies/[^_]", file)]
    lines = [f'"""{name}: a copy of {game}. --load finds what is imported here."""', ""]
    lines.append("from .rules.game import GAME")
    lines += [f"from .strategies.{each} import {each}" for each in players]
    return {"__init__.py": "\n".join(lines) + "\n", **files}


def _starter(name: str) -> dict[str, str]:
    folder = Path(__file__).with_name("starter")
    rules = (folder / "game.py.txt").read_text(encoding="utf-8")
    return {
        "__init__.py": '"""--load finds what is imported here."""\n\nfrom .game import GAME\n',
        "game.py": rules.replace('"NAME"', json.dumps(name, ensure_ascii=False)),
        "cards.csv": (folder / "cards.csv").read_text(encoding="utf-8"),
    }


def new(name: str, game: str | None = None, *, out: PathLike | None = None) -> Listing:
    """Write a small game called `name`, or a copy of a built-in `game`, to the folder `out`.

    By default the folder is named after it. Edit it, and load the folder with `load`. `compare`
    takes a copy's name as a change.
    """
    game = None if game is None else match_name(game, built_in_folders(), "built-in game")
    if not re.fullmatch(r"\w[\w-]*", name):
        raise InputError(f"a game's name has only letters, digits, - and _, unlike {name!r}")
    if folded(name) in map(folded, built_in_folders()):
        raise InputError(f"{name} is a built-in game's name; give yours another")
    folder = Path(name if out is None else out).expanduser()
    files = _starter(name) if game is None else _files(game, name)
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
    load = f"--load {quoted(str(folder))}"
    if game is None:
        title, next_step = f"Wrote {name} to {folder}", f"Study it:   meeplesim simulate {name}"
        where = f"Edit the rules in {folder / 'game.py'}, and the cards in {folder / 'cards.csv'}."
    else:
        title = f"Wrote {name}, a copy of {game}, to {folder}"
        next_step = f"Compare it: meeplesim compare {game} {name}"
        where = f"Edit the rules in {folder / 'rules'}; each file's first line says what it does."
    footer = [f"Check it:   meeplesim check {name} {load}", f"{next_step} {load}"]
    document = Document(title, where, footer=footer)
    return Listing(document, game=name, folder=str(folder), files=list(files))
