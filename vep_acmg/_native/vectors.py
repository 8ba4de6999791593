"""BCF's typed vectors: a byte for the kind and length, and then little-endian values.

An integer width's lowest value means "missing", and the next one ends a vector early.
"""

from __future__ import annotations

from collections.abc import Sequence

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.vep_acmg._native.bcf_types import CHAR, FLOAT, INT8, INT16, INT32, Vector
from cython.cimports.vep_acmg._native.info import long_text
from cython.cimports.vep_acmg._native.spans import decode, find, is_dot

Pointer = cython.typedef(cython.p_const_char)
Size = cython.typedef(cython.Py_ssize_t)
Long = cython.typedef(cython.longlong)

WIDTHS = cython.declare(cython.p_const_char, b"\0\1\2\4\0\4\0\1\0\0\0\0\0\0\0\0")  # By kind.
MISSING_FLOAT = cython.declare(cython.longlong, 0x7F800001)
MOST = cython.declare(cython.longlong, 0x7FFFFFFF)


def unsigned_at(start: Pointer, width: cython.int) -> Long:
    value: Long = 0
    for offset in range(width):
        value |= cython.cast(Long, cython.cast(cython.uchar, start[offset])) << 8 * offset
    return value


def signed_at(start: Pointer, width: cython.int) -> Long:
    sign: Long = cython.cast(Long, 1) << 8 * width - 1
    return (unsigned_at(start, width) ^ sign) - sign


def vector_at(start: Pointer, end: Pointer, samples: Size) -> Vector:
    """The values of all `samples`, which must lie before `end`."""
    if start >= end:
        raise ValueError("it ends early")
    kind: cython.int = start[0] & 15
    length: Long = start[0] >> 4 & 15
    start += 1
    if length == 15:  # The real length follows, as a vector of one.
        if start == end or start[0] >> 4 != 1:
            raise ValueError("a value has no length")
        counter = vector_at(start, end, 1)
        length, start = natural(counter), counter.end
    if (length and not WIDTHS[kind]) or length * WIDTHS[kind] * samples > end - start:
        raise ValueError("a value has a wrong type or length")
    return Vector(kind, start, start + length * WIDTHS[kind] * samples)


def natural(vector: Vector) -> Long:
    """A key or a length."""
    if INT8 <= vector.kind <= INT32 and vector.end - vector.start == WIDTHS[vector.kind]:
        value = signed_at(vector.start, WIDTHS[vector.kind])
        if value >= 0:
            return value
    raise ValueError("a key or a length is not a number")


def integers(vector: Vector) -> Sequence[int | None]:
    values: list[int | None] = []
    start, width = vector.start, WIDTHS[vector.kind]
    while start < vector.end:
        value, missing = signed_at(start, width), -(cython.cast(Long, 1) << 8 * width - 1)
        if value == missing + 1:
            break
        values.append(None if value == missing else value)
        start += width
    return values


def text_of(vector: Vector) -> str:
    """As a VCF has it."""
    if vector.kind == CHAR:
        return long_text(vector.start, find(vector.start, vector.end, 0))
    if vector.kind != FLOAT:
        return ",".join(["." if each is None else str(each) for each in integers(vector)])
    texts, start = [], vector.start
    value: cython.float = 0
    while start < vector.end and unsigned_at(start, 4) != MISSING_FLOAT + 1:
        bits: cython.uint = unsigned_at(start, 4)
        memcpy(cython.address(value), cython.address(bits), 4)
        texts.append("." if bits == MISSING_FLOAT else float_text(value))
        start += 4
    return ",".join(texts)


def float_text(value: float) -> str:
    """The shortest text that gives back the same float32."""
    for layout in (".6g", ".7g", ".8g"):
        if cython.cast(cython.float, float(text := format(value, layout))) == value:
            return text
    return format(value, ".9g")


def put(target: cython.p_char, value: Long, width: cython.int) -> cython.p_char:
    for offset in range(width):
        target[offset] = value >> 8 * offset & 255
    return target + width


def put_type(target: cython.p_char, kind: cython.int, length: Size) -> cython.p_char:
    target = put(target, min(length, 15) << 4 | kind, 1)
    return target if length < 15 else put_natural(target, length)


def put_natural(target: cython.p_char, value: Long) -> cython.p_char:
    """A key or a length."""
    kind = kind_for(value)
    return put(put_type(target, kind, 1), value, WIDTHS[kind])


def put_integers(target: cython.p_char, start: Pointer, end: Pointer) -> cython.p_char:
    """A whole vector, from its text in a VCF."""
    kind: cython.int = INT8
    length: Size = 0
    item: Pointer = start
    while item <= end:
        stop = find(item, end, b",")
        kind = kind if is_dot(item, stop) else max(kind, kind_for(integer_in(item, stop)))
        item, length = stop + 1, length + 1
    target, width = put_type(target, kind, length), WIDTHS[kind]
    missing: Long = cython.cast(Long, 1) << 8 * width - 1
    while start <= end:
        stop = find(start, end, b",")
        target = put(target, missing if is_dot(start, stop) else integer_in(start, stop), width)
        start = stop + 1
    return target


@cython.cfunc
def kind_for(value: Long) -> cython.int:
    """The narrowest kind whose 8 reserved values it does not need."""
    return INT8 if -120 <= value < 128 else INT16 if -32760 <= value < 32768 else INT32


@cython.cfunc
def integer_in(start: Pointer, end: Pointer) -> Long:
    first: Pointer = start + (start < end and start[0] == 45)  # After a minus sign.
    digit: Pointer = first
    value: Long = 0
    while digit < end and 48 <= digit[0] <= 57 and value <= MOST:
        value, digit = 10 * value + digit[0] - 48, digit + 1
    if digit == first or digit < end or value > MOST - 7 * (first > start):
        raise ValueError(f"BCF cannot hold {decode(start, end)!r} as an integer")
    return -value if first > start else value
