"""The studies, by the command that a stored run names."""

from analysis.conduct.study import Study
from analysis.studies.assumptions.study import Assumptions
from analysis.studies.balance.study import Balance
from analysis.studies.compare.study import Comparison
from analysis.studies.duel.study import Duel
from analysis.studies.moves.study import Moves
from analysis.studies.routes.study import Routes
from analysis.studies.simulate.study import Simulation
from analysis.studies.skill.study import Skill
from analysis.studies.sweep.study import Sweep
from analysis.studies.tournament.study import Tournament
from analysis.studies.train.study import Training
from analysis.studies.tune.study import Tuning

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
    Training,
]
STUDIES = {study._command: study for study in _ALL}
