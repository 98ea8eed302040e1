import meeplesim as ms
from meeplesim import cardcassonne as cc


@ms.strategy("cardcassonne", params={"enough": ms.Integer(5, 1, 12, help="Cards worth a claim.")})
def snatcher(view: ms.View) -> int:
    """Claims the first row that has enough cards."""
    if view.table.phase != cc.TURN or not view.me.cards:
        return ms.random_move(view)
    for row in range(cc.ROWS):
        is_long = view.table.unclaimed[row].size >= view.params.enough
        if is_long and ms.is_legal(view, cc.claim(row)):
            return cc.claim(row)
    return cc.random_play(view)
