"""What all tests share."""

import pytest

from sim import games
from strategies import catalogue


@pytest.fixture(autouse=True)
def forget_loaded_files():
    """A game or a strategy that one test loads must not turn up in the next."""
    registries = (games._users_games, catalogue._users_strategies)
    before = [dict(registry) for registry in registries]
    yield
    for registry, contents in zip(registries, before, strict=True):
        registry.clear()
        registry.update(contents)
