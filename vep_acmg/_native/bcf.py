"""Walks BCF 2.2 records, and joins them again with more INFO. Every other byte is copied.

A record is two lengths, 24 bytes of fixed fields, and then typed vectors: ID, the alleles, FILTER,
each INFO key and value, and each FORMAT key and its values for all samples.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.cpython.bytes import PyBytes_FromStringAndSize
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize
from cython.cimports.vep_acmg._native.bcf_types import CHAR, FLOAT, INT32, Vector
from cython.cimports.vep_acmg._native.info import Keys, add_value
from cython.cimports.vep_acmg._native.spans import copy, find
from cython.cimports.vep_acmg._native.vectors import (
    integers,
    natural,
    put,
    put_integers,
    put_natural,
    put_type,
    signed_at,
    text_of,
    unsigned_at,
    vector_at,
)

from vep_acmg._native.lines import plain_genotype
from vep_acmg.errors import DataError

Pointer = cython.typedef(cython.p_const_char)
Size = cython.typedef(cython.Py_ssize_t)

KEPT = cython.declare(cython.uchar, 1)
WANTED = cython.declare(cython.uchar, 2)
DROPPED = cython.declare(cython.uchar, 3)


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

    def samples(self, keys: Sequence[str]) -> list[tuple[str, ...]]:
        total: Size = self.scanner.sample_count
        columns = {key: ["."] * total for key in keys}
        start = self.info_end
        while start < self.end:
            key = vector_at(start, self.end, 1)
            values = vector_at(key.end, self.end, total)
            name, start = self.scanner.names[natural(key)], values.end
            size: Size = (values.end - values.start) // max(total, 1)
            for sample in range(total if name in columns else 0):
                values.end = values.start + size
                is_coded = name == "GT" and values.kind <= INT32
                text = genotype_of(values) if is_coded else text_of(values).replace("\7", ".")
                columns[name][sample] = text or "."
                values.start = values.end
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
            roles[number] = WANTED if name in wanted else DROPPED if name in dropped else KEPT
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
        for number in () if is_pass else integers(values):
            if number not in self.names:
                raise ValueError("a filter is not in the header")
        record.info = {}
        for _ in range(unsigned_at(start + 24, 2)):
            key = vector_at(values.end, end, 1)
            values, role = vector_at(key.end, end, 1), self.role_of(key)
            record.had_tags |= role == DROPPED
            if role == WANTED:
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
            if self.role_of(key) == DROPPED:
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
