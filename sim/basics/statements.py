"""Cuts a TOML file, as people save it, into statements.

A TOML parser would refuse `True` or `yes`, and would not say on which line a setting stands. So
the file is cut up here, and each value is read by itself.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.paths import located
from meeplesim._src.sim.basics.spelling import ascii_punctuation, decoded

LARGEST_FILE = 1_000_000
_BEFORE_COMMENT = re.compile(r"""(?:[^#"']|"[^"]*"|'[^']*'|["'])*""")
_QUOTED = re.compile(r'"[^"]*"')


def text_of(path: Path, what: str) -> str:
    try:
        with Path(located(path)).open("rb") as file:
            contents = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"cannot read the {what} {path}: {error.strerror}") from None
    if not contents.strip():
        raise InputError(f"the {what} {path} is empty")
    if len(contents) > LARGEST_FILE:
        raise InputError(f"{path} is over 1 MB, which is too large for this kind of file")
    if (text := decoded(contents)) is None:
        raise InputError(f"{path} is not a text file")
    return text


def statements(text: str) -> Iterator[tuple[int, str]]:
    """Each statement, without comments, and the line on which it starts."""
    parts: list[str] = []
    start = open_brackets = 0
    for number, line in enumerate(re.split(r"\r\n|\r|\n", ascii_punctuation(text)), start=1):
        found = _BEFORE_COMMENT.match(line)
        code = found[0].strip() if found else ""
        if not code:
            continue
        start = start if parts else number
        parts.append(code)
        bare = _QUOTED.sub("", code)
        open_brackets += bare.count("[") - bare.count("]")
        if open_brackets <= 0:
            yield start, " ".join(parts)
            parts, open_brackets = [], 0
    if parts:
        yield start, " ".join(parts)
