"""ACMG points as odds, and how a variant's criteria add up to a class (Tavtigian 2018 and 2020).

Nothing here changes a call.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import Final

from vep_acmg.errors import UsageError
from vep_acmg.rules.claims import room_for_pm1

PRIOR: Final = 0.0441  # Pejaver 2022.
# The odds of Very Strong evidence as published, by prior: Pejaver 2022, and Tavtigian 2018.
VERY_STRONG_ODDS: Final = {PRIOR: 1124.0, 0.1: 350.0}

# The criteria of Richards 2015: how many each family has, and its points.
_FAMILIES: Final = {
    "PVS": (1, 8),
    "PS": (4, 4),
    "PM": (6, 2),
    "PP": (5, 1),
    "BS": (4, -4),
    "BP": (7, -1),
}
USUAL_POINTS: Final = {
    f"{family}{number}": points
    for family, (count, points) in _FAMILIES.items()
    for number in range(1, count + 1)
}
STAND_ALONE: Final = "BA1"  # It has no points.
# The pairs of criteria that may not be combined at any strength, and why.
EXCLUSIVE: Final = {
    ("PP3", "BP4"): "PP3 and BP4 exclude each other",
    ("PVS1", "PP3"): "PVS1 and PP3 would count the same predicted effect twice; leave out PP3",
}

# Tavtigian 2020, Table 3: the fewest points of each class, and the prior that they were set for.
CLASSES: Final = {10: "Pathogenic", 6: "Likely pathogenic", 0: "Uncertain", -6: "Likely benign"}
CLASS_PRIOR: Final = 0.1


def likelihood_ratio(points: int, prior: float = PRIOR) -> float:
    """The odds of pathogenicity that these points stand for: under 1 for negative points.

    They are Tavtigian's `c ** (points / 8)`, where c is the odds of Very Strong evidence. For a
    prior with no published c, it is set so that six points (Likely pathogenic) give 0.9.
    """
    if not 0 < prior <= 0.5:
        raise UsageError(f"the prior must be above 0 and at most 0.5, not {prior:g}")
    very_strong = VERY_STRONG_ODDS.get(prior) or (9 * (1 - prior) / prior) ** (8 / 6)
    return float(very_strong ** (points / 8))


def posterior(points: int, prior: float = PRIOR) -> float:
    """The probability that a variant with these points is pathogenic."""
    odds = likelihood_ratio(points, prior)
    return odds * prior / ((odds - 1) * prior + 1)


def check_combinable(criteria: Collection[str]) -> None:
    for (first, second), reason in EXCLUSIVE.items():
        if first in criteria and second in criteria:
            raise UsageError(reason)


def points_over_the_cap(criteria: Mapping[str, int]) -> int:
    """The points of PP3 and PM1 that do not count, because the two are capped together."""
    if "PP3" not in criteria or "PM1" not in criteria:
        return 0
    return max(0, criteria["PM1"] - room_for_pm1(criteria["PP3"]))


def class_of(points: int) -> str:
    """The class that a total has, whatever the prior."""
    return next((name for fewest, name in CLASSES.items() if points >= fewest), "Benign")


def caveats(points: int, criteria: Collection[str], prior: float) -> Iterator[str]:
    """What must be said beside a class and its posterior."""
    yield "The class is by the points of Tavtigian et al. 2020 (Table 3)."
    if prior != CLASS_PRIOR:
        yield (
            f"Its ranges assume a prior of {CLASS_PRIOR:g}, so this posterior, under {prior:g}, "
            "is not that class's probability."
        )
    if len(criteria) == 1 and class_of(points) != "Uncertain":
        yield "It rests on one criterion, where the combining rules of 2015 need at least two."
