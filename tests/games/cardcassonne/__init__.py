import pytest

pytest.register_assert_rewrite("tests.games.refereeing", "tests.games.cardcassonne.adapter")
