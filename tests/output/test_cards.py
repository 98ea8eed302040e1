"""The cards of a review, as a page, as text and as a table."""

from dataclasses import replace

import pytest

import meeplesim as ms
from meeplesim._src.analysis.findings.options import change_in_words, option_change, option_name
from meeplesim._src.analysis.output.cards import Card, Command, Link, verdicts_table
from meeplesim._src.analysis.output.document import Document, Section
from meeplesim._src.analysis.output.html import as_page
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.output.terminal import as_text
from tests.browser import in_both_browsers, is_in_view, opened, text_of


def card(topic, status, urgency=0):
    return Card(
        topic=topic,
        question=f"Is {topic} fine?",
        status=status,
        answer=f"About {topic}",
        explanation=f"The figure for {topic} is 27%.",
        advice=f"Change {topic}.",
        command=Command("To try it", f"meeplesim {topic}"),
        details=[f"The interval for {topic} is 26% to 28%."],
        evidence=Link(topic, "Study"),
        urgency=urgency,
    )


CARDS = [card("a", "fine"), card("b", "unsettled", 9), card("c", "look"), card("d", "info")]
CARDS += [card("e", "look", 2), card("f", "unsettled")]
ROWS = [{"row": number} for number in range(14)]
STUDY = Document(
    "A study", sections=[Section(c.topic, [ResultTable(c.topic, ROWS)]) for c in CARDS]
)
REVIEW = Document("A review", cards=CARDS, chapters={"Study": STUDY})


@pytest.mark.slow
def test_the_three_most_urgent_cards_come_first_with_the_same_words_in_the_terminal(tmp_path):
    (tmp_path / "a.html").write_text(as_page(REVIEW), encoding="utf-8")
    with opened(tmp_path / "a.html") as page:
        topics = page.eval_on_selector_all(".card", "all => all.map(c => c.dataset.topic)")
        assert topics == list("ecbadf") and page.locator(".urgent .card").count() == 3
        assert page.locator(".key li").count() == 4
        shown = page.locator(".card").first.inner_text()
        assert "Change e." in shown and "To try it" in shown and "26% to 28%" not in shown
        page.locator(".card summary").first.click()
        assert "26% to 28%" in page.locator(".card").first.inner_text()
    text = as_text(REVIEW)
    assert sorted("abcdef", key=lambda topic: text.index(f"Change {topic}.")) == topics
    assert [row["status"] for row in verdicts_table(CARDS).rows] == [c.status for c in CARDS]


@pytest.mark.slow
@in_both_browsers
def test_a_link_opens_its_section_with_the_cards_numbers_in_view(open_page, tmp_path):
    """A card whose section is missing falls back to its study."""
    cards = [*CARDS[:-1], replace(CARDS[-1], evidence=Link("absent", "Study"))]
    (tmp_path / "a.html").write_text(as_page(replace(REVIEW, cards=cards)), encoding="utf-8")
    with open_page(tmp_path / "a.html") as page:
        for each in cards:
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = false)")
            page.click(f".card[data-topic={each.topic}] a")
            assert is_in_view(page, ":target > .recap")
            assert each.explanation in text_of(page, ":target > .recap")
            if each.evidence.section != "absent":
                assert is_in_view(page, ":target tbody tr")


def test_a_change_has_the_options_name_in_words_and_the_old_value():
    before, after = (
        ms.simulate("cardcassonne", games=2, set=options)._base_setups()[0]
        for options in ({}, {"person_counts": [6, 4, 2], "empty_claims": False})
    )
    assert option_name(before.game, "joker_points") == "joker points"
    assert option_change(before.game, "joker_points", 10, 12) == "joker points from 10 to 12"
    assert change_in_words(before, after, label=True) == (
        "person counts: 6, 4, 2 (was 8, 5, 3); empty claims: no (was yes)"
    )
    assert "(persons of value 1, 2 and 3 in each colour) from 8, 5, 3" in change_in_words(
        before, after
    )
