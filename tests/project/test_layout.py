"""The shape of the source tree."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

from sim.games.catalogue import built_in_folders
from tests.command_line import ROOT

ROOMS = re.findall(
    r"\S+",
    """
    sim.basics sim.parts sim.compiler sim.define sim.kit sim.toolkit sim.games sim.play sim.storage
    sim.run sim.learn strategies analysis.stats analysis.request analysis.output analysis.findings
    analysis.conduct analysis.adapt analysis.studies analysis.experiments analysis.tools
    analysis.commands meeplesim cli
    """,
)
"""Each imports only from those before it."""
UNIX_ONLY = {"fcntl", "resource", "termios", "pty", "pwd", "grp", "tty"}


SOURCES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for pattern in ("sim/**/*.py", "strategies/**/*.py", "analysis/**/*.py", "*.py")
    for file in ROOT.glob(pattern)
}


def imports(file):
    """Also those inside functions, and those for type checkers."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = file.relative_to(ROOT).parts[: -node.level] if node.level else ()
            home = ".".join(filter(None, [*package, node.module]))
            names = (f"{home}.{alias.name}" for alias in node.names)
            yield from (name if name in SOURCES else home for name in names)


IMPORTS = {module: set(imports(file)) for module, file in SOURCES.items()}


def floor(module):
    if module in ("sim", "analysis"):
        return -1
    (room,) = (room for room in ROOMS if f"{module}.".startswith(f"{room}."))
    return ROOMS.index(room)


def test_imports_point_down_and_none_is_unix_only():
    ours = [(module, name) for module in SOURCES for name in IMPORTS[module] & SOURCES.keys()]
    assert len(ours) > len(SOURCES)
    assert not [(module, name) for module, name in ours if floor(name) > floor(module)]
    assert not UNIX_ONLY & set().union(*IMPORTS.values())


def test_no_imports_form_a_circle():
    order = TopologicalSorter({module: names - {module} for module, names in IMPORTS.items()})
    assert set(order.static_order()) >= SOURCES.keys()


def test_each_folder_says_its_purpose_and_the_manual_lists_the_rooms():
    for file in (file for file in SOURCES.values() if file.name == "__init__.py"):
        assert ast.get_docstring(ast.parse(file.read_bytes())), file
    manual = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `([a-z/]+)(?:\.py)?` \|", manual, re.MULTILINE)
    assert [name.replace("/", ".") for name in listed] == ROOMS


def test_only_a_games_own_folders_name_it():
    names = "|".join(folder.replace("_", ".") for folder in built_in_folders().values())
    shared = [
        # The commands' help has examples.
        *(file for file in (ROOT / "analysis").rglob("*.*") if file.parent.name != "commands"),
        *(file for file in ROOT.glob("sim/**/*.py") if file.parent.parent.name != "games"),
        *ROOT.glob("strategies/*.py"),
    ]
    for file in (file for file in shared if file.suffix != ".pyc"):
        assert not re.search(names, file.read_text(encoding="utf-8"), re.IGNORECASE), file


@pytest.mark.parametrize("arguments", ["--help", "simulate cardcassonne -s gredy"])
def test_help_and_refusals_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", ROOT / "meeplesim.py", *arguments.split()]
    imported = subprocess.run(command, capture_output=True, text=True).stderr
    assert "click" in imported
    assert not re.search(r"\| +(numba|pandas|scipy|matplotlib|pyarrow)$", imported, re.MULTILINE)
