"""What a chest of buildings scores."""

from .options import Rules

_BELOW_ANY_SCORE = -(10**18)


def _largest_first(a: int, b: int, c: int, d: int) -> tuple[int, int, int, int]:
    a, b, c, d = max(a, b), min(a, b), max(c, d), min(c, d)
    a, c, b, d = max(a, c), min(a, c), max(b, d), min(b, d)
    return a, max(b, c), min(b, c), d


def _set_points(rules: Rules, counts: tuple[int, int, int, int]) -> int:
    """Lay buildings out in sets, one of each kind that is left. The largest count comes first."""
    most, second, third, fewest = counts
    singles, pairs, triples, full_sets = most - second, second - third, third - fewest, fewest
    points = rules.building_points
    return singles * points[0] + pairs * points[1] + triples * points[2] + full_sets * points[3]


def _larger_sets_gain_more(rules: Rules) -> bool:
    """If so, as in the published table, a wild building does best as the rarest kind."""
    points = rules.building_points
    return points[0] <= points[1] - points[0] <= points[2] - points[1] <= points[3] - points[2]


def chest_points(rules: Rules, blue: int, yellow: int, red: int, green: int, wild: int) -> int:
    """What so many buildings of each kind score, the wild ones taking the best kinds."""
    if _larger_sets_gain_more(rules):
        most, second, third, fewest = _largest_first(blue, yellow, red, green)
        for _ in range(wild):
            most, second, third, fewest = _largest_first(most, second, third, fewest + 1)
        return _set_points(rules, (most, second, third, fewest))
    # A house rule can make any set the most valuable, so every way is tried.
    best = _BELOW_ANY_SCORE
    for as_blue in range(wild + 1):
        for as_yellow in range(wild + 1 - as_blue):
            for as_red in range(wild + 1 - as_blue - as_yellow):
                as_green = wild - as_blue - as_yellow - as_red
                counts = _largest_first(
                    blue + as_blue, yellow + as_yellow, red + as_red, green + as_green
                )
                best = max(best, _set_points(rules, counts))
    return best
