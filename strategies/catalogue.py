"""Finds strategies by name. A built-in one is in the file of its name, in its game's folder."""

from importlib import import_module
from pathlib import Path

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded, match_name
from meeplesim._src.sim.compiler.identity import identify
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.strategy import Strategy
from meeplesim._src.sim.games.catalogue import built_in_folders

_ANY_GAME = "any_game"
LEARNED = ("learned", "master")
"""These play only when they are named."""
_users_strategies: dict[tuple[str | None, str], Strategy] = {}


def register_strategy(strategy: Strategy) -> None:
    games = built_in_folders()
    rivals = [name for name in games if folded(name) == folded(strategy.game or name)]
    if folded(strategy.name) in map(folded, _built_in_modules(*rivals)):
        raise InputError(f"{strategy.name} is a built-in strategy's name; give yours another")
    _users_strategies[strategy.game and folded(strategy.game), strategy.name] = strategy


def forget_strategy(strategy: Strategy) -> None:
    for key in [key for key, each in _users_strategies.items() if each is strategy]:
        del _users_strategies[key]


def plays(strategy: Strategy, game: Game) -> bool:
    names = {folded(game.name), folded(game.original.name)}
    return strategy.game is None or folded(strategy.game) in names


def _built_in_modules(*games: str) -> dict[str, str]:
    """Files whose names begin with `_` hold what several strategies share."""
    folders = [_ANY_GAME, *filter(None, map(built_in_folders().get, games))]
    return {
        path.stem.replace("_", "-"): f"{__package__}.{folder}.{path.stem}"
        for folder in folders
        for path in sorted((Path(__file__).parent / folder).glob("[!_]*.py"))
    }


def master_file(game: Game) -> Path | None:
    folder = built_in_folders().get(game.original.name) if game.original.built_in else None
    path = Path(__file__).parent / str(folder) / "master.npz"
    return path if path.is_file() else None


def panel_files(game: Game) -> list[Path]:
    """The players that ship beside `master`. Each was trained independently of the others."""
    master = master_file(game)
    return sorted(master.parent.glob("panel-*.npz")) if master else []


def _declared_beside(game: Game) -> list[Strategy]:
    """For a game that was imported or made in a notebook: those for it in its own modules."""
    reached = () if game.built_in else identify(game.functions["apply"], {}).users
    scopes = {id(each.__globals__): each.__globals__ for each in reversed(reached)}.values()
    found = (each for scope in scopes for each in list(scope.values()))
    return [each for each in found if isinstance(each, Strategy) and each.game and each.name]


def _users(game: Game) -> dict[str, Strategy]:
    found = [*_declared_beside(game), *_users_strategies.values()]
    return {each.name: each for each in found if plays(each, game)}


def users_strategies(game: Game) -> list[str]:
    return list(_users(game))


def strategy_names(game: Game) -> list[str]:
    """Those that a name alone can seat: the ladder first, then the rest."""
    names = [name for name in _built_in_modules(game.original.name) if name not in LEARNED]
    names += [*_users(game), *(["master"] if master_file(game) else [])]
    return list(dict.fromkeys([name for name in game.ladder if name in names] + names))


def find_strategy(game: Game, name: str) -> Strategy:
    names = [*strategy_names(game), "learned"]
    for other in () if folded(name) in map(folded, names) else _users_strategies.values():
        if folded(other.name) == folded(name):
            raise InputError(f"{other.name} is declared for {other.game!r}, not for {game.name}")
    if folded(name) == "master" and "master" not in map(folded, names):
        raise InputError(
            f"no master ships with {game.name}; make a player with `train`, and seat it with "
            "-s learned:file=NAME.npz"
        )
    name = match_name(name, names, "strategy", f"for {game.name}")
    if name in _users(game):
        return _users(game)[name]
    module = import_module(_built_in_modules(game.original.name)[name])
    found: Strategy = getattr(module, name.replace("-", "_"))
    return found
