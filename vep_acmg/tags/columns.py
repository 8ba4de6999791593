"""Our tags as columns of an annotator's table, whose own cells stay as they are."""

import re
from collections.abc import Sequence
from operator import add

from vep_acmg.errors import UsageError
from vep_acmg.io.sheets import as_tsv
from vep_acmg.readers.header import OWN_MARK, Header
from vep_acmg.readers.tables import Rows, TableReader
from vep_acmg.tags.writer import TagWriter

_PER_ALT_TAGS = 4  # The tags after these are tables, whose entries start with the ALT.


def _earlier_columns(columns: Sequence[str], tags: TagWriter) -> tuple[int, int]:
    """Where an earlier run's columns start and end. They give way to the new ones."""
    if tags.keys[0] not in columns or f"{tags.prefix}_DETAIL" not in columns:
        return len(columns), len(columns)
    start = columns.index(tags.keys[0])
    own = (name.startswith(f"{tags.prefix}_") for name in columns[start:])
    return start, start + [*own, False].index(False)


def taken_columns(columns: Sequence[str], tags: TagWriter) -> list[str]:
    """The columns of another program that have the names of ours."""
    start, _ = _earlier_columns(columns, tags)
    return [key for key in tags.written_keys if key in columns[:start]]


class RowWriter:
    """Writes a table's header and rows, with the columns of one run."""

    def __init__(self, header: bytes, table: TableReader, tags: TagWriter) -> None:
        self._header, self._table, self._tags = header, table, tags
        self._prefix = tags.prefix
        self._start, self._end = _earlier_columns(table.columns, tags)
        if taken := taken_columns(table.columns, tags):
            raise UsageError(f"the table has a column {taken[0]}; choose another --tag-prefix")
        self._is_plain = self._start == len(table.columns) and not table.is_ragged

    def header(self, argv: Sequence[str] | None) -> bytes:
        *comments, names = self._header.splitlines(keepends=True)
        earlier = re.compile(rf"## {self._prefix}_\w+( : {OWN_MARK}|=)".encode()).match
        lines = [line for line in comments if not earlier(line)]
        if self._table.has_comments:
            ending = names[len(names.rstrip(b"\r\n")) :] or b"\n"
            lines += [line.encode() + ending for line in self._comments(argv)]
        return b"".join(
            [*lines, self._row(names, "\t".join(["", *self._tags.written_keys]).encode())]
        )

    def _comments(self, argv: Sequence[str] | None) -> list[str]:
        """Our lines of a VCF's header, in the form of VEP's own."""
        ours = Header(self._tags.header(argv)).text.splitlines()
        described = (re.match(rf'##INFO=<ID=(\w+),.*="({OWN_MARK}.*)">', line) for line in ours)
        lines = [f"## {found[1]} : {found[2]}" for found in described if found]
        return lines + [f"## {line[2:]}" for line in ours if line.startswith(f"##{self._prefix}_")]

    def tagged(self, chunk: bytes, alleles: Sequence[Rows], tags: Sequence[str]) -> bytes:
        """Some whole lines, each with the cells of its allele, whose INFO text is among `tags`."""
        lines = chunk.split(b"\n")
        added = [b""] * len(lines)
        for each, cells in zip(alleles, self._cells(alleles, tags), strict=True):
            for at in each.lines:
                added[at] = cells
        if self._is_plain and b"\r" not in chunk:
            return b"\n".join(map(add, lines, added))
        pairs = zip(lines, added, strict=True)
        return b"\n".join([self._row(line, cells) if cells else line for line, cells in pairs])

    def _cells(self, alleles: Sequence[Rows], tags: Sequence[str]) -> list[bytes]:
        """For each allele, our cells with a tab before each."""
        count, blank, rows = len(self._tags.written_keys), self._table.blank, []
        for each, text in zip(alleles, tags, strict=True):
            if text:
                cells = [tag.partition("=")[2] for tag in text.split(";")]
                if each.allele != each.locus.alt:
                    cells[_PER_ALT_TAGS:] = [_renamed(c, each) for c in cells[_PER_ALT_TAGS:]]
                rows.append(
                    ["" if cell == "." else cell for cell in cells] + [""] * (count - len(cells))
                )
        written = (line.split(b"\t") for line in as_tsv(rows).split(b"\n"))
        unjudged = (b"\t" + blank) * count
        return [
            b"\t" + b"\t".join([cell or blank for cell in next(written)]) if text else unjudged
            for text in tags
        ]

    def _row(self, line: bytes, cells: bytes) -> bytes:
        text = line.rstrip(b"\r\n")
        if self._is_plain:
            return b"".join([text, cells, line[len(text) :]])
        own = text.split(b"\t")
        return b"\t".join([*own[: self._start], cells[1:], *own[self._end :]]) + line[len(text) :]


def _renamed(entries: str, rows: Rows) -> str:
    """Our entries, with the allele as the table writes it."""
    return f",{entries}".replace(f",{rows.locus.alt}|", f",{rows.allele}|")[1:]
