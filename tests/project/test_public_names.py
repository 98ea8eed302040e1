"""Programs keep working: a public name, once released, is never taken away.

public_names.txt has a line for each. RECORD=1 adds new ones to it, and never removes any.
"""

import inspect
import os
import re
from dataclasses import is_dataclass

import meeplesim as ms
from analysis.commands.program import commands
from tests.command_line import ROOT
from tests.small import GAMES, SMALL_STUDIES, small_study

PINNED = ROOT / "tests" / "public_names.txt"


def python_names(prefix, module):
    for name in module.__all__:
        value = getattr(module, name)
        yield f"{prefix}.{name}"
        if inspect.ismodule(value):
            yield from python_names(f"{prefix}.{name}", value)
        elif inspect.isfunction(value) or (callable(value) and is_dataclass(value)):
            for place, each in enumerate(inspect.signature(value).parameters.values()):
                if each.kind is each.VAR_KEYWORD and name not in ("record", "MoveKind", "move"):
                    shared = each.annotation.__args__[0].__annotations__
                    yield from (f"{prefix}.{name}({argument})" for argument in shared)
                else:
                    position = "" if each.kind is each.KEYWORD_ONLY else f"{place}: "
                    yield f"{prefix}.{name}({position}{each.name})"
    yield from (f"ms.Result.{name}" for name in dir(ms.Result) if not name.startswith("_"))


def command_names():
    for name, command in commands.commands.items():
        flags = (flag for each in command.params for flag in each.opts if flag.startswith("-"))
        yield from (f"meeplesim {name} {flag}" for flag in flags)


def game_names():
    for game in GAMES:
        rules, listing = ms.rules(game), ms.strategies(game)
        yield from (f"{game} option {name}" for name in rules.options["option"])
        yield from (f"{game} variant {name}" for name in rules.variants["variant"])
        yield from (f"{game} -s {name}" for name in listing.strategies["name"])
        yield from (
            f"{game} -s {p.strategy}:{p.parameter}" for p in listing.parameters.itertuples()
        )
        result = ms.simulate(game, strategies="greedy", games=1, rows=True)
        yield from (f"{game} row {column}" for column in result.rows)
        yield from (f"{game} metric {name}" for name in result.game_metrics["metric"])
        page = (ROOT / "docs" / "games" / f"{game}.md").read_text(encoding="utf-8")
        fields = ms.env(game).unwrapped.observation_fields
        for field in set(re.findall(r"`((?:table|me)\.\w+)", page)):
            assert any(f"{each}.".startswith(f"{field}.") for each in fields), field
            yield f"{game} view.{field}"
    yield from (f"metric {name}" for name in result.metrics["metric"])


def json_keys(folder):
    results = {command: small_study(command) for command in SMALL_STUDIES}
    results["compare"] = small_study("compare", retune=True, budget=300, out=folder / "run")
    results["export"] = ms.export(folder / "run", folder / "rows.csv")
    results["new"] = ms.new("copy", "lost-cities", out=folder / "copy")
    results["replay"] = ms.replay("cardcassonne", set="rounds=1")
    results["check"] = ms.check("cardcassonne", players=2, set="rounds=1")
    results |= {"games": ms.games(), "rules": ms.rules(GAMES[0]), "strategies": ms.strategies()}
    for command, result in results.items():
        for key, value in result.to_dict().items():
            yield f"json {command} {key}"
            if key in result.tables and value:
                yield from (f"json {command} {key}[].{column}" for column in value[0])


def test_every_released_name_is_there_and_every_name_is_pinned(tmp_path):
    found = {*python_names("ms", ms), *command_names(), *game_names(), *json_keys(tmp_path)}
    pinned = set(PINNED.read_text(encoding="utf-8").splitlines())
    if os.environ.get("RECORD"):
        pinned |= found
        PINNED.write_text("\n".join(sorted(pinned)) + "\n", encoding="utf-8")
    assert pinned - found == set()
    assert found - pinned == set()


def test_the_reference_names_every_public_name():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert [name for name in ms.__all__ if not re.search(rf"`{name}[`(]", reference)] == []


def test_a_flag_and_its_argument_have_the_same_name():
    arguments = {re.sub(r"\d+: ", "", name) for name in python_names("ms", ms)}
    of_the_result = ("as_json", "toml", "figures", "figure_format")
    for name, command in commands.commands.items():
        for each in command.params:
            assert each.name in of_the_result or f"ms.{name}({each.name})" in arguments
