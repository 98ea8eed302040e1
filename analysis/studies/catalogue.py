"""The studies, by the command that a stored run names."""

from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.studies.assumptions.study import Assumptions
from meeplesim._src.analysis.studies.balance.study import Balance
from meeplesim._src.analysis.studies.compare.study import Comparison
from meeplesim._src.analysis.studies.duel.study import Duel
from meeplesim._src.analysis.studies.explain.study import Explanation
from meeplesim._src.analysis.studies.moves.study import Moves
from meeplesim._src.analysis.studies.panel.study import PanelStudy
from meeplesim._src.analysis.studies.routes.study import Routes
from meeplesim._src.analysis.studies.simulate.study import Simulation
from meeplesim._src.analysis.studies.skill.study import Skill
from meeplesim._src.analysis.studies.sweep.study import Sweep
from meeplesim._src.analysis.studies.tournament.study import Tournament
from meeplesim._src.analysis.studies.train.study import Training
from meeplesim._src.analysis.studies.tune.study import Tuning

_ALL: list[type[Study]] = [
    Simulation,
    Comparison,
    Sweep,
    Skill,
    Assumptions,
    Balance,
    Moves,
    Routes,
    Tournament,
    Duel,
    Tuning,
    Explanation,
    Training,
    PanelStudy,
]
STUDIES = {study._command: study for study in _ALL}
