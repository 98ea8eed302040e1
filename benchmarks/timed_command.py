"""Run a checkout's command line in CPU time, and print its speed and its time spent compiling.

    python timed_command.py CHECKOUT ARGUMENTS...

`against_commit.py` uses this, so it must work on older commits too, whose modules have other names.
"""

import io
import json
import runpy
import sys
import time
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Any
from unittest.mock import patch


def main(checkout: Path, arguments: list[str]) -> None:
    if (checkout / "package").is_dir():
        sys.path.insert(0, str(checkout / "package"))
        link = import_module("meeplesim._src.sim.compiler.link")
    else:
        sys.path.insert(0, str(checkout))
        link = import_module("sim.compiler.link")
    compile_now = link.compile_now
    compilations = []

    def timed(*given: Any, **named: Any) -> Any:
        start = time.thread_time()
        result = compile_now(*given, **named)
        compilations.append(time.thread_time() - start)
        return result

    with (
        patch.object(link, "compile_now", timed),
        patch("os.cpu_count", lambda: 1),  # With more, a second process would do some compiling.
        patch("time.perf_counter", time.process_time),  # This is the clock of a result's `seconds`.
        patch("sys.argv", ["meeplesim", *arguments, "--json"]),
        redirect_stdout(io.StringIO()) as output,
    ):
        runpy.run_path(str(checkout / "cli.py"), run_name="__main__")
    print(json.dumps({"result": json.loads(output.getvalue()), "compiling": sum(compilations)}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
