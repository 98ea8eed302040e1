"""Reads an experiment file. It is TOML, with the same free spelling as a rules file."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from meeplesim._src.analysis.conduct.plan import declaration_of
from meeplesim._src.analysis.experiments.series import Experiment
from meeplesim._src.analysis.request.declarations import Argument
from meeplesim._src.analysis.studies.catalogue import STUDY_NAMES, find_study
from meeplesim._src.sim import __version__
from meeplesim._src.sim.basics.errors import InputError, unknown
from meeplesim._src.sim.basics.spelling import folded, match_name, parse_value, split_setting
from meeplesim._src.sim.basics.statements import statements, text_of
from meeplesim._src.sim.define.options import Flag, Integer

VERSION = 1
MOST_STUDIES = 200

_OF_THE_COMMAND = ("out", "report", "workers", "scheduler")
_KEY_PART = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|([^."]+?))\s*(?:\.|$)""")
_ASSIGNMENT = re.compile(r"""((?:"[^"]*"|[^="])+)=(.+)""")
_AMBIGUOUS_COUNT = re.compile(r"[1-9]\d{0,2}\.\d{3}")


@dataclass(frozen=True)
class _Setting:
    line: int
    key: str
    text: str


@dataclass
class _Section:
    name: str
    line: int
    settings: dict[str, _Setting] = field(default_factory=dict)
    options: dict[str, _Setting] = field(default_factory=dict)
    """The settings under `set`. Both mappings are keyed by the folded name."""


class _LineError(InputError):
    def __init__(self, line: int, error: object) -> None:
        super().__init__(f"line {line}: {error}")


@contextmanager
def _on_line(line: int) -> Iterator[None]:
    """Add the line number to any `InputError` that is raised inside."""
    try:
        yield
    except InputError as error:
        raise _LineError(line, error) from None


def _key_parts(key: str) -> list[str]:
    found = list(_KEY_PART.finditer(key))
    if "".join(part[0] for part in found) != key or not found:
        raise InputError(f"cannot read the name {key.strip()!r}")
    return [(part[1] or part[2] or part[3] or "").strip() for part in found]


def _unquoted(text: str) -> str:
    if text[:1] not in ("'", '"'):
        return text
    if len(text) < 2 or text[-1] != text[0]:
        raise InputError(f"the quotes of {text} do not match")
    # A Windows path is no valid string, or worse, one with a tab in it.
    inside = text[1:-1]
    return inside.replace('\\"', '"').replace("\\\\", "\\") if text[0] == '"' else inside


def _items(text: str) -> list[Any]:
    inside = text[1:-1].strip() if text.startswith("[") and text.endswith("]") else None
    listing = text if inside is None else inside
    parts = re.findall(r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|[^,])+""", listing)
    parts = [part.strip() for part in parts if part.strip()]
    if len(parts) > 1 and any(part[0] not in "'\"" and re.search("[=:(]", part) for part in parts):
        if inside is not None or (sum("=" in part for part in parts) > 1 and ":" not in text):
            raise InputError(f"the commas in {text} could part the entries or not; quote each")
        return [text]
    return list(map(_unquoted, parts))


def _value(argument: Argument, text: str) -> Any:
    """Convert a setting's text for the study's function. A number stays text, as a flag's does."""
    name = argument.name
    if text.startswith("{") and isinstance(table := parse_value(text), dict):
        if name not in ("vary", "targets", "changes"):
            raise InputError(f"{name} takes no table")
        return table
    if name == "players":
        return ",".join(_items(text))
    if argument.form.is_repeated:
        return _items(text)
    if text.startswith("["):
        raise InputError(f"{name} takes one value, not a list")
    word = _unquoted(text)
    is_yes_or_no = name == "second_level" and folded(word) in ("true", "false")
    if argument.form.stored is bool or is_yes_or_no:
        return Flag(False, help="").validated(name, word)
    if name in ("games", "budget") and _AMBIGUOUS_COUNT.fullmatch(word):
        raise InputError(f"{name} = {word} is ambiguous; write it without the dot")
    return word


def _note(into: dict[str, _Setting], setting: _Setting) -> None:
    first = into.setdefault(folded(setting.key), setting)
    if first is not setting:
        raise InputError(f"{setting.key} is already given on line {first.line}")


def _assign(section: _Section, key: list[str], text: str, line: int) -> None:
    if folded(key[0]) != "set":
        if len(key) > 1:
            raise InputError(f"unknown setting {'.'.join(key)!r}; only set has parts")
        _note(section.settings, _Setting(line, key[0], text))
        return
    pairs: Any = [(".".join(key[1:]), text)]
    if len(key) == 1:
        table = parse_value(text)
        pairs = table.items() if isinstance(table, dict) else map(split_setting, _items(text))
    for name, value in pairs:
        _note(section.options, _Setting(line, name, value))


def _sections(text: str) -> list[_Section]:
    """Split the file into sections: first the shared settings, and then one for each study."""
    sections = {"": (current := _Section("", 1))}
    under: list[str] = []
    for line, statement in statements(text):
        with _on_line(line):
            if statement.startswith("[["):
                raise InputError("a study begins with its name in one pair of brackets: [My name]")
            if statement.startswith("[") and statement.endswith("]"):
                name, *under = _key_parts(statement[1:-1])
                if folded(name) == "set" and not under:
                    name = ""
                    under = ["set"]
                elif not name or list(map(folded, under)) not in ([], ["set"]):
                    raise InputError(f"unknown section {statement}; quote a name that has a dot")
                if not under and folded(name) in sections:
                    raise InputError(
                        f"{statement} is already on line {sections[folded(name)].line}"
                    )
                if under and folded(name) not in sections:
                    raise InputError(f"{statement} must follow [{name}]")
                current = sections.setdefault(folded(name), _Section(name, line))
            elif found := _ASSIGNMENT.fullmatch(statement):
                _assign(current, under + _key_parts(found[1]), found[2].strip(), line)
            else:
                raise InputError(f"expected NAME = VALUE or [NAME], not {statement[:60]!r}")
    return list(sections.values())


def _arguments_by_key(study: str) -> dict[str, Argument]:
    """Return a study's arguments by their keys. A repeated one also goes by its singular."""
    arguments = [a for a in declaration_of(find_study(study)).arguments if not a.form.python_only]
    singulars = {
        re.sub("ies$", "y", each.name).removesuffix("s"): each
        for each in arguments
        if each.form.is_repeated
    }
    # An argument's own name wins: `tune` has both `strategy` and `strategies`.
    return singulars | {each.name: each for each in arguments}


def _study_of(section: _Section) -> str:
    named = section.settings.pop("study", None)
    with _on_line((named or section).line):
        if named:
            return match_name(_unquoted(named.text), STUDY_NAMES, "study")
        if folded(section.name) in STUDY_NAMES:
            return folded(section.name)
        raise InputError(f"[{section.name}] needs a line study = one of {', '.join(STUDY_NAMES)}")


@dataclass(frozen=True)
class Entry:
    experiment: Experiment
    line: int
    settings: list[_Setting]

    def line_of(self, error: InputError) -> int:
        """Return the line of the setting that the error names, or else the study's own line."""
        quoted = re.findall(r"""['"]([^'"]+)['"]""", message := str(error))[:1]
        words = quoted or [*message.split()[:1], *re.findall(r"\S+\.[a-z]{2,4}\b", message)]
        lines = (s.line for s in self.settings for word in words if word in f"{s.key} {s.text}")
        return max(lines, default=self.line)


def _chosen_settings(
    study: str, shared: _Section, section: _Section, used: set[str]
) -> dict[str, _Setting]:
    """Return a study's settings by argument, and add the shared keys that it takes to `used`."""
    known = _arguments_by_key(study)
    not_taken = declaration_of(find_study(study)).without
    chosen: dict[str, _Setting] = {}
    for source in (shared, section):
        given: dict[str, _Setting] = {}
        for key, setting in source.settings.items():
            if key in _OF_THE_COMMAND:
                raise _LineError(setting.line, f"give --{key} to the command")
            if source is shared:
                if key not in known or known[key].name in not_taken:
                    continue
                used.add(key)
            if key not in known:
                names = dict.fromkeys(each.name for each in known.values())
                offered = [name for name in names if name not in _OF_THE_COMMAND]
                error = unknown("setting", setting.key, offered, f"of {study}")
                raise _LineError(setting.line, error)
            name = known[key].name
            if (first := given.setdefault(name, setting)) is not setting:
                raise _LineError(setting.line, f"{name} is already given on line {first.line}")
        chosen |= given
    return chosen


def _entry(shared: _Section, section: _Section, used: set[str]) -> Entry:
    study = _study_of(section)
    known = _arguments_by_key(study)
    chosen = _chosen_settings(study, shared, section, used)
    arguments = {}
    for name, setting in chosen.items():
        with _on_line(setting.line):
            arguments[name] = _value(known[name], setting.text)
    for each in known.values():
        if each.is_required and each.name not in arguments:
            raise _LineError(section.line, f"[{section.name}] needs a line {each.name} = ...")
    options = list((shared.options | section.options).values())
    arguments["set"] = {option.key: option.text for option in options}
    experiment = Experiment(section.name, find_study(study), arguments)
    return Entry(experiment, section.line, [*chosen.values(), *options])


@dataclass(frozen=True)
class ExperimentsFile:
    title: str
    entries: list[Entry]


def _check_version(text: str) -> None:
    """Refuse a newer version before anything else is read, since its syntax may differ."""
    for line, statement in statements(text):
        key, _, value = statement.partition("=")
        if statement.startswith("["):
            return
        if folded(key.strip(" \"'")) == "version":
            with _on_line(line):
                version = Integer(VERSION, 1, 10**6, help="").validated("version", value.strip())
            if version > VERSION:
                reads = f"meeplesim {__version__} reads up to version {VERSION}"
                raise _LineError(line, f"this is version {version}, and {reads}; upgrade it")


def read_experiments(path: Path) -> ExperimentsFile:
    text = text_of(path, "experiments file")
    used = {"version", "title"}
    try:
        _check_version(text)
        shared, *sections = _sections(text)
        if not 1 <= len(sections) <= MOST_STUDIES:
            raise InputError(
                f"it must have 1 to {MOST_STUDIES} studies, each under a heading like [simulate]"
            )
        every = {key: None for study in STUDY_NAMES for key in _arguments_by_key(study)}
        for key, setting in shared.settings.items():
            if key not in used and key not in every:
                raise _LineError(setting.line, unknown("setting", setting.key, [*used, *every]))
        entries = [_entry(shared, section, used) for section in sections]
        if unused := [each for key, each in shared.settings.items() if key not in used]:
            raise _LineError(unused[0].line, f"none of these studies takes {unused[0].key}")
        title = shared.settings.get("title")
        return ExperimentsFile((title and _unquoted(title.text)) or path.stem, entries)
    except InputError as error:
        raise InputError(f"{path}{',' if type(error) is _LineError else ':'} {error}") from None
