"""Cardcassonne (Wrede and Schmiel, Hans im Glück, 2009)."""

from meeplesim._src.sim.toolkit import Game

from . import flow, knowledge, metrics, options, picture, score_sheet, scoring, state, terms, words
from .cards import MOVE_KINDS, MOVES

GAME = Game(
    name="cardcassonne",
    title="Cardcassonne",
    version=1,
    players=range(2, state.MOST_PLAYERS + 1),
    kinds=MOVE_KINDS,
    splits=("claim by cards_played", "claim by round", "claim by row", "play by face"),
    terms=terms.TERMS,
    moves=MOVES,
    state=state.State,
    rules=options.Rules,
    variants=options.VARIANTS,
    assumptions=options.ASSUMPTIONS,
    conflict=options.conflict,
    consequences=options.consequences,
    metrics=metrics.METRICS,
    start=flow.start,
    legal_moves=flow.legal_moves,
    apply=flow.apply,
    standing=scoring.standing,
    tie_break=scoring.building_cards,
    sample=knowledge.sample,
    describe_move=words.describe_move,
    describe_secretly=words.describe_secretly,
    describe_effects=words.describe_effects,
    draw=picture.draw,
    freeze_round=score_sheet.freeze_round,
    itemise_round=score_sheet.itemise_round,
    default_strategy="expert",
    ladder=("random", "greedy", "expert"),
    # Later rounds are dealt afresh, so playing them out would add more noise than knowledge.
    strategy_defaults={"search": {"horizon": 1}},
)
