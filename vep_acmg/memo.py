"""Caches for the steps that every record takes, where `lru_cache` would cost too much."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """`memo[key]` is `work(key)`. When it is full, it starts afresh."""

    __slots__ = ("_limit", "_work")

    def __init__(self, work: Callable[[K], V], limit: int = 8192) -> None:
        self._work, self._limit = work, limit

    def __missing__(self, key: K) -> V:
        if len(self) >= self._limit:
            self.clear()
        value = self[key] = self._work(key)
        return value


class RuleMemo(Memo[K, V]):
    """One whose keys or values keep a gene's rule alive, as every plan and decision does.

    A config may have a rule for each gene. So that those can be freed, these are emptied together,
    and any other cache that holds a rule is small.
    """

    __slots__ = ("__weakref__",)

    def __init__(self, work: Callable[[K], V], limit: int = 8192) -> None:
        super().__init__(work, limit)
        _rule_memos[id(self)] = self


_rule_memos: WeakValueDictionary[int, RuleMemo[Any, Any]] = WeakValueDictionary()


def rule_cache(work: Callable[[K], V]) -> Callable[[K], V]:
    """A decorator, for a function of a decision."""
    return RuleMemo(work).__getitem__


def forget_rules() -> None:
    for reference in _rule_memos.valuerefs():
        if memo := reference():
            memo.clear()
