"""Text that is built up piece by piece, and caches that spare decoding it."""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.cpython.dict import PyDict_Check, PyDict_GetItemWithError
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Realloc
from cython.cimports.cpython.ref import Py_INCREF
from cython.cimports.cpython.tuple import PyTuple_SET_ITEM
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.vep_acmg._native.spans import decode

Pointer = cython.typedef(cython.p_const_char)
Size = cython.typedef(cython.Py_ssize_t)
Word = cython.typedef(cython.ulonglong)

FIRST_ROOM = cython.declare(Size, 512)  # The most that Python's quick allocator gives.
LONGEST_KEPT = cython.declare(Size, 1024)


@cython.no_gc
@cython.freelist(4)
@cython.cclass
class Text:
    """Pieces of UTF-8, each followed by the byte `after`, unless that is 0."""

    def __dealloc__(self) -> None:
        PyMem_Free(self.start)

    def add(self, start: Pointer, end: Pointer, after: cython.char) -> cython.int:
        if self.size + (end - start) >= self.room:
            self.grow(end - start)
        if start < end:
            memcpy(self.start + self.size, start, end - start)
            self.size += end - start
        self.start[self.size] = after
        self.size += after != 0
        return 0

    def add_str(self, text: str, after: cython.char) -> cython.int:
        size: Size = 0
        start: Pointer = PyUnicode_AsUTF8AndSize(text, cython.address(size))
        return self.add(start, start + size, after)

    def grow(self, more: Size) -> cython.int:
        room = max(2 * (self.size + more + 1), FIRST_ROOM)
        memory = cython.cast(cython.p_char, PyMem_Realloc(self.start, room))
        if not memory:
            raise MemoryError
        self.start, self.room = memory, room
        return 0

    def zero_digits(self, first: Size) -> cython.void:
        """From that offset on."""
        start = self.start
        for at in range(first, self.size):
            start[at] = 48 if 48 <= start[at] <= 57 else start[at]

    def joined(self) -> str:
        """Less the byte after the last piece."""
        return decode(self.start, self.start + max(self.size - 1, 0))


def new_text() -> Text:
    text: Text = Text.__new__(Text)
    text.grow(0)
    return text


@cython.cclass
class Recent:
    """What was made of some texts. One that has the same hash as another takes its place."""

    def __init__(self, size: int) -> None:
        """`size` is a power of two."""
        self.texts, self.made = [None] * max(size, 1), [None] * max(size, 1)

    def place_of(self, text: Pointer, size: Size) -> Size:
        mixer: Word = 0x1E3779B97F4A7C15
        digest: Word = size
        word: Word = 0
        for offset in range(0, size - 7, 8):
            memcpy(cython.address(word), text + offset, 8)
            digest = (digest ^ word) * mixer
            digest ^= digest >> 32
        for offset in range(size - size % 8, size):
            digest = digest * 257 + text[offset]
        return digest * mixer >> 40 & (len(self.texts) - 1)

    def get(self, text: Pointer, size: Size, default: Any) -> Any:
        place = self.place_of(text, size)
        known: bytes = self.texts[place]
        if known is None or len(known) != size or memcmp(cython.cast(Pointer, known), text, size):
            return default
        return self.made[place]

    def keep(self, text: bytes, made: Any) -> Any:
        if len(text) <= LONGEST_KEPT:
            place = self.place_of(text, len(text))
            self.texts[place], self.made[place] = text, made
        return made


def put(items: tuple[Any, ...], at: Size, item: Any) -> cython.void:
    """Into an empty place of a tuple from `PyTuple_New`."""
    Py_INCREF(item)
    PyTuple_SET_ITEM(items, at, item)


def bare(cls: type) -> Any:
    """An instance whose `__init__` has not run. Cython makes only this form of the call quick."""
    return cls.__new__(cls)  # type: ignore[call-overload]


def cached(memo: Any, key: Any) -> Any:
    """`memo[key]`, which is slow to find what a subclass of dict already has."""
    found = PyDict_GetItemWithError(memo, key) if PyDict_Check(memo) else cython.NULL
    return cython.cast(object, found) if found else memo[key]
