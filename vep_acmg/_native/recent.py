"""A cache whose keys are bytes that need not be made into objects."""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.libc.string import memcmp, memcpy

Pointer = cython.typedef(cython.p_const_char)
Size = cython.typedef(cython.Py_ssize_t)
Word = cython.typedef(cython.ulonglong)

LONGEST_KEPT = cython.declare(Size, 1024)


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
