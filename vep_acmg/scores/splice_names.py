"""SpliceAI's fields under the names that pipelines give them, besides those that the config lists.

Whoever runs vcfanno, echtvar, SnpSift or VEP's --custom chooses the names, so they are known by
their parts: `OC_spliceai__ds_ag`, `splice_ai_acceptor_gain_score`, `SpliceAI_AG_SCORE`, `MAX_DS`.
A field or a column of a table may also only look like one of SpliceAI's, and is then not read.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from vep_acmg.config.schema import FieldSection
from vep_acmg.readers.entries import Dialect
from vep_acmg.readers.header import info_tag
from vep_acmg.readers.places import Place
from vep_acmg.rules.splicing import may_only_mark_precomputed

DELTAS = ["DS_AG", "DS_AL", "DS_DG", "DS_DL"]
_ITEM = ["ALLELE", "SYMBOL", *DELTAS, "DP_AG", "DP_AL", "DP_DG", "DP_DL"]

# The patterns are for a name in lower case, with only its letters and digits.
_DELTA = r"ds([ad])([gl])|([ad])(?:cc|cceptor|on|onor)(g|l)(?:ain|oss)|(?<=spliceai)([ad])([gl])"
_QUALIFIERS = r"(?:pred|scores?|ds|delta|max|maximum|highest|largest|raw|masked|snvs?|ind|indels?|"
_QUALIFIERS += r"spliceai|value|precomputed|hg|grch|v|\d)*"
# SpliceVault repeats only the score for the loss of one site.
_OTHER_MODEL = r"(?:^|oc)cispliceai|openspliceai|pangolin|haplotype|splicevault"
# In many fonts, the I of SpliceAI looks like an l. The second pattern is for slips of the hand.
_ALIKE = (
    r"splicea[il1](?!lele)|^s[plice]{3,6}(?:ai|ia)(?:score|max|ds)*$"
    r"|^splic(?:e|ing)(?:site)?(?:score|max|pred|prediction)?$"
    r"|^ds(?:$|[ad][gl]|max|score|value|raw|masked|acc|don)|^maxds|^(?:max)?delta(?:score|max)"
    r"|^[ad][gl](?:score|ds|delta)?$|(?:acceptor|donor)(?:gain|loss)"
)
# Positions, names, settings, and the probabilities of REF and ALT that a delta score lies between.
_NO_SCORE = (
    r"dp(?:[ad][gl]|max|acc|don|$)|(?<!com)pos(?!sib)|(?:dist(?:ance)?|window|offset)(?:bp|[ad][gl])?$"
    r"|(?:gene(?!ra)|csq)(?!.*(?:max|ds[ad][gl])$)"
    r"|symbol|hgnc|(?:^|spliceai|pred)(?:allele|transcript)|strand|(?<!haplo)type$|code$"
    r"|version|cutoff|threshold|(?:ref|alt)(?:score)?$|rankscore|splicevault(?!spliceai)"
    r"|loc(?:ation)?$"
)

Found = tuple[FieldSection, tuple[Place, ...], Place | None]  # With the place of the gene's name.


class Lookalike(Struct, frozen=True):
    """A field that looks like a score of SpliceAI's, and is not read as one."""

    name: str  # As a warning gives it.
    place: Place
    # For a tag that declares items of several cells: how many, and which are scores and the ALT.
    width: int = 0
    scores: tuple[int, ...] = ()
    allele: int = -1


def squeezed(name: str) -> str:
    """A name in lower case, with only its letters and digits."""
    return re.sub(r"[^a-z0-9]", "", name.lower().replace("\N{GREEK SMALL LETTER DELTA}", "delta"))


def looks_like_spliceai(name: str, declaration: str = "") -> bool:
    """Whether a field or column may have SpliceAI's scores, and not its positions or genes."""
    is_alike = _speaks_of_spliceai(name, declaration)
    # A count or a length may well be called AL or DG, and an imputed genotype's dosage DS.
    if not is_alike and not re.search("Type=Integer|(?i:dosage)", declaration):
        is_alike = bool(re.search(_ALIKE, squeezed(name)))
    return is_alike and not _is_no_score(name)


def _speaks_of_spliceai(name: str, declaration: str) -> bool:
    """Whether a name or its description has SpliceAI's own name, or that of a delta score."""
    if re.search(r"(?i)(?<![a-z])(?:ds[_.]*[ad][gl]|max_ds|ds_max)(?![a-z])", name):
        return True
    description = declaration.partition("Description")[2]
    if "|".join(DELTAS) in description:
        return True
    if "SpliceAl" in name.replace("SpliceAll", ""):
        return True
    return "spliceai" in squeezed(name) or "spliceai" in description.lower()


def _is_no_score(name: str) -> bool:
    return bool(re.search(_NO_SCORE, squeezed(name)))


def lookalike_at(place: Place) -> Lookalike:
    """The look-alike in a column of the entries, or in a tag, whose items may have many cells."""
    parts = info_tag(place.declaration).columns if place.field < 0 else []
    scores = [at for at, part in enumerate(parts) if looks_like_spliceai(part)]
    scores = scores or [at for at, part in enumerate(parts) if not _is_no_score(part)]
    return Lookalike(str(place), place, len(parts), tuple(scores), _allele_among(parts))


def lookalike_in_another_table(dialect: Dialect, column: Place) -> Lookalike:
    """The look-alike in a column of a second table of consequences."""
    parts = dialect.columns
    scores = (parts.index(column.name),)
    tag = Place("INFO", dialect.key)
    return Lookalike(str(column), tag, len(parts), scores, _allele_among(parts))


def _allele_among(parts: Sequence[str]) -> int:
    return next((at for at, part in enumerate(parts) if part.upper() == "ALLELE"), -1)


def fields_by_pattern(places: Iterable[Place], every_place: Iterable[Place]) -> Iterator[Found]:
    """The fields among `places`. A set of delta scores may lack some of the four."""
    deltas = []
    for place in places:
        name = squeezed(place.name)
        if not _speaks_of_spliceai(place.name, place.declaration) or _is_no_score(place.name):
            continue
        if re.search(_OTHER_MODEL, name) or place.is_integer:
            continue
        if _delta_in(name):
            deltas.append(place)
        elif "|".join(DELTAS) in place.declaration:
            yield _packed(place, _ITEM), (place,), None
        elif re.fullmatch(rf".*spliceai{_QUALIFIERS}|maxds|dsmax", name):
            if "Type=Float" in place.declaration:
                # seqr and others write a bare 0 where there is no score.
                yield FieldSection(place.name, missing=["0"]), (place,), None
            elif not may_only_mark_precomputed(name):
                yield _packed(place, _ITEM[1:] if name.endswith("pred") else _ITEM), (place,), None
    yield from delta_sets(deltas, every_place)


def _delta_in(name: str) -> tuple[str, str, str] | None:
    """The delta score that a name is for, such as DS_AG, between the text before and after it."""
    if delta := re.fullmatch(rf"(.*?)(?:{_DELTA})({_QUALIFIERS})", squeezed(name)):
        before, *letters, after = delta.groups("")
        return before, "DS_" + "".join(letters).upper(), after
    return None


def names_of_set(name: str) -> list[str]:
    """Names for all four delta scores, if this is the name of one. Otherwise the name alone."""
    if not (delta := _delta_in(name)):
        return [name]
    before, own, after = delta
    pattern = name if own in name else f"{before}_{own}_{after}".strip("_")
    return [name if each == own else pattern.replace(own, each) for each in DELTAS]


def delta_sets(places: Iterable[Place], every_place: Iterable[Place]) -> Iterator[Found]:
    """The delta scores among `places`, in sets whose names are otherwise the same."""
    sets: dict[tuple[str, str, str], dict[str, Place]] = {}
    for place in places:
        if delta := _delta_in(place.name):
            before, own, after = delta
            sets.setdefault((place.container, before, after), {})[own] = place
    by_name = {(each.container, squeezed(each.name)): each for each in every_place}
    for (container, before, after), deltas in sets.items():
        words = ("symbol", "gene", "genename", "genesymbol", "hgnc")
        names = [(container, before + word + end) for word in words for end in (after, "")]
        symbol = next((by_name[name] for name in names if name in by_name), None)
        found = tuple(deltas.values())
        yield FieldSection(found[0].name, largest_of=DELTAS), found, symbol


def _packed(place: Place, parts: list[str]) -> FieldSection:
    return FieldSection(
        place.name, packed=parts, allele="ALLELE", symbol="SYMBOL", largest_of=DELTAS
    )


def in_another_table(dialect: Dialect, columns: list[Place]) -> Iterator[Found]:
    """The delta scores in a second table of consequences, which is read as a packed value."""
    names = list(dialect.columns)
    for spec, places, symbol in fields_by_pattern(columns, columns):
        if "Allele" in names and not spec.packed:
            absent = [""] * (len(DELTAS) - len(places))
            packed = FieldSection(
                spec.name,
                packed=names,
                allele="Allele",
                symbol=symbol.name if symbol else "SYMBOL",
                largest_of=[*(place.name for place in places), *absent],
            )
            yield packed, (Place("INFO", dialect.key),), None
