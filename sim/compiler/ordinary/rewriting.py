"""Rewrites users' functions: generators become loops, and written-out tables become constants."""

import ast
from contextlib import suppress
from copy import deepcopy
from types import CodeType, FunctionType
from typing import Any

from numba import types
from numba.core.errors import TypingError
from numba.core.ir import Loc
from numba.extending import intrinsic

from meeplesim._src.sim.compiler.diagnosis import OUR_WORDS
from meeplesim._src.sim.compiler.reach import built_ins_read
from meeplesim._src.sim.compiler.source import recompiled

_BEST = """
found, best, best_rank = False, None, None
for _ in LOOP:
    item = ITEM
    rank = KEY
    if not found or rank {} present(best_rank):
        found, best, best_rank = True, item, rank
if not found:
    return DEFAULT
return present(best)
"""
_SORTED = """
kept, ranks = [], []
for _ in LOOP:
    item = ITEM
    kept.append(item)
    ranks.append(KEY)
return in_order(kept, ranks, REVERSE)
"""
_LOOPS = {
    "sum": "total = DEFAULT\nfor _ in LOOP:\n total = total + ITEM\nreturn total",
    "any": "for _ in LOOP:\n if ITEM:\n  return True\nreturn False",
    "all": "for _ in LOOP:\n if not ITEM:\n  return False\nreturn True",
    "next": "for _ in LOOP:\n return ITEM\nreturn DEFAULT",
    "max": _BEST.format(">"),
    "min": _BEST.format("<"),
    "sorted": _SORTED,
}
_OWN_NAMES = {"found", "item", "rank", "best", "best_rank", "total", "present"}
_OWN_NAMES |= {"kept", "ranks", "in_order"}
_KEYWORDS = {"sum": {"start"}, "max": {"key", "default"}, "min": {"key", "default"}}
_KEYWORDS |= {"sorted": {"key", "reverse"}}
_PREFIX = "_meeplesim_"


@intrinsic
def _present(typing: Any, value: Any) -> Any:
    """A value that started as None, and is so no longer."""
    kind = value.type if isinstance(value, types.Optional) else value
    return None if kind == types.none else (kind(kind), lambda *generating: generating[-1][0])


def _in_order(items: list[Any], ranks: list[Any], reverse: bool) -> list[Any]:
    """Python's sort keeps items of equal rank in their order, and numba's does not."""
    step = -1 if reverse else 1
    pairs = sorted([(ranks[place], step * place) for place in range(len(items))])
    return [items[step * place] for _, place in pairs[::step]]


def _refuse_kept_generators(definition: ast.FunctionDef, file: str) -> None:
    """A generator is compiled as a list. That is the same only if it is read once."""
    names = [node for node in ast.walk(definition) if isinstance(node, ast.Name)]
    for node in ast.walk(definition):
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.GeneratorExp):
            name = getattr(node.targets[0], "id", "")
            uses = [type(each.ctx) for each in names if each.id == name]
            if uses.count(ast.Load) > uses.count(ast.Store):
                problem = f"{name} is a generator, which is empty once it has been used"
                advice = "make it a list, in [...]"
                raise TypingError(f"{OUR_WORDS}{problem}; {advice}", loc=Loc(file, node.lineno))


def _name(name: str, context: type = ast.Load) -> ast.Name:
    return ast.Name(name, context())


def _binds_in_a_generator(node: ast.AST) -> bool:
    generators = (each for each in ast.walk(node) if isinstance(each, ast.GeneratorExp))
    return any(isinstance(part, ast.NamedExpr) for each in generators for part in ast.walk(each))


class _Filler(ast.NodeTransformer):
    """Fills one of `_LOOPS` in."""

    def __init__(self, function: str, source: ast.GeneratorExp, given: dict[str, ast.expr]) -> None:
        item, key = _name(f"{_PREFIX}item"), given.get("key")
        self._function, self._loops = function, source.generators
        self._parts = {
            "ITEM": source.elt,
            "KEY": ast.Call(key, [item], []) if key else item,
            "REVERSE": given.get("reverse", ast.Constant(False)),
            "DEFAULT": given.get("default", ast.Constant(0) if function == "sum" else None),
        }

    def visit_Name(self, node: ast.Name) -> Any:
        node.id = _PREFIX * (node.id in _OWN_NAMES) + node.id
        return self._parts.get(node.id) or node

    def visit_Return(self, node: ast.Return) -> Any:
        if getattr(node.value, "id", "") == "DEFAULT" and self._parts["DEFAULT"] is None:
            return ast.parse(f"raise ValueError('{self._function}() found no item')").body[0]
        return self.generic_visit(node)

    def visit_For(self, node: ast.For) -> Any:
        body = [self.visit(statement) for statement in node.body]
        for loop in reversed(self._loops):
            for condition in reversed(loop.ifs):
                body = [ast.If(condition, body, [])]
            body = [ast.For(loop.target, loop.iter, body, [], None)]
        return body[0]


class _Rewriter(ast.NodeTransformer):
    """A loop becomes a function before its statement, which numba inlines."""

    def __init__(self, built_ins: set[str]) -> None:
        self.constants: dict[str, Any] = {f"{_PREFIX}present": _present}
        self.has_changed = False
        self._built_ins, self._count = built_ins, 0
        self._before: list[ast.stmt] = []
        self._bound: list[str] = []
        """By the lambdas and comprehensions around, whose names a function before them lacks."""

    def _new_name(self) -> str:
        self.has_changed, self._count = True, self._count + 1
        return f"{_PREFIX}{self._count}"

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Call | ast.GeneratorExp) and _binds_in_a_generator(node):
            return node  # a loop of its own would keep the name to itself
        before, bound = self._before, self._bound
        if isinstance(node, ast.stmt):
            self._before, self._bound = [], []
        elif isinstance(node, ast.Lambda):
            self._bound = [*bound, *(each.arg for each in node.args.args)]
        elif isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            targets = (each for loop in node.generators for each in ast.walk(loop.target))
            self._bound = [*bound, *(each.id for each in targets if isinstance(each, ast.Name))]
        found = super().visit(node)
        if isinstance(node, ast.stmt):
            found = [*self._before, found]
        self._before, self._bound = before, bound
        return found

    def _constant(self, node: ast.expr, kinds: Any) -> ast.expr:
        with suppress(ValueError, TypeError):
            has_text = any(isinstance(getattr(n, "value", 0), str) for n in ast.walk(node))
            if isinstance(node, kinds) or (isinstance(node, ast.Tuple) and has_text):
                value = ast.literal_eval(node)
                name = self._new_name()
                self.constants[name] = list(value) if isinstance(value, tuple) else value
                return ast.copy_location(_name(name), node)
        return node

    def visit_Compare(self, node: ast.Compare) -> Any:
        if isinstance(node.ops[-1], ast.In | ast.NotIn):
            node.comparators[-1] = self._constant(
                node.comparators[-1], ast.Set | ast.List | ast.Dict
            )
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        node.value = self._constant(node.value, ast.List | ast.Dict)
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> Any:
        """`items.sort(key=...)` becomes `items[:] = sorted(items, key=...)`."""
        call: Any = node.value
        method = getattr(call, "func", None)
        if isinstance(method, ast.Attribute) and method.attr == "say":
            return self._without_its_words(node, call)
        is_sort = isinstance(method, ast.Attribute) and method.attr == "sort"
        if not (is_sort and any(each.arg == "key" for each in call.keywords)):
            return self.generic_visit(node)
        self._built_ins.add("sorted")
        whole = ast.Subscript(deepcopy(call.func.value), ast.Slice(), ast.Store())
        in_order = ast.copy_location(
            ast.Call(_name("sorted"), [call.func.value], call.keywords), node
        )
        return self.generic_visit(ast.copy_location(ast.Assign([whole], in_order), node))

    def _without_its_words(self, node: ast.Expr, call: ast.Call) -> ast.Expr:
        """What `state.say` says is worked out only for a replay, which runs as plain Python."""
        self.has_changed = True
        call.args = []
        call.keywords = []
        return node

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> Any:
        self.has_changed = True
        return self.generic_visit(ast.copy_location(ast.ListComp(node.elt, node.generators), node))

    def visit_SetComp(self, node: ast.SetComp) -> Any:
        self.has_changed = True
        items = ast.copy_location(ast.ListComp(node.elt, node.generators), node)
        self.generic_visit(items)
        return ast.copy_location(ast.Call(_name("set"), [items], []), node)

    def visit_Call(self, node: ast.Call) -> Any:
        function = getattr(node.func, "id", "")
        if function not in self._built_ins or not node.args:
            return self.generic_visit(node)
        source, *more = node.args
        if function == "reversed":
            self.has_changed = True
            backwards = ast.Slice(step=ast.Constant(-1))
            items = ast.Subscript(ast.Call(_name("list"), [source], []), backwards, ast.Load())
            return self.generic_visit(ast.copy_location(items, node))
        given = {str(each.arg): each.value for each in node.keywords}
        if function not in _LOOPS or given.keys() - _KEYWORDS.get(function, set()):
            return self.generic_visit(node)
        if function == "sorted":
            if "key" not in given:
                return self.generic_visit(node)
            self.constants[f"{_PREFIX}in_order"] = _in_order
        if more and function in ("max", "min"):
            source, more = ast.Tuple(node.args, ast.Load()), []
        if not isinstance(source, ast.GeneratorExp):
            if not given and function not in ("any", "all"):
                return self.generic_visit(node)
            each = ast.comprehension(_name(f"{_PREFIX}each", ast.Store), source, [], 0)
            source = ast.GeneratorExp(_name(f"{_PREFIX}each"), [each])
        if more or "start" in given:
            given["default"] = more[0] if more else given["start"]
        return self._as_a_loop(node, function, source, given)

    def _as_a_loop(
        self, node: ast.Call, function: str, source: ast.GeneratorExp, given: dict[str, ast.expr]
    ) -> ast.expr:
        name, outermost = self._new_name(), source.generators[0]
        used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        passed = {each: _name(each) for each in self._bound if each in used}
        arguments: dict[str, ast.expr] = {**passed, f"{_PREFIX}items": self.visit(outermost.iter)}
        outermost.iter = _name(f"{_PREFIX}items")
        (definition,) = ast.parse(f"def {name}({', '.join(arguments)}): pass").body
        template = ast.parse(_LOOPS[function])
        for each in (*ast.walk(definition), *ast.walk(template)):
            ast.copy_location(each, node)
        vars(definition)["body"] = _Filler(function, source, given).visit(template).body
        for each in ast.walk(definition):
            if isinstance(each, ast.Raise):
                for part in ast.walk(each):
                    ast.copy_location(part, node)
        self._before += self.visit(ast.fix_missing_locations(definition))
        return ast.copy_location(ast.Call(_name(name), list(arguments.values()), []), node)


def rewritten(function: FunctionType) -> tuple[CodeType, dict[str, Any]]:
    """Code that numba can compile, and the new globals that it reads."""
    rewriter = _Rewriter(built_ins_read(function))

    def rewrite(definition: ast.FunctionDef) -> bool:
        _refuse_kept_generators(definition, function.__code__.co_filename)
        rewriter.visit(definition)
        return rewriter.has_changed

    code = recompiled(function.__code__, rewrite)
    return code, {} if code is function.__code__ else rewriter.constants
