"""Finds users' functions of a view and a move, which name kinds of move and columns of a log."""

from typing import Any

from meeplesim._src.analysis.request.arguments import Request, listed
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.move_rules.gauges import (
    OfFunction,
    names_taken,
    of_function,
)
from meeplesim._src.strategies.advised import functions_in, loaded_functions


def names_and_functions(
    request: Request, given: Any, what: str
) -> tuple[list[str], dict[str, OfFunction]]:
    """Return the given texts and functions as names, and every function that a text may use.

    They come from the notebook or script, from loaded files and from `given`; the later wins. None
    may take a name from the game.
    """
    taken = names_taken(request.game)
    passed = dict[str, Any]()
    texts = []
    for each in [given] if callable(given) else listed(given):
        function = getattr(each, "py_func", each)
        name = each if isinstance(each, str) else getattr(function, "__name__", "")
        texts.append(name)
        if isinstance(each, str):
            continue
        if not (callable(function) and name.isidentifier()):
            raise InputError(f"a {what} is a text, or a function made with def, not {each!r}")
        if name in taken or passed.setdefault(name, function) is not function:
            raise InputError(f"the name {name} is taken; give the function another")
    loaded = loaded_functions()
    functions = functions_in("__main__") | loaded | passed
    from_python = (functions.keys() - loaded.keys() - taken) | passed.keys()
    request.needs_python |= any(name in text for name in from_python for text in texts)
    free = {name: each for name, each in functions.items() if name not in taken}
    return texts, {name: of_function(name, each, request.plain) for name, each in free.items()}
