"""Step 5 of docs/calls.md, first part: which SpliceAI score is this allele's in this gene.

evidence.py weighs it. A high score is never passed over: if it can earn no PP3, it bars BP4.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from vep_acmg.genetics.alleles import former_spellings, rewritten_spellings
from vep_acmg.genetics.gene_names import identify
from vep_acmg.model import (
    BAD,
    DOUBTFUL,
    HIGH_PERCENTAGE,
    NO_SCORE,
    NOTHING,
    Band,
    Gene,
    Score,
    State,
    Transcript,
    Variant,
)
from vep_acmg.rules.tools import Tool, may_be_percentage, share_of_percentages
from vep_acmg.rules.transcripts import ids_of, is_inside
from vep_acmg.shortcuts import cached

Named = tuple[str, Score]  # A score, under the name that the input gives for its gene.
Combine = Callable[[Iterable[Score]], Score]  # Makes one score of several candidates.
ANY_ALT = "?"  # In place of the name, for a score that may be another ALT's.
_LOST = Score("", "", NO_SCORE)  # The ALT's score, which a merge may have dropped.

# As in GENE:ENST01, GENE_ENST01, GENE(NM_01), or GENE---ENSG01---ENST01.
_NAME_PARTS = re.compile(r"---|(?<!HGNC):|[-_/(](?=ENS[GT]\d|[NX][MR]_\d)|\)")
_TRANSCRIPT = re.compile(r"ENST\d+|[NX][MR]_\d+")
_FRACTION = re.compile(r"(?<![\d.])(?:0?[.,]\d+|1[.,]0+(?!\d))")
_EXPONENT = re.compile(r"\d(?:\.\d+)?[eE][-+]?\d+")
_TEN_TO_100 = r"((?:100|[1-9]\d)(?:[.,]\d+)?)"
# Such a number is a percentage if it is the whole text, or has the sign.
_PERCENTAGE = re.compile(rf"^ *-?{_TEN_TO_100} *$|(?<![\d.,]){_TEN_TO_100} ?%")


def is_high(score: Score) -> bool:
    return score.band.points > 0


def high_scores_in(text: str, tool: Tool) -> list[str]:
    """The high scores that an unread text shows, as `0.8 (DG)` and `80` do. Any bars BP4."""
    if _EXPONENT.fullmatch(text):
        numbers = [text] if float(text) <= 1 else []
    elif text == "1":
        numbers = [text]
    else:
        numbers = [each.replace(",", ".") for each in _FRACTION.findall(text)]
    for found in _PERCENTAGE.finditer(text):
        numbers.append(f"{float((found[1] or found[2]).replace(',', '.')) / 100:g}")
    return [number for number in numbers if tool.points(float(number)) > 0]


def high_scores_in_lookalike(text: str, tool: Tool) -> list[str]:
    """The high scores in a field or column that only looks like SpliceAI's.

    They earn no PP3, since they may be another model's, but any of them bars BP4. Among cells that
    are joined by bars, as in SpliceAI's own text, a whole number is a position.
    """
    items = dict.fromkeys([text, *re.split(r"[&,;\t]|%3B|\\x3b", text)])
    return [*{high: None for item in items for high in high_scores_in(item, tool)}]


def heeds_lookalikes(names_a_field: bool, is_in_input: bool) -> bool:
    """A config that names SpliceAI's one field has chosen it over the others, if it is there."""
    return not (names_a_field and is_in_input)


# In a field that may only say yes or no. A 1 earns no PP3 but bars BP4, and a 0 earns no BP4.
# The names in the next four rules are in lower case, with only their letters and digits.
IF_YES_OR_NO = {"1": DOUBTFUL, "0": NOTHING}


def may_say_yes_or_no(name: str) -> bool:
    """Whether a name, such as `SpliceAI_masked`, suits a setting as well as the scores it gave."""
    return bool(re.search(r"(?:raw|masked|snvs?|ind|indels?|hg\d+|grch\d+)$", name))


def may_only_mark_precomputed(name: str) -> bool:
    """Such a field is only a look-alike unless it is declared Float, as its 1 may mean yes."""
    return name.endswith("precomputed")


def settings_among(names: Mapping[int, str], has_deltas: bool) -> list[int]:
    """A score table's columns that may only say how its other columns of SpliceAI's were made."""
    settings = [at for at, name in names.items() if may_say_yes_or_no(name)]
    return settings if has_deltas or len(settings) < len(names) else []


def is_column_of_yes_or_no(name: str, numbers: Iterable[str]) -> bool:
    """In a table of typed variants, such a column is not read if its only numbers are 0 and 1."""
    return may_say_yes_or_no(name) and all(text in IF_YES_OR_NO for text in numbers)


def if_misshapen(cells: Sequence[Score], text: str, tool: Tool) -> Score | None:
    """What an item with the wrong number of cells amounts to, unless it is merely unreadable.

    Any of its numbers may be a delta score. In its whole `text`, a position is no percentage.
    """
    if any(map(is_high, cells)) or high_scores_in(text, tool):
        return DOUBTFUL
    return None


def scores_of_alt(
    by_alt: Mapping[str, list[Named]],
    variant: Variant,
    *,
    is_trimmed: bool,
    entries_name_alts: bool,
) -> list[Named]:
    """Of the scores in SpliceAI's own text, by the ALT that each names, those for this variant.

    One under no ALT counts for each. If the variant may once have been spelt as another of the
    ALTs, its scores and that one's are all in doubt. `is_trimmed` says that the text
    has VEP's alleles, which lack the base in front of an indel.
    """
    alt, ref, alts = variant.alt.upper(), variant.locus.ref.upper(), variant.locus.alt.upper()
    own = set(alts.split(","))
    gone = by_alt.keys() - own - {""}
    formerly = former_spellings(ref, alt, gone)
    if gone and not by_alt.keys() >= own - {"*"}:
        formerly += rewritten_spellings(alt, gone)
    # A merge keeps the first ALT's items alone, and pads a deletion to a longer one's REF.
    if variant.is_merged and alt not in by_alt:
        formerly += [each for each in by_alt if each and alt.startswith(each)]
    # An indel has many spellings: trimmed as VEP does, padded, or shifted in a repeat.
    if len(alt) != len(ref) and alt not in by_alt:
        trimmed = alt[1:] or "-"
        if is_trimmed and "," not in alts and by_alt.keys() == {trimmed}:
            return by_alt[trimmed]
        is_deletion = len(alt) < len(ref)
        formerly += [each for each in gone if is_deletion or len(each) > 1 or each in alt]
        if is_trimmed and trimmed in by_alt:
            formerly.append(trimmed)
    if formerly:
        found = [named for each in (alt, "", *formerly) for named in by_alt.get(each, ())]
        return [(ANY_ALT, score) for _, score in found]
    found = [*by_alt.get(alt, ()), *by_alt.get("", ())]
    # A merge keeps its first file's items alone, which only the entries' alleles would show.
    is_lost = by_alt and not found and not entries_name_alts
    return [(ANY_ALT, _LOST)] if is_lost else found


def largest_delta(deltas: Sequence[Score], highest_band: Band) -> Score:
    """The largest of the four delta scores. If one is absent, only the highest band is certain.

    Gate: where each is a plain number, compiled code takes the largest.
    """
    usable = [delta for delta in deltas if delta.band.scores]
    largest = max(usable, key=lambda delta: float(delta.text), default=NOTHING)
    if len(usable) == len(deltas):
        return largest
    # The four are on one scale, so a single percentage shows it.
    has_percentage = share_of_percentages(delta.text for delta in deltas) > 0
    if has_percentage and may_be_percentage(largest.text, share=1):
        return HIGH_PERCENTAGE if is_high(largest) else replace(largest, band=BAD)
    if largest.band is highest_band:
        return largest
    if is_high(largest):
        return DOUBTFUL
    return next((delta for delta in deltas if delta.band is BAD), NOTHING)


def is_entrys_own(name: str, gene: Gene) -> bool:
    """Whether the scores in a transcript's entry, under this name, settle the matter for it.

    Gate: four plain numbers there, under the gene's name or none, are read without asking.
    """
    return name in (gene.name, "")


class Attribution(Struct):
    """One field's scores for a variant, by the genes that they are for."""

    by_gene: dict[str, list[Score]]
    for_the_rest: Score = NOTHING  # What the strays amount to, for a gene with no score of its own.
    strays: Sequence[Score] = ()  # Those that are tied to none of its genes.


def attribute(scores: Iterable[Named], variant: Variant, combine: Combine) -> Attribution:
    by_gene: dict[str, list[Score]] = {}
    unnamed, unsure = [], []
    for name, score in dict.fromkeys(scores):
        if score is NOTHING:
            continue
        parts, transcript = _parts_of(name)
        score = replace(score, gene=name, transcript=transcript)
        if name not in ("", ANY_ALT) and (gene := _gene_named(parts, variant)) is not None:
            by_gene.setdefault(gene, []).append(score)
        elif name == ANY_ALT or (name and any(map(identify, parts))):
            unsure.append(score)
        else:
            unnamed.append(score)
    if not unnamed and not unsure:
        return Attribution(by_gene)
    rest = _for_the_rest(tuple(unnamed), tuple(unsure), _is_in_one_gene(variant), combine)
    return Attribution(by_gene, rest, [*unnamed, *unsure])


@cached(1024)
def _for_the_rest(
    unnamed: tuple[Score, ...], unsure: tuple[Score, ...], is_in_one_gene: bool, combine: Combine
) -> Score:
    """What the scores that are tied to no gene amount to."""
    counted = _of_sole_gene(list(unnamed)) if is_in_one_gene else []
    return _unless_in_doubt(counted, [*unnamed, *unsure], combine)


@cached(1024)
def _parts_of(name: str) -> tuple[Sequence[str], str]:
    """A name with each of its parts, and the transcript that is among them, if any."""
    parts = name, *filter(None, _NAME_PARTS.split(name))
    return parts, next((found[0] for found in map(_TRANSCRIPT.match, parts) if found), "")


def are_all_for_its_genes(names: Collection[str], variant: Variant) -> bool:
    """Gate: where one plain score stands under each of these names, each is its gene's own."""
    return "" not in names and ANY_ALT not in names and variant.genes.keys() >= set(names)


def _gene_named(parts: Sequence[str], variant: Variant) -> str | None:
    """The gene with this symbol, id or transcript, or that had this symbol at another time."""
    if found := next((part for part in parts if part in variant.genes), None):
        return found
    for part in parts:
        if found := _by_id(variant).get(part.partition(".")[0]):
            return found
    known = (names.symbol for names in map(identify, parts) if names)
    return next(filter(None, map(_by_current_symbol(variant).get, known)), None)


@cached(1)
def _by_id(variant: Variant) -> dict[str, str]:
    return {
        each: gene.name
        for gene in variant.genes.values()
        for transcript in gene.transcripts
        for each in (transcript.gene_id.partition(".")[0], *transcript.ids)
    }


@cached(1)
def _by_current_symbol(variant: Variant) -> dict[str, str]:
    return {names.symbol: name for name in variant.genes if (names := identify(name))}


_is_inside = cached(1024)(is_inside)


def _is_in_one_gene(variant: Variant) -> bool:
    genes = variant.genes.values()
    return len(genes) == 1 or sum([_is_inside(gene.traits()) for gene in genes]) == 1


def _of_sole_gene(unnamed: list[Score]) -> list[Score]:
    """A score under no name counts. So does a high one under a name that is no known gene's."""
    if all(map(is_high, unnamed)):
        return unnamed
    return [score for score in unnamed if not score.gene]


def _unless_in_doubt(counted: list[Score], others: Sequence[Score], combine: Combine) -> Score:
    """The counted scores as one. If they earn no PP3, any other high score leaves it in doubt."""
    earns_pp3 = counted and all(map(is_high, counted))
    if not earns_pp3 and any(is_high(s) or s.band.state is State.UNTIED for s in others):
        return HIGH_PERCENTAGE if any(s.is_percentage for s in others) else DOUBTFUL
    return combine(sorted(counted, key=lambda score: score.text))


def score_in_gene(
    found: Attribution, transcript: Transcript, gene: Gene, variant: Variant, combine: Combine
) -> Score:
    """The transcript's own score, or else its gene's, or else what the strays amount to."""
    if scores := found.by_gene.get(gene.name):
        ids = ids_of(transcript, gene)
        own = [score for score in scores if score.transcript in ids] or scores
        return _unless_in_doubt(own, [*scores, *found.strays], combine)
    rest = found.for_the_rest
    if rest.band.scores and len(variant.genes) > 1 and not _is_inside(gene.traits()):
        return DOUBTFUL if is_high(rest) else NOTHING  # It is the sole gene's.
    # Where nothing else would give the allele a status, it must not pass for unscored.
    may_be_lost = rest is NOTHING and any(score.gene == ANY_ALT for score in found.strays)
    return DOUBTFUL if may_be_lost and not transcript.traits.missense else rest


def higher(first: Score, second: Score) -> Score:
    """Of two fields' scores for a gene, the one that is weighed."""
    return max(first, second, key=_precedence)


def _precedence(score: Score) -> tuple[bool, bool, float, bool]:
    band = score.band
    size = max(map(float, score.text.split("&"))) if band.scores else -1
    return is_high(score), band.state is State.UNTIED, size, band.state is State.UNREADABLE
