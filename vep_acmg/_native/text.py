"""Text that is built up piece by piece."""

from __future__ import annotations

import cython
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Realloc
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize
from cython.cimports.libc.string import memcpy
from cython.cimports.vep_acmg._native.spans import decode

Pointer = cython.typedef(cython.p_const_char)
Size = cython.typedef(cython.Py_ssize_t)

FIRST_ROOM = cython.declare(Size, 512)  # The most that Python's quick allocator gives.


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
