"""The program's help, and its output when nobody can take it."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from meeplesim._src.analysis.commands.tools import tools
from meeplesim._src.analysis.studies.catalogue import STUDY_NAMES
from tests.command_line import PROGRAM, run

COMMANDS = [*STUDY_NAMES, *tools.commands]
needs_a_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="not on Linux")


def in_shell(arguments, redirection):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *PROGRAM, *arguments.split()]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def test_help_lists_each_command_once_under_a_heading_and_cuts_nothing_short():
    page = run("--help").stdout
    assert sorted(re.findall(r"^  ([a-z]+)  ", page, re.MULTILINE)) == sorted(COMMANDS)
    assert re.search(r"^Work with stored runs:\n  report ", page, re.MULTILINE)
    assert not re.search(r"\w\.\.\.$", page, re.MULTILINE)
    assert run().stdout == page


@needs_a_full_device
@pytest.mark.parametrize("arguments", ["--help", "games", "games --json"])
@pytest.mark.parametrize(
    ("redirection", "cause"), [(">/dev/full", "No space left on device"), (">&-", "it is closed")]
)
def test_lost_output_is_one_line(arguments, redirection, cause):
    done = in_shell(arguments, redirection)
    assert done.stderr == f"Error: cannot write to standard output: {cause}\n"
    assert done.returncode == 1


@needs_a_full_device
@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_lost_messages_change_neither_the_output_nor_the_status(redirection):
    refused = in_shell("gamez", redirection)
    assert (refused.returncode, refused.stdout) == (2, "")
    warned = in_shell("simulate lost-cities --games 10 --set turn_limit=40 --json", redirection)
    assert warned.returncode == 0 and json.loads(warned.stdout)["warnings"]
