"""The public names. meeplesim.py reads this list, and imports each name on first use."""

from analysis.conduct.study import Interrupted as Interrupted
from analysis.output.result import Result as Result
from analysis.studies.assumptions.study import assumptions as assumptions
from analysis.studies.balance.study import balance as balance
from analysis.studies.compare.study import compare as compare
from analysis.studies.duel.study import duel as duel
from analysis.studies.moves.study import moves as moves
from analysis.studies.simulate.study import simulate as simulate
from analysis.studies.skill.study import skill as skill
from analysis.studies.sweep.study import sweep as sweep
from analysis.studies.tournament.study import tournament as tournament
from analysis.studies.train.study import train as train
from analysis.studies.tune.study import tune as tune
from analysis.tools.check.check import check as check
from analysis.tools.env.command import env as env
from analysis.tools.export import export as export
from analysis.tools.listings import games as games
from analysis.tools.listings import rules as rules
from analysis.tools.listings import strategies as strategies
from analysis.tools.log.decisions import decisions as decisions
from analysis.tools.positions.live_match import match as match
from analysis.tools.scaffold import new as new
from analysis.tools.stored import load as load
from analysis.tools.stored import report as report
from analysis.tools.stored import resume as resume
from analysis.tools.watch.play import play as play
from analysis.tools.watch.replay import replay as replay
from sim import __version__ as __version__
from sim.basics.errors import InputError as InputError
from sim.basics.errors import RunError as RunError
from sim.games import cardcassonne as cardcassonne
from sim.games import lost_cities as lost_cities
from sim.games import lost_cities_board as lost_cities_board
from sim.play.row_metrics import metric as metric
from sim.toolkit import *  # noqa: F403
