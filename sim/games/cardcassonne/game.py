"""Cardcassonne (Wrede and Schmiel, Hans im Glück, 2009)."""

from sim.toolkit import Game, Metric

from . import flow, knowledge, options, picture, score_sheet, scoring, state, words
from .cards import MOVE_KINDS, MOVES
from .state import CLAIM_TURN

METRICS = (
    Metric(
        "claim_timing",
        "The share of meeples placed after so many of the player's own cards.",
        total="claims",
        per="round",
        unit="rate",
        by=CLAIM_TURN.labels,
        by_title="cards played before the claim",
    ),
    Metric(
        "claim_points",
        "What a claim made after so many cards adds to the standing, the chest included.",
        total="claim_points",
        per="claims",
        unit="points",
        by=CLAIM_TURN.labels,
        by_title="cards played before the claim",
    ),
    Metric(
        "empty_claims",
        "The share of claims that take no card.",
        total="empty_claims",
        per="round",
        unit="rate",
    ),
    Metric(
        "off_colour_cards",
        "Off-colour cards in a claim, on average.",
        total="off_colour_cards",
        per="round",
    ),
    Metric(
        "off_colour_cashed",
        "The share of claimed off-colour animals and buildings that are cashed.",
        total="off_colour_cashed",
        per="off_colour_choices",
        unit="rate",
    ),
    Metric(
        "starter_advantage",
        "How many more points a round's starter gains in it than the average other player.",
        total="starter_lead",
        per="starter_rivals",
        unit="points",
    ),
)

GAME = Game(
    name="cardcassonne",
    title="Cardcassonne",
    version=1,
    players=range(2, state.MOST_PLAYERS + 1),
    kinds=MOVE_KINDS,
    moves=MOVES,
    state=state.State,
    rules=options.Rules,
    variants=options.VARIANTS,
    assumptions=options.ASSUMPTIONS,
    conflict=options.conflict,
    consequences=options.consequences,
    metrics=METRICS,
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
