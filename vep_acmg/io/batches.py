"""Gives a job each record once, with its neighbours in view wherever the input was cut.

A chunk's last records may have neighbours in the next chunk. They are held back, and are carried
over to it together with their own neighbours.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat, tee

from msgspec import Struct

from vep_acmg._native.lines import Record, crowded

MOST_LINES = 1000  # How far off a neighbour can be, however many records share a position.

Placed = tuple[bytes, bytes | None, int]  # A line or BCF record, its contig if any, and position.


class Overlap(Struct):
    carry: bytes = b""  # What goes in front of the chunk,
    carried: int = 0  # which is so many lines,
    done: int = 0  # of which the first so many were worked on before.
    held: int = 0  # How many lines at the end must wait.


class Batch(list[Record]):
    """The records that a job is to work on now."""

    def __init__(self, own: list[Record], in_view: Sequence[Record] = (), reach: int = 0) -> None:
        super().__init__(own)
        self._in_view, self._reach = in_view, reach

    def only(self, wanted: Callable[[Record], bool]) -> "Batch":
        """Fewer records, with the same neighbours."""
        return Batch([*filter(wanted, self)], self._in_view, self._reach)

    def each_neighbours(self) -> Iterable[Sequence[Record]]:
        """Those of each record in turn. Few records have any."""
        near = crowded(self._in_view, self._reach) if self._reach else ()
        if not near:
            return repeat((), len(self))
        return (self.neighbours(record) if record.index in near else () for record in self)

    def neighbours(self, record: Record) -> list[Record]:
        """The run of other records around it that lie within reach, in the input's order."""
        records, reach = self._in_view, self._reach
        first = last = record.index
        while reach and first and _near(records[first - 1], record, reach):
            first -= 1
        while reach and last + 1 < len(records) and _near(records[last + 1], record, reach):
            last += 1
        return [*records[first : record.index], *records[record.index + 1 : last + 1]]


def _near(other: Record, record: Record, reach: int) -> bool:
    return bool(
        abs(other.position - record.position) <= reach
        and other.contig == record.contig
        and abs(other.line - record.line) <= MOST_LINES
    )


def overlapping(
    chunks: Iterator[bytes], backwards: Callable[[bytes], Iterator[Placed]], reach: int
) -> Iterator[tuple[bytes, Overlap]]:
    carried: list[Placed] = []  # Last first.
    carry, held = b"", 0
    for chunk in chunks:
        done = len(carried) - held
        # A record that reaches past the end has only ones within twice the reach after it, even
        # if they are not sorted.
        lines, again = tee(backwards(chunk) if reach else ())
        waiting = [*islice(_run_within(2 * reach, chain(lines, carried[:held])), MOST_LINES)]
        yield chunk, Overlap(carry, len(carried), done, held := len(waiting))
        carried = [*islice(_run_within(3 * reach, chain(again, carried)), 2 * MOST_LINES)]
        carry = b"".join(line for line, _, _ in reversed(carried))
    if held:
        yield b"", Overlap(carry, len(carried), len(carried) - held)


def _run_within(distance: int, records: Iterable[Placed]) -> Iterator[Placed]:
    """For as long as they lie within `distance` of the first."""
    first = None
    for each in records:
        if each[1] is not None:
            first = first or each
            if each[1] != first[1] or abs(each[2] - first[2]) > distance:
                return
        yield each
