"""INFO items, as both scanners need them: which key one has, and its value as text."""

from __future__ import annotations

from collections.abc import Sequence

import cython
from cython.cimports.cpython.unicode import PyUnicode_DATA, PyUnicode_New
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.vep_acmg._native.info_types import Key
from cython.cimports.vep_acmg._native.spans import decode, span_of

Pointer = cython.typedef(cython.p_const_char)
Size = cython.typedef(cython.Py_ssize_t)


class Keys:
    """Each `Key` has its index in `names`, and leads to the next with the same initial."""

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
        """NULL if it has none of the keys."""
        key = self.by_initial[cython.cast(cython.uchar, start[0])] if start < end else cython.NULL
        while key:
            has_value: cython.bint = key.size < end - start and start[key.size] == 61  # An "=".
            if (has_value or key.size == end - start) and not memcmp(start, key.text, key.size):
                break
            key = key.next
        return key


def long_text(start: Pointer, end: Pointer) -> str:
    """Like `decode`, but quicker for the kilobytes of ASCII that annotations are."""
    if end - start < 2 or not is_ascii(start, end):  # Python keeps the shortest texts ready.
        return decode(start, end)
    text: str = PyUnicode_New(end - start, 127)
    memcpy(PyUnicode_DATA(text), start, end - start)
    return text


@cython.cfunc
@cython.exceptval(check=False)
def is_ascii(start: Pointer, end: Pointer) -> cython.bint:
    """Of two bytes or more. Its quarters, which may overlap, are read side by side for speed."""
    quarter: Size = (end - start + 3) // 4
    half: Pointer = end - 2 * quarter
    bits: cython.uchar = 0
    for at in range(quarter):
        bits |= start[at] | start[quarter + at] | half[at] | half[quarter + at]
    return bits < 128


def add_value(info: dict[str, str], name: str, value: str) -> cython.int:
    """A repeated key's values are joined by tabs."""
    size: Size = len(info)
    earlier = info.setdefault(name, value)
    if len(info) == size:
        info[name] = f"{earlier}\t{value}"
    return 0
