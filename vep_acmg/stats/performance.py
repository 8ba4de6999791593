"""Shares and likelihood ratios with their bounds, and how a yes-or-no call performs."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, sqrt
from typing import Final

from vep_acmg.errors import UsageError
from vep_acmg.rules.bayes import PRIOR

# Each bound is one-sided 95%, like the published cut-offs. The two make a 90% interval.
Z: Final = 1.6448536269514722


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def share(count: int, total: int) -> Estimate:
    """A share, with Wilson's score bounds. They take the variants to be independent."""
    centre = (count + Z * Z / 2) / (total + Z * Z)
    reach = Z * sqrt(count * (total - count) / total + Z * Z / 4) / (total + Z * Z)
    low = centre - reach if count else 0.0
    return Estimate(count / total, low, centre + reach if count < total else 1.0)


def ratio(top: Estimate, bottom: Estimate) -> Estimate:
    """The ratio of two shares, not both 0.

    Its bounds combine theirs by the method of variance estimates recovery (MOVER; Donner and Zou
    2012), which allows a share of 0.
    """
    inverse_low = _lower_bound(bottom, top)
    return Estimate(
        top.value / bottom.value if bottom.value else inf,
        _lower_bound(top, bottom),
        1 / inverse_low if inverse_low else inf,
    )


def _lower_bound(top: Estimate, bottom: Estimate) -> float:
    if not top.value:
        return 0.0
    product = top.value * bottom.value
    above = top.low * (2 * top.value - top.low)
    below = bottom.high * (2 * bottom.value - bottom.high)
    return above / (product + sqrt(max(0.0, product * product - above * below)))


@dataclass(frozen=True)
class Performance:
    """How a yes-or-no call performs. MCC is None when every variant gets the same call."""

    sensitivity: float
    specificity: float
    accuracy: float
    mcc: float | None


def performance(sensitivity: float, specificity: float, prevalence: float) -> Performance:
    called = prevalence * sensitivity + (1 - prevalence) * (1 - specificity)
    mcc = None
    if 0 < called < 1 and 0 < prevalence < 1:
        spread = prevalence * (1 - prevalence) / (called * (1 - called))
        mcc = sqrt(spread) * (sensitivity + specificity - 1)
    accuracy = prevalence * sensitivity + (1 - prevalence) * specificity
    return Performance(sensitivity, specificity, accuracy, mcc)


def at_least(votes: int, chances: Sequence[float]) -> float:
    """The chance that at least so many independent tools vote: a Poisson-binomial tail."""
    reached = [1.0] + [0.0] * votes  # reached[k]: the chance of k votes or more so far.
    for chance in chances:
        for count in range(votes, 0, -1):
            reached[count] += chance * (reached[count - 1] - reached[count])
    return reached[votes]


def expected(
    sensitivities: Sequence[float],
    specificities: Sequence[float],
    min_votes: int,
    prevalence: float = PRIOR,
) -> Performance:
    """How a vote of `min_votes` tools would perform if they erred independently.

    The formulas are those of Ernst et al. 2018 (supplement S2), extended to any m and n. The
    paper's for 2-of-4 count each pair of tools twice, and so give a sensitivity of 1.17 for tools
    with 0.9, 0.8, 0.7 and 0.6. Here each pair counts once.
    """
    tools = len(sensitivities)
    if len(specificities) != tools:
        raise UsageError(f"there are {tools} sensitivities but {len(specificities)} specificities")
    if not 1 <= min_votes <= tools:
        raise UsageError(f"{tools} tools give from 1 to {tools} votes, not {min_votes}")
    for value in (*sensitivities, *specificities, prevalence):
        if not 0 <= value <= 1:
            raise UsageError(f"{value:g} is not a share from 0 to 1: write 90% as 0.9")
    false_calls = at_least(min_votes, [1 - specificity for specificity in specificities])
    return performance(at_least(min_votes, sensitivities), 1 - false_calls, prevalence)
