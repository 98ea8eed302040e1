"""However a run is cut off, `resume` ends with the unbroken run's rows."""

import errno
import json
import os
import shutil
import signal
import sys
from pathlib import Path
from unittest import mock

import pytest

import meeplesim as ms
from meeplesim._src.sim.play import batch
from meeplesim._src.sim.play.engine import Engine
from meeplesim._src.sim.play.jobs import Outcome
from tests.command_line import refusal, run, run_json
from tests.storage.runs import (
    GAME,
    MINE,
    MINE_LINEUP,
    chunk_files,
    contents,
    edited_manifest,
    numbers,
    rows_of,
    simulate,
    started,
    wait_until,
)

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def interrupt_after(monkeypatch, chunks):
    add, merged = Outcome.add, []

    def add_or_interrupt(*arguments):
        merged.append(1)
        if len(merged) == chunks + 1:
            raise KeyboardInterrupt
        add(*arguments)

    monkeypatch.setattr(Outcome, "add", add_or_interrupt)


def record_states(monkeypatch, folder):
    """Copies of the folder just before each file takes its place: all that a kill could leave."""
    states, replace = [], Path.replace

    def copy_then_replace(draft, target):
        if folder in draft.parents:
            states.append(shutil.copytree(folder, folder.with_name(f"state-{len(states)}")))
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", copy_then_replace)
    return states


@pytest.mark.parametrize("arguments", [{"players": "2,3", "games": 900}, {"precision": "0.6%"}])
def test_a_kill_at_any_moment(folder, monkeypatch, small_chunks, arguments):
    states = record_states(monkeypatch, folder)
    whole = simulate(folder, **{"games": 9000} | arguments)
    assert len(states) > 5
    assert numbers(simulate(states[0], **{"games": 9000} | arguments)) == numbers(whole)
    for stored_chunks, state in enumerate(states[1:]):
        if stored_chunks:
            so_far = ms.load(state)
            assert so_far.partial and so_far.rows.equals(whole.rows[: len(so_far.rows)])
        assert numbers(ms.resume(state, workers=2)) == numbers(whole)
        assert contents(state) == contents(folder)
        assert not list(state.rglob("*.part"))


def test_extending_gives_the_longer_run_even_if_it_is_killed(folder, monkeypatch, small_chunks):
    longer = simulate("longer", players="2,3", games=1000)
    simulate(folder, players="2,3", games=500)
    states = record_states(monkeypatch, folder)
    assert numbers(run_json("resume", folder, "--games", "1k")) == numbers(longer)
    for state in (*states[1:], folder):
        assert 1000 <= ms.load(state).games <= longer.games
        assert numbers(ms.resume(state)) == numbers(ms.load(state)) == numbers(longer)
        assert contents(state) == contents(Path("longer"))
    assert "not cut it to 999" in refusal("resume", folder, "--games", 999)


def test_resuming_a_finished_run_plays_and_changes_nothing(folder, monkeypatch, small_chunks):
    whole, manifest = simulate(folder), (folder / "manifest.json").read_bytes()
    monkeypatch.delattr(Engine, "play")
    assert ms.resume(folder).to_dict() == whole.to_dict()
    interrupt_after(monkeypatch, 1)
    with pytest.raises(ms.Interrupted):
        ms.resume(folder)
    assert (folder / "manifest.json").read_bytes() == manifest


def test_a_release_that_cuts_other_chunks_keeps_the_stored_ones(folder, monkeypatch, small_chunks):
    longer = simulate("longer", games=1500)
    simulate(folder, games=500)
    monkeypatch.setattr(batch, "_CHUNK_GAMES", 77)
    assert numbers(ms.resume(folder, games=1500)) == numbers(longer)
    assert contents(folder) == contents(Path("longer"))


def widest_margin(result):
    return max(
        (table[end] - table["win_rate"]).abs().max()
        for table in (result.seats, result.strategies)
        for end in ("win_rate_low", "win_rate_high")
    )


def test_precision_stops_at_the_same_game_however_it_is_run(folder, monkeypatch, small_chunks):
    precise = {"precision": "0.5%", "games": None}
    alone = simulate("alone", **precise)
    assert widest_margin(alone) <= 0.005 < widest_margin(simulate(games=alone.games - 399))
    assert numbers(simulate("several", workers=5, **precise)) == numbers(alone)

    capped = simulate("capped", precision="0.5%", games=500)
    assert capped.games == 501 and "cap on games" in capped.warnings[0]
    assert numbers(ms.resume("capped", games="100M")) == numbers(alone)
    interrupt_after(monkeypatch, 2)
    with pytest.raises(ms.Interrupted):
        simulate(folder, **precise)
    assert numbers(ms.resume(folder, workers=3)) == numbers(alone)
    for other in ("several", "capped", folder):
        assert contents(Path(other)) == contents(Path("alone"))


def test_an_interrupt_without_a_folder_says_that_nothing_was_stored(monkeypatch, small_chunks):
    interrupt_after(monkeypatch, 2)
    done = run("simulate", GAME, "-s", "greedy", "--games", 8000, "--workers", 1, "--json")
    assert done.returncode == 130 and "nothing was stored" in done.stderr.splitlines()[-1]
    assert (json.loads(done.stdout)["games"], json.loads(done.stdout)["partial"]) == (800, True)


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_real_signal(folder, name):
    command = ("simulate", *MINE_LINEUP, "--json")

    def hear_interrupts():  # a shell starts its background jobs deaf to them
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with started(*command, "--games", "1B", "--out", "my run", preexec_fn=hear_interrupts) as child:
        folder = Path("my run")
        wait_until(lambda: len(chunk_files(folder)) >= 3, child)
        child.send_signal(getattr(signal, name))
        stdout, stderr = child.communicate(timeout=60)
    if name != "SIGKILL":
        assert child.returncode == 130 and json.loads(stdout)["partial"]
        assert stderr.splitlines()[-1].endswith("meeplesim resume 'my run'")
    so_far = run_json("report", folder)
    assert so_far["partial"] and so_far["games"] == rows_of(folder).game.nunique() >= 1200

    # The billion only made sure that the signal came in time.
    games = so_far["games"] + 1000
    with edited_manifest(folder) as manifest:
        manifest["arguments"]["games"], manifest["jobs"][0]["deals"] = games, games // 2
    whole = run_json(*command[:-1], "--games", games, "--out", "whole")
    assert numbers(run_json("resume", folder)) == numbers(whole)
    assert rows_of(folder).equals(rows_of("whole"))  # a longer run has larger chunks


@pytest.mark.slow
@posix_only
def test_an_interrupt_stops_search_in_the_middle_of_a_chunk(folder):
    # A chunk would take minutes, so only a stop between two decisions can end it.
    watch = (
        "import meeplesim.__main__ as cli, pathlib, meeplesim._src.sim.play.engine as engine; "
        "play = engine.Engine.play; "
        "engine.Engine.play = lambda *a: pathlib.Path('playing').touch() or play(*a); cli.main()"
    )
    search = "search:playouts=20000,horizon=100"
    slow = ("simulate", GAME, "-s", search, "--players", 2, "--workers", 1, "--out", folder)
    with started(*slow, program=[sys.executable, "-c", watch]) as child:
        wait_until(Path("playing").exists, child)
        child.terminate()
        stdout, stderr = child.communicate(timeout=60)
    assert (child.returncode, stdout) == (130, "") and "meeplesim resume" in stderr


@pytest.mark.slow
@pytest.mark.parametrize("room", [0, 2])
def test_a_full_disk(folder, monkeypatch, small_chunks, room):
    command = ("simulate", GAME, "-s", "greedy", "--games", 2000, "--seed", 1, "--workers", 1)
    whole, opened = run_json(*command, "--out", "whole"), Path.open

    def open_until_full(path, mode="r", *more, **named):
        if "w" in mode and (folder / "manifest.json").exists() and len(chunk_files(folder)) >= room:
            with opened(path, "wb") as file:
                file.write(b"PAR1")
            raise OSError(errno.ENOSPC, "No space left on device")
        return opened(path, mode, *more, **named)

    with monkeypatch.context() as full:
        full.setattr(Path, "open", open_until_full)
        done = run(*command, "--out", folder, "--json")
    assert done.returncode == 1
    assert "No space left" in done.stderr and f"meeplesim resume {folder}" in done.stderr
    assert (json.loads(done.stdout)["games"] if done.stdout else 0) == 400 * room
    assert numbers(run_json("resume", folder)) == numbers(whole)
    assert rows_of(folder).equals(rows_of("whole"))  # a longer run has larger chunks


@pytest.fixture
def with_files(folder):
    """A run in a project, with a strategy file and a rules file."""
    Path("house.toml").write_text("joker_points = 20\n", encoding="utf-8")
    run_json("simulate", *MINE_LINEUP, "--rules", "house.toml", "--games", 40, "--out", "run")
    return folder


def test_resume_works_from_anywhere_and_after_a_move(with_files, tmp_path_factory, monkeypatch):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    monkeypatch.chdir(elsewhere)
    Path("house.toml").write_text("not the run's own", encoding="utf-8")
    with mock.patch("os.chdir", side_effect=AssertionError("other threads would see this")):
        assert ms.resume(with_files, games=48).games == 48
        assert not ms.replay(with_files).warnings
    assert run_json("resume", with_files, "--games", 60, "--report", "here.html")["games"] == 60
    assert Path.cwd() == elsewhere and Path("here.html").exists()
    moved = Path(shutil.move(with_files.parent, "project"))
    assert run_json("resume", moved / "run", "--games", 80)["games"] == 80
    shutil.move(moved / "mine.py", "renamed.py")
    assert "--load" in refusal("resume", moved / "run")
    assert run_json("resume", moved / "run", "--games", 90, "--load", "renamed.py")["games"] == 90


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("house.toml", "joker_points = 21", "joker_points was 20 and is now 21"),
        ("mine.py", MINE.replace("= 0", "= -1"), "the code of the strategy mine has changed"),
    ],
)
def test_a_change_is_refused_and_nothing_is_touched(with_files, file, text, cause):
    before = contents(with_files), (with_files / "manifest.json").read_bytes()
    Path(file).write_text(text, encoding="utf-8")
    assert cause in refusal("resume", with_files, "--games", 100)
    assert (contents(with_files), (with_files / "manifest.json").read_bytes()) == before


def test_a_new_comment_is_no_change(with_files):
    Path("mine.py").write_text(f"# Mine.\n{MINE}", encoding="utf-8")
    Path("house.toml").write_text("Joker-Points = 20  # richer", encoding="utf-8")
    assert run_json("resume", with_files, "--games", 60)["games"] == 60


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda run: run["games"][0].update(version=0), "cardcassonne was at version 0"),
        (
            lambda run: run["batches"][0]["strategies"][0].update(versions={"greedy": 0}),
            "greedy was at version 0",
        ),
    ],
)
def test_another_version_is_refused_but_still_reported(folder, edit, cause):
    live = simulate(folder, games=30)
    with edited_manifest(folder) as manifest:
        edit(manifest)
    assert cause in refusal("resume", folder)
    assert ms.load(folder).to_dict() == live.to_dict()


@pytest.mark.parametrize(
    "upgrade",
    [
        lambda run: run["games"][0].update(code_hash="0"),
        lambda run: run["batches"][0]["rules"].pop("joker_points"),
        lambda run: run["batches"][0]["strategies"][0]["params"].update(dropped=1),
    ],
    ids=["rewritten", "a new option", "a parameter less"],
)
def test_built_in_code_that_plays_as_before_is_no_change(folder, upgrade):
    simulate(folder, games=30)
    with edited_manifest(folder) as manifest:
        upgrade(manifest)
    done = run("resume", folder, "--games", 60, "--json")
    assert "30 stored games were played again" in done.stderr
    assert numbers(json.loads(done.stdout)) == numbers(simulate(games=60))


@pytest.mark.parametrize("is_in_place", [False, True])
def test_an_interrupt_as_a_chunk_is_stored_counts_what_the_folder_holds(
    folder, monkeypatch, small_chunks, is_in_place
):
    replace = Path.replace

    def replace_and_interrupt(draft, target):
        is_due = len(chunk_files(folder)) == 1 and target.suffix == ".parquet"
        if is_in_place or not is_due:
            replace(draft, target)
        if is_due:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", replace_and_interrupt)
    with pytest.raises(ms.Interrupted) as stop:
        simulate(folder)
    assert stop.value.result.games == 399 * (1 + is_in_place)
    assert numbers(stop.value.result) == numbers(ms.load(folder))


def test_a_notebooks_strategy_is_resumed(folder, monkeypatch):
    notebook = {"__name__": "__main__"}
    exec(MINE, notebook)
    lineup = {"strategies": [notebook["mine"], "greedy"], "players": 2}
    longer = simulate("longer", games=1000, **lineup)
    with monkeypatch.context() as cut, pytest.raises(ms.Interrupted, match=r"meeplesim\.resume\("):
        interrupt_after(cut, 0)
        simulate(folder, games=600, **lineup)
    assert "defined in Python" in refusal("resume", folder)
    assert ms.resume(folder, strategies=notebook["mine"]).games == 600

    monkeypatch.setattr(sys.modules["__main__"], "whatever", notebook["mine"], raising=False)
    assert numbers(ms.resume(folder, games=1000)) == numbers(longer)
    assert contents(folder) == contents(Path("longer"))
    assert "unknown strategy" in refusal("simulate", GAME, "-s", "mine")
    notebook["CHOICE"] = -1
    with pytest.raises(ms.InputError, match="strategy mine has changed"):
        ms.resume(folder)
