"""Cuts VCF text into records, and joins them again with more INFO."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.cpython.bytes import PyBytes_FromStringAndSize
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize
from cython.cimports.libc.string import memcmp
from cython.cimports.vep_acmg._native.lines import Key
from cython.cimports.vep_acmg._native.spans import copy, count, decode, find, is_dot, span_of

from vep_acmg.errors import RecordError

Pointer = cython.typedef(cython.p_const_char)
Size = cython.typedef(cython.Py_ssize_t)


class Keys:
    """The INFO keys that a scanner looks for. Each leads to the next with the same initial."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.memory = bytearray(len(names) * cython.sizeof(Key))
        keys = cython.cast(cython.pointer[Key], cython.cast(cython.p_char, self.memory))
        for index in reversed(range(len(names))):
            name = span_of(self.names[index])
            initial: cython.uchar = name.start[0]
            keys[index] = Key(name.start, name.end - name.start, index, self.by_initial[initial])
            self.by_initial[initial] = keys + index

    def of_item(self, start: Pointer, end: Pointer) -> cython.pointer[Key]:
        """The key of an INFO item, or NULL if it has none of these."""
        key = self.by_initial[cython.cast(cython.uchar, start[0])] if start < end else cython.NULL
        while key:
            has_value: cython.bint = key.size < end - start and start[key.size] == 61  # An "=".
            if (has_value or key.size == end - start) and not memcmp(start, key.text, key.size):
                break
            key = key.next
        return key


def add_value(info: dict[str, str], name: str, value: str) -> cython.int:
    """A repeated key's values are joined by tabs."""
    size: Size = len(info)
    earlier = info.setdefault(name, value)
    if len(info) == size:
        info[name] = f"{earlier}\t{value}"
    return 0


@cython.final
@cython.no_gc
@cython.cclass
class Record:
    """One VCF line. `info` has the wanted keys; a repeated key's values are joined by tabs."""

    contig = cython.declare(str, visibility="readonly")
    position = cython.declare(cython.longlong, visibility="readonly")  # 0 if POS is no number.
    ref = cython.declare(str, visibility="readonly")
    alt = cython.declare(str, visibility="readonly")
    info = cython.declare(dict, visibility="readonly")
    # Whether the input ends in this record's INFO, with no newline, and so may have been cut.
    is_cut = cython.declare(cython.bint, visibility="readonly")
    had_tags = cython.declare(cython.bint, visibility="readonly")  # Any dropped key.
    index = cython.declare(cython.Py_ssize_t, visibility="readonly")  # Among the chunk's records.
    line = cython.declare(cython.Py_ssize_t, visibility="readonly")  # Among its lines.
    chunk: bytes
    start: Pointer
    info_start: Pointer
    info_end: Pointer
    end: Pointer

    def site(self) -> list[str]:
        """The columns before INFO."""
        return decode(self.start, self.info_start).split("\t")[:7]

    def samples(
        self, keys: Sequence[str], places: Sequence[int] | None = None
    ) -> list[tuple[str, ...]]:
        """For each sample, or those that the line has at `places`, these FORMAT keys or "."."""
        names_end = find(self.info_end + 1, self.end, b"\t")
        names = decode(min(self.info_end + 1, names_end), names_end).split(":")
        if places is None:
            places = range(count(names_end, self.end, b"\t"))
        columns = []
        for key in keys:
            slot: Size = names.index(key) if key in names else len(names)
            texts, tab = [], names_end
            reached: Size = 0
            place: Size
            for place in places:
                if place < reached:
                    tab, reached = names_end, 0
                tab, reached = later_tab(tab, self.end, place - reached), place
                if tab >= self.end:
                    continue
                start, end = tab + 1, find(tab + 1, self.end, b"\t")
                for _ in range(slot):
                    start = min(find(start, end, b":") + 1, end)
                text = decode(start, find(start, end, b":")) if slot < len(names) else ""
                texts.append((plain_genotype(text) if key == "GT" else text) or ".")
            columns.append(texts)
        return list(zip(*columns, strict=True))

    def info_keys(self) -> list[str]:
        """All of them, wanted or not, in order."""
        return [i.partition("=")[0] for i in decode(self.info_start, self.info_end).split(";")]


@cython.cfunc
@cython.exceptval(check=False)
def later_tab(tab: Pointer, end: Pointer, steps: Size) -> Pointer:
    """The tab that is so many on from this one, or else `end`."""
    while steps > 240 and end - tab > 240:  # Counting is much quicker than finding.
        steps -= count(tab + 1, tab + 241, b"\t")
        tab += 240
    while steps and tab < end:
        tab, steps = find(tab + 1, end, b"\t"), steps - 1
    return tab


def crowded(records: Sequence[Any], reach: cython.longlong) -> set[int]:
    """The indexes of the records, of text or BCF, that are within reach of one beside them."""
    found: set[int] = set()
    last: cython.longlong = 0
    index: Size
    for index, record in enumerate(records):
        position: cython.longlong = record.position
        if index and -reach <= position - last <= reach:
            found.update((index - 1, index))
        last = position
    return found


@cython.ccall
def plain_genotype(text: str) -> str:
    """Without VCF 4.4's leading mark, unless that says more than the other marks do."""
    is_needless = text.startswith("/") or (text.startswith("|") and "/" not in text)
    return text[1:] if is_needless else text


@cython.cfunc
@cython.exceptval(check=False)
def number(start: Pointer, end: Pointer) -> cython.longlong:
    value: cython.longlong = 0
    for offset in range(end - start):
        if offset == 18 or not 48 <= start[offset] <= 57:
            return 0
        value = 10 * value + start[offset] - 48
    return value


@cython.final
@cython.cclass
class Scanner:
    """Splits a chunk of lines into records, and joins them again with more INFO."""

    line_count = cython.declare(cython.Py_ssize_t, visibility="readonly")  # Of the last chunk.
    keys: Keys
    wanted: Size  # So many keys are read,
    kept: Size  # and all after so many are dropped.
    columns: Size

    def __init__(self, wanted: Sequence[str], dropped: Sequence[str], columns: int) -> None:
        kept = [key for key in wanted if key not in dropped]
        self.keys = Keys([*kept, *sorted(dropped, key=wanted.__contains__, reverse=True)])
        self.kept = len(kept)
        self.wanted = len(kept) + len(set(dropped).intersection(wanted))
        self.columns = max(columns, 8)

    def split(self, chunk: bytes) -> list[Record]:
        """The chunk's records. Blank lines are skipped."""
        records: list[Record] = []
        record: Record | None = None
        start: Pointer = chunk
        chunk_end: Pointer = start + len(chunk)
        index: Size = 0
        while start < chunk_end:
            newline = find(start, chunk_end, b"\n")
            end = newline
            while end > start and (end - 1)[0] == 13:  # Carriage return.
                end -= 1
            if end > start and (start[0] > 32 or decode(start, end).strip()):
                record = self.read(chunk, start, end, index, record)
                record.index, record.is_cut = len(records), record.info_end == chunk_end
                records.append(record)
            start = newline + 1
            index += 1
        self.line_count = index
        return records

    @cython.cfunc
    def read(
        self, chunk: bytes, start: Pointer, end: Pointer, index: Size, last: Record | None
    ) -> Record:
        if start[0] == 35:
            raise RecordError(index, "a header line among the records")
        record: Record = Record.__new__(Record)
        record.chunk, record.start, record.end, record.line = chunk, start, end, index
        tabs = cython.declare(cython.p_const_char[8])
        for column in range(8):
            tabs[column] = find(tabs[column - 1] + 1 if column else start, end, b"\t")
        if tabs[6] == end or 8 + count(tabs[7], end, b"\t") < self.columns:
            found = count(start, end, b"\t") + 1
            raise RecordError(index, f"a short record: {found} of {self.columns} columns")
        size: Size = tabs[0] + 1 - start
        if last and size <= last.end - last.start and not memcmp(start, last.start, size):
            record.contig = last.contig
        else:
            record.contig = decode(start, tabs[0])
        record.position = number(tabs[0] + 1, tabs[1])
        record.ref, record.alt = decode(tabs[2] + 1, tabs[3]), decode(tabs[3] + 1, tabs[4])
        record.info_start, record.info_end = tabs[6] + 1, tabs[7]
        record.info = {}
        start = record.info_start
        while start < record.info_end:
            end = find(start, record.info_end, b";")
            key = self.keys.of_item(start, end)
            if key and key.index < self.wanted:
                value = decode(min(start + key.size + 1, end), end)
                add_value(record.info, self.keys.names[key.index], value)
            if key and key.index >= self.kept:
                record.had_tags = True
            start = end + 1
        return record

    def join(self, batch: Sequence[Record], additions: list[str]) -> bytes:
        """The records, without the dropped keys, each with its addition at the end of INFO."""
        records: list[Record] = list(batch)
        if len(records) != len(additions):
            raise ValueError("one addition per record is needed")
        record: Record
        size: Size = 0
        room: Size = 0
        for index in range(len(records)):
            record = records[index]
            PyUnicode_AsUTF8AndSize(additions[index], cython.address(size))
            room += record.end - record.start + size + 1
            if size:  # The addition replaces a dot, or else follows a semicolon.
                room += -1 if is_dot(record.info_start, record.info_end) else 1
            if record.had_tags:
                room += 2
        output: bytes = PyBytes_FromStringAndSize(cython.NULL, room)
        first: cython.p_char = output
        target = first
        for index in range(len(records)):
            record = records[index]
            addition: Pointer = PyUnicode_AsUTF8AndSize(additions[index], cython.address(size))
            target = copy(target, record.start, record.info_start)
            target = self.copy_info(target, record, addition, size)
            target = copy(target, record.info_end, record.end)
            target[0] = b"\n"
            target += 1
        return output if target - first == room else output[: target - first]

    @cython.cfunc
    def copy_info(
        self, target: cython.p_char, record: Record, addition: Pointer, size: Size
    ) -> cython.p_char:
        """Write each kept item and a semicolon; the last semicolon is then given back."""
        first, start = target, record.info_start
        replaced = size > 0 and is_dot(start, record.info_end)
        while start <= record.info_end and not replaced:
            end = find(start, record.info_end, b";") if record.had_tags else record.info_end
            key = self.keys.of_item(start, end) if record.had_tags else cython.NULL
            if not key or key.index < self.kept:
                target = copy(target, start, end)
                target[0] = b";"
                target += 1
            start = end + 1
        if size:
            return copy(target, addition, addition + size)
        if target == first:
            target[0] = b"."
            return target + 1
        return target - 1
