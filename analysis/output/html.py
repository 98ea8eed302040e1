"""A document as HTML that needs nothing from anywhere else."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from meeplesim._src.analysis.output import columns
from meeplesim._src.analysis.output.charts import Chart, Intervals, Panels
from meeplesim._src.analysis.output.document import Document, Section
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.sim import __version__

_LETTERS_ON_A_SCREEN = 1000
"""Of findings, beside a figure."""
_LETTERS_ACROSS = 132
_ESTIMATE = re.compile(r"(?<![\w.=#])[+−]?\d[\d,.]*(?:%| pp)?(?= ± | \(−?\d[\d,.]* to )")


@dataclass(frozen=True)
class _Outline:
    """A document as its page arranges it."""

    first_findings: Sequence[str]
    later_findings: Sequence[str]
    lead: Chart | None
    sections: list[Section]


def _shown(part: ResultTable | Chart) -> ResultTable | Chart | None:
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
    return chart.same_scale and len(chart.panels) <= 4 and are_small


def _outline(document: Document) -> _Outline:
    """The first chart, or its first panel if they are too many, joins the findings."""
    lead, sections = None, []
    for section in document.sections:
        parts: list[ResultTable | Chart] = []
        for part in filter(None, map(_shown, section.parts)):
            if lead or isinstance(part, ResultTable):
                parts.append(part)
            elif isinstance(part, Panels) and not _fits_beside_findings(part):
                lead, *others = part.panels
                title = f"{part.title}: {lead.title[:1].lower()}{lead.title[1:]}"
                lead = replace(lead, title=title)
                parts += [part] * bool(others)
            else:
                lead = part
        sections += [replace(section, parts=parts)] * bool(parts)
    lengths = accumulate(len(finding) + 40 for finding in document.findings)
    fitting = max(1, sum(length <= _LETTERS_ON_A_SCREEN for length in lengths))
    fitting += len(document.findings) == fitting + 1  # a fold would take as much room
    return _Outline(document.findings[:fitting], document.findings[fitting:], lead, sections)


def _images(chart: Chart, place: str = "section") -> list[tuple[str, str]]:
    """The title and the address of each panel, so that they can flow to fit the page."""
    from meeplesim._src.analysis.output.figures import for_a_page

    return [
        (title, "data:image/svg+xml;base64," + base64.b64encode(figure.rendered("svg")).decode())
        for title, figure in for_a_page(chart, place)
    ]


def _sentence(text: str) -> Markup:
    """Each estimate stands out, and stays on one line with its interval."""
    marked = _ESTIMATE.sub(r"<b>\g<0></b>", str(escape(text)))
    return Markup(marked.replace(" ± ", "\u00a0±\u00a0"))


def _anchor(name: str) -> str:
    """Different names give different anchors."""
    return "".join(c if c.isalnum() or c == "-" else f"_{ord(c):x}" for c in name)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("meeplesim._src.analysis.output"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"images": _images, "outline": _outline, "sentence": _sentence}
    templates.filters["anchor"] = _anchor
    templates.filters["parts"] = lambda table: columns.parts(table.for_people(), _LETTERS_ACROSS)
    templates.tests["table"] = lambda part: isinstance(part, ResultTable)
    templates.globals["version"] = __version__
    return templates


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)


def as_page(document: Document) -> str:
    return render("report.html", document=document)


def as_fragment(document: Document) -> str:
    """The findings and the main tables, for a notebook."""
    return render("notebook.html", document=document)
