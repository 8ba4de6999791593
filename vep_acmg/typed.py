"""One variant as a person or a data frame types it: a gene, a change and some scores."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from vep_acmg import shortcuts
from vep_acmg.config.normalise import transcript_ids
from vep_acmg.config.policy import Policy
from vep_acmg.engine import Engine, GeneCall
from vep_acmg.errors import BadSetting, UsageError
from vep_acmg.genetics.gene_names import compare_genes, former_owners, identify, near_symbols
from vep_acmg.genetics.hgvs import (
    TypedName,
    compare_coding_changes,
    read_coding_change,
    read_protein_change,
)
from vep_acmg.genetics.identity import Match
from vep_acmg.io.cells import filled_text
from vep_acmg.model import (
    ASSUMED_TRANSCRIPT,
    BAD,
    FILE,
    NOTHING,
    UNTIED,
    Field,
    GivenLocus,
    Score,
    Variant,
    residues_in,
)
from vep_acmg.readers.entries import Dialect
from vep_acmg.readers.places import Place
from vep_acmg.readers.typed_words import consequence_terms, read_change
from vep_acmg.readers.variants import gene_of_one_transcript
from vep_acmg.readers.vocabulary import SEPARATORS
from vep_acmg.rules.changes import (
    NO_CHANGE,
    consequence_of,
    consequence_to_judge,
    needs_protein_name,
    why_impossible,
    why_not_consequence,
)
from vep_acmg.rules.consequences import (
    Kind,
    is_unread_harm,
    kind_of,
    terms_of,
)
from vep_acmg.rules.scope import is_mitochondrial_gene
from vep_acmg.rules.tools import SPLICE_TOOL, category
from vep_acmg.scores.bands import Scale
from vep_acmg.scores.files import open_lookup
from vep_acmg.scores.layout import Layout, ScoreField
from vep_acmg.shortcuts import cached

_DIALECT = Dialect("given", (), ())
_DECIMAL_COMMA = re.compile(r"(?<![\d.,])\d*,\d+(?![\d.,])")


class Stated(Struct, frozen=True):
    """A variant as it was typed. What is not said is empty."""

    gene: str
    transcript: str
    change: str
    consequence: str
    residue: str = ""
    hgvsc: str = ""


def text_of(value: object) -> str:
    return "" if value is None else filled_text(str(value))


def layout_of_values(names: Iterable[str], policy: Policy) -> Layout:
    """The layout in which the tools are found among these names, as among INFO tags."""
    return Layout([_DIALECT], [Place("INFO", name) for name in names], policy.tools)


def layout_of_tools(policy: Policy, like: Mapping[str, ScoreField] | None = None) -> Layout:
    """The layout with each value under its tool's name, and the caps of a field `like` it."""
    layout = layout_of_values((), policy)
    layout.fields = {}
    for name in policy.tools if like is None else like:
        if not policy.tools[name].sum_of:
            field = layout.field_at(name, Place("INFO", name))
            layout.fields[name] = field if like is None else replace(field, caps=like[name].caps)
    layout.add_computed()
    layout.splice_fields = [layout.fields[SPLICE_TOOL]] if SPLICE_TOOL in layout.fields else []
    return layout


def judge_given(
    engine: Engine, values: dict[str, str], fields: Mapping[Field, str]
) -> GeneCall | None:
    """The call on one transcript, which the caller vouches is the one to judge."""
    gene = gene_of_one_transcript({Field.VOUCHED: "yes", **fields})
    contig = "MT" if is_mitochondrial_gene(fields.get(Field.SYMBOL, "")) else ""
    variant = Variant(GivenLocus(contig, "", "", values), 0, "", {gene.name: gene}, values)
    if engine.layout.lookup:
        engine.layout.lookup.mark([variant])
    call = engine.judge(variant)
    return call.genes[0] if call else None


def judge_stated(
    stated: Stated, scores: Iterable[tuple[str, object]], policy: Policy
) -> tuple[GeneCall, list[str]]:
    """The call, and a warning for each given score that disagrees with another."""
    try:
        values, fields = _values_by_tool(scores, policy), _fields(stated, policy)
    except BadSetting as error:
        raise UsageError(str(error)) from None
    warnings = []
    for tool, text in values.items():
        if "," in text and _DECIMAL_COMMA.search(text):
            # Made unreadable, or 22,9 would be two candidates.
            values[tool] = text.replace(",", "?")
            warnings.append(f"{tool}={text} is not used: write it with a decimal point")

    engine = _engine_for(policy, frozenset())
    given = frozenset(values.keys() & engine.layout.file_fields)
    if not (call := judge_given(_engine_for(policy, given), values, fields)):
        problem = f"'{stated.consequence}' is not VEP's term for a change within a transcript"
        if re.search("(?i)splic|exon|synonym|frame|start", stated.consequence):
            problem = f"'{stated.consequence}' does not show which kind of change it is"
        raise UsageError(problem, "; give a term such as synonymous_variant or intron_variant")
    if not call.decision.case.rule.wanted:
        gene = call.gene or "a variant with no gene"
        raise UsageError(f"{gene} has no rule of its own, so `panel_genes_only` leaves it unjudged")
    if ratios := [tool for tool in values if policy.tools[tool].ratio_of]:
        warnings += [
            f"{tool}={values[tool]} is not used: its two parts give {score.text}"
            for tool, score in _differing(call, ratios, values)
        ]
    if given and (by_files := judge_given(engine, {}, fields)):
        warnings += [
            f"{tool}={values[tool]} is used as given, although "
            f"{score.source.partition('/')[2]} has {score.text.replace('&', '/')}"
            for tool, score in _differing(by_files, sorted(given), values)
            if score.source.startswith(FILE)
        ]
        if SPLICE_TOOL in given and by_files.scores.get(SPLICE_TOOL, NOTHING).band is UNTIED:
            warnings.append(
                f"{SPLICE_TOOL}={values[SPLICE_TOOL]} is used as given, although a table has a "
                "high score that may be this variant's"
            )
    if lookup := engine.layout.lookup:
        warnings += lookup.doubts()
    return call, warnings


def check_gene(gene: str, policy: Policy, how_to_give: str) -> None:
    """Refuse a slip in the name, which would silently take the variant to the general rule."""
    if not gene:
        if policy.gene_names:
            raise UsageError(f"the config has rules for particular genes, so {how_to_give}")
    elif not identify(gene) and gene not in policy.gene_index:
        choices = " or ".join(former_owners(gene) or near_symbols(gene[:30]))
        advice = f"did you mean {choices}?" if choices else "give its HGNC id or Ensembl id"
        raise UsageError(f"neither HGNC's table nor the config has the gene {gene!r}; {advice}")


def check_scores(call: GeneCall, scores: Iterable[tuple[str, object]], policy: Policy) -> None:
    """Refuse a score that is unreadable or out of range."""
    bad = {tool: score.text for tool, score in call.scores.items() if score.band is BAD}
    # One of SpliceAI's that looks high has been taken for a doubt instead.
    if call.scores.get(SPLICE_TOOL, NOTHING).band is UNTIED:
        text = _values_by_tool(scores, policy).get(SPLICE_TOOL, "")
        bands = map(Scale(policy.default.tools[SPLICE_TOOL]).read, SEPARATORS.split(text))
        if text and "|" not in text and BAD in bands:
            bad[SPLICE_TOOL] = text
    for tool, text in bad.items():
        section = policy.tools[tool]
        limits = section.range and "a number from {:g} to {:g}".format(*section.range)
        expected = limits or " or ".join(section.categories) or "a number"
        raise UsageError(f"{tool}={unquote(text)} is no score; expected {expected}")


_lookup_for = cached(8)(open_lookup)


@cached(32)
def _engine_for(policy: Policy, not_looked_up: frozenset[str]) -> Engine:
    layout = layout_of_tools(policy).with_files(_lookup_for(policy))
    for tool in not_looked_up:
        del layout.file_fields[tool]
    return Engine(layout, policy, always=True)


def _differing(
    call: GeneCall, tools: Iterable[str], values: dict[str, str]
) -> Iterator[tuple[str, Score]]:
    for tool in filter(call.shown.__contains__, tools):
        if (score := call.scores[tool]).text and not _is_same(score.text, values[tool]):
            yield tool, score


def _is_same(one: str, other: str) -> bool:
    try:
        return math.isclose(float(one), float(other), rel_tol=1e-6)  # One may be a float32.
    except ValueError:
        return category(one).removeprefix("CLASS_") == category(other).removeprefix("CLASS_")


def _values_by_tool(scores: Iterable[tuple[str, object]], policy: Policy) -> dict[str, str]:
    spellings: dict[str, str] = {}
    values = {}
    for spelling, score in scores:
        tool, missing = _tool_spelt(spelling, policy)
        if tool in spellings:
            raise UsageError(f"'{spellings[tool]}' and '{spelling}' are both {tool}")
        spellings[tool] = spelling
        text = filled_text(str(score), missing)
        if text and score is not None:
            values[tool] = text
    return values


@cached(256)
def _tool_spelt(spelling: str, policy: Policy) -> tuple[str, frozenset[str]]:
    """The tool that has this name, and its words for no score."""
    tool = policy.names.resolve(spelling)
    if parts := policy.tools[tool].sum_of:
        raise UsageError(f"{tool} is computed from {' and '.join(parts)}: give those instead")
    return tool, policy.tools[tool].missing_words()


@cached(256)
def _fields(stated: Stated, policy: Policy) -> dict[Field, str]:
    name = _name(stated)
    gene = _agreed("genes", _symbol(stated.gene), _symbol(name.gene))
    transcript = _agreed("transcripts", stated.transcript.upper(), name.transcript)
    if transcript:
        transcript_ids(transcript)
    if gene:
        _check_transcript(gene, transcript or stated.hgvsc.rpartition(":")[0], policy)
    if stated.hgvsc or stated.residue:
        _check_position(stated, name, transcript)
    if reason := why_impossible(name):
        raise UsageError(f"the change cannot be {name.protein}: {reason}")
    consequence = consequence_to_judge(_terms_said(stated.consequence), stated.change, name)
    if reason := why_not_consequence(name, consequence):
        raise UsageError(f"{name.coding} cannot be {consequence}: {reason}")
    if needs_protein_name(name, consequence) and policy.rule_for(gene).tells_deletions_apart:
        raise UsageError(
            f"the rule for {gene} asks whether just one residue is deleted; give the p. name"
        )
    fields = {
        Field.CONSEQUENCE: consequence,
        Field.SYMBOL: gene,
        Field.FEATURE: transcript,
        Field.RESIDUE: stated.residue,
        Field.HGVSC: stated.hgvsc if ":" in stated.hgvsc else name.coding,
        Field.HGVSP: name.protein,
    }
    has_reference = transcript or name.isoform or ":" in stated.hgvsc
    is_open = stated.change not in NO_CHANGE and not has_reference
    if is_open and (assumed := _only_transcript(policy.rule_for(gene).transcripts)):
        fields |= {Field.FEATURE: assumed, Field.VOUCHED: ASSUMED_TRANSCRIPT}
    return fields


def _name(stated: Stated) -> TypedName:
    name = TypedName()
    if shortcuts.ARE_ON and _is_in_hgvs_spelling(stated.change):
        name = TypedName(protein=stated.change)
    elif stated.change not in NO_CHANGE:
        name = read_change(stated.change)
        if not name.coding and not name.protein:
            raise UsageError(
                f"cannot read {stated.change!r} as a change, such as p.Trp1837Gly or c.5509T>G"
            )
    if stated.hgvsc and not name.coding:
        return replace(name, coding=stated.hgvsc.rpartition(":")[2])
    return name


def _is_in_hgvs_spelling(text: str) -> bool:
    """Whether it is a lone protein change that `read_name` would only give back as it is."""
    if not (text.startswith("p.") and text[3:5].islower() and text[2:].isalnum()):
        return False
    change = read_protein_change(text)
    return change is not None and change.is_substitution and str(change) == text


def _check_position(stated: Stated, name: TypedName, transcript: str) -> None:
    """Else the rule would go by one position, and the sentence would name another."""
    reference, _, coding = stated.hgvsc.rpartition(":")
    _agreed("transcripts", transcript, reference.partition("(")[0].upper())
    match = compare_coding_changes(read_coding_change(coding), read_coding_change(name.coding))
    if coding not in (*NO_CHANGE, name.coding) and match is not Match.SAME:
        raise UsageError(f"two changes are given, {name.coding} and {coding}")
    # HGVS may shift any other kind of change away from VEP's Protein_position.
    span, change = residues_in(stated.residue), read_protein_change(name.protein)
    if span and change and consequence_of(name) == "missense_variant":
        first, last = span
        if not first <= change.first <= (last or first):
            raise UsageError(f"{name.protein} is not at residue {stated.residue.partition('/')[0]}")


def _check_transcript(gene: str, transcript: str, policy: Policy) -> None:
    """Else one gene's rule would judge a variant of another."""
    transcript_id = re.split("[.(]", transcript.upper())[0]
    owners = policy.genes_by_transcript.get(transcript_id, [])
    if not owners and (lookup := _engine_for(policy, frozenset()).layout.lookup):
        owners = lookup.mane_gene_names(transcript_id)
    if owners and compare_genes(gene, owners) is Match.DIFFERENT:
        raise UsageError(f"{transcript} is a transcript of {owners[0]}, not of {gene}")


def _symbol(gene: str) -> str:
    return known.symbol if gene and (known := identify(gene)) else gene


def _agreed(kind: str, one: str, other: str) -> str:
    """The one name that two texts give. A transcript keeps the version that either has."""
    if not (one and other):
        return one or other
    short, full = sorted((one, other), key=len)
    if short not in (full, full.partition(".")[0]):
        raise UsageError(f"two {kind} are given, {one} and {other}")
    return full


def _only_transcript(named: tuple[str, ...]) -> str:
    """A rule may name one transcript by both its RefSeq and its Ensembl id."""
    if not named:
        return ""
    ensembl = [each for each in named if each.startswith("ENST")]
    others = [each for each in named if each not in ensembl]
    return [*others, *ensembl][0] if len(others) < 2 and len(ensembl) < 2 else ""


@cached(256)
def _terms_said(consequence: str) -> str:
    terms = consequence_terms(consequence) if consequence else []
    # Beside a term that could earn a code, such a word would be passed over.
    if kind_of(terms_of("&".join(terms))) not in (Kind.NULL, Kind.OUTSIDE):
        for word in filter(is_unread_harm, terms):
            raise UsageError(
                f"cannot read '{word}' in the consequence '{consequence}'",
                "; give VEP's terms, such as missense_variant,splice_region_variant",
            )
    return "&".join(terms)
