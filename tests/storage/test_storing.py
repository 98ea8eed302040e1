"""Storing a run, and reading it back."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import meeplesim as ms
from meeplesim._src.sim.play.engine import Engine
from meeplesim._src.sim.storage import chunks
from meeplesim._src.sim.storage.reading import StoredRun
from meeplesim._src.sim.storage.writing import Store
from tests.command_line import refusal, run, run_json, run_process
from tests.storage.runs import (
    GAME,
    MINE_LINEUP,
    chunk_files,
    contents,
    edited_manifest,
    numbers,
    rows_of,
    simulate,
)

pytestmark = pytest.mark.usefixtures("small_chunks")


def test_a_loaded_run_is_the_live_one_and_plays_nothing(folder, monkeypatch):
    live = simulate(folder, players="2-4")
    assert numbers(live) == numbers(simulate(players="2-4"))
    monkeypatch.delattr(Engine, "play")
    loaded = ms.load(folder)
    assert loaded.to_dict() == live.to_dict() == run_json("report", folder)
    assert repr(loaded) == repr(live)


def test_the_stored_rows_are_those_in_memory(folder):
    lineup = {"strategies": ["greedy", "random", "greedy"], "players": "3,4"}
    kept = simulate(rows=True, **lineup).rows
    live = simulate(folder, **lineup)
    pd.testing.assert_frame_equal(live.rows, kept)
    pd.testing.assert_frame_equal(ms.load(folder).rows, kept)
    stored = rows_of(folder)
    assert (stored["batch"] == stored["players"] - 2).all()
    pd.testing.assert_frame_equal(
        stored.drop(columns="batch"), kept.astype({"strategy": str}), check_dtype=False
    )


def test_pandas_and_duckdb_read_batches_whose_columns_differ(folder, tmp_path):
    (tmp_path / "r.toml").write_text("[players.2]\nrounds = 3\n", encoding="utf-8")
    arguments = {"strategies": "greedy", "players": "2,3", "games": 500, "second_level": "none"}
    live = ms.compare(GAME, "rounds=4", rules="r.toml", out=folder, seed=1, workers=1, **arguments)
    assert ms.load(folder).to_dict() == live.to_dict()

    by_pandas = rows_of(folder)
    query = "FROM read_parquet('run/rows/*.parquet', union_by_name = true)"
    by_duckdb = duckdb.sql(query).df()
    for rows in (by_pandas, by_duckdb):
        filled = rows.groupby("batch")[["standing_3", "standing_4", "standing_5"]].count()
        assert filled.to_numpy().tolist() == [
            [1000, 0, 0],
            [1000, 1000, 0],
            [1500, 1500, 1500],
            [1500, 1500, 0],
        ]
    assert by_pandas["score"].tolist() == by_duckdb["score"].tolist()


def test_the_manifest_says_what_was_played(folder):
    simulate(folder, set={"joker_points": 20}, seed=2**63 - 1)
    manifest = json.loads((folder / "manifest.json").read_bytes())
    assert (manifest["format_version"], manifest["toolkit_version"]) == (1, ms.__version__)
    (batch,), (game,) = manifest["batches"], manifest["games"]
    assert (game["name"], batch["seed"], batch["rules"]["joker_points"]) == (GAME, 2**63 - 1, 20)
    assert batch["rules"].keys() == game["options"].keys()
    assert [each["label"] for each in batch["strategies"]] == ["greedy", "random"]
    assert len({game["code_hash"], *(each["code_hash"] for each in batch["strategies"])}) == 3


def test_setups_come_back_as_they_were(folder):
    live = simulate(folder, set="seat_bonus=0,1,2")
    assert StoredRun(folder).setups == {1: live._outcomes[0].setups[0]}


def test_report_needs_none_of_the_users_files(folder, tmp_path):
    live = run_json("simulate", *MINE_LINEUP, "--games", 40, "--out", folder)
    (tmp_path / "mine.py").write_text("raise SystemExit(9)", encoding="utf-8")
    done = run_process("report", folder, "--json")
    assert json.loads(done.stdout) == live


def test_a_saved_file_can_go_into_the_new_folder():
    aim = {"targets": "seats", "vary": "rounds=1..2", "budget": 100, "no_retune": True}
    found = ms.balance("lost-cities", games=20, out="new", save="new/fair.toml", **aim)
    assert Path("new/fair.toml").read_text(encoding="utf-8") == found.toml


def test_the_report_can_go_into_the_new_folder(folder):
    simulate(folder / "deeper", report=folder / "deeper" / "report.html", games=30)
    assert run("report", folder / "deeper", "--report", "again.html").returncode == 0
    assert (folder.parent / "again.html").read_bytes() == (
        folder / "deeper" / "report.html"
    ).read_bytes()


def _flip(path, _):
    damaged = bytearray(path.read_bytes())
    damaged[len(damaged) // 2] ^= 1
    path.write_bytes(damaged)


def _swap_for_another_runs(path, folder):
    simulate(folder.parent / "other", seed=2)
    shutil.copy(folder.parent / "other" / "rows" / path.name, path)


HARMS = {
    "missing": lambda path, _: path.unlink(),
    "empty": lambda path, _: path.write_bytes(b""),
    "cut": lambda path, _: path.write_bytes(path.read_bytes()[:-1]),
    "flipped": _flip,
    "foreign": _swap_for_another_runs,
    "misnamed": lambda path, folder: shutil.copy(chunk_files(folder)[1], path),
}


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize("which", [0, -1])
def test_a_bad_chunk_is_named_and_played_again(folder, harm, which):
    live, whole = simulate(folder), contents(folder)
    path = chunk_files(folder)[which]
    HARMS[harm](path, folder)

    done = run("report", folder, "--json")
    assert done.returncode == 1
    assert path.name in done.stderr and f"meeplesim resume {folder}" in done.stderr
    rest = json.loads(done.stdout)
    assert rest["partial"] and 0 < rest["games"] < live.games
    exported = run("export", folder)
    assert exported.returncode == 1 and path.name in exported.stderr
    assert not (folder.parent / "run.csv").exists()

    done = run("resume", folder, "--json")
    assert path.name in done.stderr
    assert json.loads(done.stdout) == live.to_dict()
    assert contents(folder) == whole


def test_a_change_to_any_part_of_a_chunk_is_noticed(folder):
    simulate(folder, games=3)
    job, whole = StoredRun(folder).jobs[0], chunk_files(folder)[0].read_bytes()
    assert chunks.decode(job, 0, whole)[0].deals == 1
    for place in range(len(whole)):
        damaged = whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :]
        with pytest.raises(chunks.DamagedError):
            chunks.decode(job, 0, damaged)


@pytest.mark.parametrize("name", ["notes.txt", ".hidden", "manifest.json", "rows/mine.parquet"])
def test_a_folder_with_something_else_is_left_alone(folder, name):
    (folder / name).parent.mkdir(parents=True)
    (folder / name).write_text("{}", encoding="utf-8")
    before = sorted(folder.rglob("*"))
    assert "not empty" in refusal("simulate", GAME, "--out", folder)
    for command in ("resume", "report", "export"):
        assert "not a stored run" in refusal(command, folder)
    assert sorted(folder.rglob("*")) == before
    assert (folder / name).read_text(encoding="utf-8") == "{}"


def test_a_run_is_not_overwritten(folder):
    simulate(folder, games=30)
    before = contents(folder)
    assert "already holds a run" in refusal("simulate", GAME, "--out", folder)
    assert contents(folder) == before


def test_other_bad_folders_are_refused():
    assert "it is a file" in refusal("simulate", GAME, "--out", "mine.py")
    assert "cannot store" in refusal("simulate", GAME, "--out", "mine.py/run")
    assert "does not name one" in refusal("simulate", GAME, "--out", "")
    assert "no such folder" in refusal("report", "nowhere")


def test_a_refused_request_leaves_no_folder(folder):
    refusal("simulate", GAME, "--precision", "much", "--out", folder / "deeper")
    assert not folder.exists()


def test_a_run_that_stored_no_game_can_be_started_afresh(folder, monkeypatch):
    with monkeypatch.context() as broken, pytest.raises(ZeroDivisionError):
        broken.setattr(Engine, "play", lambda *_: 1 / 0)
        simulate(folder)
    assert "no results yet" in run("report", folder).stderr
    assert numbers(simulate(folder, seed=2)) == numbers(ms.load(folder))


def test_two_processes_cannot_write_one_run(folder):
    simulate(folder, games=30)
    with closing(Store(folder, resume=True)):
        done = run_process("resume", folder)
        assert done.returncode == 2 and "another process is writing" in done.stderr
        assert "another process is writing" in refusal("resume", folder)
        assert run("report", folder).returncode == 0
    with closing(Store("new")):
        assert "another process is writing" in refusal("simulate", GAME, "--out", "new")
    assert run("resume", folder).returncode == 0


@pytest.mark.parametrize("command", ["report", "resume", "export"])
def test_a_newer_format_is_refused(folder, command):
    simulate(folder, games=30)
    with edited_manifest(folder) as manifest:
        manifest.update(format_version=2, jobs="anything")
    assert "format version 2" in refusal(command, folder)


@pytest.mark.parametrize(
    "harm",
    [
        lambda manifest: manifest.pop("jobs"),
        lambda manifest: manifest.update(batches=[]),
        lambda manifest: manifest.update(arguments={}),
        lambda manifest: manifest["jobs"][0].update(chunk_deals=0),
        lambda manifest: manifest["batches"][0].update(players="many"),
    ],
)
def test_a_damaged_manifest_is_named(folder, harm):
    simulate(folder, games=30)
    with edited_manifest(folder) as manifest:
        harm(manifest)
    assert "manifest.json is damaged" in refusal("report", folder)
