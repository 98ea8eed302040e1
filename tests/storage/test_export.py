"""CSV for spreadsheets."""

import codecs
import csv
from pathlib import Path

import pandas as pd
import pytest

import meeplesim as ms
from meeplesim._src.analysis.tools import export
from tests.command_line import refusal, run_json
from tests.storage.runs import GAME, edited_manifest, rows_of, simulate

pytestmark = pytest.mark.usefixtures("small_chunks")


def cells(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_rows_are_all_there(folder):
    ms.compare(GAME, "rounds=3", strategies="greedy", games=500, second_level="none", out=folder)
    assert run_json("export", folder)["files"] == ["run.csv"]
    text = Path("run.csv").read_bytes()
    assert text.startswith(codecs.BOM_UTF8 + b"batch,players,game,deal,seat,strategy,score,win,")
    assert text.count(b"\n") == text.count(b"\r\n") == 4001
    pd.testing.assert_frame_equal(pd.read_csv("run.csv"), rows_of(folder), check_dtype=False)


def test_too_many_rows_for_a_sheet_go_on_in_more_files_by_whole_games(folder, monkeypatch):
    monkeypatch.setattr(export, "ROWS_IN_A_SHEET", 2000)
    simulate(folder)
    written = ms.export(folder, "all.csv")
    assert (written.files, written.rows) == (["all.csv", "all-part2.csv", "all-part3.csv"], 4500)
    parts = [pd.read_csv(file) for file in written.files]
    assert list(map(len, parts)) == [1998, 1998, 504]
    together = pd.concat(parts, ignore_index=True)
    pd.testing.assert_frame_equal(together, rows_of(folder), check_dtype=False)


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *(
            (text, f"'{text}")
            for text in ("=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "\uff1d1")
        ),
        *((text, text) for text in ('策略, "one"\nline', "a=b", "-3")),
    ],
)
def test_text_stays_text(folder, name, cell):
    simulate(folder, games=3)
    with edited_manifest(folder) as manifest:
        manifest["batches"][0]["strategies"][0]["label"] = name
    assert cells(ms.export(folder).files[0])[0]["strategy"] == cell
    assert cells(ms.export(folder, table="strategies").files[0])[0]["name"] == cell


def test_a_table_of_results(folder):
    live = simulate(folder)
    assert run_json("export", folder, "--table", "seats")["rows"] == 3
    pd.testing.assert_frame_equal(pd.read_csv("run-seats.csv"), live.seats, check_dtype=False)
    assert "did you mean 'seats'" in refusal("export", folder, "--table", "seat")


def test_the_table_of_batches(folder):
    simulate(folder, players="2,3", games=6, set="joker_points=20", seed=2**60)
    first, second = cells(ms.export(folder, table="batches").files[0])
    assert (first["batch"], second["batch"], second["players"]) == ("1", "2", "3")
    assert (first["options"], first["seed"]) == ("joker_points=20", f"'{2**60}")


def test_bad_targets_are_refused(folder):
    simulate(folder, games=3)
    assert "part of the stored run" in refusal("export", folder, folder / "manifest.json")
    assert "name the file games.csv" in refusal("export", folder, "games.xlsx")
    assert "there is no folder" in refusal("export", folder, "nowhere/games.csv")
