"""Lost Cities: The Board Game (Knizia, Kosmos, 2008)."""

from sim.toolkit import Game, Metric

from . import knowledge, options, picture, rounds, score_sheet, scoring, state, turns, words
from .cards import MOVE_KINDS
from .state import ENDING, PATHS_OPENED

METRICS = (
    Metric(
        "round_endings",
        "The share of rounds that end in each way.",
        total="round_endings",
        per="round",
        unit="rate",
        by=ENDING.labels,
        by_title="round ended by",
    ),
    Metric(
        "paths_opened",
        "The share of a player's rounds in which they open so many paths.",
        total="paths_opened",
        per="round",
        unit="rate",
        by=PATHS_OPENED.labels,
        by_title="paths opened",
    ),
    Metric(
        "path_points",
        "Points from figures and point tiles in a round with so many paths, before the floor.",
        total="path_points",
        per="paths_opened",
        unit="points",
        by=PATHS_OPENED.labels,
        by_title="paths opened",
    ),
    Metric(
        "researcher_fielded",
        "The share of a player's rounds in which the researcher is put on a path.",
        total="researcher_rounds",
        per="round",
        unit="rate",
    ),
    Metric(
        "researcher_step",
        "The step on which a fielded researcher ends the round.",
        total="researcher_steps",
        per="researcher_rounds",
    ),
    Metric(
        "researcher_crosses",
        "The share of fielded researchers that cross the bridge.",
        total="researcher_crossings",
        per="researcher_rounds",
        unit="rate",
    ),
    Metric("artifacts", "The artifacts that a player holds at the end.", total="artifacts"),
    Metric(
        "round_floor",
        "The share of a player's rounds after which their total is raised to 0.",
        total="round_floors",
        per="round",
        unit="rate",
    ),
    Metric(
        "final_floor",
        "The share of players whose total is raised to 0 after the artifacts.",
        total="final_floors",
        unit="rate",
    ),
)

GAME = Game(
    name="lost-cities-board",
    title="Lost Cities: The Board Game",
    version=1,
    players=range(2, state.MOST_PLAYERS + 1),
    kinds=MOVE_KINDS,
    state=state.State,
    rules=options.Rules,
    variants=options.VARIANTS,
    assumptions=options.ASSUMPTIONS,
    conflict=options.conflict,
    consequences=options.consequences,
    metrics=METRICS,
    start=rounds.start_round,
    legal_moves=turns.legal_moves,
    apply=turns.apply,
    standing=scoring.standing,
    tie_break=scoring.artifacts_held,
    sample=knowledge.sample,
    describe_move=words.describe_move,
    describe_secretly=lambda table, rules, move: None,  # every move is made in the open
    describe_effects=words.describe_effects,
    draw=picture.draw,
    freeze_round=score_sheet.freeze_round,
    itemise_round=score_sheet.itemise_round,
    default_strategy="expert",
    ladder=("random", "greedy", "expert"),
    # Later rounds are dealt afresh, so playing them out would add more noise than knowledge.
    strategy_defaults={"search": {"horizon": 1}},
)
