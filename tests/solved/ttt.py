"""Tic-tac-toe: a draw, so each seat's value is 50% and every game is tied."""

import meeplesim as ms

CELL = ms.Axis("cell", ["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"])
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class TicTacToe(ms.Kit):
    board = ms.Count(0, 2).per(CELL)
    marks = ms.Count(0, 9)
    victory = ms.Points()


@ms.move(cell=CELL, when=lambda view, cell: view.board[cell] == 0)
def mark(state: TicTacToe, seat: int, cell: int) -> None:
    state.board[cell] = seat + 1
    state.marks += 1
    state.over = state.marks == 9
    for a, b, c in LINES:
        if state.board[a] == seat + 1 and state.board[b] == seat + 1 and state.board[c] == seat + 1:
            state.victory[seat] = 1
            state.over = True
    state.end_turn()


GAME = ms.assemble(TicTacToe, name="ttt", players=2, moves=[mark])
