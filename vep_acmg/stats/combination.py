"""Reads ACMG codes as people write them, and adds them up as rules/bayes.py says."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from vep_acmg.errors import UsageError, did_you_mean
from vep_acmg.rules import bayes
from vep_acmg.rules.bayes import PRIOR, STAND_ALONE, USUAL_POINTS
from vep_acmg.rules.tools import LEVEL_NAMES, LEVELS

_STRENGTHS = {name.lower(): points for name, points in LEVELS.items()} | {
    str(points): points for points in LEVEL_NAMES
}
_WITH_POINTS = re.compile(r"(.*)\(\s*([-+]?)([0-9])(?: points?)?\s*\)\s*")


@dataclass(frozen=True)
class Combination:
    criteria: dict[str, int]
    capped: int  # Points lost to the cap on PP3 plus PM1.
    points: int
    odds: float
    prior: float
    posterior: float
    classification: str  # By the points alone, whatever the prior.
    notes: list[str]


def combine(codes: Iterable[str], prior: float = PRIOR) -> Combination:
    """Add up codes such as `PP3_Moderate`, `BP4_Moderate(-3)` and `BS1`."""
    criteria: dict[str, int] = {}
    for code in codes:
        criterion, points = _read_code(code)
        if criterion in criteria:
            raise UsageError(f"{criterion} is given twice, but a criterion counts once")
        criteria[criterion] = points
    bayes.check_combinable(criteria)
    capped = bayes.points_over_the_cap(criteria)
    total = sum(criteria.values()) - capped
    return Combination(
        criteria,
        capped,
        total,
        bayes.likelihood_ratio(total, prior),
        prior,
        bayes.posterior(total, prior),
        bayes.class_of(total),
        list(bayes.caveats(total, criteria, prior)),
    )


def _read_code(code: str) -> tuple[str, int]:
    """A code's criterion and points. Those in brackets must fit the name; three are Moderate."""
    if not (match := _WITH_POINTS.fullmatch(code.replace("\u2212", "-"))):
        return _read_name(code)
    name, sign, size = match[1].strip(), match[2], int(match[3])
    criterion, named = _read_name(name)
    fits = name.upper() == criterion or LEVEL_NAMES.get(size) == LEVEL_NAMES[abs(named)]
    wrong_sign = "-" if named > 0 else "+"
    if not fits or size not in LEVEL_NAMES or sign == wrong_sign:
        raise UsageError(f"'{code}' contradicts itself: {name} cannot have {sign}{size} points")
    return criterion, size if named > 0 else -size


def _read_name(code: str) -> tuple[str, int]:
    criterion, *words = code.upper().replace("_", " ").replace("-", " ").split() or [""]
    if criterion == STAND_ALONE:
        raise UsageError(f"{criterion} stands alone: it has no points, and the variant is benign")
    if criterion not in USUAL_POINTS:
        hint = did_you_mean(criterion, USUAL_POINTS)
        raise UsageError(f"'{code}' is not an ACMG criterion{hint}")
    usual = USUAL_POINTS[criterion]
    if not words:
        return criterion, usual
    strength = "".join(words).lower()
    if strength not in _STRENGTHS:
        raise UsageError(f"'{code}' has an unknown strength{did_you_mean(strength, LEVELS)}")
    return criterion, _STRENGTHS[strength] if usual > 0 else -_STRENGTHS[strength]
