"""The part of a run that is one case: a sample's alleles in a panel's genes, with added fields."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, field

from vep_acmg._native.lines import Record
from vep_acmg.engine import AlleleCall
from vep_acmg.errors import UsageError, did_you_mean
from vep_acmg.explain.calls import Drift, LookUps, Review, Reviewed, gene_call
from vep_acmg.io.pipeline import Batch
from vep_acmg.model import Field, Gene, Locus, Transcript, Variant
from vep_acmg.readers.genotypes import ABSENT, NO_CALL, Genotypes, GenotypesSeen
from vep_acmg.readers.header import Header, InfoTag, info_tag
from vep_acmg.readers.places import Place, info_place
from vep_acmg.readers.variants import names_alone, parts_by_alt
from vep_acmg.rules.traits import PARTNER_FIELDS
from vep_acmg.rules.transcripts import as_one, break_tie, is_inside, shortlist
from vep_acmg.scores.layout import Layout
from vep_acmg.shortcuts import cached
from vep_acmg.tags import stored
from vep_acmg.tags.counts import Tally, tally_of_calls
from vep_acmg.tags.stored import FEATURE, GENE_ID, NOT_JUDGED, SYMBOL, StoredCall, gene_of

if TYPE_CHECKING:
    from vep_acmg.readers.gene_list import GeneList

_MOST_GENES = 1000  # A longer list is known by its checksum.
_LARGEST_FAMILY = 50  # With more samples, a file is a cohort.
OF_THE_RECORD = "record:"  # Goes before a value that may be another ALT's.
_FORMAT = "FORMAT/"
# The FORMAT keys that describe a sample's whole call. Any other lone value, such as VarScan's FREQ
# or Illumina's VF, may be about just one of a record's ALTs.
_OF_THE_CALL = frozenset(("DP", "MIN_DP", "GQ", "GQX", "RGQ", "FT", "MQ", "PS", "PQ", "PGT", "PID"))
_NO_ALLELES = (".", "*", "<*>", "<NON_REF>")
_DESCRIBED = {
    stored.CONSEQUENCE: Field.CONSEQUENCE,
    SYMBOL: Field.SYMBOL,
    GENE_ID: Field.GENE,
    FEATURE: Field.FEATURE,
    stored.HGVSP: Field.HGVSP,
    stored.HGVSC: Field.HGVSC,
}


class Problems(Struct):
    """What a person should be told of a selection: counted per chunk, and then added up."""

    drift: Drift = field(default_factory=Drift)
    uncalled: int = 0  # Alleles that are left out only for want of a genotype.
    genotypes: GenotypesSeen = field(default_factory=GenotypesSeen)
    look_ups: LookUps = field(default_factory=Counter)
    untagged: Tally = field(default_factory=Tally)  # The calls of an input that has no tags.

    def add(self, later: "Problems") -> None:
        self.drift.add(later.drift)
        self.uncalled += later.uncalled
        self.genotypes.add(later.genotypes)
        self.look_ups.update(later.look_ups)
        self.untagged.add(later.untagged)

    def warnings(self, review: Review) -> Iterator[str]:
        """The warnings on a whole run. One with percentages, or no GT for its case, is refused."""
        self.genotypes.refuse_if_none()
        self.untagged.refuse_percentages()
        yield from review.file_warnings(self.look_ups)
        yield from self.drift.warnings()
        if self.uncalled:
            yield f"alleles left out because the sample has no call there: {self.uncalled:,}"


class Selection:
    """The alleles that a case's options select. With no options, that is every judged one."""

    def __init__(
        self,
        review: Review,
        raw_header: bytes,
        samples: Sequence[str] = (),
        genes: "GeneList | None" = None,
        fields: Sequence[str] = (),
        keeps_unjudged: bool = False,
    ) -> None:
        self.review, self.genes, self.keeps_unjudged = review, genes, keeps_unjudged
        engine = review.annotator.engine if review.annotator else None
        header = review.annotator.header if review.annotator else Header(raw_header)
        if keeps_unjudged and not engine:
            raise UsageError("--keep-unjudged: the input's annotations cannot be read")
        if genes and engine and not {Field.SYMBOL, Field.GENE} & {*engine.layout.dialect.fields}:
            raise UsageError("--genes: the input names no genes")
        self.genotypes = review.genotypes = Genotypes(header, samples) if samples else None
        layout = engine.layout if engine else None
        keys = [name[len(_FORMAT) :] for name in fields if name.upper().startswith(_FORMAT)]
        fields = [name for name in fields if not name.upper().startswith(_FORMAT)]
        self.added = AddedFields(header, layout, fields) if fields else None
        self.sample_fields = SampleFields(header, self.genotypes, keys) if keys else None
        added_keys = self.added.info_keys if self.added else ()
        self.info_keys = list(dict.fromkeys([*review.info_keys, *added_keys]))
        of_config = review.policy.warnings if review.policy and not review.tags else ()
        self.warnings = [*of_config, *review.warnings, *(genes.warnings if genes else ())]
        self._variants = cached(1)(self._read_variants)

    def show_samples(self, columns: Sequence[str] | None) -> None:
        """Of a cohort's genotypes, show only the chosen samples' and those that `columns` name."""
        if self.genotypes and len(names := self.genotypes.names) > _LARGEST_FAMILY:
            asked = {column.lower() for column in columns or ()}
            self.genotypes.show_only({name for name in names if f"{name}_gt".lower() in asked})

    def extra_columns(self, taken: Sequence[str]) -> list[str]:
        """The names of the cells that `extra_cells` gives."""
        samples = [f"{name}_GT" for name in self.genotypes.names] if self.genotypes else []
        per_sample = self.sample_fields.names() if self.sample_fields else []
        added = self.added.names([*taken, *samples, *per_sample]) if self.added else []
        return [*samples, *added, *per_sample]

    def extra_cells(self, reviewed: Reviewed, allele: StoredCall, entry: list[str]) -> list[str]:
        """Each sample's genotype, and the added fields."""
        record, calls, _ = reviewed
        cells = self.genotypes.cells(record, allele.alt) if self.genotypes else []
        if added := self.added:
            transcript = self._annotation(record, calls, entry) if added.needs_annotation else None
            cells += added.cells(record, allele.alt, transcript)
        if self.sample_fields:
            cells += self.sample_fields.cells(record, allele.alt)
        return cells

    def provenance_facts(self, input_name: str) -> Iterator[tuple[str, str]]:
        """Where the rows come from, as labels and texts for the page and the workbook."""
        yield "Input", input_name
        yield "Build", self.review.build or "The header does not show it"
        if self.genotypes:
            yield "Sample", f"Alleles carried by {' or '.join(self.genotypes.chosen)}"
        if listed := self.genes:
            count = f"{len(listed.genes):,} in {Path(listed.path).name}"
            yield "Genes", f"{count} (SHA-256 {listed.sha256})"
            if len(listed.genes) <= _MOST_GENES:
                names = (
                    f"{symbol} (listed as {', '.join(others)})" if others else symbol
                    for symbol, others in sorted(listed.genes.items())
                )
                yield "Gene list", ", ".join(names)
        left_out = "Left out, a null variant with no score included; --keep-unjudged keeps them"
        yield "Unjudged alleles", "Kept" if self.keeps_unjudged else left_out
        added = [str(place) for place in self.added.places] if self.added else []
        if self.sample_fields:
            added += [_FORMAT + tag.key for tag in self.sample_fields.tags]
        if added:
            yield "Added fields", ", ".join(added)
        yield from self.review.provenance_facts()

    def read(self, records: Batch, problems: Problems) -> list[Reviewed]:
        """The records that have a selected allele."""
        by_record: dict[int, dict[str, set[str]]] = {}
        if self.genotypes:
            problems.genotypes.see(records)
            by_record = {record.index: self.genotypes.of_chosen(record) for record in records}
            records = records.only(
                lambda r: any(z != {ABSENT} for z in by_record[r.index].values())
            )
        is_narrowed = self.genotypes or self.genes or self.keeps_unjudged
        selected = []
        reviewed = self.review.read(records, problems.drift)
        if not self.review.tags:
            problems.untagged = tally_of_calls(calls for _, calls, _ in reviewed)
        for record, calls, alleles in reviewed:
            if self.genes:
                alleles = [
                    each for each in alleles if self._keep_listed_genes(each) or self.keeps_unjudged
                ]
            if self.keeps_unjudged:
                alleles = self._with_unjudged(record, alleles)
            if zygosities := by_record.get(record.index):
                carried = [each for each in alleles if zygosities[each.alt] - {ABSENT, NO_CALL}]
                problems.uncalled += sum(
                    NO_CALL in zygosities[each.alt] for each in alleles if each not in carried
                )
                alleles = carried
            if alleles:
                kept = self._calls_of(alleles, calls) if is_narrowed else calls
                selected.append((record, kept, alleles))
        problems.look_ups = self.review.take_look_ups()
        return selected

    def _keep_listed_genes(self, allele: StoredCall) -> bool:
        """Keep the entries of listed genes, and tell whether there are any."""
        assert self.genes
        holds = self.genes.holds
        allele.entries = [each for each in allele.entries if holds(each[SYMBOL], each[GENE_ID])]
        return bool(allele.entries)

    def _calls_of(self, alleles: list[StoredCall], calls: list[AlleleCall]) -> list[AlleleCall]:
        shown = {(entry[0], gene_of(entry)) for allele in alleles for entry in allele.entries}
        kept = []
        for call in calls:
            genes = [gene for gene in call.genes if (call.variant.alt, gene.gene) in shown]
            if genes:
                kept.append(
                    AlleleCall(call.variant, genes, call.gene, call.decision, call.without_a_say)
                )
        return kept

    def unjudged_gene(self, record: Record, entry: list[str]) -> Gene | None:
        """The annotations of the gene of a row that is not judged."""
        if entry[stored.STATUS] != NOT_JUDGED:
            return None
        variant = self._variants(record).get(entry[0])
        return variant.genes.get(gene_of(entry)) if variant else None

    def _with_unjudged(self, record: Record, judged: list[StoredCall]) -> list[StoredCall]:
        """A record's alleles, with entries for the genes in which they are not judged."""
        by_alt, alleles = {allele.alt: allele for allele in judged}, []
        for alt in dict.fromkeys(record.alt.split(",")):
            allele = by_alt.get(alt) or StoredCall(alt, "", "", "", "", [])
            if variant := self._variants(record).get(alt):
                annotations = self._unjudged_genes(variant, set(map(gene_of, allele.entries)))
                allele.entries += [self._unjudged(alt, each) for each in annotations]
            if not allele.entries and not self.genes and alt not in _NO_ALLELES:
                allele.entries = [self._unjudged(alt, None)]
            if allele.entries:
                alleles.append(allele)
        return alleles

    def _unjudged_genes(self, variant: Variant, judged: set[str]) -> list[Transcript]:
        """An annotation for each other gene that an ALT lies in, or else that it lies near."""
        seen = set(judged)
        inside: list[Transcript] = []
        near: list[Transcript] = []
        for reading in variant.readings or (variant,):
            for gene in reading.genes.values():
                if gene.name in seen:
                    continue
                seen.add(gene.name)
                transcript = _principal(gene) if reading is variant else names_alone(gene)
                if self.genes and not self.genes.holds(transcript.symbol, transcript.gene_id):
                    continue
                if is_inside(gene.traits()):
                    inside.append(transcript)
                else:
                    near.append(transcript)
        return inside if inside or judged else near

    def _unjudged(self, alt: str, transcript: Transcript | None) -> list[str]:
        entry = [alt] + [""] * (len(self.review.columns) - 1)
        entry[stored.STATUS] = NOT_JUDGED
        if transcript:
            for place, source in _DESCRIBED.items():
                entry[place] = transcript[source]
            if partner := PARTNER_FIELDS.get(transcript.traits.rank):
                entry[stored.MANE] = transcript[partner]
        return entry

    def _annotation(
        self, record: Record, calls: list[AlleleCall], entry: list[str]
    ) -> Transcript | None:
        """The annotation of an entry's allele, gene and transcript."""
        alt, name, feature = entry[0], gene_of(entry), entry[FEATURE]
        judged = gene_call(calls, alt, name)
        if judged and judged.transcript.feature == feature:
            return judged.transcript
        variant = self._variants(record).get(alt)
        gene = variant and variant.genes.get(name)
        rows = [row for row in gene.transcripts if row.feature == feature] if gene else []
        return as_one(rows) if len(rows) > 1 else next(iter(rows), None)

    def _read_variants(self, record: Record) -> dict[str, Variant]:
        annotator = self.review.annotator
        return {each.alt: each for each in annotator.engine.variants(record)} if annotator else {}


def _principal(gene: Gene) -> Transcript:
    listed = shortlist(gene.traits())
    return break_tie([each for each in gene.transcripts if each.traits in listed])[0]


class AddedFields:
    """The input's own fields that `--with` shows, each cut down to the row's allele."""

    def __init__(self, header: Header, layout: Layout | None, names: Sequence[str]) -> None:
        columns = [place for place in layout.places.all if place.field >= 0] if layout else []
        # VEP declares a --custom column as an INFO tag too, and never fills that.
        unfilled = {place.declaration for place in columns}
        tags = {tag.key: tag for tag in header.tags if tag.line not in unfilled}
        known = [*columns, *map(info_place, tags.values())]
        self.places = list(dict.fromkeys(_place_named(name, known) for name in names))
        self._flags = {tag.key for tag in tags.values() if tag.type == "Flag"}
        self.info_keys = [place.name for place in self.places if place.field < 0]
        self.needs_annotation = len(self.info_keys) < len(self.places)

    def names(self, taken: Sequence[str]) -> list[str]:
        """The columns' names. One that could be mistaken for another is written in full."""
        used = [name.lower() for name in (*taken, *(place.name for place in self.places))]
        return [
            place.name if used.count(place.name.lower()) == 1 else str(place)
            for place in self.places
        ]

    def cells(self, locus: Locus, alt: str, transcript: Transcript | None) -> list[str]:
        return [
            self._info_cell(place, locus, alt)
            if place.field < 0
            else _annotation_cell(place, transcript)
            for place in self.places
        ]

    def _info_cell(self, place: Place, locus: Locus, alt: str) -> str:
        if (text := locus.info.get(place.name)) is None:
            return ""
        alts = locus.alt.split(",")
        parts, _ = parts_by_alt(place, locus)
        if parts and "\t" not in (part := parts[alts.index(alt)]):
            return "" if part == "." else part
        text = "yes" if place.name in self._flags else text.replace("\t", ",")
        if not text.strip(".,"):
            return ""
        return OF_THE_RECORD + text if len(alts) > 1 or place.per_alt else text


class SampleFields:
    """The FORMAT keys that `--with` shows for each shown sample, cut down to the row's allele."""

    def __init__(self, header: Header, genotypes: Genotypes | None, keys: Sequence[str]) -> None:
        if not genotypes:
            raise UsageError(f"--with {_FORMAT}{keys[0]} needs --sample, to say whose case it is")
        lines = (line for line in header.text.split("\n") if line.startswith("##FORMAT=<"))
        declared = {tag.key: tag for tag in map(info_tag, lines)}
        tags = dict.fromkeys(_format_named(key, declared) for key in keys)
        self.tags = [tag for tag in tags if tag.key != "GT"]  # That is always shown.
        self._genotypes = genotypes
        self._places = {name: at for at, name in enumerate(header.samples)}

    def names(self) -> list[str]:
        return [f"{name}_{tag.key}" for name in self._genotypes.names for tag in self.tags]

    def cells(self, record: Record, alt: str) -> list[str]:
        if not self.tags:
            return []
        places = [self._places[name] for name in self._genotypes.names]
        samples = record.samples([tag.key for tag in self.tags], places)
        alts = record.alt.split(",")
        return [
            _sample_cell(tag, text, alts.index(alt), len(alts))
            for texts in samples
            for tag, text in zip(self.tags, texts, strict=True)
        ]


def _format_named(key: str, declared: dict[str, InfoTag]) -> InfoTag:
    alike = [tag for name, tag in declared.items() if name.lower() == key.lower()]
    if key not in declared and len(alike) != 1:
        hint = did_you_mean(key, declared)
        raise UsageError(f"--with: the header declares no field '{_FORMAT}{key}'{hint}")
    return declared.get(key, alike[0])


def _sample_cell(tag: InfoTag, text: str, index: int, alts: int) -> str:
    """A sample's value for the ALT at this index, of so many."""
    if not text.strip(".,"):
        return ""
    values = text.split(",")
    has_ref = tag.number == "R" or (tag.key == "AD" and tag.number != "A")  # Old GATK declares `.`.
    if has_ref and len(values) == alts + 1:
        own = values[index + 1]
    elif tag.number == "A" and len(values) == alts:
        own = values[index]
    elif has_ref and tag.number == "1" and alts == 1:  # VarScan's AD is the ALT's alone.
        own = text
    elif has_ref or tag.number == "A" or (alts > 1 and tag.key not in _OF_THE_CALL):
        own = OF_THE_RECORD + text
    else:
        own = text
    return "" if own == "." else own


def _annotation_cell(place: Place, transcript: Transcript | None) -> str:
    text: str = transcript[place.field] if transcript and transcript.is_whole() else ""
    return OF_THE_RECORD + text if text and place.any_allele else text


def _place_named(name: str, places: list[Place]) -> Place:
    """The field with this name, in any letter case unless that leaves a choice."""
    found = [place for place in places if name in (place.name, str(place))] or [
        place for place in places if name.lower() in (place.name.lower(), str(place).lower())
    ]
    if not found:
        hint = did_you_mean(name.rpartition("/")[2], [place.name for place in places])
        raise UsageError(f"--with: the header declares no field '{name}'{hint}")
    if len(found) > 1:
        raise UsageError(f"--with: '{name}' may be {' or '.join(map(str, found))}; say which")
    return found[0]
