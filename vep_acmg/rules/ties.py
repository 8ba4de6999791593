"""Step 1 of docs/calls.md: which ALT of a record each of its entries is for.

An entry is an ALT's for certain only if no other ALT, present or split off, could be spelt so.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from vep_acmg.genetics.alleles import BASES, former_spellings, is_snv, vep_spellings
from vep_acmg.model import Gene

_SNV_KEYS = ("A|", "C|", "G|", "T|")

# A key is the `Allele|ALLELE_NUM` that some entries share. An ALT goes by its index, from 0.
_Owners = dict[str, set[int]]  # By key, the ALTs that its entries may be for.
_Forms = dict[int, set[str]]  # By ALT, the ways in which an entry may spell it.


class Tie(Struct, frozen=True, kw_only=True):
    """One ALT, the entries that are or may be its own, and how sure that is."""

    index: int
    alt: str
    is_snv: bool
    keys: tuple[str, ...]  # One if it is certain, else all that may be.
    certain: bool
    split: bool  # There are entries for an ALT that the record no longer has.
    annotated: bool  # False if all entries are plainly other ALTs'.
    is_alone: bool  # No other ALT is a sequence of bases.
    is_only_alt: bool  # There is no other ALT at all, not even a `*`.
    may_be_snvs: bool  # An indel's entries are spelled as an SNV's, which a merge may have left.

    @property
    def is_clear(self) -> bool:
        """Whether it is certain, and shows no sign of a split or a merge."""
        return self.certain and not self.split and not self.may_be_snvs

    @property
    def is_plain(self) -> bool:
        return self.is_clear and self.is_only_alt


def are_an_snvs_entries(genes: Mapping[str, Gene]) -> bool:
    """Whether entries that `may_be_snvs` are so, which unties them: an indel is never missense."""
    return any(traits.called_missense for gene in genes.values() for traits in gene.traits())


def tie_alleles(ref: str, alt: str, *keys: str, named: bool, trimmed: bool) -> tuple[Tie, ...]:
    """The ties of a record's ALTs. `named`: entries have an Allele column. `trimmed`: it is VEP's.

    `*`, symbolic ALTs and breakends have no scores, and are left out with their entries.
    """
    written = alt.split(",")
    ref, alts = ref.upper(), alt.upper().split(",")
    real = [index for index, each in enumerate(alts) if BASES.fullmatch(each) and each != ref]
    spellings = [alts, *vep_spellings(ref, alts)] if trimmed else [alts]
    forms = {index: {spelling[index] for spelling in spellings} for index in real}
    alleles, numbered, nameless = _read_keys(keys, named)

    if _numbers_fit(numbered, alleles, named, forms, len(alts)):
        owners, trusted = {key: {index} for key, index in numbered.items()}, set(real)
    elif named:
        present = set(alleles.values())
        fitting = [spelling for spelling in spellings if present <= set(spelling)]
        owners = _owners_by_spelling(alleles, fitting or spellings, real)
        if len(real) > 1 and (numbered or _was_rewritten(ref, alts, forms, present, bool(fitting))):
            trusted = set()  # Numbers that contradict several ALTs cast doubt on them all.
        else:
            # No rule fits once ALTs have been split off. An indel's trimmed form may then be that
            # of a former neighbour.
            trusted = {i for i in real if fitting or _keeps_its_spelling(ref, alts[i], present)}
    else:
        trusted = set(real)
        owners = dict.fromkeys(alleles, trusted)

    unclaimed = [key for key, indexes in owners.items() if not indexes]
    has_star = "*" in alts
    split = any(alleles[key] != "-" or not has_star for key in unclaimed)
    leftover = (*unclaimed, *nameless)
    owned = _keys_by_alt(owners)
    disputed = {} if trusted else _keys_by_alt({key: {index} for key, index in numbered.items()})
    ties, is_alone = [], sum(map(str.isalpha, alts)) == 1
    for index in real:
        own = owned.get(index, [])
        possible = tuple(own or disputed.get(index) or leftover)
        if shown := possible or tuple(islice(alleles, 1)):
            is_indel = len(alts[index]) != len(ref)
            tie = Tie(
                index=index,
                alt=written[index],
                is_snv=is_snv(ref, alts[index]),
                keys=shown,
                certain=len(own) == 1 and len(owners[own[0]]) == 1 and index in trusted,
                split=split,
                annotated=bool(possible),
                is_alone=is_alone,
                is_only_alt=len(alts) == 1,
                may_be_snvs=is_indel and len(alleles) == 1 and shown[0][:2].upper() in _SNV_KEYS,
            )
            ties.append(tie)
    return tuple(ties)


def _read_keys(
    keys: Iterable[str], named: bool
) -> tuple[dict[str, str], dict[str, int], list[str]]:
    """By key, its Allele and the ALT that it numbers; and the keys whose Allele is left empty."""
    alleles, numbered, nameless = {}, {}, []
    for key in sorted(keys):
        allele, number = key.upper().split("|")
        if not named or allele == "-" or BASES.fullmatch(allele):
            alleles[key] = allele
            if number and re.fullmatch("[0-9]{1,6}", number):
                numbered[key] = int(number) - 1
        elif not allele:
            nameless.append(key)
    return alleles, numbered, nameless


def _numbers_fit(
    numbered: dict[str, int], alleles: dict[str, str], named: bool, forms: _Forms, alt_count: int
) -> bool:
    """Whether each key numbers an ALT that its Allele can spell. That of a `*` is `-`."""
    return len(numbered) == len(alleles) and all(
        0 <= index < alt_count and (not named or alleles[key] in forms.get(index, {"-"}))
        for key, index in numbered.items()
    )


def _owners_by_spelling(
    alleles: dict[str, str], spellings: list[list[str]], real: list[int]
) -> _Owners:
    spelt: dict[str, set[int]] = {}
    for spelling in spellings:
        for index in real:
            spelt.setdefault(spelling[index], set()).add(index)
    return {key: spelt.get(allele, set()) for key, allele in alleles.items()}


def _was_rewritten(
    ref: str, alts: list[str], forms: _Forms, present: set[str], a_spelling_fits: bool
) -> bool:
    """Whether an ALT that no entry spells shows a merge, or a move along a repeat."""
    unspelt = [index for index in forms if len(ref) > 1 and forms[index].isdisjoint(present)]
    # A merge keeps the first ALT's entries, and pads that ALT.
    was_padded = 0 in unspelt and len(present) == 1 and alts[0].startswith(min(present))
    return was_padded or (bool(unspelt) and not a_spelling_fits)


def _keys_by_alt(owners: _Owners) -> dict[int, list[str]]:
    keys: dict[int, list[str]] = {}
    for key, indexes in owners.items():
        for index in indexes:
            keys.setdefault(index, []).append(key)
    return keys


def _keeps_its_spelling(ref: str, alt: str, present: Collection[str]) -> bool:
    # Beside an indel, VEP wrote a substitution without its first base.
    was_anchored = len(alt) == len(ref) and alt[0] == ref[0] and alt[1:] in present
    is_spelt = alt in present or (len(alt) == len(ref) and not was_anchored)
    return is_spelt and not former_spellings(ref, alt, present)


def tie_to_the_only_alt(ref: str, alt: str, *keys: str) -> tuple[Tie, ...]:
    """The tie where every entry is known to be this ALT's, however it is spelt."""
    return tie_alleles(ref, alt, *keys, named=False, trimmed=False)


def tie_sample_alleles(ref: str, alt: str, *keys: str) -> tuple[Tie, ...]:
    """The ties under --individual, where VEP lists one sample's alleles, REF too, in any order.

    So few entries may fit several spellings; without --minimal, theirs is by the whole record.
    """
    alleles = [ref.upper(), *alt.upper().split(",")]
    spelt = vep_spellings(alleles[0], alleles)[0]
    numbers = {spelt[number]: number for number, each in enumerate(alleles) if each.isalpha()}
    renumbered = {}
    for key in keys:
        allele = key.partition("|")[0]
        if (number := numbers.get(allele.upper(), "")) != 0:
            renumbered[f"{allele}|{number}"] = key
    ties = tie_alleles(ref, alt, *renumbered, named=True, trimmed=True)
    return tuple(replace(tie, keys=tuple(renumbered[key] for key in tie.keys)) for tie in ties)
