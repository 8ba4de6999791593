"""From a locus to its variants, each with its own transcripts and its share of the INFO values.

The file is compiled, with the C types of variants.pxd.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from vep_acmg import shortcuts
from vep_acmg._native.cells import CellCache, Columns, Signs
from vep_acmg.errors import UsageError
from vep_acmg.genetics.alleles import former_spellings
from vep_acmg.model import Field, Gene, Locus, Transcript, Variant, columns_by_field
from vep_acmg.readers.entries import Dialect
from vep_acmg.readers.places import Place
from vep_acmg.readers.vocabulary import vocabulary
from vep_acmg.rules.ties import Tie, are_an_snvs_entries, tie_alleles
from vep_acmg.rules.traits import (
    KIND_THAT_MAY_BE_ODD,
    MASKED_FIELDS,
    NO_ODDITIES,
    SIGNS_OF_ODDITY,
    Oddities,
    Traits,
    differs_from_genome,
    oddities_of,
    traits_of,
)
from vep_acmg.shortcuts import cached

_USED_REF = int(Field.USED_REF)

PartsByAlt = dict[str, tuple[list[str], bool]]


class VariantReader:
    """Reads the ALTs that have, or may have, entries.

    `dialects` are in order of preference. `places` are the values that will be read.
    """

    def __init__(self, dialects: Sequence[Dialect], places: Iterable[Place]) -> None:
        self._entry_readers = [_EntryReader(dialect, dialects[0]) for dialect in dialects]
        self._in_info = [place for place in places if place.field < 0]
        self._for_snvs = frozenset([place.name for place in self._in_info if place.only_snvs])
        # The rest of the values are whole for the only ALT of a record that was never split.
        self._always_divided = [
            place
            for place in self._in_info
            if place.per_alt in ("R", "named") or not shortcuts.ARE_ON
        ]

    def variants(self, locus: Locus, only_to_judge: bool) -> list[Variant]:
        """With `only_to_judge`, there are none unless an entry is `in_or_upstream`."""
        info: dict[str, str] = locus.info
        reader: _EntryReader
        for reader in self._entry_readers:
            if transcripts := reader.transcripts(locus, info):
                break
        else:
            return []
        if only_to_judge and _gates_are_on and not _has_any_to_judge(transcripts):
            return []
        by_allele = _genes_by_allele(transcripts)
        alts: str = locus.alt
        tied: tuple[Any, ...] = reader.tie(locus.ref, alts, *by_allele)
        ties: tuple[Tie, ...] = tied[0]
        if tied[1] is not None and not self._always_divided:
            return [Variant(locus, 0, alts, by_allele[tied[1]], info)]

        parts: PartsByAlt | None = None
        if self._in_info:
            parts = {}
            is_plain = len(ties) == 1 and ties[0].is_plain
            divided = self._always_divided if is_plain else self._in_info
            for place in divided:
                parts[place.name] = parts_by_alt(place, locus)

        variants = []
        for tie in ties:
            variants.append(self._variant(locus, info, tie, by_allele, parts))
            if not tie.annotated:
                variants[0].is_merged = True
        return variants

    def _variant(
        self,
        locus: Locus,
        info: dict[str, str],
        tie: Tie,
        by_allele: dict[str, dict[str, Gene]],
        parts: PartsByAlt | None,
    ) -> Variant:
        shared = None
        if parts:
            info, shared = _share_of(info, tie, parts)
        genes: dict[str, Gene] = by_allele[tie.keys[0]]
        if not tie.certain or (tie.may_be_snvs and are_an_snvs_entries(genes)):
            readings = [Variant(locus, tie.index, tie.alt, by_allele[k], info) for k in tie.keys]
            variant = Variant(locus, tie.index, tie.alt, {}, info)
            variant.readings, variant.shared = tuple(readings), frozenset(parts or ())
            variant.is_unannotated = not tie.annotated
            return variant
        variant = Variant(locus, tie.index, tie.alt, genes, info)
        variant.is_split_off = tie.split
        if not tie.is_snv:
            variant.shared = self._for_snvs
        if shared:
            variant.shared |= shared
        return variant


class _EntryReader:
    """One dialect's entries. Its columns are numbered as those of the same name in the `first`."""

    def __init__(self, dialect: Dialect, first: Dialect) -> None:
        own = list(range(len(first.columns)))
        if dialect is not first:
            usable = {n: at for at, n in enumerate(dialect.columns) if n not in dialect.unusable}
            own = [usable.get(name, -1) for name in first.columns]
        fields = dialect.fields
        columns = [*[fields.get(field, -1) for field in Field], *own]
        self._columns = Columns(len(dialect.columns), columns, Transcript, len(Field))
        self._key, self._entries = dialect.key, dialect.entries
        tie = dialect.tie or partial(
            tie_alleles, named=Field.ALLELE in fields, trimmed=dialect.trims_alleles
        )
        self.tie = cached(4096)(partial(_ties, tie))

    def transcripts(self, locus: Locus, info: dict[str, str]) -> list[Transcript]:
        transcripts: list[Transcript]
        if self._entries is None:
            transcripts = self._columns.split(info.get(self._key, ""))
        else:
            transcripts = []
            for cells in self._entries(locus):
                transcripts.append(self._columns.entry_of(cells))
        for transcript in transcripts:
            _set_traits(transcript)
        return transcripts


def _ties(tie: Callable[..., tuple[Tie, ...]], *alleles: str) -> tuple[tuple[Tie, ...], str | None]:
    """A record's ties; and its entries' key, if it is one SNV and they are plainly its own."""
    ties = tie(*alleles)
    is_plain_snv = _gates_are_on and len(ties) == 1 and ties[0].is_plain and ties[0].is_snv
    return ties, ties[0].keys[0] if is_plain_snv else None


def _has_any_to_judge(transcripts: list[Transcript]) -> bool:
    transcript: Transcript
    for transcript in transcripts:  # noqa: SIM110 (a loop compiles, and a generator does not)
        if transcript.traits.in_or_upstream:
            return True
    return False


def _genes_by_allele(transcripts: list[Transcript]) -> dict[str, dict[str, Gene]]:
    """By the entries' `Allele|ALLELE_NUM`, and by name: a merged cache has two ids for a symbol."""
    by_allele: dict[str, dict[str, Gene]] = {}
    gene: Gene | None = None
    last_allele = None
    transcript: Transcript
    for transcript in transcripts:
        allele, name = _allele_of.of(transcript), _gene_name_of.of(transcript)
        if gene is None or allele != last_allele or name != gene.name:
            genes: dict[str, Gene] = by_allele.setdefault(allele, {})
            gene, last_allele = genes.get(name), allele
            if gene is None:
                gene = genes[name] = Gene(name, [])
        gene.transcripts.append(transcript)
    return by_allele


def _fields_named_by(function: Callable[..., Any]) -> list[Field]:
    """The fields after which a rule's positional parameters are named."""
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    return [Field[name.upper()] for name in names]


@cached(4096)
def _traits(*cells: str, oddities: Oddities = NO_ODDITIES) -> Traits:
    terms = cells[_TRAIT_FIELDS.index(Field.CONSEQUENCE)].split("&")
    for writer, others in vocabulary().other_terms.items():
        for term in sorted(set(terms).intersection(others)):
            raise UsageError(
                f"the consequence '{term}' is from {writer}, whose terms do not tell all kinds of "
                "change apart; annotate again with Sequence Ontology terms, the default"
            )
    return _first_seen(traits_of(*cells, oddities=oddities))


def _with_gate(*cells: str) -> tuple[Traits, bool]:
    """An entry's traits if it has no oddity, and whether those alone say that it may have one."""
    traits = _traits(*cells)
    return traits, traits.kind is KIND_THAT_MAY_BE_ODD


@cached(4096)
def _first_seen(traits: Traits) -> Traits:
    """One object for equal traits, since a cache finds the same key sooner than an equal one."""
    return traits


_TRAIT_FIELDS = _fields_named_by(traits_of)
_usual_traits = CellCache(_with_gate, _TRAIT_FIELDS, MASKED_FIELDS)
_differs_from_genome = CellCache(differs_from_genome, _fields_named_by(differs_from_genome))
_signs_of_oddity = Signs(SIGNS_OF_ODDITY)
_allele_of = CellCache("{}|{}".format, [Field.ALLELE, Field.ALLELE_NUMBER])
_gene_name_of = CellCache(lambda symbol, gene_id: symbol or gene_id, [Field.SYMBOL, Field.GENE])
_gates_are_on = shortcuts.ARE_ON


def _set_traits(transcript: Transcript) -> Transcript:
    usual: tuple[Any, ...] = _usual_traits.of(transcript)
    transcript.traits = usual[0]
    may_be_odd = (
        usual[1]
        or _signs_of_oddity.are_in(transcript)
        or (not transcript.is_blank(_USED_REF) and _differs_from_genome.of(transcript))
    )
    if (may_be_odd or not _gates_are_on) and (oddities := oddities_of(transcript)) != NO_ODDITIES:
        transcript.traits = _traits(*_usual_traits.texts(transcript), oddities=oddities)
    return transcript


def transcript_of(cells: Sequence[str], is_whole: bool = True) -> Transcript:
    """A transcript whose cells are in the order of the fields."""
    columns = columns_by_field(len(cells))
    return _set_traits(columns.entry_of(cells if is_whole else [*cells, ""]))


def gene_of_one_transcript(fields: Mapping[Field, str]) -> Gene:
    transcript = transcript_of([fields.get(field, "") for field in Field])
    return Gene(_gene_name_of.of(transcript), [transcript])


def names_alone(gene: Gene) -> Transcript:
    """An entry that names the gene, and shows nothing else of it."""
    symbol, gene_id = max([(each.symbol, each.gene_id) for each in gene.transcripts])
    return gene_of_one_transcript({Field.SYMBOL: symbol, Field.GENE: gene_id}).transcripts[0]


def without_annotations(locus: Locus) -> list[Variant]:
    """The ALTs of a locus that has lost its entries, each perhaps coding in a gene of no name."""
    gene = gene_of_one_transcript({Field.CONSEQUENCE: "coding_sequence_variant"})
    variants = []
    for index, alt in enumerate(locus.alt.split(",")):
        if alt.isalpha():
            variant = Variant(locus, index, alt, {}, {})
            variant.readings = (Variant(locus, 0, "", {gene.name: gene}, {}),)
            variant.is_unannotated = True
            variants.append(variant)
    return variants


def _share_of(info: dict[str, str], tie: Tie, parts: PartsByAlt) -> tuple[dict[str, str], set[str]]:
    """The values, cut down to one ALT's part of each; and the keys of those that cannot be."""
    values, shared = dict(info), set()
    for key, (by_alt, survives_a_split) in parts.items():
        if tie.split and not survives_a_split:  # Splitting copied it to every part.
            shared.add(key)
        elif by_alt:
            values[key] = by_alt[tie.index]
        elif not tie.is_alone:
            shared.add(key)
    return values, shared


def parts_by_alt(place: Place, locus: Locus) -> tuple[list[str], bool]:
    """A value's part for each ALT, if it has those; and whether splitting the record keeps them."""
    if not place.per_alt:
        return [], False
    if place.per_alt == "named":
        return _named_parts(place, locus), True
    parts = locus.info.get(place.name, "").split("\t" if place.per_alt == "blocks" else ",")
    if place.per_alt == "R":
        del parts[0]
    return parts if len(parts) == locus.alt.count(",") + 1 else [], place.per_alt != "blocks"


def _named_parts(place: Place, locus: Locus) -> list[str]:
    """The parts of a value like `A|0.95,C|0.1`. A tab marks one that may be another ALT's."""
    allele, score = place.item_cells
    by_alt: dict[str, list[str]] = {}
    for item in locus.info.get(place.name, "").replace("\t", ",").split(","):
        if len(cells := item.split("|")) > max(allele, score):
            by_alt.setdefault(cells[allele].upper(), []).append(cells[score])
    alts = locus.alt.upper().split(",")
    gone = by_alt.keys() - alts
    parts = []
    for alt in alts:
        part = "&".join(by_alt.get(alt, ()))
        parts.append(f"{part}\t" if former_spellings(locus.ref.upper(), alt, gone) else part)
    return parts
