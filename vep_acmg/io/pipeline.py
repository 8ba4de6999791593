"""Carries a source's chunks through a job, in order: to an output, or only for the results.

A job gets each record once, with its neighbours in view wherever the input was cut. A chunk's last
records may have neighbours in the next chunk, so they are held back, and are carried over to it
together with their own neighbours. Those beyond an intron are found by held.py.
"""

import os
import stat
import sys
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import chain, islice, repeat, tee
from operator import attrgetter
from typing import Protocol, TypeVar

from msgspec import Struct

from vep_acmg._native import bcf, lines
from vep_acmg._native.lines import Record, crowded
from vep_acmg.errors import DataError, RecordError, UsageError, VepAcmgError
from vep_acmg.io.compression import to_bgzf
from vep_acmg.io.formats import BcfHeader
from vep_acmg.io.held import HeldChunks, Partners
from vep_acmg.io.source import Placed, Source, widen_pipe
from vep_acmg.io.target import Target
from vep_acmg.io.workers import Data, run_in_order
from vep_acmg.rules.codons import LONGEST_INTRON, Ends

MOST_LINES = 1000  # How far off a neighbour can be, however many records share a position.

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
Scanner = lines.Scanner | bcf.Scanner
# Is given a chunk's records before the work on them. What it returns is called afterwards.
Follower = Callable[[list[Record]], Callable[[], Ends]]
Done = tuple[Data, tuple[T, int, Ends | None]]  # A chunk's output, result, line count and ends.


class Overlap(Struct):
    """What a chunk shares with the chunks on either side."""

    carry: bytes = b""  # The text that goes in front of the chunk.
    carried: int = 0  # How many lines that is.
    done: int = 0  # How many of those lines were worked on before.
    held: int = 0  # How many lines at the chunk's end must wait for the next.


class Batch(list[Record]):
    """The records that a job is to work on now."""

    def __init__(
        self,
        own: list[Record],
        in_view: Sequence[Record] = (),
        reach: int = 0,
        partners: Partners | None = None,
    ) -> None:
        super().__init__(own)
        self._in_view, self._reach, self._partners = in_view, reach, partners or {}
        # Only a second look knows the partners. The first one's result has been thrown away.
        self.is_repeat = bool(partners)

    def only(self, wanted: Callable[[Record], bool]) -> "Batch":
        """A batch of fewer records, with the same neighbours."""
        return Batch([*filter(wanted, self)], self._in_view, self._reach, self._partners)

    def each_neighbours(self) -> Iterable[Sequence[Record]]:
        """The neighbours of each record in turn. Few records have any."""
        if self._partners:
            return map(self.neighbours, self)
        near = crowded(self._in_view, self._reach) if self._reach else ()
        if not near:
            return repeat((), len(self))
        return (self.neighbours(record) if record.index in near else () for record in self)

    def neighbours(self, record: Record) -> list[Record]:
        """The run of other records around it that lie within reach, and any far partners."""
        records, reach = self._in_view, self._reach
        first = last = record.index
        while reach and first and _near(records[first - 1], record, reach):
            first -= 1
        while reach and last + 1 < len(records) and _near(records[last + 1], record, reach):
            last += 1
        far = self._partners.get((record.contig, record.position), ())
        return [*records[first : record.index], *records[record.index + 1 : last + 1], *far]


def _near(other: Record, record: Record, reach: int) -> bool:
    return bool(
        abs(other.position - record.position) <= reach
        and other.contig == record.contig
        and abs(other.line - record.line) <= MOST_LINES
    )


def overlapping(
    chunks: Iterator[bytes], backwards: Callable[[bytes], Iterator[Placed]], reach: int
) -> Iterator[tuple[bytes, Overlap]]:
    """Each chunk with its overlap, and at last an empty one for the records still held."""
    carried: list[Placed] = []  # Last first.
    carry, held = b"", 0
    for chunk in chunks:
        done = len(carried) - held
        # A record that reaches past the end has only ones within twice the reach after it, even
        # if they are not sorted.
        lines, again = tee(backwards(chunk) if reach else ())
        waiting = [*islice(_run_within(2 * reach, chain(lines, carried[:held])), MOST_LINES)]
        held = len(waiting)
        yield chunk, Overlap(carry, len(carried), done, held)
        carried = [*islice(_run_within(3 * reach, chain(again, carried)), 2 * MOST_LINES)]
        carry = b"".join(line for line, _, _ in reversed(carried))
    if held:
        yield b"", Overlap(carry, len(carried), len(carried) - held)


def _run_within(distance: int, records: Iterable[Placed]) -> Iterator[Placed]:
    """The leading records that lie within `distance` of the first that has a place."""
    first_contig, first_position = None, 0
    for line, contig, position in records:
        if contig is not None:
            if first_contig is None:
                first_contig, first_position = contig, position
            if contig != first_contig or abs(position - first_position) > distance:
                return
        yield line, contig, position


class Job(Protocol[T_co]):
    """The work to do on each batch. Workers are forked, so only its results need to pickle."""

    @property
    def info_keys(self) -> Sequence[str]:
        """The only INFO keys that it reads."""

    @property
    def tag_keys(self) -> Sequence[str]:
        """The INFO keys that it writes, each declared as String or Integer."""

    @property
    def reach(self) -> int:
        """Within how many bases of a record it needs the neighbours; 0 for none."""

    def tags(self, records: Batch) -> tuple[list[str], T_co]:
        """For each record the INFO text to add, or "", and the batch's result."""


def default_threads() -> int:
    cpus = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cpus or 1, 4)


def rewrite(
    source: Source,
    job: Job[T],
    header: bytes,
    target: Target,
    threads: int,
    follow: Follower | None = None,
    last_check: Callable[[], None] = lambda: None,
) -> Generator[T, None, None]:
    """Write the header and the job's records, and yield its result for each batch.

    The output is committed when the iterator is exhausted, unless `last_check` then raises.
    """
    names = header[header.rfind(b"\n#CHROM") :].rstrip().split(b"\t")
    bcf_header = source.bcf_header and BcfHeader(header, source.bcf_header)
    columns = len(names) if len(names) > 9 else 8  # FORMAT counts only if there are samples.
    scanner = _scanner(job.info_keys, job.tag_keys, bcf_header, columns)
    header, convert = _conversion(header, bcf_header, target.is_bcf, job.info_keys)

    def compress(data: Data) -> Data:
        return data if target.level is None else to_bgzf(data, target.level)

    def task(records: Batch) -> tuple[Data, T]:
        additions, result = job.tags(records)
        return compress(convert(scanner.join(records, additions))), result

    # A whole file may be annotated in place. A part of it may not replace the whole.
    with (
        target.open(inputs=[source.path] if source.regions else []) as file,
        closing(_run(source, scanner, task, job.reach, threads, follow)) as results,
    ):
        source.refuse_appending(file)
        widen_pipe(file.fileno())
        file.write(compress(header))
        del header  # It holds the config, which may be large, and each worker would keep it.
        for output, result in results:
            file.write(output)
            file.flush()
            yield result
        last_check()


def map_chunks(
    source: Source,
    work: Callable[[Batch], T],
    info_keys: Sequence[str],
    threads: int,
    reach: int = 0,
    follow: Follower | None = None,
) -> Generator[T, None, None]:
    """Yield `work` of each batch of records. `info_keys` and `reach` are as a job's."""
    scanner = _scanner(info_keys, (), source.bcf_header, 8)
    results = _run(source, scanner, lambda each: (b"", work(each)), reach, threads, follow)
    with closing(results):
        for _, result in results:
            yield result


def _scanner(
    wanted: Sequence[str], dropped: Sequence[str], bcf_header: BcfHeader | None, columns: int
) -> Scanner:
    if bcf_header:
        return bcf.Scanner(wanted, dropped, bcf_header)
    return lines.Scanner(wanted, dropped, columns)


def _conversion(
    header: bytes, bcf_header: BcfHeader | None, to_bcf: bool, read_keys: Sequence[str]
) -> tuple[bytes, Callable[[Data], Data]]:
    """The output's header, and what puts tagged records in the output's format."""
    if bool(bcf_header) == to_bcf:
        return bcf_header.as_bcf() if bcf_header else header, lambda records: records

    from vep_acmg.io import htslib

    if bcf_header:
        return header, partial(htslib.to_text, bcf_header)
    bcf_header = htslib.header_from_text(header, read_keys)
    return bcf_header.as_bcf(), partial(htslib.from_text, bcf_header)


def _run(
    source: Source,
    scanner: Scanner,
    task: Callable[[Batch], tuple[Data, T]],
    reach: int,
    threads: int,
    follow: Follower | None,
) -> Generator[tuple[Data, T], None, None]:
    if threads < 1:
        raise UsageError(f"--threads must be at least 1, not {threads}")
    padding = LONGEST_INTRON if follow else reach
    chunks = filter(None, source.regions.chunks(padding) if source.regions else source.chunks)
    cuts = overlapping(chunks, source.reader.backwards, reach)
    work = partial(_work_on_chunk, source, scanner, task, reach, follow)
    if follow:
        results = _with_far_partners(source, scanner, work, cuts, threads)
    else:
        results = run_in_order(work, cuts, threads, source.is_large)
    line = source.first_line or 0
    with closing(results), _progress(source) as advance:
        try:
            for output, (result, line_count, _) in results:
                yield output, result
                line += line_count
                advance()
        except RecordError as error:
            raise DataError(f"line {line + error.index}: {error}") from None


def _with_far_partners(
    source: Source,
    scanner: Scanner,
    work: Callable[..., Done[T]],
    cuts: Iterator[tuple[bytes, Overlap]],
    threads: int,
) -> Generator[Done[T], None, None]:
    """Each chunk's work, once it is known which of its codons go on elsewhere."""
    in_hand: deque[tuple[bytes, Overlap]] = deque()

    def remembered() -> Iterator[tuple[bytes, Overlap]]:
        for cut in cuts:
            in_hand.append(cut)
            yield cut

    def records_of(held: tuple[bytes, Overlap, Done[T]]) -> list[Record]:
        chunk, overlap, _ = held
        return scanner.split(source.reader.load(overlap.carry, chunk))

    def copied(held: tuple[bytes, Overlap, Done[T]]) -> tuple[bytes, Overlap, Done[T]]:
        chunk, overlap, (output, rest) = held
        return chunk, overlap, (bytes(output), rest)  # Its worker is about to reuse that memory.

    def released(is_at_end: bool) -> Iterator[Done[T]]:
        for (chunk, overlap, done), partners in queue.released(is_at_end):
            yield work(chunk, overlap, partners) if partners else done

    results = run_in_order(work, remembered(), threads, source.is_large)
    with closing(results), ExitStack() as files:
        queue = HeldChunks(records_of, files)
        while True:
            try:
                done = next(results, None)
            except VepAcmgError:  # Earlier chunks come first.
                yield from released(is_at_end=True)
                raise
            if done is None:
                break
            output, (result, line_count, ends) = done
            queue.add((*in_hand.popleft(), (output, (result, line_count, None))), ends)
            yield from released(is_at_end=False)
            queue.keep(copied)
        yield from released(is_at_end=True)


def _work_on_chunk(
    source: Source,
    scanner: Scanner,
    task: Callable[[Batch], tuple[Data, T]],
    reach: int,
    follow: Follower | None,
    chunk: Data,
    overlap: Overlap,
    partners: Partners | None = None,
) -> Done[T]:
    """The work on one chunk. An error is counted from its first line."""
    text, records = source.reader.load(overlap.carry, chunk), None
    try:
        own = records = scanner.split(text)
        if reach:
            start = bisect_left(records, overlap.done, key=attrgetter("line"))
            end = bisect_left(records, scanner.line_count - overlap.held, key=attrgetter("line"))
            own = records[start:end]
        ends_of = follow(own) if follow and own and not partners else None
        if reach and source.regions:
            own = [*filter(source.regions.hold, own)]
        output, result = task(Batch(own, records, reach, partners))
        ends = ends_of() if ends_of else None
    except RecordError as error:
        broken = records[error.index] if records else None
        line = broken.line if broken else error.index
        if source.first_line:
            raise RecordError(line - overlap.carried, error.cause) from None
        # A line number would mean nothing.
        site = broken.site() if broken else _columns(text, line)
        raise DataError(f"record at {':'.join(site[:2])}: {error}") from None
    return output, (result, scanner.line_count - overlap.carried, ends)


def _columns(text: bytes, line: int) -> list[str]:
    return b"".join(text.split(b"\n")[line : line + 1]).decode(errors="replace").split("\t")


@contextmanager
def _progress(source: Source) -> Iterator[Callable[[], object]]:
    if not os.isatty(2):
        yield lambda: None
        return

    from tqdm import tqdm

    tqdm.monitor_interval = 0  # No thread: we are about to fork.
    status = os.fstat(source.descriptor)
    if stat.S_ISREG(status.st_mode) and not source.regions:
        with tqdm(total=status.st_size, unit="B", unit_scale=True, leave=False) as bar:
            yield lambda: bar.update(os.lseek(source.descriptor, 0, os.SEEK_CUR) - bar.n)
    else:
        with tqdm(unit=" chunks", leave=False) as bar:
            yield bar.update
