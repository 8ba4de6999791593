"""The dialects, and how a header shows each. To add one, write a detector and list it below."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from vep_acmg.errors import DataError
from vep_acmg.genetics.alleles import is_snv, reverse_complement, trimmed
from vep_acmg.genetics.genome import MITOCHONDRIAL_CONTIGS, likely_build
from vep_acmg.genetics.hgvs import base_changes
from vep_acmg.io.cells import MISSING
from vep_acmg.model import Field, Locus
from vep_acmg.readers.entries import UNKNOWN_ALLELE, Dialect, Entry, entry, entry_columns, safe
from vep_acmg.readers.header import Header, InfoTag
from vep_acmg.readers.vocabulary import SEPARATORS, vocabulary
from vep_acmg.rules.changes import START_RESIDUE, substitution_term
from vep_acmg.rules.liftover import Liftover
from vep_acmg.rules.ties import tie_sample_alleles, tie_to_the_only_alt

ONE_ALLELE = "all for the one ALT"  # In the declaration that is made for a table's rows.
_ANNOVAR_ROLES = ("region", "effect", "genes", "changes", "details")
_BCFTOOLS_CHANGE = re.compile(r"(\d+)([A-Z*]+)(?:>\1([A-Z*]+))?")


def detect_dialects(
    header: Header, assume_missense: bool, merit: Callable[[Dialect], tuple[int, ...]]
) -> list[Dialect]:
    """The header's dialects, most merit first. The later ones speak for records that lack it."""
    # In order of preference, for a file that has been through several annotators.
    detectors = _detect_tables, _detect_split_vep, _detect_bcftools, _detect_annovar, _detect_dbnsfp
    found = [dialect for detect in detectors for dialect in detect(header)]
    if not found and not assume_missense:
        raise conflicting_declarations(header) or no_consequences(header)
    dialects = sorted(found, key=merit, reverse=True) or [_assumed_missense(header)]
    first = dialects[0]
    if liftover := _liftover(header, dialects):
        first.liftover = liftover
        first.info_keys = [*first.info_keys, *liftover.flip_keys, *liftover.swap_keys]
    return dialects


def _liftover(header: Header, dialects: Sequence[Dialect]) -> Liftover | None:
    """What the header shows of a liftover, if anything."""
    names = vocabulary()
    flips = [tag.key for tag in header.tags if names.written_by("liftover_flip", tag)]
    swaps = [tag.key for tag in header.tags if names.written_by("liftover_swap", tag)]
    has_no_flags = header.value("liftOverProgram") is not None
    if not (flips or swaps or has_no_flags):
        return None
    by_contigs = likely_build("\n".join(re.findall("##contig=.*", header.text)))
    by_vep = likely_build("\n".join(re.findall("##VEP=.*", header.text)))
    is_veps = all(dialect.name == "VEP" for dialect in dialects)
    return Liftover(
        flip_keys=flips,
        swap_keys=swaps,
        has_no_flags=has_no_flags,
        names_alleles=all(each.key and Field.ALLELE in each.fields for each in dialects),
        was_annotated_after=is_veps and by_vep != "" and by_vep == by_contigs,
    )


def no_consequences(header: Header) -> DataError:
    causes = (cause for pattern, cause in vocabulary().unread.items() if header.mentions(pattern))
    none = "the header declares no consequences (from VEP, SnpEff, bcftools csq, ANNOVAR or dbNSFP)"
    cause = next(causes, none)
    remedy = "annotate the file with VEP, or give --assume-missense"
    return DataError(f"{cause}, and a score does not prove missense", f"; {remedy}")


def _detect_tables(header: Header) -> Iterator[Dialect]:
    """VEP's CSQ under any key, SnpEff's ANN, and any table with columns named like theirs."""
    tags = [tags[0] for tags in _declarations(header).values() if len(tags) == 1]
    tags.sort(key=lambda tag: (_is_snpeff(tag), tag.key != "CSQ", -len(tag.columns)))
    return (_declared_table(tag, header) for tag in tags)


def conflicting_declarations(header: Header) -> DataError | None:
    """Why a table cannot be read, if its declarations disagree."""
    for key, tags in _declarations(header).items():
        if len(tags) > 1:
            return DataError(
                f"the header declares INFO/{key} twice with different fields (VEP's --keep_csq?), "
                "so a record's layout is unknown",
                "; annotate again without the old tag",
            )
    return None


def _declarations(header: Header) -> dict[str, list[InfoTag]]:
    """The declarations of tables of consequences, by key: one for each layout."""
    layouts: dict[str, dict[tuple[str, ...], InfoTag]] = {}
    for tag in header.tags:
        if "|" in tag.line and not vocabulary().written_by("bcftools_csq", tag):
            columns = tuple(tag.columns)
            if Field.CONSEQUENCE in vocabulary().fields(columns):
                layouts.setdefault(tag.key, {})[columns] = tag
    return {key: list(tags.values()) for key, tags in layouts.items()}


def _declared_table(tag: InfoTag, header: Header) -> Dialect:
    name = "SnpEff" if _is_snpeff(tag) else "VEP" if "VEP" in tag.line else "VEP-like"
    dialect = table_dialect(name, tag.key, tag.columns, trims_alleles=not _is_snpeff(tag))
    if ONE_ALLELE in tag.line:
        dialect.tie = tie_to_the_only_alt
    elif "IND" in tag.columns and "MINIMISED" not in tag.columns and Field.ALLELE in dialect.fields:
        dialect.tie = tie_sample_alleles
    if Field.CANONICAL in dialect.fields:
        dialect.coding_only = header.mentions(r"^##VEP-command-line=.* --coding_only\b")
    return dialect


def table_dialect(name: str, key: str, columns: Sequence[str], trims_alleles: bool) -> Dialect:
    return Dialect(name, [key], columns, key=key, trims_alleles=trims_alleles)


def _is_snpeff(tag: InfoTag) -> bool:
    return "consequence" not in map(str.lower, tag.columns)


def _detect_split_vep(header: Header) -> Iterator[Dialect]:
    """The INFO tags that `bcftools +split-vep` makes, in a file that has lost the CSQ itself."""
    # Our own DETAIL is never input, and BCSQ's columns do not mean what VEP's do.
    not_sources = {"BCSQ", *(tag.key for tag in header.tags)}
    by_source: dict[str, list[InfoTag]] = {}
    for tag in header.tags:
        origin = vocabulary().written_by("split_vep", tag)
        if origin and origin[1] not in not_sources and not origin[1].endswith("_DETAIL"):
            by_source.setdefault(origin[1], []).append(tag)
    consequence = vocabulary().name_of(Field.CONSEQUENCE)
    for tags in by_source.values():
        if keys := [tag.key for tag in tags if tag.key.endswith(consequence)]:
            yield _split_vep_dialect(tags, min(keys, key=len), consequence)


def _split_vep_dialect(tags: list[InfoTag], consequence_key: str, consequence: str) -> Dialect:
    prefix = consequence_key.removesuffix(consequence)  # From --annot-prefix.
    named = {tag.key.removeprefix(prefix): tag for tag in tags}
    keys = [tag.key for tag in named.values()]

    def entries(locus: Locus) -> list[Entry]:
        if consequence_key not in locus.info:
            return []
        count = locus.info[consequence_key].count(",") + 1
        lists = [locus.info.get(key, "").replace("|", "&").split(",") for key in keys]
        # A list of another length is from another selection of entries.
        lists = [cells if len(cells) == count else [""] * count for cells in lists]
        return [["" if cell == "." else cell for cell in row] for row in zip(*lists, strict=True)]

    unusable = {
        name: "split-vep kept only the first number of each list"
        for name, tag in named.items()
        if tag.type != "String" and name in vocabulary().dbnsfp.per_transcript
    }
    return Dialect(
        "VEP, split",
        keys,
        list(named),
        entries,
        key="INFO",
        trims_alleles=True,
        unusable=unusable,
        integers=[name for name, tag in named.items() if tag.type == "Integer"],
    )


class _BcftoolsItem(NamedTuple):
    consequence: str
    gene: str
    transcript: str
    biotype: str
    strand: str
    protein: str
    dna: str  # Only a change in coding sequence has it, and so names its allele.

    @property
    def compound(self) -> bool:
        """Whether it is, or points to, several variants' joint effect, which no score describes."""
        return "+" in self.dna or self.consequence.startswith("@")

    @property
    def allele(self) -> str:
        return "" if self.compound else self.dna.rpartition(">")[2].upper()


def _detect_bcftools(header: Header) -> Iterator[Dialect]:
    """`bcftools csq`, whose entries may name no allele, or speak of a whole haplotype."""
    keys = (tag.key for tag in header.tags if vocabulary().written_by("bcftools_csq", tag))
    if key := next(keys, None):
        yield Dialect(
            "bcftools csq", [key], entry_columns(), lambda locus: _bcftools_entries(locus, key)
        )


def _bcftools_entries(locus: Locus, key: str) -> list[Entry]:
    texts = locus.info.get(key, "").replace("\t", ",").split(",")
    items = [_BcftoolsItem(*(text.split("|") + [""] * 6)[:7]) for text in texts if text.strip(".")]
    if not items:
        return []
    alts = {alt for alt in locus.alt.upper().split(",") if alt.isalpha()}
    named = {item.allele for item in items} - {""}
    unnamed = [item for item in items if not item.dna and not item.compound]
    # An entry with no allele holds for every ALT only if they all change the same one base.
    alike = len(alts | named) == 1 or all(len(each) == 1 for each in (locus.ref, *alts, *named))
    coding = bool(named) or any(item.compound for item in items)
    # Where the change is coding, an ALT that no entry names was not looked at on its own.
    tied = (alts & named if coding else alts) if alike or not unnamed else set()

    rows: list[Entry] = []
    for alt in sorted(tied):
        rows += _entries_by_transcript(
            alt, [item for item in items if item.allele == alt] + unnamed
        )
    if tied != alts:
        # The variant alone may be missense, whatever the haplotype does.
        missense = {"consequence": "missense", "protein": ""}
        unsure = [item._replace(**missense) if item.compound else item for item in items]
        rows += _entries_by_transcript(UNKNOWN_ALLELE, unsure)
    return rows


def _entries_by_transcript(allele: str, items: list[_BcftoolsItem]) -> Iterator[Entry]:
    """One entry for each transcript, whose `splice_region` and `missense` are listed apart."""
    by_transcript: dict[tuple[str, str, str], list[_BcftoolsItem]] = {}
    for item in items:
        by_transcript.setdefault((item.gene, item.transcript, item.biotype), []).append(item)
    for (gene, transcript, biotype), parts in by_transcript.items():
        # A star marks what lies past another variant's stop; this variant's own effect is the same.
        terms = [term for part in parts for term in part.consequence.lstrip("*").split("&")]
        consequence = "&".join(dict.fromkeys(terms))
        found = _BCFTOOLS_CHANGE.fullmatch(parts[0].protein)
        residue, before, after = found.groups("") if found else ("", "", "")
        hgvsp = f"p.{before}{residue}{after}" if len(before) == len(after) == 1 else ""
        if hgvsp and substitution_term(before, residue, after) == "start_lost":
            consequence = consequence.replace("missense", "start_lost")
        amino_acids = f"{before}/{after}" if after else before
        cells = allele, consequence, gene, transcript, biotype, hgvsp, amino_acids
        yield safe(entry(*cells, residue=residue))


def _detect_annovar(header: Header) -> Iterator[Dialect]:
    """ANNOVAR's tags, with the preferred one of its gene models first."""
    names = vocabulary().annovar
    declared = [tag.key for tag in header.tags]
    effect = names.keys["effect"]
    models = [key.removeprefix(effect) for key in declared if key.startswith(effect)]
    preference = {name: place for place, name in enumerate(names.gene_models)}
    models.sort(key=lambda model: preference.get(model[1:], len(preference)))
    by_model = [[names.keys[role] + model for role in _ANNOVAR_ROLES] for model in models]
    if whole := [keys for keys in by_model if keys[0] in declared and keys[2] in declared]:
        from vep_acmg.readers.annovar import annovar_dialect  # Its patterns slow a start.

        yield annovar_dialect(whole[0], whole[1:])


def _detect_dbnsfp(header: Header) -> Iterator[Dialect]:
    """dbNSFP's amino-acid change in INFO, which can stand in for consequences."""
    names, declared = vocabulary(), _keys_by_bare_name(header)
    roles = ("reference", "alternate", "residue", "symbol")
    keys = [declared.get(names.dbnsfp.change[role], "") for role in roles]
    if not all(keys[:3]):
        return

    def entries(locus: Locus) -> list[Entry]:
        alts = [alt for alt in locus.alt.split(",") if alt.isalpha()]
        # SnpSift runs the ALTs' lists together, and dbNSFP has only SNVs.
        lists = [sorted(_listed(locus.info.get(key, ""))) for key in keys]
        tied = (
            len(alts) == 1 and is_snv(locus.ref, alts[0]) and _can_make(locus, alts[0], *lists[:2])
        )
        allele = alts[0] if tied else UNKNOWN_ALLELE
        return list(_dbnsfp_entries(allele, *lists))

    yield Dialect(
        "dbNSFP",
        list(filter(None, keys)),
        entry_columns(genes=bool(keys[3])),
        entries,
        omits_silent=True,
    )


def _can_make(locus: Locus, alt: str, references: list[str], alternates: list[str]) -> bool:
    """Whether the genetic code lets an SNV make these changes. A merge may have left another's."""
    _, old, new = trimmed(0, locus.ref.upper(), alt.upper())
    strands = {(old, new), (reverse_complement(old), reverse_complement(new))}
    is_mitochondrial = locus.contig in MITOCHONDRIAL_CONTIGS

    def is_possible(before: str, after: str) -> bool:
        return not strands.isdisjoint(
            base_changes(f"{before}/{after}", mitochondrial=is_mitochondrial)
        )

    references, alternates = references[:20], alternates[:20]
    return all(any(is_possible(each, after) for each in references) for after in alternates)


def _dbnsfp_entries(
    allele: str, references: list[str], alternates: list[str], residues: list[str], genes: list[str]
) -> Iterator[Entry]:
    """An entry for each gene and each change, as dbNSFP's lists need not be aligned."""
    start = START_RESIDUE if START_RESIDUE in residues else ""
    residue = residues[0] if len(residues) == 1 else ""  # Every transcript's, then.
    changes = list(product(references[:20], alternates[:20]))
    terms = {(substitution_term(ref, start, alt), f"{ref}/{alt}") for ref, alt in changes}
    if sum(term == "missense_variant" for term, _ in terms) > 1:
        residue = ""  # Or a table by protein change would take any one of them for the gene's.
    if changes and "-1" in residues:  # dbNSFP's mark for a splice site.
        terms.add(("splice_donor_variant&splice_acceptor_variant", ""))
    for gene, (term, amino_acids) in product(genes or [""], sorted(terms)):
        yield safe(entry(allele, term, gene, amino_acids=amino_acids, residue=residue))


def _assumed_missense(header: Header) -> Dialect:
    """The dialect of `--assume-missense`: there are no consequences, and the user vouches."""
    names, declared = vocabulary(), _keys_by_bare_name(header)
    keys = [declared[name] for name in names.gene_tags if name in declared][:1]

    def entries(locus: Locus) -> list[Entry]:
        written = _listed(locus.info.get(keys[0], "")) if keys else set()
        genes = {gene.partition(":")[0] for gene in written}  # ClinVar adds `:id`.
        return [
            safe(entry(alt, "missense_variant", gene))
            for alt in locus.alt.split(",")
            if len(alt) == len(locus.ref)  # An indel cannot be missense.
            for gene in sorted(genes) or [""]
        ]

    columns = entry_columns(genes=bool(keys))
    return Dialect("none (missense assumed)", keys, columns, entries, assumed=True)


def _keys_by_bare_name(header: Header) -> dict[str, str]:
    return {vocabulary().bare_name(tag.key): tag.key for tag in header.tags}


def _listed(text: str) -> set[str]:
    """The values of an INFO tag, whichever way its writer joined them."""
    return set(SEPARATORS.split(text)) - MISSING
