"""A look at a record's text, to tell whether it is worth taking apart."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import cython
from cython.cimports.libc.string import strstr
from cython.cimports.vep_acmg._native.spans import find, span_of


@cython.cclass
class Sieve:
    """Passes the records that have one of the `words`, or whose rows may be another ALT's.

    A word comes with the key of `info` that it is sought in, and may have a test that exempts a
    record from it. The rows are under `key`, and are plainly the only ALT's if they start with it.
    """

    def __init__(
        self,
        words: Sequence[tuple[str, str, Callable[[Any], bool] | None]],
        key: str,
        starts_with_alt: bool,
    ) -> None:
        self.words, self.key, self.starts_with_alt = list(words), key, starts_with_alt

    def passes(self, record: Any) -> cython.bint:
        info: dict[str, str] = record.info
        text: str
        for key, word, is_exempt in self.words:
            has_word = (text := info.get(key)) is not None and may_contain(text, word)
            if has_word and not (is_exempt and is_exempt(record)):
                return True
        alt: str = record.alt
        if "," in alt:
            return True
        text = info.get(self.key)
        return text is not None and not (
            self.starts_with_alt and text.startswith(alt) and text.startswith("|", len(alt))
        )


@cython.cfunc
def may_contain(text: str, word: str) -> cython.bint:
    """Several times quicker than `in`. A zero byte ends the search, and so counts as a find."""
    span = span_of(text)
    is_found: cython.bint = strstr(span.start, span_of(word).start) != cython.NULL
    return is_found or find(span.start, span.end, 0) < span.end
