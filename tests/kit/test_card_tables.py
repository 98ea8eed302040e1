"""A card table is read as people save it, and each of its cells is an option."""

import datetime
import io
import shutil
from pathlib import Path

import openpyxl
import pytest

import meeplesim as ms
from meeplesim._src.sim.define.sheets import LARGEST_FILE, Sheet, read_sheet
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


def read(content, sheet=None):
    return read_sheet(content.encode() if isinstance(content, str) else content, "t.csv", sheet, ())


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
    "a workbook": workbook(Ideas=[["none yet"]], Cards=[["Garden"], [], *ROWS]),
}


@pytest.mark.parametrize("how", SAVED)
def test_however_it_is_saved_it_is_the_same_table(how):
    assert read(SAVED[how]) == TABLE


REFUSED = {
    "row 2 (Rosé), weight: 1.500 is ambiguous": TEXT.replace(",", ";").replace("1.5", "1.500"),
    "row 3 (Oak), weight: it is empty": TEXT.replace("-2", ""),
    "row 3 (Oak), weight: 'two' is no number": TEXT.replace("-2", "two"),
    "row 3 (Oak), weight: it holds the error #REF!": TEXT.replace("-2", "#REF!"),
    "row 3 (Oak), weight: 1e9 is beyond": TEXT.replace("-2", "1e9"),
    "row 3 (Oak), count: it must be a whole number": TEXT.replace("3", "2.5"),
    "row 3: ROSÉ is already in row 2": TEXT.replace("Oak", "ROSÉ"),
    "row 2 (Elm), cost: '$3' is a number with a unit": "name,count,cost\nElm,1,$3\nOak,1,$1",
    "row 3 (Oak), gain: '2 VP' is a number with a unit": "name,count,gain\nElm,1,\nOak,1,2 VP",
    "row 3 has no name": TEXT.replace("Oak", ""),
    "row 4: Total looks like a sum": TEXT + "Total,5,,0,\n",
    "row 2: 'no' is in a column with no heading": TEXT.replace("1.5", "1,5"),
    "row 1: two columns are both read as count": TEXT.replace("weight", "Copies"),
    "row 3: its quotes do not match": TEXT.replace("Oak", '"Oak'),
    "no header": TEXT.replace("count", "number"),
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
        read(REFUSED[cause])
    assert cause in str(error.value)


def test_one_of_several_sheets_can_be_named():
    assert read(workbook(Old=ROWS[:2], New=ROWS), "New") == TABLE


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


def test_a_cards_name_stays_text(garden):
    name = "<b>[red]$x^$"
    edit_table("Orchid", name)
    result = ms.simulate("garden", **garden)
    assert name in set(result.points.source)
    assert name in str(result)
    for page in (result.to_html(), ms.replay("garden", load="garden.py", seed=1).to_html()):
        assert "[red]$x^$" in page
        assert name not in page
