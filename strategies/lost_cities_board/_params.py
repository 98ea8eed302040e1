"""The parameters of `expert`."""

from meeplesim._src.sim.toolkit import Flag, Number


class Advice:
    avoid_fifth_path = Flag(False, help="Advice: do not open all five paths.")
    field_researcher = Flag(True, help="Advice: field the researcher. Off, it stays at home.")
    researcher_in_longest = Flag(
        True, help="Advice: give the researcher the colour held most. Off, the first path."
    )
    push_researcher = Flag(
        True, help="Advice: get the researcher over the bridge. Off, it is moved like any figure."
    )
    use_arrows = Flag(True, help="Advice: steer for arrows. Off, it only takes those it meets.")
    safe_discards = Flag(True, help="Advice: discard what opponents cannot use.")
    race_artifacts = Flag(True, help="Advice: race for artifacts. Off, it ignores them.")
    time_crossing = Flag(True, help="Advice: time the crossing that ends the round.")


class Params(Advice):
    doubt = Number(0.245, 0, 0.5, help="How unsure it is of the steps that a figure will make.")
    slowness = Number(
        4.17, 0.5, 8, help="The turns that it expects each step to the bridges to take."
    )
    delay = Number(0.43, 0, 6, help="The turns that it adds to that forecast, for each player.")
    hope = Number(0.63, 0, 2, help="How much of its share of the unseen cards it counts on.")
    unopened = Number(0.308, 0, 1.5, help="How much unopened colours compete for its turns.")
    waste = Number(0.44, 0, 2, help="The share of its turns that it expects to be wasted.")
    crowding = Number(0.85, 0.01, 3, help="How much its paths compete for its turns.")
    artifact = Number(0.98, 0, 4, help="An artifact's worth, against the table's slope.")
    arrow = Number(1.7, 0, 4, help="An arrow's worth, in average steps.")
    far_tiles = Number(0.676, 0, 1.5, help="How much tiles further up a path count.")
    patience = Number(0.863, 0, 1.5, help="How much it values waiting for a better opening card.")
    open_cost = Number(3.43, -3, 6, help="What it charges for opening a path, in average steps.")
    path_cost = Number(-0.32, -2, 3, help="What it adds to that for each path already open.")
    eagerness = Number(0.042, 0, 1.5, help="How keen it is to field the researcher soon.")
    gap_cost = Number(
        0.185, -0.5, 1, help="What it charges for each value skipped, in average steps."
    )
    discard_cost = Number(1.48, -2, 5, help="What it charges for any discard, in average steps.")
    keep = Number(3.25, 0, 5, help="What it adds for a card that an open path could take.")
    keep_unopened = Number(
        0.767, 0, 1, help="The same for an unopened colour, for each card to come."
    )
    gift = Number(1.15, 0, 4, help="What it adds for a card that another player could use.")
    ending = Number(0.73, 0, 4, help="How much cutting figures short counts, in ending a round.")
    lead = Number(0.9, 0, 2, help="How much its lead counts, in ending the last round.")
    take_gap = Number(6.4, 0, 10, help="The gap below which it takes a discard.")
    take_researcher = Number(
        3.39, -3, 6, help="How much wider that may be on the researcher's path."
    )
    take_unopened = Number(18.7, 0, 20, help="How much narrower it must be in an unopened colour.")
    take_held = Number(6.4, -1, 8, help="How much each card held of that colour makes up for.")
