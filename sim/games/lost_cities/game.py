"""Lost Cities, the card game (Knizia, Kosmos, 1999)."""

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
    name="lost-cities",
    title="Lost Cities",
    version=1,
    players=(state.PLAYERS,),
    kinds=MOVE_KINDS,
    splits=("play by value", "discard by value", "play by length", "draw_pile by colour"),
    terms=terms.TERMS,
    state=state.State,
    rules=options.Rules,
    variants=options.VARIANTS,
    conflict=options.conflict,
    consequences=options.consequences,
    metrics=metrics.METRICS,
    start=rounds.start_round,
    legal_moves=turns.legal_moves,
    apply=turns.apply,
    standing=scoring.standing,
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
