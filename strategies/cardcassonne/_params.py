"""The parameters of `expert`."""

from meeplesim._src.sim.toolkit import Number


class Params:
    claim_at = Number(-0.58, -2, 7, help="The worth, in ordinary cards, that a claim needs.")
    per_card = Number(0.309, -0.4, 0.8, help="How much more it needs for each card in its hand.")
    per_share = Number(0.531, -0.3, 0.7, help="And for each turn left in the round, per meeple.")
    per_rival = Number(0.066, -1.2, 0.6, help="And for each rival meeple that is left.")
    last_rival = Number(0.82, -2, 3, help="And if only one rival meeple is left.")
    fallback = Number(0.461, -0.4, 1.2, help="How much a good second row makes it wait.")
    leavings = Number(0.178, -0.3, 0.5, help="How much the two poorest rows make it wait.")
    threat = Number(0.627, 0, 1.2, help="How far it times its claim by a row's worth to rivals.")
    denial = Number(0.85, 0, 2, help="How much it prefers the row that its rivals want.")
    rivals_claim_at = Number(5.23, 0, 10, help="The worth at which it expects rivals to claim.")
    doubt = Number(1.21, 0.2, 10, help="How vague that expectation is, in ordinary cards.")
    build = Number(1.98, 0, 5, help="How much it likes to raise the row that it hopes to take.")
    spoil = Number(2.81, 0, 6, help="How much it avoids adding to a row that a rival may take.")
    feed = Number(0.17, -1, 2, help="How much it avoids adding to any row while rivals wait.")
    hoard = Number(-1.42, -3, 2, help="How much it keeps cards back for its own claim.")
    bluff = Number(1.25, -1, 3, help="How much it likes a hidden card to flatter its row.")
    after_claim = Number(1.38, 0, 6, help="After its claim: how much it shuns the richer rows.")
    face_down = Number(0.695, 0, 1.5, help="A hidden card's worth, in off-colour cards.")
    herd_future = Number(0.48, 0, 3, help="How much an animal is worth to later rounds.")
    wild_animal = Number(1.07, 0, 2, help="A wild animal's worth, against the best animal's.")
    set_future = Number(0.81, 0, 3, help="A building's worth to sets that are yet to be made.")
    set_doubt = Number(1.21, 0, 2, help="How little a building's present worth counts early on.")
    rival_building = Number(0.76, 0, 2, help="A building's worth to rivals; 1 is a full set's.")
    wild_building = Number(1.2, 0, 3, help="A wild building's worth, against the best one's.")
