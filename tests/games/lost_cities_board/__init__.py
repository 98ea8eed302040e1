import pytest

pytest.register_assert_rewrite("tests.games.refereeing", "tests.games.lost_cities_board.adapter")
