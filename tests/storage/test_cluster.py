"""A real scheduler and real workers, each a process that the test starts on the loopback."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numba
import pytest
from distributed import Client

import meeplesim as ms
from meeplesim._src import sim
from meeplesim._src.analysis.panel import workshop
from meeplesim._src.sim.play.jobs import Outcome
from meeplesim._src.sim.run import cluster
from meeplesim._src.sim.storage.writing import SharedFolder, Store
from tests.command_line import ROOT, refusal, run, run_json
from tests.storage.runs import (
    GAME,
    MINE,
    MINE_LINEUP,
    contents,
    numbers,
    simulate,
    started,
    wait_until,
)
from tests.studies import trades

pytestmark = pytest.mark.slow

DASK = [sys.executable, "-m", "dask"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Farm:
    """A scheduler. It and its workers run in a folder that has none of the user's files."""

    def __init__(self, home, held):
        self.home, self._held = home, held
        file = home / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_bytes().endswith(b"}"), self.scheduler)
        self.address = json.loads(file.read_bytes())["address"]
        self.client = held.enter_context(Client(self.address, set_as_default=False))

    def _start(self, *arguments):
        process = started(*arguments, *LOOPBACK, program=DASK, cwd=self.home, **QUIET)
        return self._held.enter_context(process)

    def add_worker(self, *more):
        before = set(self.client.nthreads())
        worker = self._start("worker", self.address, "--nthreads", 1, "--no-nanny", *more)
        wait_until(lambda: set(self.client.nthreads()) - before, worker)
        return worker


@contextmanager
def new_farm(tmp_path_factory):
    with ExitStack() as held:
        yield Farm(tmp_path_factory.mktemp("cluster"), held)


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    with new_farm(tmp_path_factory) as farm:
        farm.add_worker()
        yield farm


def on_merge(monkeypatch, action):
    add = Outcome.add
    monkeypatch.setattr(Outcome, "add", lambda self, *more: add(self, *more) or action(self))


def test_killing_one_of_two_workers_changes_no_row(farm, folder, monkeypatch):
    command = ("simulate", *MINE_LINEUP, "--games", 16_000)
    local = run_json(*command, "--out", "local")
    victim, tasks_held, played_by = farm.add_worker(), [], set()

    def look(dask_scheduler):
        busy = [each.address for each in dask_scheduler.workers.values() if each.processing]
        return len(dask_scheduler.tasks), busy

    def watch_and_kill(outcome):
        tasks, busy = farm.client.run_on_scheduler(look)
        tasks_held.append(tasks)
        played_by.update(busy)
        if len(busy) == 2 and outcome.games >= 2000:
            victim.kill()

    on_merge(monkeypatch, watch_and_kill)
    remote = run_json(*command, "--scheduler", farm.address, "--out", folder)
    assert victim.poll() is not None and len(played_by) == 2
    assert numbers(remote) == numbers(local)
    assert contents(folder) == contents(Path("local"))
    assert len(tasks_held) == 40 and max(tasks_held) <= 15


@pytest.mark.parametrize("is_shared", [True, False])
def test_tasks_grow_and_workers_write_their_chunks_where_they_can(farm, monkeypatch, is_shared):
    tasks, sent, submit, put = [], [], cluster.Cluster._submit, Store.put
    monkeypatch.setattr(cluster, "SECONDS_A_TASK", 1000)
    monkeypatch.setattr(
        cluster.Cluster, "_submit", lambda *a: tasks.append(a[-1].args[-1]) or submit(*a)
    )
    if not is_shared:  # a folder of the same name is not the same folder
        monkeypatch.setattr(
            Store, "shared_folder", lambda self: SharedFolder(str(self.folder / "unseen"))
        )
    command = ("simulate", *MINE_LINEUP, "--games", 16_000)
    local = run_json(*command, "--out", "local")
    monkeypatch.setattr(Store, "put", lambda *a: sent.append(type(a[-1])) or put(*a))
    remote = run_json(*command, "--scheduler", farm.address, "--out", "run")
    assert numbers(remote) == numbers(local) and set(sent) == {str if is_shared else bytearray}
    assert contents(Path("run")) == contents(Path("local")) and not list(Path().rglob("*.part"))
    assert len(tasks[0]) == len(tasks[-1]) == 1 < max(map(len, tasks))


def test_a_learned_player_reaches_a_worker(farm):
    file = ROOT / "tests" / "fixtures" / "learned-1" / "cardcassonne.npz"
    arguments = {"strategies": f"learned:file={file}", "players": 3, "games": 50, "seed": 1}
    remote = ms.simulate("cardcassonne", scheduler=farm.client, **arguments)
    assert numbers(remote) == numbers(ms.simulate("cardcassonne", **arguments))


def test_a_panel_and_its_challengers_are_trained_on_workers(farm, monkeypatch):
    asked = {"sources": "Mining", "players": 3, "budget": 200, "repeats": 2, "games": 600}
    asked |= {"game": "trades", "load": trades.__file__, "seed": 1}
    local = ms.routes(workers=1, **asked).to_dict()["routes"]
    assert ms.routes(workers=4, **asked).to_dict()["routes"] == local
    monkeypatch.setattr(workshop, "Course", None)
    monkeypatch.setattr(workshop, "arena_with", None)
    assert ms.routes(scheduler=farm.client, **asked).to_dict()["routes"] == local


def test_a_notebooks_strategy_and_the_module_that_it_imports_reach_a_worker(farm, monkeypatch):
    Path("my_helpers.py").write_text("def pick(moves):\n    return moves[0]\n", encoding="utf-8")
    monkeypatch.syspath_prepend(Path.cwd())
    notebook = {"__name__": "__main__"}
    exec("import my_helpers" + MINE.replace("moves[CHOICE]", "my_helpers.pick(moves)"), notebook)
    arguments = {"strategies": [notebook["mine"], "greedy"], "games": 900, "rows": True}
    local, remote = simulate(**arguments), simulate(scheduler=farm.client, **arguments)
    assert remote.rows.equals(local.rows) and numbers(remote) == numbers(local)
    assert farm.client.status == "running"


def test_a_local_run_is_resumed_on_the_cluster_and_stops_at_the_same_game(farm, small_chunks):
    local = simulate("local", precision="2%", games="1M")
    simulate("run", precision="2%", games=500)
    assert numbers(ms.resume("run", games="1M", scheduler=farm.address)) == numbers(local)
    assert contents(Path("run")) == contents(Path("local"))


def test_a_study_that_adapts_runs_on_the_cluster(farm):
    arguments = {"strategies": "greedy", "players": 2, "budget": 600, "games": 200, "seed": 1}
    local = ms.tune(GAME, "expert", workers=1, **arguments)
    assert numbers(ms.tune(GAME, "expert", scheduler=farm.client, **arguments)) == numbers(local)


def test_a_strategys_failure_is_told_as_it_is_locally(farm):
    Path("mine.py").write_text(MINE.replace("moves[CHOICE]", "-5"), encoding="utf-8")
    command = ("simulate", *MINE_LINEUP, "--plain", "--games", 2)
    local, remote = run(*command), run(*command, "--scheduler", farm.address)
    assert (local.returncode, remote.returncode) == (1, 1)
    assert local.stderr.partition("Error:")[2] == remote.stderr.partition("Error:")[2] != ""


@pytest.mark.parametrize(("name", "package"), [("meeplesim", sim), ("numba", numba)])
def test_a_worker_with_another_version_is_refused(name, package, farm, monkeypatch):
    theirs = package.__version__
    simulate()  # so that nothing is compiled under the false version
    monkeypatch.setattr(package, "__version__", "0.0.1")
    problem = f"has {name} {theirs}, but this is {name} 0.0.1"
    with pytest.raises(ms.RunError, match=f"the worker tcp://127.0.0.1:.* {problem}"):
        simulate(scheduler=farm.address)
    # One that joins after the first check is caught by its first chunk.
    monkeypatch.setattr(cluster.Cluster, "_check_versions", lambda self: None)
    with pytest.raises(ms.RunError, match=f"a worker {problem}"):
        simulate(scheduler=farm.address)


def test_an_unreachable_scheduler(folder, monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        done = run("simulate", GAME, "--scheduler", address, "--out", folder)
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1
    assert f"cannot reach a Dask scheduler at {address}" in done.stderr
    assert not folder.exists()


def test_what_is_no_scheduler_is_refused(monkeypatch):
    assert "must be an address" in refusal("simulate", GAME, "--scheduler", " ")
    with pytest.raises(ms.InputError, match="must be an address"):
        simulate(scheduler=8786)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ms.InputError, match=r"\.\[cluster\]"):
        simulate(scheduler=8786)


def test_a_cluster_that_falls_apart_loses_nothing(tmp_path_factory, monkeypatch, small_chunks):
    monkeypatch.setattr(cluster, "SECONDS_FOR_A_FIRST_WORKER", 0.2)
    monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 1.5)
    whole = simulate("whole", games=6000)
    with new_farm(tmp_path_factory) as farm:
        with pytest.raises(ms.RunError, match="has no workers; start some"):
            simulate(scheduler=farm.address)
        for name, cause in (("worker", "no workers left"), ("scheduler", "lost the connection")):
            victim = {"worker": farm.add_worker(), "scheduler": farm.scheduler}[name]
            with monkeypatch.context() as patch, pytest.raises(ms.RunError, match=cause) as error:
                on_merge(patch, lambda outcome, victim=victim: victim.kill())
                simulate(name, games=6000, scheduler=farm.address)
            assert error.value.result.partial and f"meeplesim resume {name}" in str(error.value)
            assert numbers(ms.resume(name)) == numbers(whole)
            assert contents(Path(name)) == contents(Path("whole"))


def test_a_users_game_in_a_folder_reaches_a_worker(farm):
    ms.new("house", "lost-cities")
    arguments = {"load": "house", "strategies": "greedy", "games": 100, "seed": 1}
    remote = ms.simulate("house", scheduler=farm.client, **arguments)
    assert numbers(remote) == numbers(ms.simulate("house", **arguments))


def test_a_strategy_with_advice_reaches_a_worker(farm):
    def too_soon(view, move):
        return view.table.cards_played[view.table.seat] < 3 and ms.cardcassonne.is_claim(move)

    advised = ms.like("greedy", never=[too_soon], prefer="claim(row_points>=25)", mistakes=0.1)
    asked = {"strategies": [advised, "greedy"], "games": 200, "seed": 1, "rows": True}
    there = ms.simulate("cardcassonne", scheduler=farm.address, **asked)
    assert there.rows.equals(ms.simulate("cardcassonne", **asked).rows)
