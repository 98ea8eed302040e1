"""A fingerprint changes with whatever can change play, and with nothing else."""

import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meeplesim._src.sim.compiler.identity import fingerprint, identify
from tests.command_line import ROOT
from tests.compiler.cells import cell

# Each makes a new `f` from the one before, which it reaches in another way.
ROUTES = [
    "def f(f=f): return f()",
    "def f(*, f=f): return f()",
    "f = (lambda g: lambda: g())(f)",
    "g# = f\ndef f(): return g#()",
    "g# = f\ndef f(): return sum(g#() for _ in 'a')",
    "g# = [f]\ndef f(): return g#[0]()",
    "g# = {'k': (f,)}\ndef f(): return g#['k'][0]()",
    "g# = {f}\ndef f(): return [*g#][0]()",
    "g# = np.array([f])\ndef f(): return g#[0]()",
    "g# = collections.deque([f])\ndef f(): return g#[0]()",
    "g# = collections.defaultdict(f)\ndef f(): return g#[0]",
    "g# = functools.partial(operator.call, f)\ndef f(): return g#()",
    "g# = functools.cache(f)\ndef f(): return g#()",
    "g# = numba.njit(f)\ndef f(): return g#()",
    "g# = numba.vectorize(f)\ndef f(): return g#()",
    "g# = np.vectorize(f)\ndef f(): return g#()",
    "g# = types.SimpleNamespace(k=f)\ndef f(): return g#.k()",
    "g# = types.ModuleType('mine')\ng#.k = f\ndef f(): return g#.k()",
    "g# = types.ModuleType('mine')\ng#.k = f\ndef f(): return getattr(g#, 'k')()",
    "def g#(): pass\ng#.k = f\ndef f(): return g#.k()",
    "class g#:\n k = staticmethod(f)\ndef f(): return g#.k()",
    "class b#:\n def k(self, f=f): return f()\nclass g#(b#): pass\ndef f(): return g#().k()",
    "class c#:\n def k(self, f=f): return f()\ng# = c#().k\ndef f(): return g#()",
    "class c#:\n k = property(lambda self, f=f: f())\ng# = c#()\ndef f(): return g#.k",
    "class c#:\n __slots__ = ('k',)\ng# = c#()\ng#.k = f\ndef f(): return g#.k()",
    "class c#(list): pass\ng# = c#()\ng#.k = f\ndef f(): return g#.k()",
    "class c#:\n def __getstate__(self): pass\ng# = c#()\ng#.k = f\ndef f(): return g#.k()",
    "class g#(NamedTuple):\n k: object = f\ndef f(): return g#().k()",
    "class g#(enum.Enum):\n K = [f]\ndef f(): return g#.K.value[0]()",
    "@dataclasses.dataclass\nclass c#:\n k: object\ng# = c#(f)\ndef f(): return g#.k()",
    "g# = dataclasses.make_dataclass('G', [('k', object, dataclasses.field(default_factory=f))])\n"
    "def f(): return g#().k",
]
HOLDERS = ["def f(): return {}", "V = {}\ndef f(): return V"]
ATOMS = st.none() | st.booleans() | st.integers() | st.text(max_size=3) | st.binary(max_size=2)
VALUES = st.recursive(
    ATOMS | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=5,
).map(repr)
EDITS = [
    ("WORTH[:1]", "WORTH[:9]"),
    ("WORTH[1:]", "WORTH[:1]"),
    ("a < b", "a <= b"),
    ("a in {1, 2}", "a in {1, 3}"),
    ("min(a, b)", "max(a, b)"),
    ("np.argmin", "np.argmax"),
    ("math.floor", "math.ceil"),
    ("0.0", "-0.0"),
    ("range(3)", "range(4)"),
]
VALUE_EDITS = [
    ("slice(1)", "slice(9)"),
    ("np.zeros(4000)", "np.zeros(4000) + (np.arange(4000) == 2000)"),
    ("np.zeros((2, 3))", "np.zeros((3, 2))"),
    ("np.zeros(1, 'i8')", "np.zeros(1, 'f8')"),
    ("np.zeros(1, [('a', 'i8')])", "np.ones(1, [('a', 'i8')])"),
    ("np.ma.array([1], mask=[0])", "np.ma.array([1], mask=[1])"),
    ("np.add", "np.subtract"),
    ("np.add.reduce", "np.subtract.reduce"),
    ("math.log", "np.log"),
    ("np.int8", "np.int16"),
    ("operator.itemgetter(0)", "operator.itemgetter(1)"),
    ("{1: 2}.get", "{1: 3}.get"),
    ("{1: 0, 2: 0}", "{2: 0, 1: 0}"),
    ("bytearray(b'a')", "bytearray(b'b')"),
    ("numba.njit(lambda: 0)", "numba.njit(lambda: 0, fastmath=True)"),
]


def program(core, routes):
    return "\n".join([core, *(each.replace("#", str(n)) for n, each in enumerate(routes))])


def hashed(source):
    function = cell(source)["f"]
    assert not identify(function, {}).unhashable
    return fingerprint(function, {})


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.sampled_from(HOLDERS),
    st.lists(VALUES, min_size=2, max_size=2, unique=True),
    st.lists(st.sampled_from(ROUTES), max_size=4),
)
def test_any_edit_by_any_route_changes_it_and_a_comment_does_not(holder, values, routes):
    before, after = (program(holder.format(value), routes) for value in values)
    assert hashed(f"# a comment\n\nUNREAD = 1\n{before}") == hashed(before) != hashed(after)


@pytest.mark.parametrize("route", ROUTES)
def test_each_route_is_followed(route):
    assert len({hashed(program(HOLDERS[1].format(value), [route])) for value in (1, 2, 1)}) == 2


@pytest.mark.parametrize(
    ("holder", "edit"),
    [*((HOLDERS[0], each) for each in EDITS), *((HOLDERS[1], each) for each in VALUE_EDITS)],
)
def test_a_small_edit_changes_it(holder, edit):
    assert hashed(holder.format(edit[0])) != hashed(holder.format(edit[1]))


@pytest.mark.parametrize(
    ("decorator", "use"),
    [("overload(stub)", "stub()"), ("overload_method(numba.types.Boolean, 'mine')", "a.mine()")],
)
def test_an_overload_is_part_of_what_calls_it(decorator, use):
    form = "def stub(): pass\n@numba.extending.{}\ndef form(*_): return lambda *_: {}\n"
    caller = f"def f(a): return {use}"
    assert hashed(form.format(decorator, 1) + caller) != hashed(form.format(decorator, 2) + caller)


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("V = (n for n in 'ab')\ndef f(): return next(V)", "V in f(), a generator"),
        ("V = pathlib.Path('w.txt')\ndef f(): return V.read_text()", "a file that may change"),
        ("def f(): return open('w.txt').read()", "open in f()"),
        ("def f(): return np.load('w.npy')", "np.load in f()"),
        ("def f(): return globals()['V']", "globals in f()"),
        ("def f():\n import helpers\n return helpers.V", "helpers in f()"),
    ],
)
def test_what_has_no_content_is_named(source, told):
    (doubt,) = identify(cell(source)["f"], {}).unhashable
    assert told in doubt


def test_it_is_the_same_in_every_process():
    core = "V = {'a', 'b', 'c', ('d', 1)}\ndef f(): return V, 'x' in {'x', 'y', 'z'}"
    source = program(core, ROUTES)
    script = f"from tests.compiler.test_identity import hashed; print(hashed({source!r}))"
    settings = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=settings)
    assert printed.decode().strip() == hashed(source)
