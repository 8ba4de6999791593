"""The search for the alleles that a person asks for: by position, gene, HGVS name or ID."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct

from vep_acmg._native.lines import Record
from vep_acmg.config.genes import gene_key
from vep_acmg.errors import UsageError
from vep_acmg.explain.calls import Drift, Review, variant_name
from vep_acmg.explain.explanation import Explanation, explanation_of
from vep_acmg.explain.names import Name, name_in_tags, name_of
from vep_acmg.genetics.alleles import allele_of, compare_alleles
from vep_acmg.genetics.gene_names import identify, near_symbols
from vep_acmg.genetics.genome import GRCH38, build_of_accession, plain_name, spellings
from vep_acmg.genetics.hgvs import (
    TypedName,
    compare_coding_changes,
    compare_protein_changes,
    read_coding_change,
    read_name,
    read_protein_change,
)
from vep_acmg.genetics.identity import Match, compare_transcripts, unversioned
from vep_acmg.io.pipeline import Batch
from vep_acmg.model import Field, Gene, Transcript
from vep_acmg.rules.transcripts import is_inside
from vep_acmg.shortcuts import cached
from vep_acmg.tags import stored

_POSITION = re.compile(
    r"([^\s,]+?)([:-])(?:g\.)?([1-9][0-9,]{0,13})"
    r"(?:[:_ -]?([A-Za-z]+)[:>/-]([A-Za-z]+|\*|<\S+>))?"
)
_CHROMOSOME = re.compile(r"(?:chr)?(?:\d+|X|Y|MT?)", re.IGNORECASE)
_ON_TRANSCRIPT = re.compile(r"(?:^|[:)])[cnr]\.[-*\d]", re.IGNORECASE)  # As in c.1066-14G>A.
_RS_ID = re.compile(r"rs\d+")
_CHANGE = tuple(map(int, (Field.HGVSC, Field.HGVSP, Field.RESIDUE)))
_IDS = tuple(map(int, (Field.FEATURE, Field.MANE_SELECT, Field.MANE_PLUS_CLINICAL)))


class PositionQuery(Struct, frozen=True):
    """A position, or one allele there."""

    text: str
    contig: str
    position: int
    ref: str  # Empty, like the ALT, for every allele at the position.
    alt: str

    def not_found(self, others: list[str]) -> str:
        """The message for a query with no answer. `others` are the alleles at its position."""
        place = f"{self.contig}:{self.position}"
        if others:
            return f"the input has no {self.ref}>{self.alt} at {place}, only {', '.join(others)}"
        if build := build_of_accession(self.contig):
            return (
                f"the input has no record under the name {place}; if it is on {build}, ask for "
                f"{plain_name(self.contig)}:{self.position}"
            )
        return (
            f"the input has no record at {place}, with or without `chr`; check the genome build, "
            "and give an indel's POS as the VCF does, at the base before it"
        )


class NameQuery(Struct, frozen=True):
    """A gene, a transcript or a change in either. A lone word may also be a record's ID."""

    text: str
    name: TypedName
    genes: frozenset[str]  # All the gene's names.

    @property
    def is_word(self) -> bool:
        return self.name.gene == self.text

    @property
    def names_a_change(self) -> bool:
        return bool(self.name.coding or self.name.protein)

    def not_found(self, others: list[str]) -> str:
        """The message for a query with no answer, with any advice."""
        message = f"the input has no allele for '{self.text}'"
        if self.names_a_change:
            return f"{message}; the annotation must have this name, and not every file has c. names"
        is_unknown = self.is_word and not identify(self.text) and not _RS_ID.match(self.text)
        if is_unknown and len(self.text) < 20 and (near := near_symbols(self.text)):
            return f"{message}; did you mean {' or '.join(near)}?"
        return message


Query = PositionQuery | NameQuery


class Hit(Struct, frozen=True):
    """An ALT that a query matches."""

    query: int  # Its place among the queries.
    alt: str
    transcripts: frozenset[str] = frozenset()  # Those on which the allele has the change.


def read_queries(texts: Iterable[str]) -> list[Query]:
    """The queries in a command's words. A gene and then a change, without quotes, are one."""
    queries: list[Query] = []
    for text in texts:
        query, last = _query(text.strip()), queries[-1] if queries else None
        if isinstance(last, NameQuery) and isinstance(query, NameQuery) and _continues(last, query):
            query = _query(f"{queries.pop().text} {query.text}")
        queries.append(query)
    return list(dict.fromkeys(queries))


def _continues(last: NameQuery, query: NameQuery) -> bool:
    is_short_change = query.is_word and not identify(query.text)
    name = read_name(query.text, is_change=is_short_change)
    is_bare = (name.coding or name.protein) and not (name.gene or name.transcript)
    return bool(
        is_bare and not last.names_a_change and (last.name.transcript or identify(last.text))
    )


def _query(text: str) -> Query:
    found = None if _ON_TRANSCRIPT.search(text) else _POSITION.fullmatch(text)
    if found and found[1].upper() != "HGNC":
        contig, mark, position, ref, alt = found.groups("")
        if mark == ":" or ref or _CHROMOSOME.fullmatch(contig):  # NKX2-5 is a gene.
            number = int(position.replace(",", ""))
            return PositionQuery(text, contig, number, ref.upper(), alt.upper())
    name = read_name(text) if text else None
    if not name or not (name.gene or name.transcript or name.coding or name.protein):
        raise UsageError(f"expected a position, a gene, an HGVS name or an ID, got {text!r}")
    # A bare number is a record's ID, as ClinVar's are, rather than NCBI's id of a gene.
    known = identify(name.gene) if name.gene and not name.gene.isdecimal() else None
    names = (name.gene, known.symbol, *known.ids, *known.former) if known else (name.gene,)
    return NameQuery(text, name, frozenset(n for n in names if n and not text.isdecimal()))


class Found(Struct):
    """An allele that a search came upon."""

    text: str  # Empty for an allele that only shares a position with one that is asked for.
    variant: str
    answers: set[int]  # The queries that it answers,
    shares_position: set[int]  # and those whose position it only shares.
    warnings: list[str]


class Search:
    """A search for several queries in one pass over the input."""

    def __init__(self, queries: Sequence[Query], review: Review) -> None:
        self._queries, self._review = queries, review
        self._positions: dict[int, list[tuple[int, list[str]]]] = {}
        self._ids: dict[str, int] = {}
        self._by_gene: dict[str, list[tuple[int, NameQuery]]] = {}  # Under "", those in any gene.
        for at, query in enumerate(queries):
            if isinstance(query, PositionQuery):
                self._positions.setdefault(query.position, []).append((at, spellings(query.contig)))
                continue
            if query.is_word:
                self._ids[query.text.lower()] = at
            if not _RS_ID.fullmatch(query.text.lower()):
                genes = set(map(gene_key, query.genes)) if query.name.gene else {""}
                for gene in genes:
                    self._by_gene.setdefault(gene, []).append((at, query))
        self._rs_ids = [each for each in self._ids if _RS_ID.fullmatch(each)]
        self._gene_queries = cached(8192)(self._find_gene_queries)
        self._prefilters = cached(8192)(_prefilter)

    def explain(self, render: Callable[[Explanation], str], records: Batch) -> list[Found]:
        """The alleles of a chunk that are asked for, each with its explanation rendered."""
        queries, review = self._queries, self._review
        hits = {record.index: each for record in records if (each := self._hits(record))}
        found = []
        for record, calls, alleles in review.read(records.only(lambda r: r.index in hits), Drift()):
            for alt in dict.fromkeys(record.alt.split(",")):
                own = [hit for hit in hits[record.index] if hit.alt == alt]
                asked = [hit for hit in own if _asks_for(queries[hit.query], record.ref, alt)]
                text, warnings = "", list[str]()
                if asked:
                    explanation = explanation_of(review, record, alt, calls, alleles)
                    if review.genotypes:
                        explanation.steps.append(("Sample", review.genotypes.in_words(record, alt)))
                    text = render(explanation)
                    for hit in asked:
                        warnings += _warnings(queries[hit.query], hit, record.contig, explanation)
                answers, nearby = {hit.query for hit in asked}, {hit.query for hit in own}
                found.append(Found(text, variant_name(record, alt), answers, nearby, warnings))
        return found

    def _hits(self, record: Record) -> list[Hit]:
        """A record's hits. A position hits every ALT, whichever is asked for."""
        whole = []
        if record.position in self._positions:
            here = self._positions[record.position]
            whole += [at for at, contigs in here if record.contig in contigs]
        if self._ids:
            whole += [self._ids[each] for each in self._ids_of(record) if each in self._ids]
        hits = [Hit(at, alt) for at in whole for alt in record.alt.split(",")]
        return [*hits, *self._named(record)] if self._by_gene else hits

    def _ids_of(self, record: Record) -> list[str]:
        """A record's IDs, with any rs number that is asked for in VEP's Existing_variation."""
        ids = record.site()[2].lower().split(";")
        for each in self._rs_ids:
            for text in record.info.values():
                if each in text and re.search(rf"\b{each}\b", text):
                    ids.append(each)
        return ids

    def _named(self, record: Record) -> Iterator[Hit]:
        review = self._review
        if not review.annotator:
            yield from self._in_tags(record)
            return
        for variant in review.annotator.engine.variants(record):
            for reading in variant.readings or (variant,):
                for gene in reading.genes.values():
                    for at, query in self._gene_queries(gene.name, gene.transcripts[0].gene_id):
                        if transcripts := self._transcripts(query, gene):
                            yield Hit(at, variant.alt, transcripts)

    def _transcripts(self, query: NameQuery, gene: Gene) -> frozenset[str]:
        fields, passes = self._prefilters(query)
        rows = [r for r in gene.transcripts if passes(r.joined(fields)) and self._is_on(query, r)]
        return frozenset(row.feature for row in rows if is_inside([row.traits]))

    def _in_tags(self, record: Record) -> Iterator[Hit]:
        assert self._review.tags
        for allele in self._review.tags.read(record):
            for entry in allele.entries or [self._review.tags.bare_entry(allele)]:
                name = name_in_tags(entry, self._review.build)
                for at, query in self._gene_queries(entry[stored.SYMBOL], entry[stored.GENE_ID]):
                    if _is_named(query.name, name, {unversioned(entry[stored.FEATURE])}):
                        yield Hit(at, allele.alt)

    def _find_gene_queries(self, *gene_names: str) -> list[tuple[int, NameQuery]]:
        keys = ("", *map(gene_key, gene_names))
        return [*dict.fromkeys(each for key in keys for each in self._by_gene.get(key, ()))]

    def _is_on(self, query: NameQuery, row: Transcript) -> bool:
        if not query.names_a_change and not query.name.transcript:
            return True
        build = self._review.build
        ids = row.ids if build == GRCH38 else {unversioned(row.feature)}
        isoform, hgvsp = unversioned(query.name.isoform), row.hgvsp
        is_isoform = not isoform or unversioned(hgvsp.partition(":")[0]) == isoform
        return is_isoform and _is_named(query.name, name_of(row, build), ids)


def _is_named(asked: TypedName, name: Name, ids: Iterable[str]) -> bool:
    """Whether a name is the one asked for. The c. name decides where both have one."""
    known = {*ids, unversioned(name.transcript)}
    if asked.transcript and compare_transcripts(asked.transcript, known) is not Match.SAME:
        return False
    if asked.coding and (name.coding or not asked.protein):
        codings = map(read_coding_change, (asked.coding, name.coding))
        return asked.coding == name.coding or compare_coding_changes(*codings) is Match.SAME
    if asked.protein in ("", name.protein):
        return True
    proteins = map(read_protein_change, (asked.protein, name.protein))
    return compare_protein_changes(*proteins) is Match.SAME


def _prefilter(query: NameQuery) -> tuple[tuple[int, ...], Callable[[str], object]]:
    """Some fields, and a quick test of their text that any annotation with this name passes."""
    name = query.name
    if not query.names_a_change:
        return _IDS, re.compile(unversioned(name.transcript)).search
    coding, protein = read_coding_change(name.coding), read_protein_change(name.protein)
    numbers = [coding.first.base.lstrip("-*")] if coding else []
    if protein:
        numbers.append(str(protein.first))
    return _CHANGE, re.compile(rf"(?:{'|'.join(numbers)})(?!\d)").search


def _asks_for(query: Query, ref: str, alt: str) -> bool:
    if isinstance(query, PositionQuery) and query.ref:
        both = (query.ref, query.alt), (ref.upper(), alt.upper())
        alleles = [allele_of(query.contig, query.position, *each) for each in both]
        return both[0] == both[1] or compare_alleles(*alleles) is Match.SAME
    return True


def _warnings(query: Query, hit: Hit, contig: str, explanation: Explanation) -> Iterator[str]:
    if isinstance(query, PositionQuery):
        if contig != query.contig:
            yield f"the input calls contig '{query.contig}' '{contig}'"
    elif query.names_a_change and explanation.reasonings:
        judged = {reasoning.call.transcript.feature for reasoning in explanation.reasonings}
        if judged.isdisjoint(hit.transcripts):
            yield (
                f"{explanation.variant} is '{query.text}' on {min(hit.transcripts)}, "
                "which is not the transcript that is judged"
            )
        asked = read_protein_change(query.name.protein)
        for reasoning in explanation.reasonings:
            transcript = reasoning.call.transcript
            match = compare_protein_changes(asked, transcript.protein_change)
            if match is Match.DIFFERENT and transcript.feature in hit.transcripts:
                yield (
                    f"{explanation.variant} has the c. name of '{query.text}', but is "
                    f"{transcript.protein_change}"
                )
