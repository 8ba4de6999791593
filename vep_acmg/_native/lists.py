"""Lists whose items are parted by `&`, `,` or `|`, and in which a dot stands for nothing.

Those are among the `SEPARATORS` and the `missing` values of readers/vocabulary.py. Python reads
whatever has any of the others.
"""

from __future__ import annotations

import cython
from cython.cimports.libc.string import memcmp
from cython.cimports.vep_acmg._native.spans import Span, find, is_dot
from cython.cimports.vep_acmg._native.text import Text

Pointer = cython.typedef(cython.p_const_char)
Size = cython.typedef(cython.Py_ssize_t)


def item_end(start: Pointer, end: Pointer) -> Pointer:
    while start < end and start[0] not in b"&,|":
        start += 1
    return start


def is_gap(span: Span) -> cython.bint:
    """Whether each item of a list, if it has any, is empty or a dot."""
    while span.start < span.end:
        span.start += span.start[0] == ord(".")
        if item_end(span.start, min(span.start + 1, span.end)) > span.start:
            return False
        span.start += 1
    return True


def item_of(span: Span, slot: Size, slots: Size) -> Span:
    """Item `slot` of a list that has `slots` items, unless that is a dot; else the whole list."""
    item, start = span, span.start
    items: Size = 0
    while start <= span.end:
        end = item_end(start, span.end)
        if items == slot and not is_dot(start, end):
            item = Span(start, end)
        start, items = end + 1, items + 1
    return item if items == slots and find(span.start, span.end, b"\t") == span.end else span


def add_distinct(text: Text, span: Span, after: cython.char) -> cython.int:
    """A list's items joined by `&`, less any dots and repeats."""
    first = text.size
    while span.start <= span.end:
        item = Span(span.start, item_end(span.start, span.end))
        span.start = item.end + 1
        kept = Span(text.start + first, text.start + text.size)
        if not is_dot(item.start, item.end) and not is_among(item, kept):
            text.add(item.start, item.end, b"&")
    text.size -= text.size > first
    return text.add(span.end, span.end, after)


def is_among(item: Span, items: Span) -> cython.bint:
    while items.start < items.end:
        size = item_end(items.start, items.end) - items.start
        if size == item.end - item.start and not memcmp(item.start, items.start, size):
            return True
        items.start += size + 1
    return False
