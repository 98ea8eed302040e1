"""A card table is read as people save it, and each of its cells is an option."""

import datetime
import io
import shutil
from pathlib import Path

import openpyxl
import pytest

import meeplesim as ms
from meeplesim._src.sim.define.tables.files import LARGEST_FILE
from meeplesim._src.sim.define.tables.rows import Reading, Sheet, read_sheet
from tests.command_line import run
from tests.small import EXAMPLES

TEXT = "name,count,kind,weight,wild\nRosé,2,flower,1.5,no\nOak,3,,-2,yes\n"
TABLE = Sheet(
    ("Rosé", "Oak"),
    {"count": (2, 3), "kind": ("flower", "none"), "weight": (1.5, -2), "wild": (False, True)},
)
ROWS = [["name", "count", "kind", "weight", "wild"], ["Rosé", 2, "flower", 1.5, False]]
ROWS += [["Oak", 3.0, None, -2, True]]


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def read(content, **reading):
    content = content.encode() if isinstance(content, str) else content
    return read_sheet(content, "t.csv", Reading(**reading))


def column(*cells, delimiter=","):
    rows = [f'c{place}{delimiter}1{delimiter}"{cell}"' for place, cell in enumerate(cells)]
    return read("\n".join([delimiter.join(["name", "count", "v"]), *rows])).columns["v"]


SAVED = {
    "plain": TEXT,
    "semicolons and decimal commas": TEXT.replace(",", ";").replace(".", ","),
    "tabs": TEXT.replace(",", "\t"),
    "a byte-order mark": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "Windows": TEXT.replace("\n", "\r\n").encode("cp1252"),
    "a title": "My cards, version 3\n\n" + TEXT,
    "empty rows": TEXT.replace("\n", "\n,,,,\n\n"),
    "other letter case": TEXT.replace("name,count", "Card Name,QTY").replace("flower", "Flower"),
    "separate accents": TEXT.replace("é", "e\N{COMBINING ACUTE ACCENT}"),
    "spaces and a true minus": TEXT.replace(",", " , ").replace("-", "\N{MINUS SIGN}"),
    "notes": TEXT.replace("wild", "wild,Notes").replace("yes", 'yes,"1,000\nwords"'),
    "a row of totals": TEXT + "Grand Total:,5,,,\n",
    "a note in the margin": TEXT.replace("\n", ",,\n").replace("yes,,", "yes,,try 2"),
    "the header again": TEXT.replace("Oak", TEXT.partition("\n")[0] + "\nOak"),
    "a workbook": workbook(Ideas=[["none yet"]], Cards=[["Garden"], [], *ROWS]),
}


@pytest.mark.parametrize("how", SAVED)
def test_however_it_is_saved_it_is_the_same_table(how):
    assert read(SAVED[how]) == TABLE


REFUSED = {
    "row 2 (Rosé), weight: 1.500 is ambiguous": TEXT.replace(",", ";").replace("1.5", "1.500"),
    "row 2 (Rosé), weight: 1,5 is ambiguous": TEXT.replace("1.5", '"1,5"'),
    "row 3 (Oak), weight: 1.5 and 2% are not in the same unit": TEXT.replace("-2", "2%"),
    "row 3 (Oak), count: 'many' is no number": TEXT.replace("3", "many"),
    "row 3 (Oak), weight: it holds the error #REF!": TEXT.replace("-2", "#REF!"),
    "row 3 (Oak), weight: 1e9 is beyond": TEXT.replace("-2", "1e9"),
    "row 3 (Oak), count: it must be a whole number": TEXT.replace("3", "2.5"),
    "row 4: OAK is already in row 3": TEXT + "OAK,1,,-2,yes\n",
    "row 4: Summe adds up the rows above it": TEXT + "Summe,5,,,\n",
    "row 2 (Elm), weight: it holds a formula with no saved value": workbook(
        Cards=[ROWS[0], ["Elm", 1, "tree", "=1+1", False]]
    ),
    "row 3 has no name": TEXT.replace("Oak", ""),
    "row 4: Total looks like a sum": TEXT + "Total,6,,0,\n",
    "row 2: 'no' is in a column with no heading": TEXT.replace("1.5", "1,5"),
    "row 1: two columns are both read as count": TEXT.replace("weight", "Copies"),
    "row 3: its quotes do not match": TEXT.replace("Oak", '"Oak'),
    "count=1. The headings in row 1 are: name, number, kind": TEXT.replace("count", "number"),
    "name=None. The headings in row 1 are: plant, count": TEXT.replace("name", "plant"),
    "at most 5,000 rows and 500 columns": "name,count," + ",".join(map(str, range(60_000))),
    "no card below the header": "name,count\n",
    "row 258: a table has at most 256": "name,count\n" + "".join(f"c{n},1\n" for n in range(257)),
    "over 5 MB": TEXT + "\n" * LARGEST_FILE,
    "row 4 (Elm), weight: it holds the date": workbook(
        Cards=[*ROWS, ["Elm", 1, "tree", datetime.date(2020, 1, 2), False]]
    ),
    "the sheets Old and New all hold cards": workbook(Old=ROWS, New=ROWS),
    "cannot be read as .xlsx": workbook(Cards=ROWS)[:300],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_ambiguous_is_refused_with_the_cause(cause):
    with pytest.raises(ms.InputError, match=r"the card table t\.csv") as error:
        read(REFUSED[cause]).columns["weight"]
    assert cause in str(error.value)


def test_one_of_several_sheets_can_be_named():
    assert read(workbook(Old=ROWS[:2], New=ROWS), sheet="New") == TABLE


@pytest.mark.parametrize(
    ("cells", "meant"),
    [
        (["Y", "N", "-"], (True, False, False)),
        (["✓", "", "✔️"], (True, False, True)),
        (["✓", "x"], (True, False)),
        (["x", ""], (True, False)),
        (["x", "y"], ("x", "y")),
        (["2", "", "–"], (2, 0, 0)),
        (["$5", "-$2", "3", "$1,200"], (5, -2, 3, 1200)),
        (["5 €", "2.50€"], (5, 2.5)),
        (["10%", "-", "0", "12.5 %"], (0.1, 0, 0, 0.125)),
        (["1.250", "0.5"], (1.25, 0.5)),
        (["3+", "2"], ("3+", "2")),
        (["$5", "free"], ("$5", "free")),
    ],
)
def test_cells_are_read_as_they_are_meant(cells, meant):
    found = column(*cells)
    assert found == meant and isinstance(found[0], bool) == isinstance(meant[0], bool)


def test_a_merged_cell_gives_its_value_to_each_row():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["name", "count", "suit"], ["A", 1, "sun"], ["B", 1], ["C", 1, "moon"]):
        book.active.append(row)
    book.active.merge_cells("C2:C3")
    book.save(saved)
    assert read(saved.getvalue()).columns["suit"] == ("sun", "sun", "moon")


def test_the_user_can_say_what_the_columns_are():
    text = "Title,Num,💰,Class\nLamp,4,2,light\nRope,6,1,heavy\n"
    table = read(text, name="Title", count="Num", columns=(("💰", "cost"),))
    assert table == Sheet(
        ("Lamp", "Rope"), {"count": (4, 6), "cost": (2, 1), "class_": ("light", "heavy")}
    )
    assert read("Tier,Colour\n1,red\n1,red\n", name=None, count=1).names == ("card 1", "card 2")
    assert read("Name,Cost\nLamp,2\nRope,1\nLamp,2\n", count=1).columns["count"] == (2, 1)
    assert read("name,count\nŁódź,1\n".encode("cp1250"), encoding="cp1250").names == ("Łódź",)


def test_cards_with_like_names_stay_apart():
    table = read("name,count,deck\nStorm,1,A\nStorm,2,B\nDraw -1,1,A\nDraw 1,1,A\n")
    assert table.names == ("Storm (deck A)", "Storm (deck B)", "Draw -1", "Draw 1")


def test_a_card_whose_count_happens_to_be_the_sum_is_a_card():
    assert read("name,count,points\nJack,1,2\nQueen,1,3\nKing,2,4\n").columns["count"] == (1, 1, 2)


@pytest.fixture
def garden():
    for file in EXAMPLES.glob("garden.*"):
        shutil.copy(file, ".")
    return {"load": "garden.py", "players": 3, "games": 300, "seed": 1}


def edit_table(old, new, save="garden.csv"):
    Path(save).write_text(Path("garden.csv").read_text("utf-8").replace(old, new), "utf-8")


def test_a_cell_is_an_option_and_an_edited_table_is_a_change(garden):
    edit_table("flower,9", "flower,3", "weaker.csv")
    effects = ms.compare("garden", "weaker.csv", "Orchid.points=3", **garden).effects
    by_table, by_option = effects[effects.metric == "mean_score"].difference
    assert by_table == by_option == pytest.approx(-6 * 6 * 7 / 54, abs=0.3)


def test_a_card_that_the_game_lacks_is_refused_in_an_edited_table(garden):
    edit_table("Nest", "Owl", "other.csv")
    with pytest.raises(ms.InputError, match="Owl is not in the game's table"):
        ms.compare("garden", "other.csv", **garden)


def test_a_stored_run_keeps_its_table(garden):
    whole = ms.simulate("garden", **garden | {"games": 600})
    ms.simulate("garden", **garden, out="run")
    edit_table("flower,9", "flower,1")
    assert ms.resume("run", games=600).points.equals(whole.points)


def test_a_column_that_cannot_be_read_matters_only_if_the_rules_use_it(garden):
    usual = ms.simulate("garden", **garden).seats
    lines = Path("garden.csv").read_text("utf-8").splitlines()
    Path("garden.csv").write_text(
        "\n".join([lines[0] + ",price,⚡", *(x + ",1.000,2" for x in lines[1:])]), "utf-8"
    )
    assert ms.simulate("garden", **garden).seats.equals(usual)
    edit_table("points,likes,bonus,price", "other,likes,bonus,points")
    for plain in (False, True):
        with pytest.raises(
            (ms.InputError, ms.RunError), match=r"\(Daisy\), points: 1.000 is ambiguous.*line"
        ):
            ms.simulate("garden", **garden, plain=plain)


def test_words_of_two_columns_are_compared_as_words(garden):
    for word in ("insect", "flower", "tree"):
        for bonus in "12":
            edit_table(f"{word},{bonus}\n", f"{word}s,{bonus}\n")
    without_bonuses = {
        f"{name}.bonus": 0 for name in ms.Cards(Path("garden.csv").absolute()).labels
    }
    assert ms.simulate("garden", **garden).seats.equals(
        ms.simulate("garden", **garden, set=without_bonuses).seats
    )


def test_a_card_is_labelled_by_its_values_under_the_rules_in_force(garden):
    changed = garden | {"set": "Orchid.points=1", "games": 20}
    log = ms.decisions("garden", fields="points", **changed).rows
    assert set(log[log.card == "Orchid"].points.astype(int)) == {1}
    kinds = ms.moves("garden", "plant by points", second_level="none", **changed).moves.kind
    assert list(kinds) == ["plant(points=0)", "plant(points=1)", "plant(points=3)"]


@pytest.mark.parametrize(
    "name", ["Event: Frost", 'A=B; "C" [2], (d)*', "St. Ives #1 | by far/near"]
)
def test_any_punctuation_in_a_name_works_wherever_a_name_goes(garden, name):
    edit_table("Orchid", '"' + name.replace('"', '""') + '"')
    garden |= {"games": 40}
    setting = f"{name}.points=3"
    expected = ms.simulate("garden", **garden, set={f"{name}.points": 3}).seats
    assert ms.simulate("garden", **garden, set=setting, out="run").seats.equals(expected)
    assert ms.resume("run").seats.equals(expected)
    toml = run("rules", "garden", "--load", "garden.py", "--set", setting, "--toml").stdout
    Path("house.toml").write_text(toml, "utf-8")
    assert ms.simulate("garden", **garden, rules="house.toml").seats.equals(expected)
    changes = ms.compare("garden", setting, f"Less: {setting}", **garden).effects.change
    assert set(changes) == {setting, "Less"}
    assert ms.sweep("garden", vary=f"{name}.points=1,3", **garden).axes == [f"{name}.points"]
    kinds = [f"plant({name})", f"plant(hand[{name}]>=2)"]
    assert (
        ms.moves("garden", kinds, second_level="none", **garden).moves.kind[0]
        == f"plant(card={name})"
    )


def test_a_cards_name_stays_text(garden):
    name = "<b>[red]$x^$"
    edit_table("Orchid", name)
    result = ms.simulate("garden", **garden)
    assert name in set(result.points.source)
    assert name in str(result)
    for page in (result.to_html(), ms.replay("garden", load="garden.py", seed=1).to_html()):
        assert "[red]$x^$" in page
        assert name not in page


def test_a_subheading_or_a_footnote_is_no_card():
    text = "name,count,cost\nFlowers,,\nRose,2,1\nOak,0,3\n* promos are left out\n"
    Path("cards.csv").write_text(text, "utf-8")
    assert ms.Cards(Path("cards.csv").absolute()).labels == ("Rose", "Oak")
