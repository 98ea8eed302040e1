"""The result of several studies: one page, with a chapter for each."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.experiments.index import Index
from meeplesim._src.analysis.findings.sentences import counted
from meeplesim._src.analysis.output.document import Document, Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.output.result import Result
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.sim.basics.spelling import match_name

PARTIAL = "Partial results: not every study was finished."


class Experiments(Result):
    """The result of `run`. `result["NAME"]` is one study's own."""

    contents = Tabled("Each study's name, command and games, and whether this call played any.")
    title = Value[str]("The title of the file, or of the game.")
    seed = Value[int]("The seed of the studies that name none.")
    games = Value[int]("The number of games in all the studies.")
    partial = Value[bool]("Whether it was cut off.")
    command = Value[str]("The command line that repeats or resumes it.")

    def __init__(self, index: Index, studies: Mapping[str, Study], played: Sequence[str]) -> None:
        self._index = index
        self._studies = dict(studies)
        self._played = played

    @property
    def studies(self) -> dict[str, Study]:
        """Each study's result, by name."""
        return dict(self._studies)

    def __getitem__(self, name: str) -> Study:
        return self._studies[match_name(name, self._studies, "study")]

    @property
    def _games(self) -> int:
        return sum(study._games for study in self._studies.values())

    def _json_values(self) -> dict[str, Any]:
        index = self._index
        return {
            "title": index.title,
            "seed": index.seed,
            "games": self._games,
            "partial": index.partial,
            "command": index.command_line,
        }

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. Under `studies` is each study's own."""
        studies = {name: study.to_dict() for name, study in self._studies.items()}
        return super().to_dict() | {"studies": studies}

    @cached_property
    def _page(self) -> str:
        return super().to_html()

    def to_html(self) -> str:
        """The report: one page that needs no other file."""
        return self._page

    def _compose(self) -> Document:
        index = self._index
        studies = self._studies.items()
        chapters = {name: study._document for name, study in studies}
        rows = [
            {"name": name, "study": study._run.command, "games": study._games}
            | {"played": name in self._played}
            for name, study in studies
        ]
        contents = ResultTable("contents", rows, headings={"played": "played now"}, in_report=False)
        assumed = (sentence for chapter in chapters.values() for sentence in chapter.assumed)
        amount = f"{len(chapters)} {'study' if len(chapters) == 1 else 'studies'}"
        return Document(
            title=index.title + (" (partial results)" if index.partial else ""),
            subtitle=f"{amount}, {counted(self._games, 'game')}; seed {index.seed}.",
            warnings=([PARTIAL] if index.partial else [])
            + [f"{name}: {each}" for name, its in chapters.items() for each in its.warnings],
            findings=[
                f"{name}: {each}" for name, its in chapters.items() for each in its.findings[:1]
            ],
            sections=[Section("Contents", [contents])],
            assumed=list(dict.fromkeys(assumed)),
            footer=[f"Reproduce: {index.command_line}"],
            seed=index.seed,
            command=index.command_line,
            chapters=chapters,
        )
