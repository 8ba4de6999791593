"""A call in the words of the DETAIL tag's cells, for every output that shows them."""

from functools import lru_cache
from typing import NamedTuple

from vep_acmg.memo import rule_cache
from vep_acmg.rules.decision import Decision

VOTE_KINDS = ("PP3", "BP4", "indeterminate", "missing")


class DecisionCells(NamedTuple):
    """In the order of the tag."""

    rule: str
    basis: str
    code: str
    points: str
    status: str
    votes: str
    notes: str


@rule_cache
def cells_of(decision: Decision) -> DecisionCells:
    return DecisionCells(
        decision.rule,
        decision.basis,
        decision.code,
        str(decision.evidence),  # Never missing, which bcftools would compare as a negative number.
        decision.status.value,
        "/".join(map(str, decision.votes)),
        "&".join(sorted(decision.notes)),
    )


@lru_cache(maxsize=1024)
def votes_in_words(votes: str) -> str:
    """`2 PP3 + 1 missing` for `2/0/0/1`, which a spreadsheet might take for a date."""
    counts = zip(votes.split("/"), VOTE_KINDS, strict=False)
    return " + ".join(f"{count} {kind}" for count, kind in counts if count not in ("", "0"))
