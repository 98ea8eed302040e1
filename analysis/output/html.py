"""Turns a document into HTML that needs no other file and no network."""

import base64
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from meeplesim._src.analysis.output import columns
from meeplesim._src.analysis.output.cards import STATUS_MEANINGS, STATUS_NAMES, Link, by_urgency
from meeplesim._src.analysis.output.charts import Chart, Intervals, Panels, on_its_own, with_source
from meeplesim._src.analysis.output.document import Document, Section
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.sim import __version__

_LETTERS_ACROSS = 132
_ESTIMATE = re.compile(r"(?<![\w.=#])[+−]?\d[\d,.]*(?:%| pp)?(?= ± | \(−?\d[\d,.]* to )")


@dataclass(frozen=True)
class _Outline:
    """A document as its page arranges it."""

    lead: Chart | None
    """The chart that stands beside the findings."""
    sections: list[Section]


def _shown(part: ResultTable | Chart) -> ResultTable | Chart | None:
    """The part without its panels that show nothing, or None if nothing is left."""
    if not part.in_report:
        return None
    if isinstance(part, ResultTable):
        return None if part.is_empty else part
    if isinstance(part, Panels) and not part.is_flat:
        return replace(part, panels=[panel for panel in part.panels if not panel.is_flat])
    return None if part.is_flat else part


def _fits_beside_findings(chart: Panels) -> bool:
    marks = [panel.marks for panel in chart.panels if isinstance(panel, Intervals)]
    are_small = all(len(each) <= 8 and all(len(m.label) <= 22 for m in each) for each in marks)
    are_bars = all(isinstance(panel, Intervals) and panel.bars for panel in chart.panels)
    return (chart.same_scale or are_bars) and len(chart.panels) <= 4 and are_small


def _outline(document: Document, linked: Collection[str] = ()) -> _Outline:
    """Move the first chart, or its first panel if it has too many, up beside the findings.

    The sections named in `linked` keep all their parts, since a card sends its reader there.
    """
    lead: Chart | None = None
    sections = []
    has_findings = not (document.cards or document.chapters)
    for section in document.sections:
        parts: list[ResultTable | Chart] = []
        for part in filter(None, map(_shown, section.parts)):
            if isinstance(part, ResultTable) or lead or not has_findings or section.title in linked:
                parts.append(part)
            elif isinstance(part, Panels) and not _fits_beside_findings(part):
                lead = on_its_own(part.panels[0], part)
                if len(part.panels) > 1:
                    parts.append(part)
            else:
                lead = part
        if parts or section.title in linked:
            sections.append(replace(section, parts=parts))
    return _Outline(lead, sections)


def _outlines(document: Document) -> dict[str, _Outline]:
    """The outline of each chapter by its name, and the document's own under an empty name."""
    links = [card.evidence for card in document.cards if card.evidence]
    return {
        name: _outline(each, {link.section for link in links if link.chapter == name})
        for name, each in {"": document, **document.chapters}.items()
    }


def _images(chart: Chart, source: str, place: str) -> list[tuple[str, str, int]]:
    """Each panel's description, data URL and width. Separate images can flow to fit the page."""
    from meeplesim._src.analysis.output.figures import for_a_page

    images = []
    for title, figure, width in for_a_page(with_source(chart, source), place):
        encoded = base64.b64encode(figure.svg_for_a_page()).decode()
        images.append((title, f"data:image/svg+xml;base64,{encoded}", width))
    return images


def _sentence(text: str) -> Markup:
    """Make each estimate bold, and keep it on one line with its interval."""
    marked = _ESTIMATE.sub(r"<b>\g<0></b>", str(escape(text)))
    return Markup(marked.replace(" ± ", "\u00a0±\u00a0"))


def _anchor(link: Link) -> str:
    """The id of a place in the page. Different places get different ids."""

    def safe(name: str) -> str:
        return "".join(c if c.isalnum() else "-" if c == " " else f"_{ord(c):x}_" for c in name)

    if not link.section:
        return f"of-{safe(link.chapter)}"
    return f"in-{safe(link.chapter)}__{safe(link.section)}"


def _existing(link: Link | None, outlines: dict[str, _Outline]) -> Link | None:
    """Return the link, or a link to its chapter if an unfinished study lacks the section."""
    if link is None or link.chapter not in outlines:
        return None
    if any(section.title == link.section for section in outlines[link.chapter].sections):
        return link
    return Link(chapter=link.chapter) if link.chapter else None


def _table_parts(table: ResultTable) -> Sequence[Sequence[columns.Column]]:
    return columns.parts(table.for_people(), _LETTERS_ACROSS)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("meeplesim._src.analysis.output"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "images": _images,
        "sentence": _sentence,
        "anchor": _anchor,
        "parts": _table_parts,
        "by_urgency": by_urgency,
    }
    templates.tests["table"] = lambda part: isinstance(part, ResultTable)
    templates.globals |= {
        "version": __version__,
        "Link": Link,
        "status_names": STATUS_NAMES,
        "status_meanings": STATUS_MEANINGS,
    }
    return templates


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)


def as_page(document: Document) -> str:
    """The whole report."""
    outlines = _outlines(document)
    cards = [replace(card, evidence=_existing(card.evidence, outlines)) for card in document.cards]
    return render("report.html", document=replace(document, cards=cards), outlines=outlines)


def as_fragment(document: Document) -> str:
    """The findings and the main tables, for a notebook."""
    return render("notebook.html", document=document)
