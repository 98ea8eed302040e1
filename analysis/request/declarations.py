"""How the arguments of a public function are declared, and those that many functions share.

A function's signature gives each argument's name, type and default, and the `Args` section of its
docstring gives the help. A `Form` in the annotation adds what the command line and a stored run
need to know. This module imports nothing heavy, so that `meeplesim --help` stays quick.
"""

import inspect
import os
import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, TypedDict, get_args, get_origin

if TYPE_CHECKING:
    from meeplesim._src.sim.define.rules import Settings
    from meeplesim._src.strategies.lineup import StrategySpec


@dataclass(frozen=True)
class Form:
    """How an argument appears outside Python. An argument of type `bool` needs no `Form`."""

    metavar: str = ""
    """The placeholder for its value in a command's help, such as `N`."""
    stored: Any = None
    """Its type in a stored run, or None if a run does not store it."""
    help: str = ""
    """The help of a shared argument. A function's docstring can override it."""
    positional: bool = False
    """Whether the command takes it without a flag, although it has a default."""
    python_only: bool = False

    @property
    def is_repeated(self) -> bool:
        """Whether its flag may be given several times."""
        return get_origin(self.stored) in (list, dict)


PathLike: TypeAlias = str | os.PathLike[str]
Quantity: TypeAlias = Annotated[int | float | str | None, Form("N", int)]
Share: TypeAlias = Annotated[float | str, Form("SHARE", float)]
Player: TypeAlias = Annotated["StrategySpec", Form("STRATEGY", str)]
OptionalPlayer: TypeAlias = Annotated["StrategySpec | None", Form("STRATEGY", str)]


class TableArguments(TypedDict, total=False):
    """The shared arguments that say what is played, and by whom."""

    players: Annotated[
        int | str | Iterable[int] | None,
        Form("N", int | str, "The number of players, or several numbers: 2,3,4 or 2-5 or all."),
    ]
    strategies: Annotated[
        "StrategySpec | Sequence[StrategySpec] | None",
        Form(
            "NAME[:PARAM=VALUE,...]",
            list[str],
            "The strategy of each seat in turn. The last one fills the remaining seats.",
        ),
    ]
    seed: Annotated[
        int | None, Form("N", int, "Fixes every deal and choice. By default one is drawn.")
    ]
    variants: Annotated[
        str | Sequence[str] | None, Form("NAME", list[str], "Named variants to apply.")
    ]
    rules: Annotated[
        PathLike | None, Form("FILE.toml", str, "A rules file to apply, after the variants.")
    ]
    set: Annotated[
        "Settings | None",
        Form("OPTION=VALUE", dict[str, Any], "Options to set, after the rules file."),
    ]
    fixed_seats: Annotated[bool, Form("", bool, "Do not rotate the strategies through the seats.")]
    load: Annotated[
        PathLike | Sequence[PathLike] | None,
        Form("FILE.py", list[str], "Files or folders with your own games and strategies."),
    ]
    plain: Annotated[
        bool, Form("", bool, "Run your own code as plain Python: slow, but a debugger works.")
    ]


class StudyArguments(TableArguments, total=False):
    """The arguments of every study. They add how much is played, where, and what is written."""

    games: Annotated[Quantity, Form("N", int, "How many games to play: 50000, 5e4, 50k or 1M.")]
    workers: Annotated[
        int | None, Form("N", None, "Threads; by default one a core. Results do not depend on it.")
    ]
    scheduler: Annotated[Any, Form("ADDRESS", None, "A Dask scheduler or client to play on.")]
    out: Annotated[PathLike | None, Form("DIR", None, "A new folder in which to store every game.")]
    report: Annotated[
        PathLike | None, Form("FILE.html", None, "Where to write a self-contained HTML report.")
    ]


@dataclass(frozen=True)
class Argument:
    """Everything that is declared about one argument of a function."""

    name: str
    form: Form
    help: str
    default: Any = None
    is_required: bool = False
    is_positional: bool = False
    """Whether the command takes it without a flag."""


def _form(annotation: Any) -> Form:
    if get_origin(annotation) is Annotated:
        form: Form = get_args(annotation)[-1]
        return form
    return Form(stored=bool if annotation is bool else None)


def _shared(name: str, form: Form) -> Argument:
    return Argument(name, form, form.help, default=False if form.stored is bool else None)


SHARED = {name: _shared(name, _form(each)) for name, each in StudyArguments.__annotations__.items()}
_USUAL_FORMS = {name: each.form for name, each in SHARED.items()} | {
    "game": Form("GAME", str, "A game's name, or a `Game`."),
    "directory": Form("DIR", None, "The folder of a run that was stored with `out`."),
}
_SHARED_HEADING = "Shared arguments:"


def _documented_arguments(function: Callable[..., Any]) -> dict[str, str]:
    """Return the entries of the docstring's `Args` section, by name."""
    section = re.search(r"^Args:\n((?: .*\n?)+)", inspect.getdoc(function) or "", re.MULTILINE)
    entries = re.findall(
        r"^    (\w+): (.*(?:\n {5}.*)*)", section[1] if section else "", re.MULTILINE
    )
    return {name: " ".join(text.split()) for name, text in entries}


def arguments_of(function: Callable[..., Any]) -> list[Argument]:
    """List a function's arguments, with its `**common` spelled out as the shared ones."""
    documented = _documented_arguments(function)
    found = []
    for name, each in inspect.signature(function).parameters.items():
        if each.kind is each.VAR_KEYWORD:
            (shared,) = get_args(each.annotation)
            for key in shared.__annotations__:
                found.append(replace(SHARED[key], help=documented.get(key, SHARED[key].help)))
        elif each.kind is not each.VAR_POSITIONAL:
            form = _form(each.annotation)
            if form == Form():
                form = _USUAL_FORMS.get(name, form)
            is_required = each.default is each.empty
            is_positional = form.positional or (is_required and each.kind is not each.KEYWORD_ONLY)
            default = None if is_required else each.default
            text = documented.get(name, form.help)
            found.append(Argument(name, form, text, default, is_required, is_positional))
    return found


def add_shared_help(function: Callable[..., Any], without: Sequence[str] = ()) -> None:
    """Extend a function's docstring with the shared arguments that it does not explain itself.

    `without` names the shared arguments that the function refuses.
    """
    text = inspect.getdoc(function) or ""
    explained = {*_documented_arguments(function), *without}
    explained |= {name for name in inspect.signature(function).parameters if f"`{name}`" in text}
    lines = [
        textwrap.fill(f"    {each.name}: {each.help}", 96, subsequent_indent=8 * " ")
        for each in arguments_of(function)
        if each.help and each.name not in explained
    ]
    lines += [f"    {name}: Does not apply to {function.__name__}." for name in without]
    if lines and _SHARED_HEADING not in text:
        function.__doc__ = "\n".join([text, "", _SHARED_HEADING, *lines])
