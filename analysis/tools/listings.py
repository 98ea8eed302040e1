"""`games`, `rules` and `strategies`: what there is, straight from the declarations."""

from collections.abc import Sequence
from typing import Any, Unpack

from meeplesim._src.analysis.findings.sentences import spaced
from meeplesim._src.analysis.output.document import Document, Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.output.result import Result
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.request.arguments import Request, listed
from meeplesim._src.analysis.request.declarations import PathLike, TableArguments
from meeplesim._src.sim.basics.spelling import format_value
from meeplesim._src.sim.define.attachments import Attached
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.options import Option
from meeplesim._src.sim.define.rules import player_range
from meeplesim._src.sim.define.rules_file import rules_file_text
from meeplesim._src.sim.games.catalogue import find_game, game_names
from meeplesim._src.strategies.catalogue import find_strategy, strategy_names
from meeplesim._src.strategies.lineup import make_entrant
from meeplesim._src.strategies.loading import load_files


class Listing(Result):
    """The result of `games`, `rules`, `strategies` or `new`."""

    games = Tabled("From `games`: each game's name, player counts and variants.")
    options = Tabled("From `rules`: each option's value, default and meaning.")
    variants = Tabled("From `rules`: the options that each variant sets.")
    assumptions = Tabled("From `rules`: the assumed rules that have no option.")
    toml = Value[str]("From `rules`: a commented rules file to start from.")
    game = Value[str]("From `rules` and `new`: the game's name.")
    strategies = Tabled("From `strategies`: each one's idea.")
    parameters = Tabled("From `strategies`: their parameters.")
    folder = Value[str]("From `new`: where it wrote the game.")
    files = Value[list[str]]("From `new`: what it wrote.")

    def __init__(self, document: Document, **values: Any) -> None:
        self._listed, self._values = document, values

    def _compose(self) -> Document:
        return self._listed

    def _json_values(self) -> dict[str, Any]:
        return self._values


def games(*, load: PathLike | Sequence[PathLike] | None = None) -> Listing:
    """The games that can be played, with those of any files in `load`."""
    load_files(listed(load))
    rows = [
        {
            "name": game.name,
            "title": game.title,
            "players": list(game.players),
            "variants": list(game.variants),
            "version": game.version,
        }
        for game in map(find_game, game_names())
    ]
    readable = [
        {"game": game.name, "title": game.title, "for": f"{player_range(game)} players"}
        | {"variants": ", ".join(game.variants)}
        for game in map(find_game, game_names())
    ]
    table = ResultTable("games", rows, shown_as=ResultTable("", readable))
    footer = ["Next: meeplesim rules GAME, meeplesim strategies GAME, or meeplesim simulate GAME"]
    return Listing(Document("Games", sections=[Section("Games", [table])], footer=footer))


def option_meaning(option: Option) -> str:
    """The help, the range and any doubt, as one text."""
    doubt = f" ASSUMED: {option.assumed}" if option.assumed else ""
    derived = f" Derived: {option.derived}" if option.derived else ""
    return f"{option.help} Takes {option.accepts()}.{doubt}{derived}"


def rules(game: str | Game, **common: Unpack[TableArguments]) -> Listing:
    """A game's options, variants and assumed rules; `result.toml` is a rules file to start from.

    With `players`, `variants`, `rules` or `set`, it shows the values that those lead to.
    """
    request = Request(game, **common)
    found = request.game
    in_force = request.at_each_count(request.rules)
    is_asked = any(common.get(name) for name in ("players", "variants", "rules", "set"))
    options, readable = [], []
    for name, option in found.options.items():
        for each in in_force:
            options.append(
                {
                    "players": each.players,
                    "option": name,
                    "value": each.values[name],
                    "default": option.default_text(),
                    "accepts": option.accepts(),
                    "help": option.help,
                    "assumed": bool(option.assumed),
                    "note": option.assumed or option.derived,
                }
            )
        values = [spaced(format_value(each.values[name])) for each in in_force]
        value = values[0] if len(set(values)) == 1 else "; ".join(values)
        shown = {"value": value} if is_asked else {"default": spaced(option.default_text())}
        readable.append({"option": name, **shown, "meaning": option_meaning(option)})
    variants = [
        {"variant": name, "options": dict(variant.options), "help": variant.help}
        for name, variant in found.variants.items()
    ]
    parts = [
        ResultTable("options", options, "Options", shown_as=ResultTable("", readable)),
        ResultTable(
            "variants", variants, "Variants", hidden=["options"], headings={"help": "meaning"}
        ),
        ResultTable("assumptions", [{"rule": rule} for rule in found.assumptions], "Also assumed"),
    ]
    counts = ", ".join(str(each.players) for each in in_force)
    document = Document(
        found.title,
        f"For {player_range(found)} players."
        + (f" Values with {counts} players." if is_asked else ""),
        warnings=[
            f"Impossible with {s['players']} players: {s['reason']}." for s in request.skipped
        ],
        sections=[Section("Rules", parts)],
        footer=[f"Use --set OPTION=VALUE, or start a file: meeplesim rules {found.name} --toml"],
    )
    return Listing(
        document, game=found.name, toml=rules_file_text(found, request.as_rules_file({}))
    )


def _shown_default(option: Option, value: Any) -> Any:
    return option.default_text() if isinstance(option, Attached) else getattr(value, "label", value)


def _strategy_rows(game: Game, name: str) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    strategy = find_strategy(game, name)
    entry = {
        "game": game.name,
        "name": strategy.name,
        "default": strategy.name == game.default_strategy,
        "idea": strategy.help.partition("\n\n")[0].replace("\n", " "),
        "help": strategy.help,
    }
    values = make_entrant(game, strategy).values
    parameters = [
        {
            "game": game.name,
            "strategy": strategy.name,
            "parameter": parameter,
            "default": _shown_default(option, values[parameter]),
            "accepts": option.accepts(),
            "help": option.help,
        }
        for parameter, option in strategy.params.items()
    ]
    return entry, parameters


def strategies(
    game: str | Game | None = None, *, load: PathLike | Sequence[PathLike] | None = None
) -> Listing:
    """The strategies and their parameters, for one game or for all."""
    load_files(listed(load))
    chosen = [find_game(each) for each in (game_names() if game is None else [game])]
    found = [_strategy_rows(each, name) for each in chosen for name in strategy_names(each)]
    hidden = ["game"] if game is not None else []
    parts = [
        ResultTable(
            "strategies", [entry for entry, _ in found], hidden=[*hidden, "help", "default"]
        ),
        ResultTable(
            "parameters",
            [parameter for _, parameters in found for parameter in parameters],
            "Parameters",
            hidden=hidden,
            headings={"accepts": "takes", "help": "meaning"},
            in_terminal=game is not None,
        ),
    ]
    title = "Strategies" + (f" for {chosen[0].title}" if game is not None else "")
    footer = ["Seat one with -s NAME, or -s NAME:parameter=value,parameter=value"]
    footer += ["Seat a player that `train` saved with -s learned:file=NAME.npz"]
    footer += ["See the parameters with: meeplesim strategies GAME"] if game is None else []
    return Listing(Document(title, sections=[Section(title, parts)], footer=footer))
