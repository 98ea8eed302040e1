"""Prints the oldest minor release of each dependency that pyproject.toml allows, for pip."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
readers = [each for each in extras["test"] if each.startswith("duckdb")]  # the manual shows it
for requirement in (*project["dependencies"], *extras["cluster"], *extras["pettingzoo"], *readers):
    print(re.sub(r">=([\d.]+).*", r"==\1.*", requirement))
