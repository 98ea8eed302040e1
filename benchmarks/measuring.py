"""What the benchmarks share: running the command line, and printing ratios with their spread."""

import json
import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import psutil

import meeplesim

PROGRAM = [sys.executable, "-m", "meeplesim"]
IMPORT = [sys.executable, "-c", "import numba, pandas"]
RULE_EDIT = ("state.die.roll()", "min(state.die.roll(), {})")
"""An edit of the game that `new` writes."""
_fresh_numbers = count(10)


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    processor = names[0] if names else platform.processor()
    python = f"Python {platform.python_version()}"
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}, {python}"


def cpu_seconds(
    command: Sequence[Any], environment: Mapping[str, str] = {}, exit_code: int = 0
) -> float:
    """The CPU time of a command, and of any process that it starts."""
    before = os.times()
    output_of(command, environment, exit_code)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def output_of(
    command: Sequence[Any], environment: Mapping[str, str] = {}, exit_code: int = 0
) -> str:
    # Users have Python's cached bytecode, so the measured commands get it too.
    settings = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | dict(environment)
    words = list(map(str, command))
    done = subprocess.run(words, capture_output=True, text=True, env=settings, check=False)
    if done.returncode != exit_code:  # A command that fails early would pass for a fast one.
        raise RuntimeError(f"{words} ended with {done.returncode}:\n{done.stderr}")
    return done.stdout


def per_cpu_second(counted: str, game: Any, **arguments: Any) -> float:
    """The `games` or `decisions` of `simulate` on one core, with summarising included."""
    with patch("time.perf_counter", time.process_time):  # This is the clock of `result.seconds`.
        result = meeplesim.simulate(game, workers=1, seed=1, **arguments)
    return float(getattr(result, counted) / result.seconds)


def cpu_seconds_after_edit(file: Path, old: str, new: str, measure: Callable[[], float]) -> float:
    """Measure with a file edited. `{}` in `new` stands for a number that no edit has used yet."""
    original = file.read_text(encoding="utf-8")
    if old not in original:
        raise RuntimeError(f"{file.name} no longer has {old!r}")
    file.write_text(original.replace(old, new.format(next(_fresh_numbers))), encoding="utf-8")
    seconds = measure()
    file.write_text(original, encoding="utf-8")
    return seconds


def watched(*arguments: Any) -> tuple[dict[str, Any], float, float]:
    """A command's JSON, its seconds from start to exit, and its peak memory in MB."""
    start, peak = time.perf_counter(), 0
    command = [*PROGRAM, *map(str, arguments), "--json"]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        while True:
            try:
                peak = max(peak, process.memory_info().rss)
                output, _ = process.communicate(timeout=0.02)
                break
            except subprocess.TimeoutExpired:
                continue
    return json.loads(output), time.perf_counter() - start, peak / 1e6


def ratios(top: Callable[[], float], bottom: Callable[[], float], repeats: int) -> list[float]:
    """Each from two measurements made one after the other, in alternating order."""
    found = []
    for repeat in range(repeats):
        values = {each: each() for each in ((top, bottom), (bottom, top))[repeat % 2]}
        found.append(values[top] / values[bottom])
    return found


def ratios_on_one_core(
    top: Callable[[], float], bottom: Callable[[], float], repeats: int
) -> list[float]:
    """Each from two measurements of CPU time that are made at once, by processes on one core.

    The speed of a shared machine drifts within seconds. These processes take turns every few
    milliseconds, so they meet the same drift.
    """

    def on_one_core(measure: Callable[[], float]) -> float:
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # this thread and its processes
        return measure()

    with ThreadPoolExecutor(2) as pool:
        pairs = [list(pool.map(on_one_core, (top, bottom))) for _ in range(repeats)]
    return [above / below for above, below in pairs]


def print_heading() -> None:
    print(f"{hardware()}\n\n| work | target | median | least to most |\n|---|---|---|---|")


def print_row(work: str, target: str, values: Sequence[float]) -> None:
    spread = f"{min(values):.3g} to {max(values):.3g}" if len(values) > 1 else "one run"
    print(f"| {work} | {target} | {median(values):.3g} | {spread} |", flush=True)


def share_text(row: Any, column: str) -> str:
    value, low, high = (100 * row[column + end] for end in ("", "_low", "_high"))
    return f"{value:.1f}% ({low:.1f} to {high:.1f})"
