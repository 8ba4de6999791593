"""Files a table's rows in groups, and gives each row a label."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any

import cython
from cython.cimports.vep_acmg._native.objects import cached
from cython.cimports.vep_acmg._native.rows import fields_of, row_in, row_of
from cython.cimports.vep_acmg._native.spans import decode, find, span_of
from cython.cimports.vep_acmg._native.text import new_text

from vep_acmg._native.recent import Recent
from vep_acmg._native.rows import Row, Shape
from vep_acmg._native.text import Text

Pointer = cython.typedef(cython.p_const_char)
Size = cython.typedef(cython.Py_ssize_t)

MARK = cython.declare(Size, 6)  # Bytes kept of a marked cell.
MOST_LABEL_SETS = cython.declare(Size, 16384)


@cython.cclass
class LabelSet:
    """Equal sets are mostly one object, which a cache finds at once."""


@cython.no_gc
@cython.freelist(16)
@cython.cclass
class Group:
    name: str
    rows: list[Row]

    @property
    def labels(self) -> frozenset[Any]:
        return self.label_set.members

    def having(self, labels: Container[Any]) -> list[Row]:
        return [row for row in self.rows if cython.cast(Row, row).label in labels]


def leading(rows: list[Row], labels: Container[Any], largest: Size, lowest: Size) -> list[Row]:
    """Of the rows with one of these labels, those that come first by two fields.

    In `largest` that is the largest total, as in `12/345`; then, in `lowest`, the lowest text.
    """
    found: list[Row] = []
    row: Row
    label = None
    is_wanted: cython.bint = False
    for row in rows:
        if label is None or row.label is not label:
            label, is_wanted = row.label, row.label in labels
        if is_wanted:
            order: Size = 0
            if found:
                first: Row = found[0]
                order = first.total(largest) - row.total(largest) or row.compare(first, lowest)
            if order < 0:
                found.clear()
            if order <= 0:
                found.append(row)
    return found


@cython.cclass
class Table:
    """The shape of a table, and how its rows are filed.

    `columns` has each field's column, or -1. Rows are filed under their `outer` cells joined, and
    then under the first `inner` cell that is filled. A row's label is what `label` makes of it.
    That is asked once for rows that have the same `labelled` cells, and the same first few bytes
    in the `marked` ones, whatever digits follow the first; but for each row that has a sign in
    a `flagged` cell, past any id that a colon ends. Each field's signs are one or two bytes long.
    """

    def __init__(
        self,
        width: int,
        columns: Sequence[int],
        outer: Sequence[int],
        inner: Sequence[int],
        labelled: Sequence[int],
        marked: Sequence[int],
        flagged: Mapping[Any, Sequence[str]],
        label: Callable[[Row], Any],
    ) -> None:
        self.shape = Shape(width, columns)
        self.outer, self.inner = fields_of(outer), fields_of(inner)
        self.keys = fields_of([field for field in (*outer, *inner) if columns[field] >= 0])
        self.labelled = fields_of([field for field in labelled if columns[field] >= 0])
        self.marked = fields_of([field for field in marked if columns[field] >= 0])
        self.last_field = max([*labelled, *marked], key=columns.__getitem__, default=-1)
        present = [field for field in flagged if columns[field] >= 0]
        self.flagged, self.label = fields_of(present), label
        signs = [(at, sign.encode()) for at, field in enumerate(present) for sign in flagged[field]]
        for number, (at, sign) in enumerate(signs):
            bit: cython.uint = 1 << number  # Python refuses more signs than there are bits.
            self.signs_of[at] |= bit
            self.signs_from[sign[0]] |= bit
            self.signs_to[sign[len(sign) - 1]] |= bit
            self.short_signs |= bit * (len(sign) == 1)
        self.labels, self.names = Recent(4096), Recent(256)
        self.label_sets = {}
        self.no_labels = self.label_set(frozenset())

    def row(self, cells: Sequence[str]) -> Row:
        """A row of these cells, which may hold any text."""
        row = row_of(self.shape, cells)
        row.label = self.label_of(row, new_text())
        return row

    def group(
        self, rows: str | Sequence[Sequence[str] | Row], needed: Mapping[Any, bool] | None = None
    ) -> dict[str, dict[str, Group]]:
        """`rows` are rows or lists of cells, or else text in which commas part the rows.

        With `needed`, nothing is filed unless it is true of some row's label.
        """
        labelled: list[Row] = []
        row: Row
        if isinstance(rows, str):
            rest = span_of(rows)
            while rest.start < rest.end:
                end = find(rest.start, rest.end, b",")
                labelled.append(row_in(self.shape, rows, rest.start, end))
                rest.start = end + 1
        else:
            labelled = [
                each if isinstance(each, Row) else row_of(self.shape, each) for each in rows
            ]
        text = new_text()
        is_needed: cython.bint = needed is None
        for row in labelled:
            if row.label is None:
                row.label = self.label_of(row, text)
            is_needed = is_needed or cached(needed, row.label)

        if len(self.label_sets) > MOST_LABEL_SETS:
            self.label_sets = {}
            self.no_labels = self.label_set(frozenset())
        groups: dict[str, dict[str, Group]] = {}
        group: Group = None
        if is_needed:
            for row in labelled:
                group = self.file(row, group, groups, text)
        return groups

    def file(self, row: Row, group: Group | None, groups: dict[str, Any], text: Text) -> Group:
        """Put the row in its group, which is most often `group`, that of the row before it."""
        if group is None or not row.matches(group.rows[0], cython.address(self.keys)):
            text.size = 0
            row.gather(text, cython.address(self.outer), b"|")
            outer, name = self.shared(text.start, max(text.size - 1, 0)), self.name_of(row)
            by_name: dict[str, Group] = groups.get(outer)
            if by_name is None:
                by_name = groups[outer] = {}
            group = by_name.get(name)
            if group is None:
                group = by_name[name] = Group.__new__(Group)
                group.name, group.rows, group.label_set = name, [], self.no_labels
        group.rows.append(row)
        labels = group.label_set
        if labels.last_larger is None or labels.last_added is not row.label:
            if (larger := labels.larger.get(row.label)) is None:
                larger = labels.larger[row.label] = self.label_set(labels.members | {row.label})
            labels.last_added, labels.last_larger = row.label, larger
        group.label_set = labels.last_larger
        return group

    def name_of(self, row: Row) -> str:
        for index in range(self.inner.count):
            cell = row.cell(self.inner.numbers[index])
            if cell.start < cell.end:
                return self.shared(cell.start, cell.end - cell.start)
        return ""

    def shared(self, text: Pointer, size: Size) -> str:
        """The same object as last time, whose hash is known."""
        name: str = self.names.get(text, size, None)
        return self.names.keep(text[:size], decode(text, text + size)) if name is None else name

    def label_of(self, row: Row, text: Text) -> Any:
        """`text` is room to work in."""
        text.size = 0
        row.cell(self.last_field)  # To index it in one run.
        row.gather_starts(text, cython.address(self.marked), MARK)
        row.gather(text, cython.address(self.labelled), b"|")
        if self.is_flagged(row):
            return self.label(row)
        label = self.labels.get(text.start, text.size, None)
        return (
            self.labels.keep(text.start[: text.size], self.label(row)) if label is None else label
        )

    def is_flagged(self, row: Row) -> cython.bint:
        found: cython.uint = 0
        for index in range(self.flagged.count):
            cell = row.cell(self.flagged.numbers[index])
            colon = find(cell.start, cell.end, b":")
            at, begun = colon if colon < cell.end else cell.start, self.short_signs
            while at < cell.end:
                byte: cython.uchar = at[0]
                found |= begun & self.signs_to[byte] & self.signs_of[index]
                at, begun = at + 1, self.short_signs | self.signs_from[byte]
        return found != 0

    def label_set(self, members: frozenset[Any]) -> LabelSet:
        found: LabelSet = self.label_sets.get(members)
        if found is None:
            found = LabelSet()
            found.members, found.larger = members, {}
            self.label_sets[members] = found
        return found
