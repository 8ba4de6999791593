"""Holds chunks back while a codon of theirs may go on beyond an intron, in flat memory.

Nearly every chunk is let go as it was worked on. One with a change that turns out to have a
partner is worked on again, with that partner among its neighbours.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import BinaryIO, Generic, TypeVar

from vep_acmg._native.lines import Record
from vep_acmg.rules import codons
from vep_acmg.rules.codons import Change, Ends

MOST_IN_MEMORY = 8  # Chunks. The rest wait in temporary files, under TMPDIR.
_FILE_SIZE = 1 << 28

W = TypeVar("W")
Partners = dict[tuple[str, int], list[Record]]  # By the contig and position that they pair with.


class _Held(Generic[W]):
    def __init__(self, work: W | None) -> None:
        self.work = work
        self.stored: tuple[BinaryIO, int] | None = None  # A file and an offset, in place of `work`.
        self.partners: Partners = {}

    def load(self) -> W:
        if self.work is not None:
            return self.work
        import pickle

        assert self.stored
        file, offset = self.stored
        file.seek(offset)
        work: W = pickle.load(file)
        return work


class HeldChunks(Generic[W]):
    """A queue of finished work. `records_of` reads the records that a piece of it was done on."""

    def __init__(self, records_of: Callable[[W], list[Record]], files: ExitStack) -> None:
        self._records_of, self._files = records_of, files
        self._queue: deque[_Held[W]] = deque()
        self._open: dict[str, list[tuple[Change, _Held[W]]]] = {}  # By transcript.
        self._file: BinaryIO | None = None

    def add(self, work: W, ends: Ends | None) -> None:
        held = _Held(work)
        self._queue.append(held)
        if ends:
            self._follow(held, ends)

    def keep(self, copied: Callable[[W], W]) -> None:
        """Copy or store the work before the newest, if it is still held, so that it lasts."""
        if len(self._queue) > 1:
            held = self._queue[-2]
            held.work = copied(held.load())
            if len(self._queue) > MOST_IN_MEMORY:
                self._store(held)

    def released(self, is_at_end: bool = False) -> Iterator[tuple[W, Partners]]:
        """The work that can gain no more partners, in order, with those that it has."""
        waiting = () if is_at_end else {held for run in self._open.values() for _, held in run}
        while self._queue and self._queue[0] not in waiting:
            held = self._queue.popleft()
            work = held.load()
            if held.stored and held.stored[0] is not self._file:
                self._close_if_unused(held.stored[0])
            yield work, held.partners

    def _follow(self, held: _Held[W], ends: Ends) -> None:
        pairs = [(earlier, held, later) for earlier, later in ends.pairs]
        for change in ends.first:
            for earlier, its_chunk in self._open.get(change.transcript, ()):
                if codons.are_far_pair(earlier, change):
                    pairs.append((earlier, its_chunk, change))
        if pairs:
            self._introduce(pairs, held)
        for change in (*ends.first, *ends.last):
            run = self._open.get(change.transcript)
            if run and not codons.overlap(run[-1][0].residues, change.residues):
                del self._open[change.transcript]
        for change in ends.last:
            self._open.setdefault(change.transcript, []).append((change, held))
        runs = ([each for each in run if ends.leaves_open(each[0])] for run in self._open.values())
        self._open = {run[0][0].transcript: run[-codons.MOST_IN_A_CODON :] for run in runs if run}

    def _introduce(self, pairs: list[tuple[Change, _Held[W], Change]], held: _Held[W]) -> None:
        """Give each change of a pair the other's records. The later one is in `held`."""
        by_place: dict[_Held[W], Partners] = {}
        for chunk in {held, *(chunk for _, chunk, _ in pairs)}:
            for record in self._records_of(chunk.load()):
                place = record.contig, record.position
                by_place.setdefault(chunk, {}).setdefault(place, []).append(record)
        for one, chunk, other in dict.fromkeys((a.place, at, b.place) for a, at, b in pairs):
            chunk.partners.setdefault(one, []).extend(by_place[held][other])
            held.partners.setdefault(other, []).extend(by_place[chunk][one])

    def _store(self, held: _Held[W]) -> None:
        import pickle
        from tempfile import TemporaryFile

        if not self._file or self._file.seek(0, 2) > _FILE_SIZE:
            full, self._file = self._file, self._files.enter_context(TemporaryFile())  # noqa: SIM115
            if full:
                self._close_if_unused(full)
        held.stored = self._file, self._file.tell()
        pickle.dump(held.work, self._file)
        held.work = None

    def _close_if_unused(self, file: BinaryIO) -> None:
        if not any(each.stored and each.stored[0] is file for each in self._queue):
            file.close()
