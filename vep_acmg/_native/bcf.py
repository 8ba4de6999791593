"""BCF 2.2: its records are walked, and joined again with more INFO. Every other byte is copied.

A record is two lengths, 24 bytes of fixed fields, and then typed vectors: ID, the alleles, FILTER,
each INFO key and value, and each FORMAT key and its values for all samples. A vector is a byte for
its kind and length, and then little-endian values. An integer width's lowest value means "missing",
and the next one ends a vector early.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.cpython.bytes import PyBytes_FromStringAndSize
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize
from cython.cimports.libc.string import memcpy
from cython.cimports.vep_acmg._native.bcf import CHAR, FLOAT, INT8, INT16, INT32, Vector
from cython.cimports.vep_acmg._native.lines import Keys, add_value
from cython.cimports.vep_acmg._native.spans import copy, decode, find, is_dot

from vep_acmg._native.lines import plain_genotype
from vep_acmg.errors import DataError

Pointer = cython.typedef(cython.p_const_char)
Size = cython.typedef(cython.Py_ssize_t)
Long = cython.typedef(cython.longlong)

WIDTHS = cython.declare(cython.p_const_char, b"\0\1\2\4\0\4\0\1\0\0\0\0\0\0\0\0")  # By kind.
MISSING_FLOAT = cython.declare(cython.longlong, 0x7F800001)
MOST = cython.declare(cython.longlong, 0x7FFFFFFF)
KEPT = cython.declare(cython.uchar, 1)  # A key's role is a sum of these.
WANTED = cython.declare(cython.uchar, 2)
DROPPED = cython.declare(cython.uchar, 4)


def record_bounds(chunk: bytes) -> list[int]:
    """Where each record starts, and how far the last one is known to reach."""
    start: Pointer = chunk
    offset: Size = 0
    bounds = [0]
    while offset < len(chunk):
        offset += record_size(start + offset) if offset + 8 <= len(chunk) else 8
        bounds.append(offset)
    return bounds


@cython.cfunc
def record_size(start: Pointer) -> Size:
    return 8 + unsigned_at(start, 4) + unsigned_at(start + 4, 4)


@cython.cfunc
def genotype_of(vector: Vector) -> str:
    """An allele is coded as twice its number plus 2, or 0 if missing, and 1 more if phased."""
    codes = [code or 0 for code in integers(vector)]
    return plain_genotype("".join([f"{'/|'[c & 1]}{c // 2 - 1 if c > 1 else '.'}" for c in codes]))


@cython.final
@cython.no_gc
@cython.cclass
class Record:
    """What `lines.Record` is to a line."""

    contig = cython.declare(str, visibility="readonly")
    position = cython.declare(cython.longlong, visibility="readonly")
    ref = cython.declare(str, visibility="readonly")
    alt = cython.declare(str, visibility="readonly")
    info = cython.declare(dict, visibility="readonly")
    is_cut = cython.declare(cython.bint, visibility="readonly")
    had_tags = cython.declare(cython.bint, visibility="readonly")
    index = cython.declare(cython.Py_ssize_t, visibility="readonly")
    line = cython.declare(cython.Py_ssize_t, visibility="readonly")
    chunk: bytes
    scanner: Scanner
    start: Pointer
    filters: Vector
    info_end: Pointer
    end: Pointer

    def site(self) -> list[str]:
        name = text_of(vector_at(self.start + 32, self.end, 1)) or "."
        quality = text_of(Vector(FLOAT, self.start + 20, self.start + 24)) or "."
        filters = ";".join([self.scanner.names[key] for key in integers(self.filters)])
        return [self.contig, str(self.position), name, self.ref, self.alt, quality, filters or "."]

    def samples(
        self, keys: Sequence[str], places: Sequence[int] | None = None
    ) -> list[tuple[str, ...]]:
        total: Size = self.scanner.sample_count
        samples = range(total) if places is None else [at for at in places if 0 <= at < total]
        columns = {key: ["."] * len(samples) for key in keys}
        start = self.info_end
        while start < self.end:
            key = vector_at(start, self.end, 1)
            values = vector_at(key.end, self.end, total)
            name, first, start = self.scanner.names[natural(key)], values.start, values.end
            if name not in columns:
                continue
            size: Size = (values.end - values.start) // max(total, 1)
            is_coded: cython.bint = name == "GT" and values.kind <= INT32
            sample: Size
            for at, sample in enumerate(samples):
                values.start = first + sample * size
                values.end = values.start + size
                text = genotype_of(values) if is_coded else text_of(values).replace("\7", ".")
                columns[name][at] = text or "."
        return list(zip(*[columns[name] for name in keys], strict=True))


@cython.final
@cython.cclass
class Scanner:
    """What `lines.Scanner` is to text. `header` is a `BcfHeader` that declares the added keys."""

    line_count = cython.declare(cython.Py_ssize_t, visibility="readonly")
    contigs: dict[int, str]
    names: dict[int, str]
    roles: bytes  # By a key's number; 0 where there is no such key.
    added: Keys
    declared: list[tuple[int, bool]]  # Each added key's number, and whether it holds integers.
    sample_count: Size

    def __init__(self, wanted: Sequence[str], dropped: Sequence[str], header: Any) -> None:
        self.contigs = {number: name for name, number in header.contigs.items()}
        self.names = {number: name for name, number in header.keys.items()}
        roles = bytearray(max(self.names) + 1)
        for number, name in self.names.items():
            roles[number] = DROPPED if name in dropped else KEPT
            if name in wanted:
                roles[number] += WANTED
        self.roles, self.sample_count = bytes(roles), header.sample_count
        is_integer = header.numbers[b"INFO"].get
        self.added = Keys(dropped)
        self.declared = [(header.keys[key], is_integer(key.encode(), False)) for key in dropped]

    def split(self, chunk: bytes) -> list[Any]:
        records: list[Any] = []
        record: Record = None
        start: Pointer = chunk
        end: Pointer = start + len(chunk)
        while start < end:
            try:
                record = self.read(chunk, start, end)
            except ValueError as error:
                place = f" after {record.contig}:{record.position}" if records else ""
                raise DataError(f"a BCF record{place} is damaged: {error}") from None
            record.index = record.line = len(records)
            records.append(record)
            start = record.end
        self.line_count = len(records)
        return records

    @cython.cfunc
    def read(self, chunk: bytes, start: Pointer, end: Pointer) -> Record:
        """Checks every length and key, so that no later walk can fail."""
        if end - start < 32 or unsigned_at(start, 4) < 24 or record_size(start) > end - start:
            raise ValueError("its length is wrong")
        record: Record = Record.__new__(Record)
        record.chunk, record.scanner, record.start = chunk, self, start
        record.info_end, record.end = start + 8 + unsigned_at(start, 4), start + record_size(start)
        record.contig = self.contigs.get(signed_at(start + 8, 4))
        if record.contig is None:
            raise ValueError("its contig is not in the header")
        record.position, end = signed_at(start + 12, 4) + 1, record.info_end
        values = vector_at(start + 32, end, 1)
        record.ref = record.alt = "."
        for allele in range(unsigned_at(start + 26, 2)):
            values = vector_at(values.end, end, 1)
            if values.kind != CHAR:
                raise ValueError("an allele is not text")
            if allele == 0:
                record.ref = text_of(values) or "."
            else:
                record.alt = (f"{record.alt}," if allele > 1 else "") + (text_of(values) or ".")
        values = record.filters = vector_at(values.end, end, 1)
        is_pass = values.end - values.start == 1 and values.start[0] == 0  # Always declared.
        if not is_pass:
            for number in integers(values):
                if number not in self.names:
                    raise ValueError("a filter is not in the header")
        record.info = {}
        for _ in range(unsigned_at(start + 24, 2)):
            key = vector_at(values.end, end, 1)
            values, role = vector_at(key.end, end, 1), self.role_of(key)
            record.had_tags |= role & DROPPED != 0
            if role & WANTED:
                add_value(record.info, self.names[natural(key)], text_of(values))
        if values.end != end:
            raise ValueError("its length is wrong")
        if end < record.end and unsigned_at(start + 28, 3) != self.sample_count:
            raise ValueError("its samples are not the header's")
        for _ in range(unsigned_at(start + 31, 1) if end < record.end else 0):
            key = vector_at(values.end, record.end, 1)
            values = vector_at(key.end, record.end, self.sample_count)
            self.role_of(key)
        if values.end != record.end:
            raise ValueError("its length is wrong")
        return record

    @cython.cfunc
    def role_of(self, key: Vector) -> cython.uchar:
        number = natural(key)
        if number >= len(self.roles) or not self.roles[number]:
            raise ValueError("a key is not in the header")
        return self.roles[number]

    def join(self, records: Sequence[Any], additions: list[str]) -> memoryview:
        record: Record
        size: Size = 0
        room: Size = 0
        for record, addition in zip(records, additions, strict=True):
            PyUnicode_AsUTF8AndSize(addition, cython.address(size))
            # A key's number takes up to 5 bytes, and an integer 4: at most 4 for each byte of text.
            room += record.end - record.start + 4 * (size + 1)
        output: bytes = PyBytes_FromStringAndSize(cython.NULL, room)
        first: cython.p_char = output
        target = first
        for record, addition in zip(records, additions, strict=True):
            text: Pointer = PyUnicode_AsUTF8AndSize(addition, cython.address(size))
            target = self.write(target, record, text, text + size)
        return memoryview(output)[: target - first]

    @cython.cfunc
    def write(
        self, first: cython.p_char, record: Record, text: Pointer, text_end: Pointer
    ) -> cython.p_char:
        items, start = unsigned_at(record.start + 24, 2), record.filters.end
        start = start if record.had_tags else record.info_end
        target = copy(first, record.start, start)
        while start < record.info_end:
            key = vector_at(start, record.info_end, 1)
            end = vector_at(key.end, record.info_end, 1).end
            if self.role_of(key) & DROPPED:
                items -= 1
            else:
                target = copy(target, start, end)
            start = end
        while text < text_end:
            end = find(text, text_end, b";")
            added = self.added.of_item(text, end)
            if not added:
                raise KeyError("an addition has a key that was not given")
            number, holds_integers = self.declared[added.index]
            target, start = put_natural(target, number), min(text + added.size + 1, end)
            if holds_integers:
                target = put_integers(target, start, end)
            else:
                target = copy(put_type(target, CHAR, end - start), start, end)
            items, text = items + 1, end + 1
        if items > 0xFFFF:
            raise DataError(f"record at {record.contig}:{record.position}: too many INFO keys")
        put(first, target - first - 8, 4)
        put(first + 24, items, 2)
        return copy(target, record.info_end, record.end)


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
        return decode(vector.start, find(vector.start, vector.end, 0))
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
    most: Long = MOST - 7 if first > start else MOST  # The eight lowest values are reserved.
    if digit == first or digit < end or value > most:
        raise ValueError(f"BCF cannot hold {decode(start, end)!r} as an integer")
    return -value if first > start else value
