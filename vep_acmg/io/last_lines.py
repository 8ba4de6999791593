"""Reads lines of text from the last to the first, each with its contig and position."""

import re
from collections.abc import Iterable, Iterator

from vep_acmg.io.batches import Placed

_PLACE = re.compile(rb"([^\t]*)\t([0-9]{1,18})\t")


def of_text(chunk: bytes) -> Iterator[Placed]:
    end = len(chunk)
    while end:
        start = chunk.rfind(b"\n", 0, end - 1) + 1
        place = _PLACE.match(line := chunk[start:end])
        yield (line, place[1], int(place[2])) if place else (line, None, 0)
        end = start


def of_pieces(pieces: Iterable[bytes | bytearray]) -> Iterator[Placed]:
    """Takes a text's pieces, the last first. The last few lines are nearly always enough."""
    first_line = b""
    for piece in pieces:
        text = b"".join([piece, first_line])
        start = text.find(b"\n") + 1 or len(text)
        yield from of_text(text[start:])
        first_line = text[:start]
    yield from of_text(first_line)
