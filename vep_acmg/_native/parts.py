"""Divides a record into parts, one for each ALT, that have their own rows of a table."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import cython
from cython.cimports.cpython.tuple import PyTuple_New
from cython.cimports.vep_acmg._native.lists import is_gap
from cython.cimports.vep_acmg._native.objects import bare, cached, set_item
from cython.cimports.vep_acmg._native.rows import Row
from cython.cimports.vep_acmg._native.spans import find, span_of

from vep_acmg._native.table import Group, Table

NO_NEIGHBOURS = cython.declare(list, [])


@cython.cclass
class Part:
    record: Any
    index: int  # Among the ALTs.
    alt: str
    groups: dict[str, Group]  # By name.
    values: dict[str, str]  # The record's `info`, cut down to this ALT's share of each value.
    shared: frozenset[str]  # The keys of the values that may be another ALT's.
    readings: tuple[Any, ...]  # Where its rows are in doubt, it has none, but may be any of these.
    neighbours: list[Any]  # The parts of the records nearby.
    lacks_rows: bool  # Its readings are plainly those of other ALTs.
    is_split_off: bool  # The record has rows for ALTs that it no longer has.
    is_merged: bool  # It is the first ALT of a record in which some lack rows.

    def __init__(
        self,
        record: Any,
        index: int,
        alt: str,
        groups: dict[str, Group],
        values: dict[str, str],
        shared: frozenset[str] = frozenset(),
        readings: tuple[Any, ...] = (),
    ) -> None:
        self.record, self.index, self.alt, self.groups = record, index, alt, groups
        self.values, self.shared, self.readings = values, shared, readings
        self.neighbours = NO_NEIGHBOURS

    def fills(self, field: cython.Py_ssize_t) -> cython.bint:
        """Whether any of its rows has more than dots in a field."""
        if self.filled is None:
            self.filled = {}
        if field not in self.filled:
            is_filled: cython.bint = False
            group: Group
            row: Row
            for group in self.groups.values():
                for row in group.rows:
                    is_filled = is_filled or not is_gap(row.cell(field))
            self.filled[field] = is_filled
        return self.filled[field]


@cython.final
@cython.cclass
class Form:
    """One way in which a record may hold its rows: `rows` gives them, or else its `info[key]` does.

    `shares[REF, ALT, *keys]`, given the keys that the table files the rows under, is a pair.
    The first lists each part's index, ALT, key and `shared`, or is None if that is not enough.
    """

    table: Table
    key: str
    rows: Callable[[Any], Sequence[Sequence[str]]] | None
    shares: Mapping[tuple[str, ...], Any]

    def __init__(
        self,
        table: Table,
        key: str,
        rows: Callable[[Any], Sequence[Sequence[str]]] | None,
        shares: Mapping[tuple[str, ...], Any],
    ) -> None:
        self.table, self.key, self.rows, self.shares = table, key, rows, shares

    @cython.cfunc
    def rows_of(self, record: Any, info: dict[str, str]) -> Any:
        if self.rows is not None:
            return self.rows(record)
        text: str = info.get(self.key, "")
        span = span_of(text)
        if find(span.start, span.end, b"|") == span.end:
            return ""
        is_repeated = find(span.start, span.end, b"\t") < span.end
        return text.rpartition("\t")[2] if is_repeated else text  # The newest.


@cython.final
@cython.cclass
class Divider:
    """Makes parts of the class `part`, in the first form that has any rows.

    Where the form has no list of them, `otherwise(record, the pair's second, groups)` makes them.
    With `needed`, a record has no parts unless that is true of the label of one of its rows.
    """

    forms: list[Form]
    part: type
    otherwise: Callable[..., list[Any]]
    needed: Mapping[Any, bool] | None

    def __init__(
        self,
        forms: Sequence[Form],
        part: type[Part],
        otherwise: Callable[..., list[Any]],
        needed: Mapping[Any, bool] | None = None,
    ) -> None:
        self.forms, self.part, self.otherwise = list(forms), part, otherwise
        self.needed = needed

    def parts(self, record: Any) -> list[Any]:
        info: dict[str, str] = record.info
        form: Form
        for form in self.forms:
            if rows := form.rows_of(record, info):
                break
        else:
            return []
        by_key = form.table.group(rows, self.needed)
        if not by_key:
            return []
        shares: list[Any]
        shares, more = cached(form.shares, followed_by(record.ref, record.alt, by_key))
        if shares is None:
            return self.otherwise(record, more, by_key)
        parts = []
        for index, alt, each, shared in shares:
            part: Part = bare(self.part)
            part.record, part.index, part.alt, part.groups = record, index, alt, by_key[each]
            part.values, part.shared, part.readings = info, shared, ()
            part.neighbours = NO_NEIGHBOURS
            parts.append(part)
        return parts


@cython.cfunc
def followed_by(first: Any, second: Any, keys: dict[str, Any]) -> tuple[Any, ...]:
    """`(first, second, *keys)`, without the list that this would make."""
    items: tuple[Any, ...] = PyTuple_New(2 + len(keys))
    at: cython.Py_ssize_t = 2
    set_item(items, 0, first)
    set_item(items, 1, second)
    for key in keys:
        set_item(items, at, key)
        at += 1
    return items
