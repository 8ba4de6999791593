"""Counts verdicts and their choices by outcome."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import cython
from cython.cimports.vep_acmg._native.walk import Choice, Verdict


@cython.final
@cython.no_gc
@cython.cclass
class Count:
    of_verdicts: cython.Py_ssize_t
    of_choices: cython.Py_ssize_t
    is_notable: cython.bint


@cython.final
@cython.cclass
class Counts:
    """`look_into` is given each verdict in which an outcome is notable."""

    counts: dict[Any, Count]
    is_notable: Callable[[Any], bool]
    look_into: Callable[[Any], object]

    def __init__(
        self, is_notable: Callable[[Any], bool], look_into: Callable[[Any], object]
    ) -> None:
        self.counts, self.is_notable, self.look_into = {}, is_notable, look_into

    def see(self, verdicts: list[Any]) -> list[Any]:
        """Gives them back."""
        verdict: Verdict
        choice: Choice
        for verdict in verdicts:
            own = self.count_of(verdict.outcome)
            own.of_verdicts += 1
            is_notable = own.is_notable
            for choice in verdict.choices:
                count = own if choice.outcome is verdict.outcome else self.count_of(choice.outcome)
                count.of_choices += 1
                is_notable |= count.is_notable
            if is_notable:
                self.look_into(verdict)
        return verdicts

    @cython.cfunc
    def count_of(self, outcome: Any) -> Count:
        count: Count = self.counts.get(outcome)
        if count is None:
            count = self.counts[outcome] = Count.__new__(Count)
            count.is_notable = self.is_notable(outcome)
        return count

    def add_to(
        self,
        totals: dict[Any, int],
        verdict_keys: Callable[[Any], Iterable[Any]],
        choice_keys: Callable[[Any], Iterable[Any]],
    ) -> None:
        """Each verdict and choice counts once under each of its outcome's keys."""
        count: Count
        for outcome, count in self.counts.items():
            for key in verdict_keys(outcome) if count.of_verdicts else ():
                totals[key] = totals.get(key, 0) + count.of_verdicts
            for key in choice_keys(outcome) if count.of_choices else ():
                totals[key] = totals.get(key, 0) + count.of_choices
