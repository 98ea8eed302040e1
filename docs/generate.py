"""Writes what follows from declarations: parts of the manual, and the studies' type stubs.

Run it as: python docs/generate.py
"""

import inspect
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import meeplesim as ms
from meeplesim._src.analysis.conduct.plan import declaration_of
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.findings.metrics import GENERAL, PARTICULAR
from meeplesim._src.analysis.findings.sentences import spaced
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.studies.catalogue import STUDY_NAMES, find_study, module_of
from meeplesim._src.sim import toolkit
from meeplesim._src.sim.games.catalogue import find_game

DOCS = Path(__file__).parent
STUB = DOCS.parent / "package" / "meeplesim" / "__init__.pyi"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(
        "| " + " | ".join(c.replace("|", r"\|") for c in line) + " |" for line in lines
    )


def _summary(documented: object) -> str:
    """Return the first paragraph of a docstring, on one line."""
    return (inspect.getdoc(documented) or "").partition("\n\n")[0].replace("\n", " ")


def _options(game: str) -> str:
    found, rows = find_game(game), []
    for name, option in found.options.items():
        doubt = f" **Assumed.** {option.assumed}" if option.assumed else ""
        doubt += f" **Derived.** {option.derived}" if option.derived else ""
        default = spaced(option.default_text())
        rows.append([f"`{name}`", default, f"{option.help} Takes {option.accepts()}.{doubt}"])
    variants = [[f"`{name}`", variant.help] for name, variant in found.variants.items()]
    options = _table(["option", "default", "meaning"], rows)
    return f"{options}\n\n{_table(['variant', 'meaning'], variants)}"


def _terms(game: str) -> str:
    rows = [
        [f"`{function.__name__}`", f"`{kinds}`", inspect.getdoc(function) or ""]
        for kinds, functions in find_game(game).terms.items()
        for function in functions
    ]
    return _table(["term", "kinds of move", "meaning"], rows)


def _strategies(game: str) -> str:
    rows = [[f"`{each.name}`", each.idea] for each in ms.strategies(game).strategies.itertuples()]
    metrics = [[f"`{metric.name}`", metric.definition] for metric in find_game(game).metrics]
    parts = [
        _table(["strategy", "idea"], rows),
        f"`meeplesim strategies {game}` lists their parameters.",
        "## Terms for rules and tips",
        "[A rule](../advice.md#rules) can name these, besides the fields of the view.",
        _terms(game),
        "## The game's own metrics",
        _table(["metric", "definition"], metrics),
    ]
    return "\n\n".join(parts)


def _functions(module: Any) -> str:
    rows = []
    for name in module.__all__:
        if inspect.isfunction(function := getattr(module, name)):
            call = f"`{name}({', '.join(inspect.signature(function).parameters)})`"
            rows.append([call, _summary(function)])
    return _table(["function", "meaning"], rows)


def _helpers(game: str) -> str:
    name = game.replace("-", "_")
    module = getattr(ms, name)
    constants = ", ".join(f"`{each}`" for each in module.__all__ if each.isupper())
    return f"`from meeplesim import {name}` gives these, and {constants}.\n\n{_functions(module)}"


def _metrics(page: str) -> str:
    definitions = PARTICULAR if page == "outcomes" else GENERAL
    return _table(["metric", "definition"], [[f"`{n}`", text] for n, text in definitions.items()])


def _study(name: str) -> str:
    """Describe a study's own arguments, and the members of its result."""
    function = find_study(name)
    declaration = declaration_of(function)
    arguments = declaration.own_arguments
    call = f"{name}({', '.join(['game', *(each.name for each in arguments)])})"
    rows = [[f"`{each.name}`", "argument", each.help] for each in arguments]
    for member, value in vars(declaration.result_type).items():
        if isinstance(value, Value):
            kind = "table" if isinstance(value, Tabled) else "attribute"
        elif member.startswith("_") or hasattr(Study, member):
            continue
        else:
            kind = "method" if inspect.isfunction(value) else "attribute"
        rows.append([f"`{member}`", kind, _summary(value)])
    return f"### `{call}`\n\n{_summary(function)}\n\n{_table(['name', 'kind', 'meaning'], rows)}"


def stub_filled_in() -> str:
    """Return the type stub of the package, with an import for each study."""
    imports = "".join(f"from {module_of(name)} import {name} as {name}\n" for name in STUDY_NAMES)
    return re.sub(r"(from \S+\.studies\..*\n)+", imports, STUB.read_text(encoding="utf-8"))


_PARTS = {
    "studies": lambda page: "\n\n".join(map(_study, STUDY_NAMES)),
    "options": _options,
    "strategies": _strategies,
    "helpers": _helpers,
    "metrics": _metrics,
    "toolkit": lambda page: _functions(toolkit),
}


def filled_in(page: Path) -> str:
    return re.sub(
        r"<!-- (\w+) -->\n.*?<!-- /\1 -->",
        lambda found: f"<!-- {found[1]} -->\n{_PARTS[found[1]](page.stem)}\n<!-- /{found[1]} -->",
        page.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    STUB.write_text(stub_filled_in(), encoding="utf-8")
    for each in DOCS.rglob("*.md"):
        each.write_text(filled_in(each), encoding="utf-8")
