"""A call in the words of the DETAIL tag's cells, for every output that shows them."""

from typing import NamedTuple

from vep_acmg.memo import rule_cache
from vep_acmg.rules.decision import Decision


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
