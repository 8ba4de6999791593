"""Reads a small table in a record's INFO, whose rows each name an ALT and a group."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.vep_acmg._native.lists import item_end
from cython.cimports.vep_acmg._native.spans import Span, decode, span_of

from vep_acmg._native.bins import Bins
from vep_acmg._native.parts import Part
from vep_acmg._native.table import Group


@cython.cclass
class KeyedRows:
    """A row's value is its largest number. `columns` are the ALT's, the name's and the numbers'."""

    def __init__(
        self, key: str, width: int, columns: Sequence[int], bins: Bins, blank: Any
    ) -> None:
        self.key, self.bins, self.blank, self.last = key, bins, blank, (None, {})
        self.last_part = None, None
        if 2 < len(columns) <= width <= 16 and min(columns) >= 0 and max(columns) < width:
            self.width, self.count = width, len(columns)
            for at in range(self.count):
                self.columns[at] = columns[at]

    def value(self, part: Part, group: Group) -> Any:
        """That of the group's row. None if that is in doubt.

        It is `blank` where there is no table, or where the ALT's rows are all other groups'.
        """
        if self.key not in part.record.info:
            return self.blank
        seen, by_name = self.last_part
        if seen is not part:
            by_name = self.by_alt(part.record).get(part.alt)
            for name in by_name or ():
                by_name = by_name if name in part.groups else None
            self.last_part = part, by_name
        return None if by_name is None else by_name.get(group.name, self.blank)

    def by_alt(self, record: Any) -> dict[str, dict[str, Any]]:
        """The values by ALT and name.

        Empty unless each row is whole, has plain numbers and keys of its own, and names an ALT.
        """
        seen, rows = self.last
        if seen is not record:
            rows = self.parse(record.info.get(self.key, ""))
            alts: str = record.alt
            if not (len(rows) == 1 and alts in rows) and not set(alts.split(",")).issuperset(rows):
                rows = {}
            self.last = record, rows
        return rows

    def parse(self, text: str) -> dict[str, dict[str, Any]]:
        cells, chosen = cython.declare(Span[16]), cython.declare(Span[16])
        rows: dict[str, dict[str, Any]] = {}
        rest = span_of(text)
        while self.width and rest.start <= rest.end:
            for at in range(self.width):
                cells[at] = Span(rest.start, item_end(rest.start, rest.end))
                after = cells[at].end[0] if cells[at].end < rest.end else ord(",")
                if after != (ord("|") if at + 1 < self.width else ord(",")):
                    return {}
                rest.start = cells[at].end + 1
            for at in range(self.count):
                chosen[at] = cells[self.columns[at]]
            most = self.bins.largest_of(cython.address(chosen[2]), self.count - 2)
            if most.start == most.end:
                return {}
            value = self.bins.make(
                decode(most.start, most.end), self.bins.bands[self.bins.bin_of(most)]
            )
            by_name: dict[str, Any] = rows.setdefault(decode(chosen[0].start, chosen[0].end), {})
            if by_name.setdefault(decode(chosen[1].start, chosen[1].end), value) is not value:
                return {}
        return rows
