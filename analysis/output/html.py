"""A document as HTML that needs nothing from anywhere else."""

import base64
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from analysis.output.charts import Chart
from analysis.output.document import Document
from analysis.output.tables import Table
from sim import __version__


def _image(chart: Chart) -> str:
    from analysis.output.drawing import draw

    return "data:image/svg+xml;base64," + base64.b64encode(draw(chart).rendered("svg")).decode()


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("analysis.output"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["image"] = _image
    templates.tests["table"] = lambda part: isinstance(part, Table)
    templates.globals["version"] = __version__
    return templates


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)


def as_page(document: Document) -> str:
    return render("report.html", document=document)


def as_fragment(document: Document) -> str:
    """The findings and the main tables, for a notebook."""
    return render("notebook.html", document=document)
