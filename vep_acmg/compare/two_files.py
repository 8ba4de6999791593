"""The comparison of two annotated files, whatever their order and however they spell an allele.

The alleles are sorted on disk, in a nameless temporary database, so that memory stays flat.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import product
from typing import NamedTuple

from msgspec import Struct, json

from vep_acmg.compare.carriers import (
    CARRIER_COLUMNS,
    Scope,
    Zygosities,
    carrier_cells,
    carriers_in,
    genes_to_show,
    joined,
)
from vep_acmg.compare.causes import (
    AnnotatedFile,
    Cause,
    GeneEntry,
    Moved,
    causes_between_files,
    causes_for_one_file,
)
from vep_acmg.compare.changes import (
    ABSENT,
    COLUMNS,
    EXAMPLES,
    Changes,
    example_text,
    version_warnings,
    why_text,
)
from vep_acmg.errors import DataError, UsageError
from vep_acmg.explain.calls import Review
from vep_acmg.genetics.alleles import trimmed
from vep_acmg.genetics.gene_names import identify
from vep_acmg.genetics.genome import lengths_in, plain_name
from vep_acmg.io.pipeline import Batch, map_chunks
from vep_acmg.io.source import Source
from vep_acmg.readers.genotypes import GenotypesSeen
from vep_acmg.rules.decision import Status
from vep_acmg.shortcuts import cached
from vep_acmg.tags import stored
from vep_acmg.tags.stored import NOT_JUDGED, StoredCall, StoredTags, entry_outcome, gene_of

Entry = list[str]  # The cells of one entry of DETAIL.


class Allele(Struct, frozen=True, array_like=True, gc=False):
    """An allele and its call, as one of the two files has it."""

    is_new: bool
    site: str = ""  # CHROM, POS, REF and ALT, between tabs; empty if it is not judged.
    outcome: str = NOT_JUDGED
    gene: str = ""
    by_gene: str = ""  # Each gene with its outcome: equal texts spare a closer look.
    detail: str = ""  # Empty where the allele has been parted from its entries.
    zygosities: Zygosities = {}

    def entries(self) -> list[Entry]:
        return [entry.split("|") for entry in self.detail.split(",") if entry]

    def gene_names(self) -> list[tuple[str, str]]:
        """The symbol and the id of each gene. Without entries, its one name may be either."""
        names = [(entry[stored.SYMBOL], entry[stored.GENE_ID]) for entry in self.entries()]
        return names or [(self.gene, self.gene)]


FILE_COLUMNS = (*COLUMNS, "Moved", *CARRIER_COLUMNS)
Row = Sequence[str]

_NOT_IN_OLD = Allele(is_new=False, outcome=ABSENT)
_NOT_IN_NEW = Allele(is_new=True, outcome=ABSENT)
# What may name one gene in two files, the surest first.
_GENE_KEYS: tuple[Callable[[Entry], object], ...] = (
    lambda entry: entry[stored.GENE_ID].partition(".")[0],
    lambda entry: gene_of(entry).upper(),
    lambda entry: identify(entry[stored.GENE_ID]) or identify(entry[stored.SYMBOL]),
)


class Pairing:
    """The alleles of both files, in a database that pairs them."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.genotypes = GenotypesSeen()  # Of both files, since a carrier in either is a carrier.
        database.execute("PRAGMA journal_mode = OFF")
        database.execute("CREATE TABLE alleles (key TEXT, is_judged INTEGER, allele TEXT)")

    def add(
        self, source: Source, tags: StoredTags, scope: Scope, is_new: bool, threads: int
    ) -> None:
        if scope.has_chosen:  # The tags speak for all samples, so shared codons are judged again.
            review = Review(source.header, asked=None, assume_missense=False, tags=tags)
            review.genotypes = scope.chosen_genotypes
            job = partial(_rows, tags, review, scope, is_new)
            chunks = map_chunks(source, job, review.info_keys, threads, review.reach, review.follow)
        else:
            job = partial(_rows, tags, None, scope, is_new)
            chunks = map_chunks(source, job, tags.keys, threads)
        for rows, genotypes in chunks:
            self.genotypes.add(genotypes)
            self._database.executemany("INSERT INTO alleles VALUES (?, ?, ?)", rows)

    def pairs(self) -> Iterator[tuple[Sequence[Allele], Sequence[Allele]]]:
        """For each allele that either file judges, its records in the old file and in the new."""
        decode = json.Decoder(list[Allele]).decode
        for (text,) in self._database.execute(
            "SELECT group_concat(allele) FROM alleles GROUP BY key HAVING max(is_judged) "
            "ORDER BY key"
        ):
            alleles = decode(f"[{text}]")
            yield [a for a in alleles if not a.is_new], [a for a in alleles if a.is_new]


@contextmanager
def open_pairing() -> Iterator[Pairing]:
    try:
        with closing(sqlite3.connect("")) as database:
            yield Pairing(database)
    except sqlite3.OperationalError as error:
        raise DataError(
            f"cannot sort the alleles on disk: {error}; set TMPDIR to a folder with room"
        ) from None


def _rows(
    tags: StoredTags, review: Review | None, scope: Scope, is_new: bool, records: Batch
) -> tuple[list[tuple[str, int, str]], GenotypesSeen]:
    rows, genotypes = [], GenotypesSeen()
    if scope.has_chosen:
        genotypes.see(records)
    unjudged = json.encode(Allele(is_new)).decode()
    of_codons = review.codon_calls(records) if review else {}
    for record in records:
        if record.index in of_codons:
            _, _, shown = of_codons[record.index]
            calls = {call.alt: call for call in shown if call.status}
        else:
            calls = {call.alt: call for call in tags.read(record)} if record.info else {}
        for alt in record.alt.split(","):
            key = _key(record.contig, record.position, record.ref.upper(), alt.upper())
            if call := calls.get(alt):
                site = f"{record.contig}\t{record.position}\t{record.ref}\t{alt}"
                allele = _allele(is_new, site, call, scope.zygosities(record, alt))
                rows.append((key, 1, json.encode(allele).decode()))
            elif alt.isalpha():  # No other ALT is ever judged.
                rows.append((key, 0, unjudged))
    return rows, genotypes


def _allele(is_new: bool, site: str, call: StoredCall, zygosities: Zygosities) -> Allele:
    outcome, entries = call.outcome, call.entries
    outcomes = [(gene_of(entry), entry_outcome(entry)) for entry in entries]
    # An ALT that was trimmed after it was annotated may be spelt like a sibling's entries.
    if (call.gene, outcome) not in outcomes and call.status != Status.MANUAL_REVIEW:
        outcomes, entries = [], []
    by_gene = " ".join(map(" ".join, outcomes))
    detail = ",".join(map("|".join, entries))
    return Allele(is_new, site, outcome, call.gene, by_gene, detail, zygosities)


def _key(contig: str, position: int, ref: str, alt: str) -> str:
    """An allele's sort key, less the bases that REF and ALT share, which depend on other ALTs."""
    if len(ref) > 1 or len(alt) > 1:
        position, ref, alt = trimmed(position, ref, alt)
    return f"{_sortable(contig)} {position:010} {ref} {alt}"


@cached(4096)
def _sortable(contig: str) -> str:
    name = plain_name(contig)
    return name.zfill(2) if name.isdecimal() else name


def refuse_two_builds(old: Source, new: Source) -> None:
    before, after = lengths_in(old.header), lengths_in(new.header)
    for contig, length in before.items():
        # hg19 and GRCh37 differ in their mitochondrion alone.
        if contig != "M" and after.get(contig, length) != length:
            raise UsageError(
                f"the files are on different genome builds: contig {contig} has {length:,} bases "
                f"in the old one and {after[contig]:,} in the new; lift one over first"
            )


class _GeneChange(NamedTuple):
    gene: str
    causes: list[Cause]
    scores: str = ""
    outcomes: tuple[str, str] | None = None  # The gene's own.


class FileComparison:
    """A comparison of two annotated files, allele by allele."""

    def __init__(self, old: AnnotatedFile, new: AnnotatedFile, scope: Scope) -> None:
        self._old, self._new, self._scope = old, new, scope
        self.changes = Changes()
        self._repeated = self._without_detail = 0

    def rows(self, pairs: Iterable[tuple[Sequence[Allele], Sequence[Allele]]]) -> Iterator[Row]:
        """A row for each allele and changed gene. `changes` is whole once they have been read."""
        total, scope = self.changes, self._scope
        in_both: list[str] = []
        in_one: list[str] = []
        for olds, news in pairs:
            old, new = self._to_compare(olds or [_NOT_IN_OLD], news or [_NOT_IN_NEW])
            changed = [] if _is_same(old, new) else [*self._changed_genes(old, new)]
            if scope.genes:
                names = [*old.gene_names(), *new.gene_names()]
                if not (listed := scope.listed(names)):
                    total.count_if_nameless(names)
                    continue
                genes = [each.gene for each in changed]
                shown = genes_to_show(genes, listed, tags_change=old.outcome != new.outcome)
                changed = [each for each in changed if each.gene in shown]
            zygosities = {}
            if changed or scope.has_chosen:
                zygosities = joined(each.zygosities for each in (*olds, *news))
            if scope.has_chosen and not carriers_in(zygosities):
                if changed and zygosities:
                    total.uncalled += 1
                continue
            total.transitions[old.outcome, new.outcome] += 1
            if old.site and new.site and not (old.detail and new.detail):
                self._without_detail += 1
            if not changed:
                continue
            rows = [(*_row(old, new, each), *carrier_cells(zygosities)) for each in changed]
            total.count(len(rows), zygosities)
            total.moved[_kinds(cause for each in changed for cause in each.causes)] += 1
            examples = in_both if olds and news else in_one
            if len(examples) < EXAMPLES:
                examples += (example_text(row, zygosities) for row in rows)
            yield from rows
        total.examples = (in_both + in_one)[:EXAMPLES]

    def field_changes(self) -> Iterator[str]:
        """A line for each tool that the two files read from different fields."""
        before, after = self._old.provenance.fields, self._new.provenance.fields
        for tool in before | after:
            if before.get(tool) != after.get(tool):
                was, now = before.get(tool, "none"), after.get(tool, "none")
                yield f"Field of {tool}: {was} -> {now}"

    def warnings(self) -> Iterator[str]:
        old, new, transitions = self._old, self._new, self.changes.transitions
        yield from version_warnings(
            old.policy, old.provenance.config_sha256, new.policy, new.provenance.config_sha256
        )
        yield from self.changes.warnings()
        if transitions and all(ABSENT in pair for pair in transitions):
            yield "no judged allele is in both files; are they one call set, on one genome build?"
        if self._repeated:
            yield (
                f"alleles that one file has several times, with differing calls: "
                f"{self._repeated:,}. A call that the other file lacks is shown for each"
            )
        if self._without_detail:
            yield (
                f"alleles that are compared by their per-ALT tags alone: {self._without_detail:,}. "
                "Their records were trimmed or joined after vep-acmg annotate; run it last"
            )

    def _to_compare(self, olds: Sequence[Allele], news: Sequence[Allele]) -> tuple[Allele, Allele]:
        """The two records to compare. Of a repeated allele's, two that differ if there are any."""
        if len(olds) == len(news) == 1:
            return olds[0], news[0]
        before, after = ({(a.outcome, a.by_gene): a for a in each} for each in (olds, news))
        gone, come = sorted(before.keys() - after), sorted(after.keys() - before)
        if not gone and not come:
            return before[max(before)], after[max(before)]
        if len(before) > 1 or len(after) > 1:
            self._repeated += 1
        return before[min(gone or before)], after[min(come or after)]

    def _changed_genes(self, old: Allele, new: Allele) -> Iterator[_GeneChange]:
        spoken_of = new.gene or old.gene
        if ABSENT in (old.outcome, new.outcome):
            side = "old" if old.outcome == ABSENT else "new"
            yield _GeneChange(spoken_of, [(Moved.RECORD, f"the {side} file lacks this allele")])
            return
        if any(each.site and not each.detail for each in (old, new)):
            if old.outcome != new.outcome:
                yield _GeneChange(spoken_of, [(Moved.UNKNOWN, "its DETAIL entries are lost")])
            return
        genes = _paired(old.entries(), new.entries())
        changed = [pair for pair in genes if _outcome(pair[0]) != _outcome(pair[1])]
        if not changed and old.outcome != new.outcome:  # A gene that is not judged has a say.
            changed = [pair for pair in genes if pair[1] and gene_of(pair[1]) == new.gene][:1]
            changed = changed or genes[:1]
        for before, after in changed:
            yield self._explained(before, after)

    def _explained(self, before: Entry, after: Entry) -> _GeneChange:
        sides = [GeneEntry(*each) for each in ((self._old, before), (self._new, after)) if each[1]]
        if before and after:
            found = causes_between_files(*sides)
        else:
            found = causes_for_one_file(
                sides[0], self._old if after else self._new, is_new=bool(after)
            )
        tools = sorted({tool for side in sides for tool in side.tools})
        scores = ", ".join(f"{tool} {text}" for tool in tools if (text := sides[-1].score(tool)[0]))
        outcomes = _outcome(before), _outcome(after)
        return _GeneChange(gene_of(after or before), found, scores, outcomes)


def _is_same(old: Allele, new: Allele) -> bool:
    return old.outcome == new.outcome and old.by_gene == new.by_gene


def _outcome(entry: Entry) -> str:
    return entry_outcome(entry) if entry else NOT_JUDGED


def _paired(olds: list[Entry], news: list[Entry]) -> list[tuple[Entry, Entry]]:
    """The entries paired by gene, which may have been renamed. A lone one has an empty partner."""
    pairs = []
    for key in _GENE_KEYS:
        for old, new in product(olds, news):
            is_same = key(old) == key(new) and (key(old) or not gene_of(old) + gene_of(new))
            if is_same and old in olds and new in news:
                pairs.append((old, new))
                olds.remove(old)
                news.remove(new)
    return [*pairs, *((old, []) for old in olds), *(([], new) for new in news)]


def _kinds(found: Iterable[Cause]) -> str:
    kinds = {kind for kind, _ in found}
    return " + ".join(kind for kind in Moved if kind in kinds)


def _row(old: Allele, new: Allele, change: _GeneChange) -> Row:
    gene, found, scores, outcomes = change
    by_kind: dict[Moved, list[str]] = {}
    for kind, text in found:
        by_kind.setdefault(kind, []).append(text)
    reasons = [f"{kind}: {', '.join(texts)}" for kind, texts in by_kind.items()]
    site, shown = (new.site or old.site).split("\t"), (old.outcome, new.outcome)
    return *site, gene, *shown, scores, why_text(reasons, outcomes, shown), _kinds(found)
