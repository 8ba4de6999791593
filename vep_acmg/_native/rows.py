"""Rows of `|`-separated cells, indexed and decoded only as far as they are read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.vep_acmg._native.rows import MOST_FIELDS, STRIDE, Fields
from cython.cimports.vep_acmg._native.spans import Span, count, decode, find
from cython.cimports.vep_acmg._native.text import Text, new_text

Pointer = cython.typedef(cython.p_const_char)
Size = cython.typedef(cython.Py_ssize_t)
Word = cython.typedef(cython.ulonglong)

LONGEST_INDEXED = cython.declare(Size, 65000)  # Offsets have 16 bits.
# For each pattern of bars in eight bytes: how many there are, and the offset after each.
BARS = cython.declare(cython.int[256])
AFTER_BARS = cython.declare(cython.ushort[2048])
cython.declare(bits=cython.int, bit=cython.int)
for bits in range(256):
    for bit in range(8):
        AFTER_BARS[8 * bits + BARS[bits]] = bit + 1
        BARS[bits] += bits >> bit & 1


def fields_of(numbers: Sequence[int]) -> Fields:
    fields = cython.declare(Fields)
    fields.count = 0
    for number in numbers:
        if fields.count == MOST_FIELDS:
            raise ValueError("too many fields")
        fields.numbers[fields.count] = number
        fields.count += 1
    return fields


@cython.cclass
class Shape:
    """A table's width, and for each field its column, or -1."""

    def __init__(self, width: int, columns: Sequence[int]) -> None:
        self.columns = cython.cast(cython.p_int, allocate(len(columns), cython.sizeof(cython.int)))
        self.width, self.fields = max(width, 0), len(columns)
        for field in range(self.fields):
            self.columns[field] = columns[field] if columns[field] < width else -1

    def __dealloc__(self) -> None:
        PyMem_Free(self.columns)


@cython.no_gc
@cython.freelist(64)
@cython.cclass
class Row:
    """Its cells are read by field number. A field that the table or the row lacks is empty."""

    label: Any

    def __dealloc__(self) -> None:
        PyMem_Free(self.starts)

    def __getitem__(self, field: Size) -> str:
        cell = self.cell(field)
        return decode(cell.start, cell.end)

    def joined(self, fields: tuple[int, ...]) -> str:
        """The cells joined by `|`."""
        text = new_text()
        for field in fields:
            cell = self.cell(field)
            text.add(cell.start, cell.end, b"|")
        return text.joined()

    def stems(self, fields: tuple[int, ...]) -> list[str]:
        """Those of the cells that are not empty up to their first dot, cut there."""
        stems = []
        for field in fields:
            cell = self.cell(field)
            if (end := find(cell.start, cell.end, b".")) > cell.start:
                stems.append(decode(cell.start, end))
        return stems

    def cells(self) -> list[str]:
        """That of every field."""
        return [self[field] for field in range(self.shape.fields)]

    @property
    def fits(self) -> bool:
        """Whether the row has as many cells as the table has columns."""
        return self.has_all_cells()

    def has_all_cells(self) -> cython.bint:
        if not self.size:
            rest = self.start + self.starts[self.known]  # Past the end, if every cell is known.
            end = self.start + self.length
            self.size = self.known + (rest <= end) + count(rest, end, b"|")
        return self.size == self.shape.width

    def cell(self, field: Size) -> Span:
        column: Size = self.shape.columns[field] if 0 <= field < self.shape.fields else -1
        if column < 0:
            return Span(self.start, self.start)
        if column >= self.known:
            return self.further_cell(column)
        return Span(self.start + self.starts[column], self.start + self.starts[column + 1] - 1)

    def further_cell(self, column: Size) -> Span:
        if not self.starts and column < self.size:
            size: Size = 0
            start = PyUnicode_AsUTF8AndSize(
                cython.cast(tuple, self.held)[column], cython.address(size)
            )
            return Span(start, start + size)
        if self.starts:
            self.index_through(column)
        if column >= self.known:
            return Span(self.start, self.start)
        return Span(self.start + self.starts[column], self.start + self.starts[column + 1] - 1)

    def index_through(self, column: Size) -> cython.void:
        """Bars are too dense for memchr or for a branch on each byte.

        A run may find up to STRIDE cells too many, for which `starts` has room.
        """
        starts, text, length = self.starts, self.start, self.length
        known: Size = self.known
        offset: Size = starts[known]
        is_bar, after = cython.declare(cython.uchar[32]), cython.declare(cython.ushort[8])
        while known <= column and offset + STRIDE <= length:
            for at in range(STRIDE):
                is_bar[at] = text[offset + at] == ord("|")
            for at in range(0, STRIDE, 8):
                bars = as_bits(cython.address(is_bar[at]))
                for step in range(8):
                    after[step] = cython.cast(cython.ushort, offset) + AFTER_BARS[8 * bars + step]
                memcpy(starts + known + 1, after, cython.sizeof(after))
                known, offset = known + BARS[bars], offset + 8
        while known <= column and offset < length:
            starts[known + 1] = offset + 1
            known += text[offset] == ord("|")
            offset += 1
        if known <= column and starts[known] <= length:
            known += 1
            starts[known] = length + 1
        self.known = min(known, self.shape.width)

    def compare(self, other: Row, field: Size) -> Size:
        """Negative if this row's cell sorts before the other's, and 0 if they are equal."""
        own, others = self.cell(field), other.cell(field)
        size, other_size = own.end - own.start, others.end - others.start
        return memcmp(own.start, others.start, min(size, other_size)) or size - other_size

    def matches(self, other: Row, fields: cython.pointer[Fields]) -> cython.bint:
        for index in range(fields.count):
            own, others = self.cell(fields.numbers[index]), other.cell(fields.numbers[index])
            size = own.end - own.start
            if size != others.end - others.start or memcmp(own.start, others.start, size):
                return False
        return True

    def total(self, field: Size) -> Size:
        """The 345 of a cell like `12/345`, and 0 for any other."""
        cell = self.cell(field)
        digits = find(cell.start, cell.end, b"/") + 1
        total: Size = 0
        for offset in range(cell.end - digits):
            if not 48 <= digits[offset] <= 57 or offset > 8:
                return 0
            total = total * 10 + digits[offset] - 48
        return total

    def gather(self, text: Text, fields: cython.pointer[Fields], after: cython.char) -> cython.int:
        for index in range(fields.count):
            cell = self.cell(fields.numbers[index])
            text.add(cell.start, cell.end, after)
        return 0

    def gather_starts(self, text: Text, fields: cython.pointer[Fields], most: Size) -> cython.int:
        """The first bytes of the filled cells, with every digit after a cell's first byte as 0.

        Each is followed by a byte that tells its field, and that UTF-8 does not use.
        """
        for index in range(fields.count):
            cell, first = self.cell(fields.numbers[index]), text.size
            if cell.start < cell.end:
                text.add(cell.start, min(cell.start + most, cell.end), -1 - index)
                text.zero_digits(first + 1)
        return 0


def row_in(shape: Shape, text: str, start: Pointer, end: Pointer) -> Row:
    if end - start > LONGEST_INDEXED:
        return row_of(shape, decode(start, end).split("|"))
    row: Row = Row.__new__(Row)
    room = min(shape.width, end - start) + STRIDE + 2
    row.starts = cython.cast(cython.p_ushort, allocate(room, cython.sizeof(cython.ushort)))
    row.shape, row.held, row.start, row.length = shape, text, start, end - start
    row.starts[0] = 0
    return row


def row_of(shape: Shape, cells: Sequence[str]) -> Row:
    """The cells may hold any text."""
    row: Row = Row.__new__(Row)
    held = tuple(cells) or ("",)
    for cell in held:
        PyUnicode_AsUTF8AndSize(cell, cython.NULL)  # It cannot fail after this.
    row.shape, row.held, row.start, row.size = shape, held, b"", len(held)
    return row


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def as_bits(flags: cython.p_uchar) -> Size:
    """Eight bytes that are each 0 or 1, as the bits of one."""
    to_top_byte: Word = 0x0102040810204080
    word: Word = 0
    for at in range(8):
        word |= cython.cast(Word, flags[at]) << 8 * at
    return word * to_top_byte >> 56


@cython.cfunc
@cython.inline
def allocate(items: Size, size: Size) -> cython.p_void:
    memory = PyMem_Malloc((items + 1) * size)
    if not memory:
        raise MemoryError
    return memory
