"""Cuts compressed text into chunks of whole lines, and leaves most of the inflating to the workers.

A chunk is some text, then whole BGZF blocks, and then more text. Only a block that has a cut in it
is inflated here.
"""

import marshal
from collections.abc import Iterable, Iterator

from vep_acmg.io import last_lines
from vep_acmg.io.batches import Placed
from vep_acmg.io.compression import Block, Piece, text_of
from vep_acmg.io.text_chunks import within_limit


def cut(pieces: Iterable[Piece], size: int, limit: int) -> Iterator[bytes]:
    """The cuts, and the limit on a line, are those of plain text."""
    head, text = b"", bytearray()
    blocks: list[bytes] = []
    room = size  # Less what the head and the blocks hold.

    def chunk(end: int) -> bytes:
        tail = memoryview(text)[:end]
        if size + end > limit:
            within_limit(b"".join([head, *map(text_of, map(Block, blocks)), tail]), limit)
        return marshal.dumps((head, blocks, tail))

    for piece in pieces:
        if isinstance(piece, Block) and _fits(piece, room - len(text)) and not (blocks and text):
            if not blocks:
                head, room, text = bytes(text), room - len(text), bytearray()
            blocks.append(piece.data)
            room -= piece.size
            continue
        searched = len(text)
        text += text_of(piece)
        while end := _line_end(text, max(room, searched), room + limit + 1):
            yield chunk(end)
            del text[:end]
            head, blocks, room, searched = b"", [], size, 0
    if blocks or text:
        yield chunk(len(text))


def _fits(block: Block, room: int) -> bool:
    """One that claims to hold less than its own size may be damaged, and is checked at once."""
    return len(block.data) < block.size <= room


def _line_end(text: bytearray, start: int, limit: int) -> int:
    """0 if the text does not reach it yet."""
    return text.find(b"\n", start, limit) + 1 or (limit if len(text) >= limit else 0)


def load(carry: bytes, chunk: bytes | memoryview) -> bytes:
    return b"".join([carry, *map(text_of, _pieces(chunk))]) if chunk else carry


def backwards(chunk: bytes) -> Iterator[Placed]:
    return last_lines.of_pieces(map(text_of, reversed(_pieces(chunk))))


def _pieces(chunk: bytes | memoryview) -> list[Piece]:
    head, blocks, tail = marshal.loads(chunk)
    return [head, *map(Block, blocks), tail]
