"""Cuts plain text into chunks, each of which ends with the line that passes `size`.

The cuts depend on the text alone, so compressed output is the same on every run.
"""

import os
import struct
from collections.abc import Iterator
from typing import BinaryIO

from vep_acmg.errors import DataError, RecordError
from vep_acmg.io import last_lines
from vep_acmg.io.batches import Placed

_SPAN = struct.Struct("QQ")  # A chunk's start and size in a file.
_TAIL = 1 << 15  # How much of a span is read first, when it is read backwards.


def read(stream: BinaryIO, size: int, limit: int) -> Iterator[bytes]:
    """A line that is too long is cut just past the limit, for `within_limit` to find."""
    while chunk := stream.read(size):
        yield chunk + stream.readline(limit + 1)


def within_limit(chunk: bytes, limit: int) -> bytes:
    """Only the line that completes a chunk can be too long."""
    if len(chunk) > limit and len(chunk) - (end := chunk.rfind(b"\n", 0, -1) + 1) > limit:
        raise RecordError(chunk.count(b"\n", 0, end), too_long(limit))
    return chunk


def too_long(limit: int) -> str:
    return f"longer than the limit of {limit >> 20} MiB"


def spans(descriptor: int, start: int, size: int, limit: int) -> Iterator[bytes]:
    """Where the same chunks lie in a file. Workers read those themselves, which saves copies."""
    file_size = os.fstat(descriptor).st_size
    with open(descriptor, "rb", closefd=False) as file:
        while start < file_size:
            end = file.seek(min(start + size, file_size)) + len(file.readline(limit + 1))
            if end - start > limit:
                within_limit(os.pread(descriptor, end - start, start), limit)
            yield _SPAN.pack(start, end - start)
            start = end


def load_span(descriptor: int, carry: bytes, span: bytes | memoryview) -> bytes:
    if not span:
        return carry
    start, size = _SPAN.unpack(span)
    start, size = start - len(carry), size + len(carry)
    if len(chunk := os.pread(descriptor, size, start)) < size:
        raise DataError("the input was truncated while it was being read")
    return chunk


def span_backwards(descriptor: int, span: bytes) -> Iterator[Placed]:
    start, size = _SPAN.unpack(span)
    rest = max(size - _TAIL, 0)
    parts = (size - rest, start + rest), (rest, start)
    return last_lines.of_pieces(os.pread(descriptor, *part) for part in parts)
