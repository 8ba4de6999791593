"""What htslib would change without a word as it converts between text and BCF."""

from __future__ import annotations

import re
from typing import Any

import cython
from cython.cimports.cpython.bytes import PyBytes_FromStringAndSize
from cython.cimports.vep_acmg._native.bcf import (
    INT8,
    INT32,
    Vector,
    integers,
    natural,
    unsigned_at,
    vector_at,
)
from cython.cimports.vep_acmg._native.spans import decode, find, is_dot

Pointer = cython.typedef(cython.p_const_char)
Size = cython.typedef(cython.Py_ssize_t)

_WHOLE = re.compile(r"([+-]?[0-9]{1,18})(\.0*)?")
_REAL = re.compile(r"(?i) *[+-]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?|nan|inf|infinity)")


def misfit(
    line: bytes, info: dict[bytes, Any], formats: dict[bytes, Any]
) -> tuple[str, str] | None:
    """The first field and value that BCF cannot hold. The dicts say which numbers are integers."""
    start: Pointer = line
    end: Pointer = start + len(line)
    kinds: list[object] = []
    column: Size = 0
    while start < end:
        stop = find(start, end, b"\t")
        if column == 5 and not fit(start, stop, False, False):
            return "QUAL", decode(start, stop)
        while column == 7 and start < stop:
            last = find(start, stop, b";")
            equals = find(start, last, b"=")
            kind = info.get(PyBytes_FromStringAndSize(start, equals - start))
            if kind is not None and not fit(equals + 1, last, kind, True):
                return f"INFO/{decode(start, equals)}", decode(equals + 1, last)
            start = last + 1
        if column == 8:
            keys = PyBytes_FromStringAndSize(start, stop - start).split(b":")
            kinds = [formats.get(key) for key in keys]
        if column > 8 and start[0] in b"/|" and keys[0] == b"GT":
            return "FORMAT/GT", decode(start, find(start, stop, b":"))
        for place in range(len(kinds) if column > 8 else 0):
            last = find(start, stop, b":")
            if kinds[place] is not None and not fit(start, last, kinds[place], False):
                return f"FORMAT/{keys[place].decode()}", decode(start, last)
            start = last + 1
        start, column = stop + 1, column + 1
    return None


@cython.cfunc
def fit(start: Pointer, end: Pointer, is_integer: cython.bint, in_info: cython.bint) -> cython.bint:
    """Whether each value of a list does. Short, plain numbers are passed at once."""
    while start <= end:
        stop: Pointer = start
        digits: Size = 0
        points: Size = 0
        while stop < end and stop[0] != 44:
            digits += 48 <= stop[0] <= 57
            points += stop[0] == 46
            stop += 1
        others: Size = stop - start - digits - (points == 1 and not is_integer) - (start[0] == 45)
        is_plain = others == 0 and 0 < digits < (10 if is_integer else 39)
        if not (is_plain or is_dot(start, stop) or fits(decode(start, stop), is_integer, in_info)):
            return False
        start = stop + 1
    return True


@cython.cfunc
def fits(text: str, is_integer: cython.bint, in_info: cython.bint) -> cython.bint:
    if not text:
        return is_integer or in_info  # Elsewhere htslib makes a 0 of it.
    if is_integer:
        whole = _WHOLE.fullmatch(text)
        return bool(whole and (in_info or not whole[2]) and -2147483640 <= int(whole[1]) < 1 << 31)
    return bool(_REAL.fullmatch(text)) and ("n" in text.lower() or abs(float(text)) < 3.4028236e38)


def imply_marks(records: bytearray, key: int) -> int:
    """Give each genotype the leading phase mark that its other marks imply, as VCF 4.4 does.

    Returns the index of the first record that states other marks, or -1. An htslib before 1.22
    sets none: it stored `0|1` and `1` as VCF 4.4 stores `/0|1` and `/1`. So a record with no
    leading mark states nothing. The records' lengths must have been checked.
    """
    first: cython.p_char = records
    start: Pointer = first
    index: Size = 0
    sample: Size
    while start < first + len(records):
        samples: Size = unsigned_at(start + 28, 3)
        field: Pointer = start + 8 + unsigned_at(start, 4)
        end: Pointer = field + unsigned_at(start + 4, 4)
        is_stated = differs = False
        while field < end:
            name = vector_at(field, end, 1)
            values: Vector = vector_at(name.end, end, samples)
            field = values.end
            if natural(name) != key or not INT8 <= values.kind <= INT32:
                continue
            size: Size = (values.end - values.start) // max(samples, 1)
            for sample in range(samples):
                cell: Pointer = values.start + sample * size
                codes = [code or 0 for code in integers(Vector(values.kind, cell, cell + size))]
                if len(codes) > 1 or (codes and codes[0] > 1):
                    is_stated |= codes[0] & 1 == 1
                    if codes[0] & 1 != all([code & 1 for code in codes[1:]]):  # noqa: C419
                        first[cell - first] ^= 1
                        differs = True
        if is_stated and differs:
            return index
        start, index = end, index + 1
    return -1
