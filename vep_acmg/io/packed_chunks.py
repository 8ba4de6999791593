"""Cuts compressed text into chunks of whole lines, and leaves most of the inflating to the workers.

A chunk is some text, then whole BGZF blocks, and then more text. Only a block that has a cut in it
is inflated here.
"""

import marshal
from collections.abc import Iterable, Iterator

from vep_acmg.io.compression import Block, Piece, text_of


def cut(pieces: Iterable[Piece], size: int, longest_line: int) -> Iterator[bytes]:
    """Each chunk ends with the line that passes `size`, or else just past that line's limit."""
    head, text = b"", bytearray()
    blocks: list[bytes] = []
    room = size  # Less what the head and the blocks hold.
    for piece in pieces:
        if isinstance(piece, Block) and _fits(piece, room - len(text)) and not (blocks and text):
            if not blocks:
                head, room, text = bytes(text), room - len(text), bytearray()
            blocks.append(piece.data)
            room -= piece.size
            continue
        searched = len(text)
        text += text_of(piece)
        while end := _line_end(text, max(room, searched), room + longest_line + 1):
            yield marshal.dumps((head, blocks, text[:end]))
            del text[:end]
            head, blocks, room, searched = b"", [], size, 0
    if blocks or text:
        yield marshal.dumps((head, blocks, text))


def _fits(block: Block, room: int) -> bool:
    """One that claims to hold less than its own size may be damaged, and is checked at once."""
    return len(block.data) < block.size <= room


def _line_end(text: bytearray, start: int, limit: int) -> int:
    """0 if the text does not reach it yet."""
    return text.find(b"\n", start, limit) + 1 or (limit if len(text) >= limit else 0)


def texts(chunk: bytes | memoryview, backwards: bool = False) -> Iterator[bytes | bytearray]:
    """A chunk's pieces, each inflated when it is reached. An empty chunk has none."""
    head, blocks, tail = marshal.loads(chunk) if chunk else (b"", (), b"")
    pieces = [head, *map(Block, blocks), tail]
    return map(text_of, reversed(pieces) if backwards else pieces)
