"""`learned:file=`, and arrays as parameters: what is refused, and where the data travels."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import meeplesim as ms
from meeplesim._src.sim.compiler import machine_code
from meeplesim._src.sim.define.attachments import LARGEST
from tests.command_line import ROOT, run_process
from tests.learn.conftest import NIM, PERFECT, simulate, train
from tests.storage.released import digest

BOT = "learned:file=bot.npz"
FORMAT_1 = ROOT / "tests" / "fixtures" / "learned-1"


def rewrite(path, change):
    with np.load(path, allow_pickle=False) as file:
        arrays = dict(file)
    header = json.loads(arrays["header"].tobytes())
    change(arrays, header)
    np.savez_compressed(
        path, **arrays | {"header": np.frombuffer(json.dumps(header).encode(), "B")}
    )


def setting(name, field, value):
    def change(arrays, header):
        (arrays[f"2/{name}"][field] if field else arrays[f"2/{name}"])[-1] = value

    return change


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda a, h: h.update(version=3), "format 3"),
        (lambda a, h: h.update(format="other"), "not a player"),
        (lambda a, h: h.update(game="chess"), "trained for chess"),
        (lambda a, h: h.update(teacher="absent"), "needs its teacher, absent"),
        (lambda a, h: h.update(teacher=BOT), "its own teacher"),
        (lambda a, h: h.update(players={}), "damaged"),
        (lambda a, h: a.pop("2/lookup"), "damaged"),
        (lambda a, h: a.update({"2/lookup": np.array([{}])}), "damaged"),
        (lambda a, h: a.update({"2/weights": a["2/weights"][:-1]}), "damaged"),
        (lambda a, h: a.update(padding=np.zeros(LARGEST + 1, "B")), "too large"),
        (setting("weights", None, np.nan), "damaged"),
        (setting("lookup", None, 10**6), "damaged"),
        (setting("moves", "slot", 9), "damaged"),
        (setting("lineage", "parent", -1), "damaged"),
        (setting("readings", "high", 4000), "damaged"),
        (setting("readings", "entry", 1), "damaged"),
        (setting("readings", "how", 3), "damaged"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_by_name(bot, change, cause):
    rewrite(bot, change)
    with pytest.raises(ms.InputError, match=cause) as refused:
        simulate(BOT)
    assert "bot.npz" in str(refused.value)


@pytest.mark.parametrize("content", [b"", b"\x80\x04K\x01.", b"PK\x03\x04", b"weights"])
def test_so_is_a_file_of_another_kind(content):
    Path("bot.npz").write_bytes(content)
    with pytest.raises(ms.InputError, match=r"bot\.npz is (not a player|damaged)"):
        simulate(BOT)


@settings(max_examples=60, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_no_damage_to_any_part_crashes(training, data):
    with zipfile.ZipFile(training.file) as file:
        parts = {name: bytearray(file.read(name)) for name in file.namelist()}
    part = parts[data.draw(st.sampled_from(sorted(parts)))]
    part[data.draw(st.integers(0, min(len(part), 600) - 1))] = data.draw(st.integers(0, 255))
    with zipfile.ZipFile("bot.npz", "w") as file:
        for name, content in parts.items():
            file.writestr(name, bytes(content))
    try:
        assert simulate(BOT, "random", games=20).games == 20
    except ms.InputError as refused:
        assert "bot.npz" in str(refused)


def test_other_rules_and_other_player_counts_get_a_warning(bot):
    assert simulate(BOT).warnings == []
    (warning,) = simulate(BOT, set="most=4", players=3).warnings
    assert BOT in warning and "players and most" in warning


def test_an_edit_to_the_game_gets_a_warning(bot):
    Path("edited.py").write_text(NIM["load"].read_text().replace("9 + ms", "10 + ms"))
    (warning,) = simulate(BOT, load="edited.py", plain=True, games=2).warnings
    assert "the game's code" in warning


def test_a_stored_run_keeps_its_player(bot, capsys):
    unbroken = simulate(BOT, "random", games=400, rows=True).rows
    simulate(BOT, "random", games=100, out="run")
    train(budget=8, games=2)  # over the file
    ms.resume("run", games=400)
    assert "bot.npz has changed" in capsys.readouterr().err
    bot.unlink()
    ms.export("run", "rows.csv")
    assert np.loadtxt("rows.csv", delimiter=",", skiprows=1, usecols=column("win")).tolist() == (
        unbroken["win"].tolist()
    )
    assert ms.replay("run", number=399).warnings == []


def column(name):
    return Path("rows.csv").read_text().partition("\n")[0].replace('"', "").split(",").index(name)


def test_a_player_of_format_1_plays_as_it_did_on_any_processor_and_inside_search():
    expected = json.loads((FORMAT_1 / "played.json").read_text())
    player = f"learned:file={FORMAT_1 / 'cardcassonne.npz'}"
    table = {"players": 3, "seed": 1, "games": 60, "rows": True}
    rows = ms.simulate("cardcassonne", strategies=[player, "greedy"], **table).rows
    assert digest(rows.drop(columns="strategy")) == expected["rows"]
    searching = [f"search:playouts=8,rollout=[{player}]", "greedy"]
    assert ms.simulate("cardcassonne", strategies=searching, set="rounds=1", games=2).games == 2


@pytest.mark.slow
def test_training_gives_the_same_file_without_vector_instructions(tmp_path):
    train("native.npz", games=2)
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "+sse2"}
    arguments = "train nim --players 2 --seed 1 --budget 2000 --games 2 --save generic.npz"
    done = run_process(*arguments.split(), "--load", NIM["load"], env=generic)
    assert done.returncode == 0, done.stderr
    assert Path("generic.npz").read_bytes() == Path("native.npz").read_bytes()


def test_an_array_can_be_typed_passed_or_read_and_never_recompiles():
    simulate("tabled", games=2)
    compiled = len(machine_code._loaded)
    np.save("takes.npy", np.array([1, 1, 2, 3], np.int8))
    specs = [PERFECT, "tabled:takes=takes.npy", ("tabled", {"takes": np.array([1, 1, 2, 3] * 9)})]
    rates = [simulate(each, "tabled").strategies["win_rate"][0] for each in specs]
    assert rates == [1, 1, 1] and len(machine_code._loaded) == compiled
    assert simulate(specs[2], "tabled", plain=True, games=20).strategies["win_rate"][0] == 1


def test_an_array_from_python_is_stored_with_its_run():
    simulate(("tabled", {"takes": [1, 1, 2, 3]}), "tabled", games=100, out="run")
    assert ms.resume("run", games=200).strategies["win_rate"][0] == 1


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ([[1, 2]], r"shape \(1, 2\)"),
        (["one"], "holds <U3"),
        ([1, [2]], "which list is not"),
        ([float("nan")], "NaN"),
        ("absent.npy", "cannot read absent.npy"),
        (__file__, "is not"),
    ],
)
def test_a_bad_array_is_refused(value, cause):
    with pytest.raises(ms.InputError, match=cause):
        simulate(("tabled", {"takes": value}))
