import pytest

pytest.register_assert_rewrite("tests.refereeing", "tests.lost_cities.adapter")
