"""Finds games by name: a built-in game is a folder here that has a `game.py`."""

from importlib import import_module
from pathlib import Path

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded, match_name
from meeplesim._src.sim.define.game import Game

_users_games: dict[str, Game] = {}


def built_in_folders() -> dict[str, str]:
    """The folder of each built-in game, by the game's name."""
    folders = sorted(path.parent.name for path in Path(__file__).parent.glob("*/game.py"))
    return {folder.replace("_", "-"): folder for folder in folders}


def game_names() -> list[str]:
    return [*built_in_folders(), *_users_games]


def register_game(game: Game) -> None:
    if folded(game.name) in map(folded, built_in_folders()):
        raise InputError(f"{game.name} is a built-in game's name; give yours another")
    _users_games[game.name] = game


def forget_game(game: Game) -> None:
    if _users_games.get(game.name) is game:
        del _users_games[game.name]


def find_game(game: str | Game) -> Game:
    if isinstance(game, Game):
        return game
    name = match_name(game, game_names(), "game")
    if name in _users_games:
        return _users_games[name]
    found: Game = import_module(f"meeplesim._src.sim.games.{built_in_folders()[name]}.game").GAME
    return found
