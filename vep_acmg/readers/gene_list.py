"""A panel's genes, from a plain list or a table, and which annotations are theirs."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from vep_acmg.errors import DataError, some_of
from vep_acmg.genetics.gene_names import GeneNames, former_owners, identify, is_id, near_symbols
from vep_acmg.io.cells import Columns, column_key, filled_text, is_date
from vep_acmg.io.tables import GENE_ID_COLUMNS, Table, saved_text, table_of_text
from vep_acmg.shortcuts import cached

MOST_BYTES = 32 << 20
MAPPED_LOCI = Path(__file__).with_name("mapped_loci.txt")  # scripts/gene_names.py writes it.
# The headings of a column of symbols, the most trusted first.
_SYMBOL_HEADINGS = (
    *("gene symbol", "gene symbols", "hgnc symbol", "approved symbol", "symbol", "symbols"),
    *("gene entity symbol", "gene", "genes", "gene name", "gene names", "entity name"),
)
_HEADINGS = (*_SYMBOL_HEADINGS, *GENE_ID_COLUMNS)
# PanelApp's columns, in its download and in its API.
_ENTITY_TYPE = ("entity type",)
_ENTITY_NAME = ("entity name",)
_RATING = ("GEL_Status", "confidence_level")
_CELLS = re.compile(r"[\t,;|]")
_COMMENT = re.compile(r"(?:^|[\s\"])#.*")
_REMARK = re.compile(r"([\w-]*) *\(([^()]*)\)")
# What else people write beside a gene: a transcript, a footnote mark, a bullet.
_ASIDES = re.compile(
    r"\b(?:N[MR]_|ENST)\d+(?:\.\d+)?|[*†•\"'\u2018\u2019\u201c\u201d\u200b\ufeff]"
    r"|^\s*(?:\d+[.)]|-)\s"
)
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"))
# Names that HGNC's table may lack: Ensembl's ids, NCBI's placeholders, and clones.
_UNNAMED_LOCUS = re.compile(
    r"ENSG\d{11}(\.\d+)?|LOC\d+|[A-Z]{1,2}\d{5,}\.\d+|[A-Z]{2,3}\d*-\d+[A-Z]\d+\.\d+"
)
# ClinGen's regions, chromosome bands, and repeats as PanelApp names them.
_REGION_OR_REPEAT = re.compile(
    r"ISCA-\d+(-(LOSS|GAIN))?|(\d\d?|X|Y)[PQ]\d\d(\.\d+)?|[A-Z][A-Z\d-]+_[ACGTN]{3,}"
)
_SYMBOL = re.compile(r"(?!ENSG\d)[A-Z][A-Z\d-]+")
_MOST_NAMED = 100  # In one warning.

_NO_GENE = "these lines name no gene, and are skipped"
_LOCUS = "these are regions, repeats or mapped loci, and not genes, so they are skipped"
_SETTLED = "these rows' names and ids disagree, and the first id decides"
_SHARED = "these symbols have no id and belonged to several genes, so all of those are kept"
_UNKNOWN = "HGNC's table of July 2024 lacks these, so they are matched only as they are written"
_ABOVE_HEADING = "these genes stand above the heading, and are not read"
_SECOND_NAME = "these rows have another name in a second column, which is kept too if it is a gene"
_LOW_RATING = "these genes are rated amber or red, and are kept like the green ones"


class _Entry(NamedTuple):
    """What one line says of one gene."""

    line: int
    name: str  # Empty in a row that has only ids.
    ids: Sequence[str] = ()


class GeneList:
    """The genes of one file. `holds(symbol, gene_id)` says whether an annotation is of one."""

    def __init__(self, path: str) -> None:
        with Path(path).open("rb") as file:
            stored = file.read(MOST_BYTES + 1)
        if len(stored) > MOST_BYTES:
            raise DataError(f"{path} is over {MOST_BYTES >> 20} MiB, which no list of genes is")
        self.path, self.sha256 = path, sha256(stored).hexdigest()
        self.genes: dict[str, list[str]] = {}  # By approved symbol, any other names it is under.
        self._symbols: set[str] = set()  # In upper case, former ones too.
        self._ids: set[str] = set()
        self._noted: dict[str, list[str]] = {}  # By warning, whom it concerns.
        self._is_export = False  # PanelApp's names are not typed by hand, so none is a slip.
        text, self.warnings = saved_text(stored, _HEADINGS, path)
        refused = (entry for entry in self._entries(text) if not self._add(entry))
        if unknown := list(islice(refused, 5)):
            raise DataError(
                f"{path}, " + "; ".join(f"line {e.line}: {_fault(e.name)}" for e in unknown),
                ". Give a gene that HGNC had not named by July 2024 as its Ensembl id. "
                "In a table, head the genes' column 'Gene'",
            )
        self.warnings += [
            f"{path}: {warning}: {some_of(list(dict.fromkeys(names)), _MOST_NAMED)}"
            for warning, names in self._noted.items()
        ]
        if not self.genes and _LOCUS not in self._noted:
            raise DataError(f"{path} names no gene")
        if not self.genes:
            self.warnings.append(f"{path} names no gene, so no row is kept")
        self.holds = cached(4096)(self._holds)

    def _holds(self, symbol: str, gene_id: str) -> bool:
        """Whether it lists a gene. Where the id and the symbol disagree, the id decides."""
        if gene_id.partition(".")[0].upper() in self._ids:
            return True
        name = symbol or gene_id
        listed = name.upper() in self._symbols or any(g in self.genes for g in former_owners(name))
        known = identify(gene_id) if listed and is_id(gene_id) else None
        return known.symbol in self.genes if known else listed

    def _note(self, warning: str, subject: object) -> None:
        self._noted.setdefault(warning, []).append(str(subject))

    def _add(self, entry: _Entry) -> bool:
        """Adds an entry's gene, or notes why not. False if its name may be a slip of the hand."""
        name = entry.name or entry.ids[0]
        if by_id := [gene for gene in map(identify, entry.ids) if gene]:
            gene = by_id[0]
            self._add_gene(gene, entry.name or gene.symbol)
            if set(by_id) != {gene} or (entry.name and not _may_name(entry.name, gene)):
                written = " ".join(dict.fromkeys(filter(None, [entry.name, *entry.ids])))
                self._note(_SETTLED, f"{written} is read as {gene.symbol} (line {entry.line})")
        elif any(each in _mapped_loci() for each in entry.ids):
            self._note(_LOCUS, name)
        elif not name.isdecimal() and (named := identify(name)):  # A bare number may be any id.
            self._add_gene(named, name)
        elif name.upper() in _mapped_loci() or _REGION_OR_REPEAT.fullmatch(name.upper()):
            self._note(_LOCUS, name)
        elif _UNNAMED_LOCUS.fullmatch(name.upper()):
            self._add_as_written(name, entry.ids)
        elif not (self._is_export or any(each.startswith("ENSG") for each in entry.ids)):
            return False
        elif owners := former_owners(name):
            for owner in filter(None, map(identify, owners)):
                self._add_gene(owner, name)
            self._note(_SHARED, f"{name} ({' and '.join(owners)})")
        else:
            self._add_as_written(name, entry.ids)
            self._note(_UNKNOWN, f"{_fault(name) if is_date(name) else name} (line {entry.line})")
        return True

    def _add_gene(self, gene: GeneNames, name: str) -> None:
        others = self.genes.setdefault(gene.symbol, [])
        if name.upper() != gene.symbol.upper() and name not in others:
            others.append(name)
        self._symbols.update(map(str.upper, (gene.symbol, *gene.former)))
        self._ids.update(gene.ids)

    def _add_as_written(self, name: str, ids: Sequence[str]) -> None:
        self.genes.setdefault(name, [])
        self._symbols.add(name.upper())
        self._ids.update(each.upper().partition(".")[0] for each in [name, *ids] if is_id(each))

    def _entries(self, text: str) -> list[_Entry]:
        # splitlines() would also break at the control characters in a pasted phenotype.
        lines = re.split(r"\r\n?|\n", text.translate(_DASHES))
        for at, line in enumerate(lines):
            columns = Columns(_CELLS.split(line))
            place = columns.first(_HEADINGS)
            is_comment = line.lstrip('"').startswith("#") and not any(columns.names[1:])
            if place >= 0 and not is_comment:
                heading = columns.names[place]
                self._note_genes_in_title(lines[:at])
                if len([*filter(None, columns.names)]) > 1:
                    # Blank lines keep the numbers of those that follow.
                    below = "\n" * at + "\n".join(lines[at:])
                    return list(self._in_table(table_of_text(below, [heading], self.path)))
                return self._under_heading(lines, at, heading)
            if (words := _words(line)) and all(map(_is_gene, words)):
                break
        return self._listed(lines)

    def _note_genes_in_title(self, lines: list[str]) -> None:
        for number, line in enumerate(lines, 1):
            for cell in map(filled_text, _CELLS.split(_COMMENT.sub("", line))):
                if cell.isupper() and _is_gene(cell):
                    self._note(_ABOVE_HEADING, f"{cell} (line {number})")

    def _in_table(self, table: Table) -> Iterator[_Entry]:
        def cells(headings: Sequence[str]) -> list[str]:
            column = table.find(headings)
            return table.cells(column) if column else [""] * len(table.rows)

        self.warnings += table.warnings
        self._is_export = bool(table.find([*_ENTITY_TYPE, *_RATING]))
        headings = table.find_all(_HEADINGS)  # A column such as "HGNC" may hold symbols too.
        if not headings:
            raise DataError(f"{self.path}: separate its columns by tabs, commas or semicolons")
        headings += [name for name in table.header if re.fullmatch(r"genes?\d+", column_key(name))]
        symbols = zip(*map(table.cells, headings), strict=True)
        columns = table.gene_ids(), cells(_ENTITY_TYPE), cells(_ENTITY_NAME), cells(_RATING)
        rows = zip(table.rows.items(), symbols, *columns, strict=True)
        for (line, row), names, ids, entity_type, entity_name, rating in rows:
            if row[0].startswith("#"):
                continue
            cell, *others = [name for name in map(filled_text, names) if name] or [""]
            if entity_type.lower() in ("region", "str"):
                self._note(_LOCUS, entity_name or cell or f"line {line}")
                continue
            words = [word for word in _words(cell) if not {word, f"HGNC:{word}"} & {*ids}]
            if not (words or ids):
                self._note(_NO_GENE, line)
                continue
            if rating in ("0", "1", "2"):
                self._note(_LOW_RATING, cell or ids[0])
            if len(words) > 1 and (not ids or all(map(_is_gene, words))):
                yield from (_Entry(line, word) for word in words)
                yield from (_Entry(line, "", [each]) for each in ids if identify(each))
            else:
                yield _Entry(line, " ".join(words), ids)
            own = set(map(identify, [*words, *ids])) - {None}
            for other in others:
                if _SYMBOL.fullmatch(other) and other != cell and identify(other) not in own:
                    self._note(_SECOND_NAME, f"{other} beside {cell} (line {line})")
                    if _is_gene(other):
                        yield _Entry(line, other)

    def _under_heading(self, lines: list[str], at: int, heading: str) -> list[_Entry]:
        key = column_key(heading)

        def entry(line: int, word: str) -> _Entry:
            if word.isdecimal() and key.startswith(("ncbi", "entrez")):
                return _Entry(line, "", [word])
            is_hgnc_id = word.isdecimal() and key.startswith("hgnc")
            return _Entry(line, f"HGNC:{word}" if is_hgnc_id else word)

        return [
            entry(line, word)
            for line, words in self._words_by_line(lines, at + 1).items()
            if column_key(" ".join(words)) != key
            for word in words
        ]

    def _words_by_line(self, lines: list[str], start: int = 0) -> dict[int, list[str]]:
        rows = {}
        for number, line in enumerate(lines[start:], start + 1):
            if words := _words(line):
                rows[number] = words
            elif re.search(r"[A-Za-z]", _COMMENT.sub("", line)):  # Such as a transcript alone.
                self._note(_NO_GENE, number)
        return rows

    def _listed(self, lines: list[str]) -> list[_Entry]:
        rows = self._words_by_line(lines)
        for at, words in list(rows.items()):
            if not _is_title(words):
                break
            self.warnings.append(f"{self.path}, line {at}, is taken for a title")
            del rows[at]
        is_table = len(rows) > 1 and len(set(map(len, rows.values()))) == 1
        if is_table and any("AR" in words[1:] for words in rows.values()):
            raise DataError(
                f"{self.path} may be a table in which AR is a mode of inheritance, and not the "
                "gene; head the genes' column 'Gene', or put one gene on each line"
            )
        return [_Entry(at, word) for at, words in rows.items() for word in words]


@cache
def _mapped_loci() -> frozenset[str]:
    """The symbols and HGNC ids of loci to which a disorder was mapped, with no gene found."""
    _, rows = MAPPED_LOCI.read_text(encoding="ascii").split("\n", 1)
    return frozenset(rows.split())


def _may_name(name: str, gene: GeneNames) -> bool:
    return identify(name) == gene or gene.symbol in former_owners(name)


def _fault(name: str) -> str:
    if not name:
        return "the row's id is no known gene's"
    if name.startswith("(") or name.endswith(")"):
        return f"{name[:40]!r} is in brackets, so it may or may not be meant; take them away"
    if owners := former_owners(name):
        return f"'{name}' is a former symbol of {' and of '.join(owners)}, so say which"
    if is_date(name):
        return f"'{name}' is a date, which a spreadsheet may have made of a symbol such as SEPT9"
    if name.isdecimal():
        return f"{name[:40]!r} is a bare number, not a symbol or an id such as HGNC:1100"
    near = near_symbols(name) if len(name) < 20 else []
    hint = f" ({' or '.join(near)}?)" if near else ""
    return f"{name[:40]!r} is no known gene{hint}"


def _words(text: str) -> list[str]:
    plain = _CELLS.sub(" ", _ASIDES.sub(" ", _REMARK.sub(_less_remark, _COMMENT.sub("", text))))
    return [word for each in plain.split() if (word := each.rstrip(".")) not in ("", "and", "-")]


def _less_remark(found: re.Match[str]) -> str:
    """A name less its remark, unless that names another gene. AR is a mode of inheritance there."""
    names = [word for word in re.findall(r"[\w-]+", found[2]) if word.isupper() and word != "AR"]
    others = set(map(identify, names)) - {None, identify(found[1])}
    return found[0] if others else f"{found[1]} "


def _is_gene(word: str) -> bool:
    return not word.isdecimal() and identify(word) is not None


def _is_title(words: list[str]) -> bool:
    """Whether it is prose with no gene. Short words such as "was" and "set" are symbols too."""
    is_prose = any(word.isalpha() and not word.isupper() and len(word) > 3 for word in words)
    names = (word.strip("():") for word in words if word.isupper() or len(word) > 3)
    return len(words) > 1 and is_prose and not any(map(_is_gene, names))
