"""Quick questions about a row. Where Python must answer one, it does so once for each text."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any

import cython
from cython.cimports.vep_acmg._native.objects import cached
from cython.cimports.vep_acmg._native.rows import fields_of
from cython.cimports.vep_acmg._native.spans import decode, find
from cython.cimports.vep_acmg._native.table import Group
from cython.cimports.vep_acmg._native.text import new_text

from vep_acmg._native.parts import Part
from vep_acmg._native.recent import Recent
from vep_acmg._native.rows import Row

UNKNOWN = cython.declare(object, object())
NEVER_IN_UTF8 = cython.declare(cython.char, b"\xff")


@cython.cclass
class Check:
    def holds(self, row: Row, part: Part) -> cython.bint:
        raise NotImplementedError


@cython.cclass
class Derived(Check):
    """`work` of the texts at some places: fields of the row, and then keys of the part's values.

    In the field `blurred`, every digit is read as 0. As a check, it holds if the result is true.
    """

    def __init__(
        self, places: Sequence[int | str], work: Callable[..., Any], blurred: int = -1
    ) -> None:
        self.keys = tuple([each for each in places if isinstance(each, str)])
        self.fields = fields_of(places[: len(places) - len(self.keys)])
        self.work, self.blurred, self.recent = work, blurred, Recent(4096)
        self.constant = UNKNOWN

    def of(self, row: Row, values: dict[str, str]) -> Any:
        if self.constant is not UNKNOWN:
            return self.constant
        text = new_text()
        for index in range(self.fields.count):
            cell, first = row.cell(self.fields.numbers[index]), text.size
            text.add(cell.start, cell.end, NEVER_IN_UTF8)
            if self.fields.numbers[index] == self.blurred:
                text.zero_digits(first)
        for key in self.keys:
            text.add_str(values.get(key, ""), NEVER_IN_UTF8)
        found = self.recent.get(text.start, text.size, UNKNOWN)
        if found is UNKNOWN:
            texts: list[str] = []
            start: cython.p_const_char = text.start
            while start < text.start + text.size:
                end = find(start, text.start + text.size, NEVER_IN_UTF8)
                texts.append(decode(start, end))
                start = end + 1
            found = self.recent.keep(text.start[: text.size], self.work(*texts))
            self.constant = UNKNOWN if texts else found
        return found

    def holds(self, row: Row, part: Part) -> cython.bint:
        return bool(self.of(row, part.values))


@cython.cclass
class Among(Check):
    """Holds if one of these fields has one of the names."""

    def __init__(self, fields: Sequence[int], names: Iterable[str]) -> None:
        self.fields, self.names = fields_of(fields), frozenset(names)
        self.hashes = Recent(8192)
        for name in self.names:
            self.hashes.keep(name.encode(), True)

    def holds(self, row: Row, part: Part) -> cython.bint:
        for index in range(self.fields.count):
            cell = row.cell(self.fields.numbers[index])
            place = self.hashes.place_of(cell.start, cell.end - cell.start)
            if self.hashes.made[place] is True and decode(cell.start, cell.end) in self.names:
                return True
        return False


@cython.cclass
class Dissent(Check):
    """Holds unless the rows of the part that are asked all give the same, true, `answer`.

    Of a group's rows, those are asked whose labels are in `asked[the group's labels]`. The row that
    is checked is always asked.
    """

    def __init__(self, answer: Derived, asked: Mapping[frozenset[Any], Container[Any]]) -> None:
        self.answer, self.asked = answer, asked

    def holds(self, row: Row, part: Part) -> cython.bint:
        if part is not self.last_part:
            common = self.common_answer(part)
            self.last_part, self.last_answer = part, common
        common = self.last_answer
        own = self.answer.of(row, part.values)
        return not own or (own is not common and own != common)

    def common_answer(self, part: Part) -> Any:
        """None if there are several, or no row is asked."""
        common = None
        group: Group
        row: Row
        for group in part.groups.values():
            labels = cached(self.asked, group.label_set.members)
            for row in group.rows:
                if row.label in labels:
                    answer = self.answer.of(row, part.values)
                    if common is not None and answer is not common and answer != common:
                        return None
                    common = answer
        return common
