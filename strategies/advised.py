"""A strategy with advice, as it sits at the table of one game."""

import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded, format_value
from meeplesim._src.sim.compiler.pointers import address_of
from meeplesim._src.sim.compiler.reach import LOADED
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.options import Choice, Flag, Integer, Number
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant, Strategy
from meeplesim._src.sim.move_rules.gauges import (
    MoveFunction,
    OfFunction,
    is_move_function,
    names_taken,
    of_function,
)
from meeplesim._src.sim.move_rules.kinds import Kind, KindReader, NoMoveFitsError, gauges_of
from meeplesim._src.sim.move_rules.matching import Matcher, RuleTables
from meeplesim._src.sim.parts.records import Layout, Record, allocate
from meeplesim._src.strategies.any_game._advised_play import NOTES, PARAMS, advised_move, memory
from meeplesim._src.strategies.like import MISTAKES, Advice
from meeplesim._src.strategies.rule_numbers import RuleNumber, numbers_in, with_numbers

_BASE = "base"
_MOST_RULES = 200


def functions_in(*modules: str) -> dict[str, MoveFunction]:
    """The functions of a view and a move that these modules have, by name."""
    values = (item for module in modules for item in vars(sys.modules[module]).items())
    return {name: getattr(f, "py_func", f) for name, f in values if is_move_function(f)}


def loaded_functions() -> dict[str, MoveFunction]:
    """Those in the files that `--load` named."""
    return functions_in(*(name for name in list(sys.modules) if name.startswith(LOADED)))


def _functions_for(game: Game, advice: Advice, plain: bool) -> dict[str, OfFunction]:
    """Those that the rules may name: passed ones, then loaded ones, then the notebook's."""
    taken = names_taken(game)
    for name in advice.functions.keys() & taken:
        raise InputError(f"the name {name} is taken; give the function another")
    known = functions_in("__main__") | loaded_functions() | dict(advice.functions)
    return {
        name: of_function(name, each, plain) for name, each in known.items() if name not in taken
    }


def _read_rule(reader: KindReader, text: str) -> Kind:
    split = reader.read(text, "rule")
    if split.by is not None:
        raise InputError(f"rule {text!r}: a rule cannot be split with 'by'")
    return split.kind


@dataclass(frozen=True)
class _Seat:
    """Keeps the memory of one seated player alive."""

    label: str
    notes: Record
    kept: tuple[Any, ...]

    def after_games(self) -> None:
        if self.notes["random_moves"]:
            notices.warn_once(
                f"{self.label} does not always have a second choice. When its move is ruled out, "
                "it then makes a random move of the same kind, which makes the rules look worse "
                "than they are. Let it choose among the legal moves, with is_legal or best_move."
            )


@dataclass(frozen=True, kw_only=True)
class Advised(Entrant):
    """`given` may set the rules' numbers, `mistakes`, and the base strategy's own numbers."""

    base: Entrant
    advice: Advice
    numbers: Mapping[str, RuleNumber]
    functions: Mapping[str, OfFunction]
    """Those that the rules use."""
    declared: Strategy | None = None
    """What `like` returned, if that has a name."""
    _tables: dict[Any, Any] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of(
        cls,
        game: Game,
        base: Entrant,
        advice: Advice,
        declared: Strategy | None = None,
        plain: bool = False,
    ) -> "Advised":
        """Check the advice against the game, and put it on top of the base."""
        if isinstance(base, Advised):
            advice = advice.on_top_of(base.current_advice)
            base = base.current_base
        if len(advice.rules) > _MOST_RULES:
            raise InputError(f"a strategy can have at most {_MOST_RULES} rules")
        reader = KindReader(game, _functions_for(game, advice, plain), {})
        kinds = [_read_rule(reader, text) for text in advice.rules]
        used = {gauge.name: gauge for gauge in gauges_of(kinds) if isinstance(gauge, OfFunction)}
        inherited = {
            name: option
            for name, option in base.strategy.params.items()
            if isinstance(option, Number | Integer | Flag | Choice) and name != "mistakes"
        }
        numbers = numbers_in(advice.rules, [*base.strategy.params, "mistakes"])
        own = {name: number.option for name, number in numbers.items()}
        strategy = Strategy(
            name=declared.name if declared else base.strategy.name,
            game=game.name,
            choose=advised_move,
            params={**own, "mistakes": MISTAKES, **inherited},
            memory=memory,
            effort=lambda values: 1 + base.strategy.effort({**base.values, **values}),
        )
        base_values = base.values
        defaults = {name: base_values[name] for name in inherited} | {"mistakes": advice.mistakes}
        # What the base has set stays set, so that --retune leaves it alone.
        given = {name: value for name, value in base.given.items() if name in inherited}
        return cls(
            strategy,
            given,
            defaults=defaults,
            base=base,
            advice=advice,
            numbers=numbers,
            functions=used,
            declared=declared,
        )

    def __getstate__(self) -> dict[str, Any]:
        """The tables hold addresses, which mean nothing in another process."""
        return vars(self) | {"_tables": {}}

    @cached_property
    def current_base(self) -> Entrant:
        """The base strategy, with those of its parameters that were set here."""
        own = {"mistakes", *self.numbers}
        inherited = {name: value for name, value in self.given.items() if name not in own}
        return replace(self.base, given={**self.base.given, **inherited})

    @cached_property
    def current_advice(self) -> Advice:
        """The advice, with the numbers that were set here."""
        rules = with_numbers(self.advice.rules, self.numbers, self.given)
        count = len(self.advice.never)
        return replace(
            self.advice,
            never=tuple(rules[:count]),
            prefer=tuple(rules[count:]),
            mistakes=float(self.given.get("mistakes", self.advice.mistakes)),
        )

    @property
    def origin(self) -> Strategy:
        return self.declared or self.base.origin

    @property
    def values(self) -> dict[str, Any]:
        """The rules are among them, so that a stored run notices when they change."""
        advice = self.current_advice
        return super().values | {"never": ",".join(advice.never), "prefer": ",".join(advice.prefer)}

    @property
    def assistants(self) -> dict[str, Entrant]:
        functions = {f"function {name}": each.entrant for name, each in self.functions.items()}
        return {_BASE: self.current_base, **functions}

    @property
    def label(self) -> str:
        if self.declared is None:
            base = self.current_base.label
            return base + ("," if ":" in base else ":") + ",".join(self.current_advice.settings())
        settings = [
            f"{name}={format_value(value)}"
            for name, value in self.given.items()
            if name not in self.base.given or self.base.given[name] != value
        ]
        return self.declared.name + (":" + ",".join(settings) if settings else "")

    @property
    def needs_python(self) -> bool:
        """Whether it uses a function that no file of `--load` has."""
        own = {name for name, each in self.functions.items() if each.moves is None}
        return not own <= loaded_functions().keys()

    def as_plain_python(self) -> "Advised":
        functions = {
            name: replace(each, entrant=each.entrant.as_plain_python())
            for name, each in self.functions.items()
        }
        return replace(self, base=self.base.as_plain_python(), functions=functions)

    def params_layout(self) -> Layout:
        return PARAMS

    def seats_of_assistants(self, rules: Rules) -> int:
        return 1

    def _rule_tables(self, rules: Rules) -> tuple[RuleTables, dict[int, str]]:
        """The tables, and the name of each gauge in them that is a function, by its place."""
        game, texts = rules.game, self.current_advice.rules
        key = (game, texts, tuple(rules.values.values()))
        if key not in self._tables:
            reader = KindReader(game, self.functions, rules.values)
            kinds = []
            for text in texts:
                try:
                    kinds.append(_read_rule(reader, text))
                except NoMoveFitsError:  # a sweep has taken a number to its extreme
                    kinds.append(Kind(text, frozenset()))
            gauges = gauges_of(kinds)
            names = {n: each.name for n, each in enumerate(gauges) if isinstance(each, OfFunction)}
            self._tables[key] = RuleTables(game, kinds, gauges), names
        found: tuple[RuleTables, dict[int, str]] = self._tables[key]
        return found

    def fill_params(
        self, params: Record, rules: Rules, assistants: Mapping[str, Sequence[Record]]
    ) -> list[object]:
        tables, names = self._rule_tables(rules)
        functions = {place: assistants[f"function {name}"][0] for place, name in names.items()}
        matcher = Matcher(tables, functions)
        (base,) = assistants[_BASE]
        spare_kit = np.empty(base["kit_size"], np.uint8)
        notes = allocate(NOTES)
        params[_BASE] = base
        params["spare_kit"] = address_of(spare_kit)
        params["matcher"] = address_of(matcher.record)
        params["notes"] = address_of(notes)
        params["never_count"] = len(self.advice.never)
        params["mistakes"] = self.current_advice.mistakes
        return [_Seat(self.current_base.label, notes, (matcher, spare_kit))]


def is_advice_setting(name: str, strategy: Strategy) -> bool:
    """Whether `NAME=` in `-s` is advice. A strategy's own parameter of that name comes first."""
    is_own = folded(name) in map(folded, strategy.params)
    return bool(re.fullmatch("never|prefer|mistakes", folded(name))) and not is_own
