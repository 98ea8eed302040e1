"""What the benchmarks share: running the command line, and printing ratios with their spread."""

import json
import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import psutil

PROGRAM = [sys.executable, "-m", "meeplesim"]


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    processor = names[0] if names else platform.processor()
    python = f"Python {platform.python_version()}"
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}, {python}"


def wall_seconds(
    command: Sequence[str], environment: Mapping[str, str] = {}, exit_code: int = 0
) -> float:
    start = time.perf_counter()
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | dict(environment), check=False
    )
    if done.returncode != exit_code:  # A command that fails early would pass for a fast one.
        raise RuntimeError(f"{command} ended with {done.returncode}:\n{done.stderr}")
    return time.perf_counter() - start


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


def print_heading() -> None:
    print(f"{hardware()}\n\n| work | target | median | least to most |\n|---|---|---|---|")


def print_row(work: str, target: str, values: Sequence[float]) -> None:
    spread = f"{min(values):.3g} to {max(values):.3g}" if len(values) > 1 else "one run"
    print(f"| {work} | {target} | {median(values):.3g} | {spread} |", flush=True)


def share_text(row: Any, column: str) -> str:
    value, low, high = (100 * row[column + end] for end in ("", "_low", "_high"))
    return f"{value:.1f}% ({low:.1f} to {high:.1f})"
