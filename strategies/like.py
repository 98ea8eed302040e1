"""`like`: any strategy, with rules that it follows and a rate of mistakes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from typing import Any, ClassVar, TypeAlias

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import ascii_punctuation, format_value
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.options import Number
from meeplesim._src.sim.define.strategy import Strategy
from meeplesim._src.sim.move_rules.gauges import MoveFunction
from meeplesim._src.strategies.any_game._advised_play import advised_move, memory
from meeplesim._src.strategies.rule_numbers import numbers_in

Rule: TypeAlias = str | MoveFunction
"""A text such as `claim(cards_played<3)`, or a function of the view and a move."""


@dataclass(frozen=True)
class Share(Number):
    """A number from 0 to 1, which may also be written as a percentage."""

    is_handicap: ClassVar[bool] = True

    def accepts(self) -> str:
        return "a share from 0 to 1, such as 0.15 or 15%"

    def _converted(self, value: Any) -> Any:
        text = ascii_punctuation(value).strip() if isinstance(value, str) else ""
        if text.endswith("%"):
            try:
                value = float(Decimal(text[:-1]) / 100)
            except InvalidOperation:
                raise ValueError from None
        return super()._converted(value)


MISTAKES = Share(0, 0, 1, help="The share of its choices at which it makes its next-best move.")


def percentage(share: float) -> str:
    """Such as `15%`, without rounding."""
    return f"{(Decimal(repr(share)) * 100).normalize():f}%"


@dataclass(frozen=True)
class Advice:
    """What `like` adds to a strategy. A rule that is a function stands here by its name."""

    never: tuple[str, ...] = ()
    prefer: tuple[str, ...] = ()
    mistakes: float = 0.0
    functions: Mapping[str, MoveFunction] = field(default_factory=dict)
    """Those that were passed as objects. Others are looked up in users' files by name."""

    @property
    def rules(self) -> tuple[str, ...]:
        return self.never + self.prefer

    def settings(self) -> list[str]:
        """As `-s` takes them."""
        lists = {"never": self.never, "prefer": self.prefer}
        texts = [f"{name}=[{','.join(rules)}]" for name, rules in lists.items() if rules]
        if self.mistakes or not texts:
            texts.append(f"mistakes={percentage(self.mistakes)}")
        return texts

    def on_top_of(self, earlier: "Advice") -> "Advice":
        """Both together. This one's preferences come first, and its rate of mistakes counts."""
        return Advice(
            never=earlier.never + self.never,
            prefer=self.prefer + earlier.prefer,
            mistakes=self.mistakes or earlier.mistakes,
            functions=_joined_functions(earlier.functions, self.functions),
        )


def _joined_functions(*groups: Mapping[str, MoveFunction]) -> dict[str, MoveFunction]:
    joined: dict[str, MoveFunction] = {}
    for group in groups:
        for name, function in group.items():
            if joined.setdefault(name, function) is not function:
                raise InputError(f"two different rules are both named {name}; rename one")
    return joined


def _read_rules(given: Any, what: str) -> tuple[tuple[str, ...], dict[str, MoveFunction]]:
    if isinstance(given, str) or callable(given):
        given = [given]
    if not isinstance(given, list | tuple):
        raise InputError(f"{what} must be a list of rules, not {given!r}")
    texts: list[str] = []
    functions: dict[str, MoveFunction] = {}
    for rule in given:
        if isinstance(rule, str):
            texts.append(ascii_punctuation(rule).strip())
            continue
        function: Any = getattr(rule, "py_func", rule)
        name = getattr(function, "__name__", "")
        code = getattr(function, "__code__", None)
        if not (name.isidentifier() and code and code.co_argcount == 2):
            raise InputError(
                "a rule is a text, or a function of the view and a move that is made with def, "
                f"not {rule!r}"
            )
        texts.append(name)
        functions = _joined_functions(functions, {name: function})
    return tuple(texts), functions


def make_advice(never: Any = (), prefer: Any = (), mistakes: Any = 0) -> Advice:
    """Checks all that can be checked before the game is known."""
    barred, barring = _read_rules(never, "never")
    preferred, preferring = _read_rules(prefer, "prefer")
    share = MISTAKES.validated("mistakes", mistakes)
    return Advice(barred, preferred, share, _joined_functions(barring, preferring))


@dataclass(frozen=True, eq=False, repr=False)
class Like(Strategy):
    """What `like` returns. Its rules are read when it is seated at a game.

    One without a name is known by the text that `-s` takes for it.
    """

    base: Any = None
    advice: Advice = field(default_factory=Advice)
    description: str = ""

    @property
    def built_in(self) -> bool:
        return False

    @property
    def help(self) -> str:
        base = getattr(self.base, "name", self.base)
        parts = [f"Plays like {base}"]
        if self.advice.never:
            parts.append(f"never {' or '.join(self.advice.never)}")
        if self.advice.prefer:
            parts.append(f"prefers {', then '.join(self.advice.prefer)}")
        if self.advice.mistakes:
            parts.append(f"errs at {percentage(self.advice.mistakes)} of its choices")
        return self.description or "; ".join(parts) + "."

    def __call__(self, view: Any) -> int:
        raise InputError("a strategy made with like cannot be called; use meeplesim.ask")


def like(
    strategy: Any,
    *,
    never: Rule | Sequence[Rule] = (),
    prefer: Rule | Sequence[Rule] = (),
    mistakes: float | str = 0,
    name: str | None = None,
    game: str | Game | None = None,
    help: str = "",
) -> Strategy:
    """Make a strategy that plays like another, but follows some rules.

    A rule is a text such as `"claim(cards_played<3)"`, or a function `rule(view, move)` that says
    whether a move fits. Each number in a text is a parameter that `sweep` and `tune` can vary. It
    is named after what it is compared with, here `cards_played`.

    Args:
        strategy: The base strategy, in any form that `strategies=` takes.
        never: Moves that fit any of these rules are not made, unless nothing else is legal.
        prefer: The first of these rules that fits a legal move applies, and the base strategy
            chooses among the moves that fit it.
        mistakes: The share of its choices at which it makes its next-best move, as 0.15 or "15%".
        name: What reports and `-s` call it. In a file for `--load`, it is by default the name of
            its variable.
        game: The game that it is for, if not every game.
        help: What `meeplesim strategies` says about it.

    Returns:
        A strategy, for any argument that takes one.

    Example:
        patient = ms.like("expert", never=["claim(cards_played<3)"], name="patient")
        ms.simulate(game, strategies=[patient, "expert"], players=4)
    """
    base = strategy[0] if isinstance(strategy, tuple) and strategy else strategy
    if not isinstance(base, str | Strategy) and not hasattr(base, "strategy"):
        shown = getattr(base, "__name__", format_value(base))
        raise InputError(f"like needs a strategy, or a strategy's name, not {shown}")
    if name is not None and not (isinstance(name, str) and name.strip() and ":" not in name):
        raise InputError(f"a strategy's name is a text without a colon, not {name!r}")
    game_name = game.name if isinstance(game, Game) else game
    advice = make_advice(never, prefer, mistakes)
    numbers = numbers_in(advice.rules, ["mistakes"])
    params = {key: number.option for key, number in numbers.items()}
    return Like(
        name=name or "",
        game=game_name or getattr(base, "game", None),
        choose=advised_move,
        params={**params, "mistakes": Share(advice.mistakes, 0, 1, help=MISTAKES.help)},
        memory=memory,
        effort=lambda params: 1,
        base=strategy,
        advice=advice,
        description=help,
    )
