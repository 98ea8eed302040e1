"""Links the LLVM code of many small functions, and optimises it once.

numba would optimise each function and generate its machine code, and then do both again in every
caller. Here a helper stays as LLVM bitcode until the entry point that reaches it is compiled.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, NamedTuple

from llvmlite import binding
from numba import config
from numba.core import cgutils
from numba.core.codegen import JITCodeLibrary
from numba.core.runtime import rtsys

from meeplesim._src.sim.compiler.cache import symbols_needed

_PYTHON_WRAPPER = "_ZN7cpython"
_HIGHEST_LEVEL = 2
"""Level 3 takes a third longer to optimise, and its games are no faster."""


class Unit(NamedTuple):
    """The LLVM code of one of our functions, with any of numba's own code that it calls."""

    bitcode: bytes
    functions: tuple[str, ...]
    """The symbols that other units may call."""
    variables: tuple[str, ...]
    needs: tuple[str, ...]
    """The symbols that it expects from other units, or from the process."""


def _pass_builder(machine: Any, level: int) -> Any:
    options = binding.create_pipeline_tuning_options(speed_level=level)
    # Over four rows or five seats, setting a vector loop up costs more than it saves.
    options.loop_vectorization = options.slp_vectorization = False
    return binding.create_pass_builder(machine, options)


def _simplify(function: Any, machine: Any) -> None:
    """A quick first optimisation, which leaves less to do in each place where it is inlined."""
    builder = _pass_builder(machine, 1)
    passes = builder.getFunctionPassManager()
    passes.add_refprune_pass()
    passes.run(function, builder)


def _optimise(module: Any, machine: Any, level: int) -> None:
    builder = _pass_builder(machine, level)
    passes = builder.getModulePassManager()
    passes.add_refprune_pass()
    passes.run(module, builder)


def _linked(units: Iterable[Unit]) -> Any:
    """Link in pairs, since each link takes time in proportion to both modules."""
    modules = [binding.parse_bitcode(unit.bitcode) for unit in units]
    while len(modules) > 1:
        first, second, *others = modules
        first.link_in(second)
        modules = [*others, first]
    return modules[0]


class HelperLibrary(JITCodeLibrary):
    """The LLVM code of a function and of all that it calls. It can be linked, but not run."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.units: dict[Unit, None] = {}
        """An ordered set."""
        self._from_numba: dict[Any, None] = {}

    def add_linking_library(self, library: Any) -> None:
        if isinstance(library, HelperLibrary) and library is not self:
            self.units |= library.units
        elif library is not rtsys.library:
            self._from_numba[library] = None

    def add_ir_module(self, source: Any, *, simplify: bool = True) -> None:
        parsed = binding.parse_assembly(cgutils.normalize_ir_text(str(source)))
        parsed.verify()
        functions = [each for each in source.functions if not each.is_declaration]
        for function in functions if simplify else ():
            _simplify(parsed.get_function(function.name), self._codegen._tm)
        exported = tuple(each.name for each in functions if not each.linkage)
        module = binding.parse_assembly("")
        module.link_in(parsed)  # which leaves out the variables that are no longer used
        while self._from_numba:
            library, _ = self._from_numba.popitem()
            module.link_in(library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            # numba numbers its symbols from 1 in every process, so two cached units could use one
            # symbol for different code.
            is_numbas = function.name.startswith(("_ZN", "cfunc.")) and not function.is_declaration
            if is_numbas and function.name not in exported:
                function.linkage = "internal"
        variables = tuple(each.name for each in module.global_variables)
        unit = Unit(module.as_bitcode(), exported, variables, tuple(symbols_needed(module)))
        self.units[unit] = None

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda name, environment: None)

    def _get_module_for_linking(self) -> Any:
        """For a caller that numba compiles in its own way, such as an overload."""
        module = _linked(self.units)
        for unit in self.units:
            for name in unit.functions:
                module.get_function(name).linkage = "linkonce_odr"
        return module


@contextmanager
def _keeping_conditional_moves() -> Iterator[None]:
    """On x86, LLVM turns some into branches, which hang on the cards and cannot be predicted.

    The switch is global, so it is set back to its default before numba's lock is released.
    """
    binding.set_option("meeplesim", "-x86-cmov-converter=0")
    try:
        yield
    finally:
        binding.set_option("meeplesim", "-x86-cmov-converter=1")


class EntryLibrary(JITCodeLibrary):
    """The machine code of an entry point, with all its helpers inside."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.enable_object_caching()
        self._parts = HelperLibrary(codegen, name)
        self._exported: set[str] = set()

    def add_linking_library(self, library: Any) -> None:
        self._parts.add_linking_library(library)

    def add_ir_module(self, source: Any) -> None:
        for function in source.functions:
            if function.name.startswith(_PYTHON_WRAPPER):  # which runs once for many games
                function.attributes.add("noinline")
                function.attributes.add("optnone")
        self._parts.add_ir_module(source, simplify=False)
        self._exported.update(next(reversed(self._parts.units)).functions)

    def finalize(self) -> None:
        self._codegen._check_llvm_bugs()
        module = self._final_module = _linked(self._parts.units)
        module.link_in(rtsys.library._get_module_for_linking(), preserve=True)
        for unit in self._parts.units:
            for name in set(unit.functions) - self._exported:
                module.get_function(name).linkage = "internal"
        _optimise(module, self._codegen._tm, min(int(config.OPT), _HIGHEST_LEVEL))
        with _keeping_conditional_moves():
            self._finalize_final_module()
