"""Lost Cities: The Board Game (Knizia, Kosmos, 2008)."""

from meeplesim._src.sim.toolkit import Game

from . import (
    knowledge,
    metrics,
    options,
    picture,
    rounds,
    score_sheet,
    scoring,
    state,
    terms,
    turns,
    words,
)
from .cards import MOVE_KINDS

GAME = Game(
    name="lost-cities-board",
    title="Lost Cities: The Board Game",
    version=1,
    players=range(2, state.MOST_PLAYERS + 1),
    kinds=MOVE_KINDS,
    splits=(
        "play by value",
        "discard by value",
        "open_with_researcher by value",
        "play by step",
        "play by colour",
    ),
    terms=terms.TERMS,
    state=state.State,
    rules=options.Rules,
    variants=options.VARIANTS,
    assumptions=options.ASSUMPTIONS,
    conflict=options.conflict,
    consequences=options.consequences,
    metrics=metrics.METRICS,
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
