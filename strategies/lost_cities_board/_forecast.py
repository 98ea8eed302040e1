"""How `expert` forecasts the rest of a round, and what it expects each path to score."""

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.toolkit import (
    Axis,
    Count,
    Real,
    SetOf,
    YesNo,
    highest,
    lowest,
    members,
    without,
)

from ._params import Params
from ._table import count, held, onward, steps_to_end

_STEPS = lc.LAST_STEP + 4  # a card played on the last step is still worth a bonus step
_LONGEST_REACH = 8
_FEWEST_ARTIFACTS, _MOST_ARTIFACTS = 0.3, 0.9
"""Of its fair share of the artifacts still to be laid out."""


class Memory:
    # These follow from the rules alone.
    unit = Real()  # the points of an average step
    outlook = Real().per(Axis("steps to come", _LONGEST_REACH + 2), Axis("step", _STEPS + 2))
    claim_on_turns = Real().per(Axis("step", lc.LAST_STEP + 1))  # of a card for such a path
    # These hold until an artifact is taken or the round ends.
    rounds_studied = Count()
    artifact_spaces = Count()
    tile_worth = Real().per(Axis("tile", lc.POINT_TILE + 1))
    tiles_up_to = Real().per(lc.COLOUR, Axis("step", _STEPS + 1))
    # These hold for one decision.
    turns = Real()  # its own, until the round ends
    draw_chance = Real()  # of any one unseen card
    pace = Real()  # steps for each card of supply
    unseen = SetOf(lc.CARD_KIND)
    unseen_pairs = SetOf(lc.CARD_KIND)
    ahead = SetOf(lc.CARD_KIND).per(lc.COLOUR)  # the cards that the path could take
    rising = YesNo().per(lc.COLOUR)
    supply = Real().per(lc.COLOUR)  # of those cards


View = lc.View[Params, Memory]


def _study_steps(view: View) -> None:
    rules, outlook, doubt = view.rules, view.memory.outlook, view.params.doubt
    climb = 0
    for step in range(1, lc.LAST_STEP):
        climb += abs(rules.step_points[step] - rules.step_points[step - 1])
    for step in range(lc.LAST_STEP + 1):
        view.memory.claim_on_turns[step] = 1 if step else view.params.unopened
    view.memory.unit = max(climb, 1) / (lc.LAST_STEP - 1)
    for step in range(_STEPS + 2):
        for reach in range(_LONGEST_REACH + 2):
            outlook[reach, step] = lc.step_points(rules, min(step, lc.LAST_STEP))
    for reach in range(1, _LONGEST_REACH + 2):
        for step in range(1, lc.LAST_STEP):
            nearer = outlook[reach - 1]
            further = (1 - 2 * doubt) * nearer[step + 1] + doubt * (nearer[step] + nearer[step + 2])
            outlook[reach, step] = max(further, nearer[step])


def _artifact_worth(view: View) -> float:
    """The table's slope, over the numbers of artifacts with which the seat may end."""
    table, rules = view.table, view.rules
    to_come = rules.artifact_tiles * (rules.rounds - table.round) / rules.players
    fewest = table.artifacts[table.seat] + int(to_come * _FEWEST_ARTIFACTS)
    most = table.artifacts[table.seat] + int(to_come * _MOST_ARTIFACTS) + 1
    return (lc.artifact_points(rules, most) - lc.artifact_points(rules, fewest)) / (most - fewest)


def _study_tiles(view: View) -> None:
    table, memory, params = view.table, view.memory, view.params
    worth, memory.artifact_spaces = memory.tile_worth, table.artifact_spaces
    worth[lc.ARTIFACT] = params.race_artifacts * params.artifact * _artifact_worth(view)
    worth[lc.ARROW] = params.use_arrows * params.arrow * memory.unit
    for colour in range(lc.COLOURS):
        total = 0.0
        for step in range(1, lc.LAST_STEP + 1):
            total += worth[table.tile[colour, step]] + table.tile_points[colour, step]
            memory.tiles_up_to[colour, step] = total
        for step in range(lc.LAST_STEP + 1, _STEPS + 1):
            total += worth[lc.ARROW]
            memory.tiles_up_to[colour, step] = total


def _cross_off_artifacts(view: View) -> None:
    memory, gone = view.memory, without(view.memory.artifact_spaces, view.table.artifact_spaces)
    memory.artifact_spaces = view.table.artifact_spaces
    worth = memory.tile_worth[lc.ARTIFACT]
    for space in members(gone):
        step, colour = lc.step_of_space(space), lc.path_of_space(space)
        for later in range(step, _STEPS + 1):
            memory.tiles_up_to[colour, later] -= worth


def _study_board(view: View) -> None:
    """Only what has changed since the seat's last turn."""
    table, memory = view.table, view.memory
    if memory.rounds_studied == 0:
        _study_steps(view)
    if memory.rounds_studied <= table.round:
        _study_tiles(view)
        memory.rounds_studied = table.round + 1
    _cross_off_artifacts(view)


def _choose_direction(view: View, colour: int) -> None:
    table, memory = view.table, view.memory
    cards, last = lc.cards_of_colour(colour), table.last_card[table.seat, colour]
    rising = table.direction[table.seat, colour] == lc.RISING
    if table.step[table.seat, colour] == 0:
        mine = view.me.cards & cards
        top = lowest(mine) if view.rules.start_with_lowest else highest(mine)
        rising = lowest(mine) + top <= 2 * lc.card(colour, 0) + lc.HIGHEST_VALUE
    elif table.direction[table.seat, colour] == lc.UNDECIDED:
        above, below = onward(cards, last, rising=True), onward(cards, last, rising=False)
        rising = supply(view, above) >= supply(view, below)
        memory.ahead[colour] = above if rising else below
    memory.rising[colour] = rising


def supply(view: View, cards: int) -> float:
    """How many of these cards the seat holds or can expect to draw."""
    memory = view.memory
    return held(view, cards) + memory.draw_chance * count(memory.unseen, memory.unseen_pairs, cards)


def look_ahead(view: View) -> None:
    """Fill the memory in for this decision."""
    table, rules, memory, params = view.table, view.rules, view.memory, view.params
    _study_board(view)
    by_bridge = params.slowness * steps_to_end(table, rules) + params.delay * rules.players
    memory.turns = min(table.deck_left - 1.0, by_bridge) / rules.players

    memory.unseen, memory.unseen_pairs = lc.unseen_cards(view)
    hidden = table.deck_left + rules.removed_cards + (rules.players - 1) * rules.hand_size
    memory.draw_chance = params.hope * memory.turns / hidden

    usable, wanted = table.advancing[table.seat] | table.unopened[table.seat], 0.0
    for colour in range(lc.COLOURS):
        memory.ahead[colour], memory.rising[colour] = usable & lc.cards_of_colour(colour), True
    if rules.direction == lc.EITHER:
        for colour in range(lc.COLOURS):
            _choose_direction(view, colour)
    for colour in range(lc.COLOURS):
        memory.supply[colour] = supply(view, memory.ahead[colour])
        wanted += memory.supply[colour] * memory.claim_on_turns[table.step[table.seat, colour]]
    memory.pace = memory.turns / (memory.turns * params.waste + wanted * params.crowding + 0.01)


def prospect(view: View, colour: int, step: int, cards: float) -> tuple[float, float]:
    """A figure's expected points with so many cards to come, and those of the tiles ahead."""
    memory = view.memory
    reach = min(cards * memory.pace, _LONGEST_REACH)
    whole = int(reach)
    part = reach - whole
    near, far = memory.outlook[whole, step], memory.outlook[whole + 1, step]
    last = min(step + whole, _STEPS - 1)
    up_to = memory.tiles_up_to[colour]
    tiles = up_to[last] + part * (up_to[last + 1] - up_to[last]) - up_to[step]
    return near + part * (far - near), tiles * view.params.far_tiles
