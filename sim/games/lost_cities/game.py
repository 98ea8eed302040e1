"""Lost Cities, the card game (Knizia, Kosmos, 1999)."""

from sim.toolkit import Game, Metric

from . import knowledge, options, picture, rounds, score_sheet, scoring, state, turns, words
from .cards import MOVE_KINDS
from .state import EXPEDITIONS_OPENED

METRICS = (
    Metric(
        "expeditions_opened",
        "The share of a player's rounds in which they open so many expeditions.",
        total="expeditions_opened",
        per="round",
        unit="rate",
        by=EXPEDITIONS_OPENED.labels,
        by_title="expeditions opened",
    ),
    Metric(
        "expedition_points",
        "A player's points in a round with so many expeditions.",
        total="expedition_points",
        per="expeditions_opened",
        unit="points",
        by=EXPEDITIONS_OPENED.labels,
        by_title="expeditions opened",
    ),
    Metric(
        "expedition_length",
        "The cards in an opened expedition, wagers included.",
        total="cards_played",
        per="expeditions",
    ),
    Metric(
        "wagered_expeditions",
        "The share of opened expeditions that have a wager.",
        total="wagered_expeditions",
        per="expeditions",
        unit="rate",
    ),
    Metric(
        "long_expeditions",
        "The share of opened expeditions that are long enough for the bonus.",
        total="long_expeditions",
        per="expeditions",
        unit="rate",
    ),
    Metric(
        "losing_expeditions",
        "The share of opened expeditions that score below 0.",
        total="losing_expeditions",
        per="expeditions",
        unit="rate",
    ),
    Metric(
        "pile_draws",
        "The share of a player's draws that take a discard.",
        total="pile_draws",
        per="turns_taken",
        unit="rate",
    ),
)

GAME = Game(
    name="lost-cities",
    title="Lost Cities",
    version=1,
    players=(state.PLAYERS,),
    kinds=MOVE_KINDS,
    state=state.State,
    rules=options.Rules,
    variants=options.VARIANTS,
    conflict=options.conflict,
    consequences=options.consequences,
    metrics=METRICS,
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
