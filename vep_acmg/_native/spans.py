"""Spans of bytes, each from `start` up to `end`. spans.pxd lets the other modules call these."""

from __future__ import annotations

import cython
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8
from cython.cimports.libc.string import memchr, memcpy
from cython.cimports.vep_acmg._native.spans import Span

Pointer = cython.typedef(cython.p_const_char)
Size = cython.typedef(cython.Py_ssize_t)


def span_of(text: str) -> Span:
    size: Size = 0
    start: Pointer = PyUnicode_AsUTF8AndSize(text, cython.address(size))
    return Span(start, start + size)


def find(start: Pointer, end: Pointer, byte: cython.char) -> Pointer:
    """The first `byte` from `start` on, or else `end`."""
    found: Pointer = cython.NULL
    if start < end:
        found = cython.cast(Pointer, memchr(start, byte, end - start))
    return found if found else end


def count(start: Pointer, end: Pointer, byte: cython.char) -> Size:
    total: Size = 0
    while start < end:  # In runs that a byte can count, which compilers vectorise well.
        run: Size = min(end - start, 240)
        found: cython.uchar = 0
        for offset in range(run):
            found += start[offset] == byte
        total, start = total + found, start + run
    return total


def decode(start: Pointer, end: Pointer) -> str:
    return PyUnicode_DecodeUTF8(start, end - start, "replace")


def copy(target: cython.p_char, start: Pointer, end: Pointer) -> cython.p_char:
    memcpy(target, start, end - start)
    return target + (end - start)


def is_dot(start: Pointer, end: Pointer) -> cython.bint:
    return end - start == 1 and start[0] == ord(".")
