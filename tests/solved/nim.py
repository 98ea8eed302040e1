"""Nim: whoever takes the last stone wins. Seat 1 wins exactly when the heaps' XOR is not 0."""

import meeplesim as ms

HEAP = ms.Axis("heap", ["a", "b", "c", "d"])


class Nim(ms.Kit):
    heaps = ms.IntegerList([1, 3, 5, 7], 0, 15, longest=4, help="The heaps at the start.")
    stones = ms.Count(0, 15).per(HEAP)
    victory = ms.Points()


def lay_out(state: Nim) -> None:
    for heap in range(4):
        state.stones[heap] = state.heaps[heap]


@ms.move(heap=HEAP, count=range(1, 16), when=lambda view, heap, count: count <= view.stones[heap])
def take(state: Nim, seat: int, heap: int, count: int) -> None:
    state.stones[heap] -= count
    if state.stones[0] + state.stones[1] + state.stones[2] + state.stones[3] == 0:
        state.victory[seat] += 1
        state.over = True
    state.end_turn()


GAME = ms.assemble(Nim, name="nim", players=2, start=lay_out, moves=[take])
