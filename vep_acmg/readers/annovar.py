"""Entries from ANNOVAR's tags, which it repeats in one block per ALT.

The file is compiled, with the C types of annovar.pxd.
"""

import re
from collections.abc import Iterator
from itertools import chain

from vep_acmg.genetics.alleles import is_snv, reverse_complement
from vep_acmg.genetics.hgvs import CodingChange, read_coding_change, read_protein_change
from vep_acmg.model import Locus
from vep_acmg.readers.entries import (
    UNKNOWN_ALLELE,
    Dialect,
    Entry,
    entry,
    entry_columns,
    is_odd,
    safe,
)
from vep_acmg.readers.vocabulary import vocabulary
from vep_acmg.rules.changes import (
    is_beyond_splice_site,
    leaves_effect_unknown,
    loses_start,
    substitution_term,
)
from vep_acmg.rules.consequences import OTHER_GENE_MODEL, disruption_of
from vep_acmg.shortcuts import cached

# Each GENE:TRANSCRIPT:exon3:c.A701T:p.K234M of a list, with the parts of any substitution.
# An empty last choice makes a group optional, and is quicker than `?`.
_CHANGE = re.compile(
    r"""(?<![^,]) ([^:,]*+) : ([^:,]++)
    (?: :(?![cp]\.) [^:,]*+ )*
    (?: :c\. ([ACGT]) (\d++) ([ACGT]) (?![^:,]) | :(c\.[^:,]++) | )
    (?: [^,]*? :(p\. (?: ([A-Z]) (\d++) ([A-Z*]) (?![^:,]) | [^:,]*+ )) | )
    [^,]*+ ,?""",
    re.VERBOSE,
)
_BASE_CHANGE = re.compile(r":c\.(?:([ACGT])\d+|\d+([ACGT])>)([ACGT])(?![^:,])")
_LONGER_CHANGE = re.compile(r":c\.\d+(?:_|del|ins|dup)")
_GENE_DETAIL = re.compile(r"\([^()]*\)")  # Old releases write `GENE(NM_1:exon2:c.3+1G>A)`.
_SITE = re.compile(r"([\w.]+):exon\d+:(c\.[^,()]+)")

Block = tuple[str, ...]  # What the tags say of one ALT, in the order of the keys.


def annovar_dialect(keys: list[str], other_models: list[list[str]]) -> Dialect:
    """The dialect of these keys: the region, the effect, the genes, the changes and the details.

    `other_models` has the same keys for each further gene model, whose harmful changes count too.
    """

    def entries(locus: Locus) -> list[Entry]:
        rows = _entries_in_model(locus, keys)
        for model in other_models:
            rows += _further_harm(rows, _entries_in_model(locus, model))
        return rows

    return Dialect("ANNOVAR", [*keys, *chain(*other_models)], entry_columns(), entries)


def _entries_in_model(locus: Locus, keys: list[str]) -> list[Entry]:
    region, effect, genes, changes, details = keys
    get, ref, alt = locus.info.get, locus.ref, locus.alt
    detail = (get(details) or ".") if details in locus.info else ""  # Blank without --nastring.
    block = get(region, ""), get(effect, ""), get(genes, ""), get(changes, ""), detail
    if "," in alt or "\\" in (text := alt + "".join(block)) or is_odd(text):
        return [safe(row) for one, its in _by_alt(alt, block) for row in _entries(ref, one, its)]
    return _entries(ref, alt, block)


def _further_harm(rows: list[Entry], of_other_model: list[Entry]) -> list[Entry]:
    """Another gene model's entries that disrupt a protein in a way that `rows` do not show."""
    found: list[Entry] = []
    for alt, consequence, *rest in of_other_model:
        if (kind := _disruption(consequence)) is not None:
            shown = {_disruption(row[1]) for row in rows if row[0] == alt}
            if shown and kind not in shown:
                found.append((alt, f"{consequence}&{OTHER_GENE_MODEL}", *rest))
    return found


_disruption = cached(256)(disruption_of)


def _by_alt(alt: str, values: Block) -> Iterator[tuple[str, Block]]:
    """Each ALT's block of the values. Unless there is one for each, none is any ALT's."""
    alts = alt.split(",")
    columns = [value.replace("\\x3b", ",").split("\t") for value in values]
    for optional in columns[3:]:
        optional += [""] * (len(columns[0]) - len(optional))
    if any(len(column) != len(alts) for column in columns):
        alts = [UNKNOWN_ALLELE] * len(columns[0])
    return zip(alts, zip(*columns, strict=False), strict=False)


def _describes(effect: str, changes: str, ref: str, alt: str) -> bool:
    """Whether the block can be this ALT's: `bcftools norm -m-` gives every ALT the first one."""
    if found := _BASE_CHANGE.search(changes):
        return _is_change((found[1] or found[2]) + found[3], ref, alt)
    if effect.startswith("frameshift" if (len(ref) - len(alt)) % 3 == 0 else "nonframeshift"):
        return False
    return not (_LONGER_CHANGE.search(changes) and is_snv(ref, alt))


@cached(1024)
def _is_change(bases: str, ref: str, alt: str) -> bool:
    pairs = [r + a for r, a in zip(ref.upper(), alt.upper(), strict=False) if r != a]
    if len(ref) != len(alt) or len(pairs) != 1:
        return False
    strands = pairs[0], reverse_complement(pairs[0])[::-1]
    # A RefSeq transcript may have the ALT's base, and then the strand is unknown.
    return bases in strands or bases in (pair[1] * 2 for pair in strands)


def _splice_sites(region: str, alt: str, gene: str, details: str) -> Iterator[Entry]:
    """The entries for `splicing`, which with --splicing_threshold reaches beyond the site."""
    terms, found = vocabulary().annovar.terms, dict.fromkeys(_SITE.findall(details))
    for transcript, hgvsc in found:
        change = read_coding_change(hgvsc)
        term = terms[f"{region}{_part_of_intron(change)}"]
        yield entry(alt, term, gene, transcript, hgvsc=hgvsc)
    if not found or len(found) < len(set(re.findall(r"[\w.]+:exon", details))):
        yield entry(alt, terms[region], gene)


def _part_of_intron(change: CodingChange | None) -> str:
    """The ending of the word for a splice site, as far as its c. change shows which it is."""
    if change is None:
        return ""
    if is_beyond_splice_site(change):
        return "_beyond_the_site"
    offsets = [end.offset for end in (change.first, change.last) if end.offset]
    if offsets and min(offsets) > 0:
        return "_donor"
    return "_acceptor" if offsets and max(offsets) < 0 else ""


def _is_at_exon_edge(ref: str, alt: str, block: Block) -> bool:
    """Whether `exonic;splicing` is from --exonicsplicing, and not another transcript's splice site.

    ANNOVAR gives the details of each SNV in a splice site, so their absence tells. In a file
    that has no details at all, it may be either.
    """
    region, _, genes, changes, details = block
    if "exonic" not in region.split(",") or not is_snv(ref, alt):
        return False
    if "(" in genes or f",{genes.rpartition(',')[2]}:" not in f",{changes}":
        return False
    sites = [read_coding_change(hgvsc) for _, hgvsc in _SITE.findall(details)]
    if len(sites) < details.count(":exon"):
        return False
    return all(site and not site.first.offset for site in sites)


def _entries(ref: str, alt: str, block: Block) -> list[Entry]:
    region, effect, genes, changes, details = block
    if not _describes(effect, changes, ref, alt):
        alt = UNKNOWN_ALLELE
    symbols = (_GENE_DETAIL.sub("", genes) if "(" in genes else genes).split(",")
    site, is_site_alone, whole = _terms(region, effect)
    rows: list[Entry] = []
    edge = ""
    if site and _is_at_exon_edge(ref, alt, block):
        edge = "&" + vocabulary().annovar.terms["exon_edge" if details else "exon_edge_or_site"]
    elif site:
        with_site = symbols if is_site_alone else symbols[-1:]
        for gene in dict.fromkeys(with_site):
            rows += _splice_sites(site, alt, gene, f"{details},{genes}")
        if is_site_alone:
            return rows
    # Whatever an MNV does to the protein, ANNOVAR calls it a `nonframeshift substitution`.
    is_mnv = effect.startswith("nonframeshift") and len(ref) == len(alt)
    changed, is_substitution = set(), is_mnv or "synonymous_SNV" in effect
    for found in _CHANGE.findall(changes):
        gene, transcript, base, position, new_base, hgvsc, hgvsp, before, residue, after = found
        if position:  # ANNOVAR writes c.148G>A as c.G148A, unless it is told otherwise.
            hgvsc = f"c.{position}%3D" if base == new_base else f"c.{position}{base}>{new_base}"
        if residue and is_substitution:
            term, amino_acids = substitution_term(before, residue, after), f"{before}/{after}"
        elif loses_start(hgvsp):
            term, amino_acids = _terms("exonic", "startloss")[2], ""
        elif "nonframeshift" in effect and leaves_effect_unknown(hgvsp, is_mnv):
            term, amino_acids = _terms("exonic", "unknown")[2], ""
        else:
            term, amino_acids = _terms("exonic", effect)[2], ""
        if not residue and len(ref) == len(alt) == 1 and (named := read_protein_change(hgvsp)):
            residue = str(named.first)  # SNVs are paired by it, so all need it: p.R5= too.
        changed.add(gene)
        cells = alt, term + edge, gene, transcript, "", hgvsp, amino_acids, hgvsc, residue
        rows.append(entry(*cells))
    if whole and not changed.issuperset(symbols):
        # Where the changes are listed, the stated effect is that of their genes alone.
        term = vocabulary().annovar.terms["exonic"] if changed else whole
        rows += [entry(alt, term, gene) for gene in dict.fromkeys(symbols) if gene not in changed]
    return rows


@cached(256)
def _terms(region: str, effect: str) -> tuple[str, bool, str]:
    """The word for a splice site if any, whether that is all, and the other consequences."""
    terms = vocabulary().annovar.terms
    # `exonic;splicing` is a splice site of another transcript, or of another gene.
    sites = [word for word in region.split(",") if word in ("splicing", "ncRNA_splicing")]
    regions = [word for word in region.split(",") if word not in sites]
    by_effect = "&".join(terms[word] for word in effect.split(",") if word in terms)
    by_region = "&".join(terms[word] for word in regions if word in terms)
    return sites[0] if sites else "", not by_effect and not regions, by_effect or by_region
