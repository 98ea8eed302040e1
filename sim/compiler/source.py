"""Finds a function's syntax tree in its file, and compiles a changed copy of it."""

import ast
import linecache
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from functools import lru_cache
from types import CodeType
from typing import Any

from meeplesim._src.sim.compiler.reach import codes

Definition = ast.FunctionDef | ast.Lambda


def _shape(code: CodeType) -> Any:
    """What the code does, wherever in its file it stands."""
    constants = [_shape(each) if isinstance(each, CodeType) else each for each in code.co_consts]
    return code.co_code, code.co_names, code.co_varnames, code.co_freevars, constants


def _definitions(tree: ast.Module, code: CodeType) -> Iterator[Definition]:
    around = (each for each in tree.body if (each.end_lineno or 0) >= code.co_firstlineno)
    for node in ast.walk(next(around, tree)):
        if isinstance(node, Definition) and getattr(node, "name", "<lambda>") == code.co_name:
            first = [*getattr(node, "decorator_list", ()), node][0]
            if first.lineno == code.co_firstlineno:
                yield node


@lru_cache(maxsize=16)
def _parsed(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def _compiles_to(tree: ast.Module, code: CodeType) -> bool:
    """Else the file has been edited since it ran. A notebook compiles each statement on its own."""
    for whole in (tree, *(ast.Module([each], []) for each in tree.body)):
        with suppress(SyntaxError):
            for each in codes(compile(whole, "", "exec", dont_inherit=True)):
                if each.co_firstlineno == code.co_firstlineno and _shape(each) == _shape(code):
                    return True
    return False


def _copied(node: Definition) -> ast.FunctionDef:
    node = deepcopy(node)
    body: list[ast.stmt] = [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
    (definition,) = ast.parse("def _meeplesim_function(): pass").body
    assert isinstance(definition, ast.FunctionDef)
    definition.args, definition.body = node.args, body
    return ast.fix_missing_locations(ast.copy_location(definition, node))


def recompiled(code: CodeType, change: Callable[[ast.FunctionDef], bool]) -> CodeType:
    """Compile a function again after `change`, which says whether it changed anything.

    The code is returned as it is if nothing changed, or if its source cannot be found.
    """
    tree = _parsed("".join(linecache.getlines(code.co_filename)))
    found = list(_definitions(tree, code))
    if len(found) != 1:
        return code
    definition = _copied(found[0])
    if not (change(definition) and _compiles_to(tree, code)):
        return code
    module = ast.parse(f"def outer({', '.join(code.co_freevars)}): pass")
    vars(module.body[0])["body"] = [definition]
    whole = compile(ast.fix_missing_locations(module), code.co_filename, "exec", dont_inherit=True)
    new = next(each for each in codes(whole) if each.co_name == definition.name)
    return new.replace(co_name=code.co_name, co_qualname=code.co_qualname)
