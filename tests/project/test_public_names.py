"""The reference lists the public names, and the command line uses the same ones."""

import re

import meeplesim as ms
from meeplesim._src.analysis.commands.tools import tools
from meeplesim._src.analysis.request.declarations import arguments_of
from tests.command_line import ROOT


def test_the_reference_names_every_public_name():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert [name for name in ms.__all__ if not re.search(rf"`{name}[`(]", reference)] == []


def test_a_flag_and_its_argument_have_the_same_name():
    of_the_result = ("as_json", "toml", "figures", "figure_format")
    for name, command in tools.commands.items():
        arguments = [each.name for each in arguments_of(getattr(ms, name))]
        assert {each.name for each in command.params} <= {*of_the_result, *arguments}
