"""Prints the oldest minor release of each dependency that pyproject.toml allows, for pip."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
for requirement in (*project["dependencies"], *extras["cluster"], *extras["pettingzoo"]):
    print(re.sub(r">=([\d.]+).*", r"==\1.*", requirement))
