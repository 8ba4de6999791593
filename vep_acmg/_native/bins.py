"""Puts decimal numbers into bins, straight from their text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import cython
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.libc.math import NAN
from cython.cimports.vep_acmg._native.lists import add_distinct, is_among, item_end
from cython.cimports.vep_acmg._native.spans import Span, decode, is_dot, span_of
from cython.cimports.vep_acmg._native.text import new_text

from vep_acmg._native.recent import Recent

Size = cython.typedef(cython.Py_ssize_t)

LONGEST_LIST = cython.declare(Size, 511)  # In bytes. Finding its repeats takes quadratic time.
MOST_LISTED_BINS = cython.declare(Size, 63)  # Each has a bit.


@cython.cfunc
@cython.exceptval(check=False)
def plain_number(span: Span) -> cython.double:
    """The value of a decimal of up to 15 digits, which this rounds as `float` does; else NaN."""
    start = span.start
    negative: Size = start < span.end and start[0] == ord("-")
    digits: Size = 0
    whole: cython.longlong = 0
    divisor: cython.longlong = 0  # Until the decimal point.
    for offset in range(negative, span.end - start):
        if 48 <= start[offset] <= 57 and digits < 15:
            whole, divisor, digits = whole * 10 + (start[offset] - 48), divisor * 10, digits + 1
        elif start[offset] == ord(".") and not divisor:
            divisor = 1
        else:
            return NAN
    number = cython.cast(cython.double, whole) / max(divisor, 1) if digits else NAN
    return -number if negative else number


@cython.cclass
class Bins:
    """A plain number x that lies within `edges` belongs in `bands[bisect_right(edges, x)]`.

    `make(text, band)` gives a *value*: anything with `text`, and a `band` that has a `code`.
    `other(text)` gives the value of any other text that is no list, or else None.
    `combine(bands)` gives the band of a list. Dots in a list are skipped.
    """

    def __init__(
        self,
        edges: Sequence[float],
        bands: Sequence[Any],
        make: Callable[[str, Any], Any],
        other: Callable[[str], Any],
        combine: Callable[[frozenset[Any]], Any],
    ) -> None:
        self.bands, self.make, self.other = list(bands), make, other
        self.combine, self.combined = combine, {}
        self.codes = [band.code for band in bands]
        count = min(len(edges), len(bands))
        self.edges = cython.cast(
            cython.p_double, PyMem_Malloc(count * cython.sizeof(cython.double))
        )
        if not self.edges:
            raise MemoryError
        for at in range(count):
            self.edges[at] = edges[at]
        self.count = count

    def __dealloc__(self) -> None:
        PyMem_Free(self.edges)

    def bin_of(self, span: Span) -> Size:
        """0 unless it is a plain number within the edges."""
        number = plain_number(span)
        at: Size = 0
        for edge in range(self.count):
            at += number >= self.edges[edge]
        return at if at < self.count else 0

    def other_value(self, span: Span) -> Any:
        if self.others is None:
            self.others = Recent(4096)
        size = span.end - span.start
        if (value := self.others.get(span.start, size, self)) is self:
            value = self.others.keep(span.start[:size], self.other(decode(span.start, span.end)))
        return value

    def of_list(self, text: str) -> Any:
        """The value of a short list of plain numbers, less its repeats; or else None."""
        if (band := self.band_of_list(span_of(text))) is None:
            return None
        distinct = new_text()
        add_distinct(distinct, span_of(text), b"&")
        return self.make(distinct.joined(), band)

    def band_of_list(self, span: Span) -> Any:
        bins: cython.ulonglong = 0
        last = Span(cython.NULL, cython.NULL)
        if span.end - span.start > LONGEST_LIST or self.count > MOST_LISTED_BINS:
            return None
        while span.start <= span.end:
            item = Span(span.start, item_end(span.start, span.end))
            span.start = item.end + 1
            if is_dot(item.start, item.end) or is_among(item, last):
                continue
            if not (at := self.bin_of(item)):
                return None
            bins, last = bins | cython.cast(cython.ulonglong, 1) << at, item
        if bins and (band := self.combined.get(bins)) is None:
            bands = frozenset([self.bands[each] for each in range(self.count) if bins >> each & 1])
            band = self.combined[bins] = self.combine(bands)
        return band if bins else None

    def largest_of(self, spans: cython.pointer[Span], count: Size) -> Span:
        """Empty unless each is a plain number within the edges."""
        largest = nothing = Span(cython.NULL, cython.NULL)
        most: cython.double = NAN
        for at in range(count):
            number = plain_number(spans[at])
            if not (self.count and self.edges[0] <= number < self.edges[self.count - 1]):
                return nothing
            if not number <= most:
                largest, most = spans[at], number
        return largest
