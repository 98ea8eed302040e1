"""Dykes: a co-operative game for 1 to 4 players, who may not show their hands.

On your turn, lay a card of sandbags in its district, or spend any card to bail 1 out of any. Then
draw a card, and turn a wave, which raises the water in its district. After the last player's turn
the tide may come in as well. You all lose if the water tops a dyke, and win if the waves run out.

The tide is unfair on purpose: a lone player meets it after every turn, and four after every fourth.

    meeplesim train dykes --load examples/dykes.py --players all --budget 30k --save dykes.npz
    meeplesim simulate dykes --load examples/dykes.py -s learned:file=dykes.npz --players all
    meeplesim balance dykes --load examples/dykes.py -s learned:file=dykes.npz --players 1 \\
        --target win_chance=60% --vary tide_chance=0..100 --tolerance 3%
"""

import meeplesim as ms

DISTRICT = ms.Axis("district", ["harbour", "market", "meadow"])
HEIGHTS = (1, 2, 3)


def one_of_each(what: str, counts: tuple[int, ...]) -> list[dict[str, object]]:
    return [
        {"name": f"{district} {what} {height}", "count": count}
        | {"district": district, "height": height}
        for district in DISTRICT.labels
        for height, count in zip(HEIGHTS, counts, strict=True)
    ]


class Dykes(ms.Kit):
    dyke = ms.Integer(7, 1, 30, help="The most water that a district can hold.")
    hand_size = ms.Integer(3, 1, 4, help="Cards in each hand.")
    tide_chance = ms.Integer(50, 0, 100, help="Percent: the tide adds 1 to a random district.")

    bags = ms.Cards(one_of_each("bags", (5, 5, 3)))
    supply = ms.Pile(bags, seen_by="nobody")
    hand = ms.Pile(bags, seen_by="owner").per(ms.SEAT)
    used = ms.Pile(bags)

    waves = ms.Cards(one_of_each("wave", (2, 3, 2)), name="wave")
    sea = ms.Pile(waves, seen_by="nobody")
    broken = ms.Pile(waves)

    tide = ms.Die(100)
    landfall = ms.Die(range(len(DISTRICT.labels)))
    water = ms.Count(0).per(DISTRICT)
    waves_withstood = ms.Points()


def deal(state: Dykes) -> None:
    for seat in range(state.players):
        state.supply.draw(to=state.hand[seat], count=state.hand_size)


def flooded(state: Dykes) -> bool:
    return state.water.max() > state.dyke


def finish_turn(state: Dykes, seat: int, card: int, district: int, height: int) -> None:
    state.hand[seat].move(card, to=state.used)
    state.water[district] = max(0, state.water[district] - height)
    state.supply.draw(to=state.hand[seat])
    wave = state.sea.draw(to=state.broken)
    state.water[state.waves.district[wave]] += state.waves.height[wave]
    if seat == state.players - 1 and state.tide.roll() <= state.tide_chance:
        state.water[state.landfall.roll()] += 1
    state.waves_withstood[:] = len(state.broken) - flooded(state)
    state.over = flooded(state) or not state.sea
    state.end_turn()


@ms.move(card=Dykes.hand)
def lay(state: Dykes, seat: int, card: int) -> None:
    finish_turn(state, seat, card, state.bags.district[card], state.bags.height[card])


@ms.move(card=Dykes.hand, district=DISTRICT, when=lambda view, district: view.water[district] > 0)
def bail(state: Dykes, seat: int, card: int, district: int) -> None:
    finish_turn(state, seat, card, district, 1)


GAME = ms.assemble(
    Dykes,
    name="dykes",
    players=range(1, 5),
    cooperative=True,
    start=deal,
    moves=[lay, bail],
    won=lambda state, seat: not flooded(state),
)
