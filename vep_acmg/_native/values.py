"""Reads a row's values into their bins, from its cells or from its part's values."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import Any

import cython
from cython.cimports.cpython.mem import PyMem_Calloc, PyMem_Free
from cython.cimports.cpython.tuple import PyTuple_New
from cython.cimports.libc.string import memcmp
from cython.cimports.vep_acmg._native.lists import add_distinct, is_gap, item_end, item_of
from cython.cimports.vep_acmg._native.objects import set_item
from cython.cimports.vep_acmg._native.spans import Span, decode, find, span_of
from cython.cimports.vep_acmg._native.text import Text
from cython.cimports.vep_acmg._native.values import Slot

from vep_acmg._native.bins import Bins
from vep_acmg._native.keyed import KeyedRows
from vep_acmg._native.parts import Part
from vep_acmg._native.rows import Row
from vep_acmg._native.table import Group

Size = cython.typedef(cython.Py_ssize_t)

BAR = cython.declare(cython.p_const_char, b"|")


@cython.cclass
class Source:
    """Where one value is read.

    That is a key of the part's values, a keyed table, a field, or the largest of up to 16 fields.
    With `index`, the text may be a list, with an item for each name in the list at that place.
    With `same`, the row is read only if the first of those fields is empty or equals the second,
    and a list is left unread.
    """

    def __init__(
        self,
        place: str | KeyedRows | int | tuple[int, ...],
        bins: Bins | None,
        index: Source | None = None,
        same: tuple[int, int] | None = None,
    ) -> None:
        place = (place,) if isinstance(place, int) else place
        if isinstance(place, str):
            self.key = place
        elif isinstance(place, KeyedRows):
            self.table = place
        elif len(place) <= 16:  # Or else it is always left unread.
            self.count = len(place)
            for at in range(self.count):
                self.fields[at] = place[at]
        self.bins, self.index, self.has_same = bins, index, same is not None
        self.same, self.same_as = same or (-1, -1)

    def cell(self, row: Row) -> Span:
        cells = cython.declare(Span[16])
        if self.has_same:
            one, other = row.cell(self.same), row.cell(self.same_as)
            size = one.end - one.start
            if size and (size != other.end - other.start or memcmp(one.start, other.start, size)):
                return Span(cython.NULL, cython.NULL)
        for at in range(self.count):
            cells[at] = row.cell(self.fields[at])
        return cells[0] if self.count == 1 else self.bins.largest_of(cells, self.count)

    def is_absent(self, row: Row, part: Part) -> cython.bint:
        """Given that it has only dots here: whether no other row of the part could stand in."""
        if self.key is not None:
            return True
        at: Size = 0
        while at < self.count and not part.fills(self.fields[at]):
            at += 1
        return 0 < at == self.count and row.has_all_cells()


@cython.cclass
class Reader:
    """Reads one value from each source; where that is None or absent, the value is `blank`.

    The row's slot in a list is that of the name in its field `name`, up to any dot, or else that
    of the first of the `aliases`.
    """

    def __init__(
        self,
        sources: Sequence[Source | None],
        blank: Any,
        keyed: Sequence[int],
        lendable: Iterable[int],
        name: int,
    ) -> None:
        self.sources, self.blank, self.name = list(sources), blank, name
        self.size, self.lendable = len(self.sources), frozenset(lendable)
        self.keyed = tuple([range(self.size)[at] for at in keyed])

    def read(self, row: Row, group: Group, part: Part, aliases: Container[str] = ()) -> Values:
        values: Values = Values.__new__(Values)
        values.slots = cython.cast(
            cython.pointer[Slot], PyMem_Calloc(self.size + 1, cython.sizeof(Slot))
        )
        if not values.slots:
            raise MemoryError
        values.reader, values.row = self, row
        values.unread = values.unlisted = ()
        values.is_plain = True
        index: Source = None
        slot: Size = -1
        slots: Size = 0
        for at in range(self.size):
            if self.sources[at] is None:
                continue
            source: Source = self.sources[at]
            if source.table is not None:
                value = source.table.value(part, group)
                values.is_plain &= value is not None
                values.hold(at, self.blank if value is None else value)
                continue
            span = values.locate(at, source, part.values)
            if is_gap(span) and source.is_absent(row, part):
                continue
            if source.index is not None and span.start < span.end:
                if source.index is not index:
                    index = source.index
                    names = values.locate(self.size, index, part.values)
                    slot = self.slot_in(names, row, aliases, cython.address(slots))
                if slot >= 0:
                    span = item_of(span, slot, slots)
                elif slots:
                    values.unlisted += (at,)
            values.slots[at] = Slot(span, source.bins.bin_of(span), False)
            if values.slots[at].bin:
                continue
            is_list: cython.bint = item_end(span.start, span.end) < span.end
            value = None
            if is_list and not source.has_same:
                value = source.bins.band_of_list(span)
            elif not is_list and span.start < span.end:
                value = source.bins.other_value(span)
            if value is None:
                values.unread += (at,)
                continue
            values.hold(at, value)
            values.slots[at].is_list = is_list
            values.is_borrowed |= is_list and at in self.lendable
        values.is_plain &= not (values.unread or values.unlisted)
        return values

    def slot_in(
        self, names: Span, row: Row, aliases: Container[str], slots: cython.pointer[Size]
    ) -> Size:
        own = row.cell(self.name)
        size = find(own.start, own.end, b".") - own.start
        has_aliases: cython.bint = bool(aliases)
        slot: Size = -1
        start, slots[0] = names.start, 0
        while start < names.end or (slots[0] and start == names.end):
            end = item_end(start, names.end)
            if slot < 0:
                stem = find(start, end, b".")
                if (
                    decode(start, stem) in aliases
                    if has_aliases
                    else stem - start == size > 0 and memcmp(start, own.start, size) == 0
                ):
                    slot = slots[0]
            start, slots[0] = end + 1, slots[0] + 1
        return slot


@cython.no_gc
@cython.freelist(16)
@cython.cclass
class Values:
    """What a reader found."""

    unread: tuple[int, ...]  # The places whose `text` gave no value, for the caller to set.
    unlisted: tuple[int, ...]  # Those whose list has no slot for the row.
    is_plain: bool  # None is unread, unlisted or in doubt in a table.
    is_borrowed: bool  # At first, whether one of the reader's `lendable` places is listed.

    def __dealloc__(self) -> None:
        PyMem_Free(self.slots)

    @property
    def listed(self) -> list[int]:
        """The places whose value is that of a whole list, and has not been set since."""
        return [at for at in range(self.reader.size) if self.slots[at].is_list]

    def locate(self, at: Size, source: Source, texts: dict[str, str]) -> Span:
        if source.key is None:
            is_whole = self.row.has_all_cells()
            return source.cell(self.row) if is_whole else Span(cython.NULL, cython.NULL)
        text: str = texts.get(source.key, "")
        if self.texts is None:
            self.texts = [None] * (self.reader.size + 1)  # The last is an index's.
        self.texts[at] = text
        return span_of(text)

    def hold(self, at: Size, value: Any) -> cython.int:
        if self.held is None:
            self.held = [self.reader.blank] * self.reader.size
        self.held[at] = value
        self.slots[at].bin, self.slots[at].is_list = 0, False
        return 0

    def bins_at(self, at: Size) -> Bins:
        return cython.cast(Source, self.reader.sources[at]).bins

    def band(self, at: Size) -> Any:
        if self.slots[at].is_list:
            return self.held[at]
        number = self.slots[at].bin
        return self.bins_at(at).bands[number] if number else self[at].band

    def bands(self) -> list[Any]:
        return [self.band(at) for at in range(self.reader.size)]

    def key(self, first: Any, second: Any) -> tuple[Any, ...]:
        """A tuple of these two, `is_borrowed`, and the bands in the reader's `keyed` places."""
        keyed = self.reader.keyed
        key: tuple[Any, ...] = PyTuple_New(3 + len(keyed))
        set_item(key, 0, first)
        set_item(key, 1, second)
        set_item(key, 2, self.is_borrowed)
        for at in range(len(keyed)):
            set_item(key, 3 + at, self.band(keyed[at]))
        return key

    def text(self, at: Size) -> str:
        """The cell or the part's value, or else its item in the row's slot."""
        if not 0 <= at < self.reader.size:
            raise IndexError(at)
        span = self.slots[at].span
        return decode(span.start, span.end) if span.start else ""

    def __getitem__(self, at: Size) -> Any:
        if not 0 <= at < self.reader.size:
            raise IndexError(at)
        if self.slots[at].bin:
            return self.bins_at(at).make(self.text(at), self.band(at))
        if self.slots[at].is_list:
            return self.bins_at(at).of_list(self.text(at))
        return self.reader.blank if self.held is None else self.held[at]

    def __setitem__(self, at: Size, value: Any) -> None:
        if not 0 <= at < self.reader.size:
            raise IndexError(at)
        self.hold(at, value)

    def gather(self, text: Text) -> cython.int:
        """Each value's text and its band's code, each followed by `|`. A blank has neither."""
        for at in range(self.reader.size):
            slot = self.slots[at]
            if slot.bin:
                text.add(slot.span.start, slot.span.end, b"|")
                text.add_str(self.bins_at(at).codes[slot.bin], b"|")
            elif slot.is_list:
                add_distinct(text, slot.span, b"|")
                text.add_str(self.held[at].code, b"|")
            elif self.held is None or self.held[at] is self.reader.blank:
                text.add(BAR, BAR + 1, b"|")
            else:
                text.add_str(self.held[at].text, b"|")
                text.add_str(self.held[at].band.code, b"|")
        return 0
