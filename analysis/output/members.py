"""Declares a result's tables and values, so that editors, type checkers and `help` see them."""

from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

if TYPE_CHECKING:
    import pandas as pd  # noqa: F401 (named in quotes below)

Kind = TypeVar("Kind")


class Value(Generic[Kind]):
    """Declares an attribute of a result, which has the value of the JSON key of the same name."""

    def __init__(self, meaning: str) -> None:
        self.__doc__ = meaning

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, result: Any, owner: type | None = None) -> Kind:
        return cast(Kind, self if result is None else result._member(self._name))

    def __set__(self, result: Any, value: Any) -> None:
        raise AttributeError(f"a result's {self._name} cannot be set")


class Tabled(Value["pd.DataFrame"]):
    """Declares a table of a result, which it gives as a pandas table."""
