"""The manual's examples and the notebooks, run at a small size."""

import re
import shlex
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from docs.generate import STUB, filled_in, stub_filled_in
from meeplesim._src.analysis.conduct.plan import Declaration
from meeplesim._src.analysis.studies.compare.two_runs import names_a_run
from tests.command_line import ROOT, run
from tests.storage.test_cluster import new_farm

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?:<!-- (file:|from) (\S+) -->\n)?```(\w+)\n(.*?)```", re.DOTALL)
ADDRESS = "tcp://HOST:8786"
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def smaller(declaration, given):
    """The arguments that make a study take only a moment."""
    small = {"games": 120}
    takes = {each.name for each in declaration.arguments}
    if declaration.name == "panel":
        return small | {"budget": dict.fromkeys(given["budget"], 200)}
    asks_to_adapt = any(map(given.get, ("retune", "retrain", "challenge", "budget")))
    if declaration.name in ("compare", "sweep", "assumptions", "moves") and not asks_to_adapt:
        return small
    return small | {name: n for name, n in (("budget", 300), ("repeats", 2)) if name in takes}


@pytest.fixture
def small_studies(monkeypatch):
    plan = Declaration.plan

    def small_plan(declaration, *positional, **given):
        game = positional[0] if positional else given["game"]
        if not names_a_run(str(game)):  # two stored runs are compared as they are
            given |= smaller(declaration, given)
        return plan(declaration, *positional, **given)

    monkeypatch.setattr(Declaration, "plan", small_plan)


def run_commands(text):
    """Lines for other programs, such as pip and dask, are covered by their own tests."""
    for command in re.findall(r"(?:^|&& )(?:\S*/)?meeplesim (.*)", text, re.MULTILINE):
        command, _, file = command.partition(" > ")
        done = run(*shlex.split(command, comments=True))
        assert done.returncode == 0, (command, done.stderr)
        if file:
            Path(file).write_text(done.stdout, encoding="utf-8")


def run_examples(text):
    namespace = {"__name__": "__main__"}
    for marker, file, language, code in BLOCK.findall(text):
        if marker == "from":
            assert code in Path(file).read_text(encoding="utf-8")
        elif marker:
            Path(file).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, namespace)
        elif language == "sh":
            run_commands(code)


@pytest.mark.slow
@each_page
def test_the_examples_run(page, small_studies, tmp_path_factory):
    shutil.copytree(ROOT / "examples", "examples")
    text = page.read_text(encoding="utf-8")
    if ADDRESS not in text:
        run_examples(text)
        return
    with new_farm(tmp_path_factory) as farm:
        farm.add_worker()
        run_examples(text.replace(ADDRESS, farm.address))


@each_page
def test_generated_tables_are_current_and_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    assert filled_in(page) == text, "run python docs/generate.py"
    prose = re.sub(r"`[^`\n]*`", "", text)
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]


def test_the_type_stub_has_every_study():
    assert stub_filled_in() == STUB.read_text(encoding="utf-8"), "run python docs/generate.py"


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r'pip install -e "\.\[test\]" && (.*)', PAGES[0].read_text("utf-8"))
    assert f"\n{command}\n" in (ROOT / ".ci" / "run").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("file", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda file: file.stem)
def test_a_notebook_shows_its_figures_and_runs(file, tmp_path):
    notebook = nbformat.read(file, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert any("image/png" in out.get("data", {}) for cell in cells for out in cell.outputs)
    imports = {line for cell in cells for line in cell.source.splitlines() if "import " in line}
    assert imports == {"import meeplesim as ms"}
    cells[0].source, replaced = re.subn(r"GAMES = [\d_]+", "GAMES = 200", cells[0].source)
    assert replaced == 1
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
