import pytest

pytest.register_assert_rewrite("tests.refereeing", "tests.cardcassonne.adapter")
