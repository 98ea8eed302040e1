"""Borderlands: area majority on a map of 61 hexes, for 2 to 4 players.

Each round, the seats bid hidden gold for the first turn. Each then takes three actions: it recruits
a troop for 1 gold, or marches troops to a neighbouring hex. At the round's end a hex pays whoever
has the most troops there, and each seat's largest connected realm pays a point a hex.

meeplesim replay hex-map --load examples/hex_map.py -s settler --report map.html
"""

import meeplesim as ms

MAP = ms.hexes(5)
CENTRE = MAP["e5"]
HOMES = [MAP["e2"], MAP["e8"], MAP["b2"], MAP["h5"]]


class Borderlands(ms.Kit):
    rounds = ms.Integer(5, 1, 10, help="Rounds in a game.")
    actions = ms.Integer(3, 1, 6, help="Actions in a turn.")
    troops_at_start = ms.Integer(4, 1, 10, help="Troops in each seat's home.")

    worth = ms.Count(0, 3).per(MAP)
    troops = ms.Count(0).per(MAP, ms.SEAT)
    gold = ms.Secret(0, 99).per(ms.SEAT)
    bids = ms.Count(0).per(ms.SEAT)
    income = ms.Die([1, 2, 3])

    land = ms.Points()
    realm = ms.Points()


def set_up(state: Borderlands) -> None:
    for place in MAP:
        state.worth[place] = max(3 - MAP.distance(CENTRE, place), 0)
    for seat in range(state.players):
        state.troops[HOMES[seat], seat] = state.troops_at_start
    begin_round(state)


def begin_round(state: Borderlands) -> None:
    state.seat = state.round % state.players
    for seat in range(state.players):
        state.gold[seat] += state.income.roll(shown=False)


@ms.move(amount=range(4), together=True, when=lambda view, amount: amount <= view.gold[view.seat])
def bid(state: Borderlands, seat: int, amount: int) -> None:
    state.bids[seat] = amount


def can_recruit(view: ms.Seen, place: int) -> bool:
    return bool(view.troops[place, view.seat] > 0 and view.gold[view.seat] > 0)


@ms.move(place=MAP, when=can_recruit)
def recruit(state: Borderlands, seat: int, place: int) -> None:
    state.gold[seat] -= 1
    state.troops[place, seat] += 1


@ms.move(
    source=MAP,
    to=MAP.next_to("source"),
    count=range(1, 4),
    when=lambda view, source, count: view.troops[source, view.seat] >= count,
    in_steps=True,
)
def march(state: Borderlands, seat: int, source: int, to: int, count: int) -> None:
    state.troops[source, seat] -= count
    state.troops[to, seat] += count


def take_turns(state: Borderlands) -> None:
    """The highest bid is paid, and starts. Among equal bids, the earliest seat in turn does."""
    first = max(state.seats_from(state.seat), key=lambda seat: state.bids[seat])
    state.say(f"seat {first + 1} pays {state.bids[first]} gold to start")
    state.gold[first] -= state.bids[first]
    for seat in state.seats_from(first):
        state.ask(seat, recruit, march, times=state.actions)
    state.then(score_round)


def score_round(state: Borderlands) -> None:
    owners = [-1] * len(MAP)
    for place in MAP:
        for seat in ms.majority(state.troops[place]):
            owners[place] = seat
            state.land[seat] += state.worth[place]
    for seat in range(state.players):
        state.realm[seat] += MAP.largest_group(owners, seat)
    state.round += 1
    state.over = state.round == state.rounds
    if not state.over:
        begin_round(state)


GAME = ms.assemble(
    Borderlands,
    name="hex-map",
    players=range(2, 5),
    start=set_up,
    moves=[bid],
    after_reveal=take_turns,
)

SOURCE = ms.move_reader(GAME, "source")
TO = ms.move_reader(GAME, "to")


def has_spare_troops(view: ms.View, move: int) -> bool:
    """A march can leave this hex without giving it up."""
    return SOURCE(move) >= 0 and bool(view.table.troops[SOURCE(move), view.table.seat] > 1)


def is_empty(view: ms.View, move: int) -> bool:
    """Nobody has troops where the march goes."""
    return TO(move) >= 0 and bool(view.table.troops[TO(move)].sum() == 0)


def is_empty_and_pays(view: ms.View, move: int) -> bool:
    """The march goes to an empty hex that pays points."""
    return is_empty(view, move) and bool(view.table.worth[TO(move)] > 0)


settler = ms.like(
    "random",
    prefer=[
        "bid(amount=0)",
        has_spare_troops,
        "recruit",
        is_empty_and_pays,
        is_empty,
        "march_count(count=1)",
    ],
    name="settler",
    game=GAME,
)
