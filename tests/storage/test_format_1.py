"""Runs stored in format version 1, which every release must open. Never rewrite these fixtures."""

import json
from pathlib import Path

import pytest

import meeplesim as ms
from tests.storage.runs import rows_of

FIXTURES = Path(__file__).parents[1] / "fixtures"


def values(table):
    """Without the intervals, whose method a later release may improve."""
    return [{key: value for key, value in row.items() if not key.endswith("_ci")} for row in table]


@pytest.mark.parametrize(
    ("name", "tables"), [("simulate", ["seats", "strategies", "points"]), ("compare", ["changes"])]
)
def test_a_run_gives_what_it_gave_when_it_was_stored(name, tables, tmp_path):
    folder = FIXTURES / f"run-1-{name}"
    then = json.loads(folder.with_suffix(".json").read_bytes())
    result = ms.report(folder, report=tmp_path / "report.html")
    now = result.to_dict()
    assert (now["games"], now["seed"], now["partial"]) == (then["games"], then["seed"], False)
    for table in tables:
        for old, new in zip(values(then[table]), values(now[table]), strict=True):
            assert {key: new[key] for key in old} == pytest.approx(old)
    assert ms.export(folder, tmp_path / "rows.csv").rows == len(rows_of(folder))
    assert rows_of(folder)["win"].sum() == pytest.approx(then["games"])
