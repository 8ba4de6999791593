"""Finds each level's cut-off in many resamples at once, and which of those levels are granted.

The method `local` is that of Pejaver et al. 2022 (AJHG 109:2163):

1. Around each score, a window is widened until it holds 100 labelled variants and 3% of the
   population. Its labels give the local posterior.
2. From the most extreme score inwards, a level's cut-off is the last score before the local
   posterior stops meeting that level.
3. The final cut-off is the one that is strict enough in 95% of the resamples.

Three safeguards are not in the paper:

- Without unlabelled variants, the labelled ones stand in for the population, weighted by the prior.
  With no population at all, REVEL would get a PP3_VeryStrong that the paper does not grant.
- All the variants at or beyond a cut-off must together show the level's ratio with 95% confidence.
  `grant` has the one exception, for BP4_VeryStrong.
- A level is withheld if the variants between its cut-off and the next stronger one fall short of
  its ratio, with confidence. This does not apply to `global`.

The paper's supplement has two more methods. `global` asks for the ratio of all the scores beyond a
cut-off, and `greedy` for that of each level's own interval. It leaves some details open. Here the
strongest level is placed first, an interval is judged once it holds 100 variants, the cut-offs are
resampled as above, and a score that both PP3 and BP4 would claim goes to neither.

Scores are whole numbers of steps here, rising with pathogenicity, and a sample is its counts per
distinct score: one row per resample, one column per score.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from vep_acmg.rules.bayes import likelihood_ratio
from vep_acmg.rules.tools import LEVELS
from vep_acmg.stats.performance import Estimate, ratio, share

Method = Literal["local", "global", "greedy"]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Number = TypeVar("Number", np.int64, np.float64)

WINDOW_LABELLED: Final = 100
WINDOW_POPULATION: Final = 0.03
TINY: Final = 1e-12  # Keeps rounding from deciding a tie.
# Cells in a batch of resamples: enough to hide Python's overhead, few enough to stay in cache.
BATCH_CELLS: Final = 16_000

STRONGEST_FIRST: Final = sorted(LEVELS.values(), reverse=True)


@dataclass(frozen=True)
class Counts:
    pathogenic: Integers
    benign: Integers
    unlabelled: Integers


class Sample:
    """The variants, each as its score's place in `grid`, which begins at 0."""

    def __init__(
        self, grid: Integers, pathogenic: Integers, benign: Integers, unlabelled: Integers
    ) -> None:
        self.grid = grid
        self.below = np.searchsorted(grid, np.arange(grid[-1] + 2))  # Scores under each step.
        # Both classes in one array, so that a resample is not stratified.
        self._labelled = np.concatenate([pathogenic, benign + len(grid)])
        self._unlabelled = unlabelled
        self.pathogenic, self.benign, self.unlabelled = map(len, (pathogenic, benign, unlabelled))

    def counts(self) -> Counts:
        return self._count([self._labelled], [self._unlabelled])

    def resamples(self, total: int, seed: int) -> Iterator[Counts]:
        random = np.random.default_rng(seed)

        def draw(variants: Integers, times: int) -> list[Integers]:
            size = len(variants)
            return [variants.take(random.integers(size or 1, size=size)) for _ in range(times)]

        batch = max(1, BATCH_CELLS // len(self.grid))
        for done in range(0, total, batch):
            times = min(batch, total - done)
            yield self._count(draw(self._labelled, times), draw(self._unlabelled, times))

    def _count(self, labelled: list[Integers], unlabelled: list[Integers]) -> Counts:
        width = len(self.grid)
        both = np.array([np.bincount(row, minlength=2 * width) for row in labelled])
        population = np.array([np.bincount(row, minlength=width) for row in unlabelled])
        return Counts(both[:, :width], both[:, width:], population)


def local_shares(sample: Sample, counts: Counts, prior: float) -> tuple[Floats, Floats]:
    """The shares of the pathogenic and of the benign variants in each score's window.

    The window is the narrowest with enough labelled variants and enough of the population.
    """
    grid, span = sample.grid, int(sample.grid[-1])
    if sample.unlabelled:
        population = _running_total(counts.unlabelled) / sample.unlabelled
    else:  # The population that the prior implies.
        population = _running_total(
            prior / sample.pathogenic * counts.pathogenic
            + (1 - prior) / sample.benign * counts.benign
        )
    pathogenic = _running_total(counts.pathogenic)
    labelled = pathogenic + _running_total(counts.benign)
    row_starts = (len(grid) + 1) * np.arange(len(labelled))[:, None]
    to_edge = np.minimum(grid, span - grid)

    def window(half_width: Integers | int) -> tuple[Integers, Integers]:
        return (
            row_starts + sample.below.take(grid - half_width, mode="clip"),
            row_starts + sample.below.take(grid + half_width + 1, mode="clip"),
        )

    def too_narrow(half_width: Integers | int) -> NDArray[np.bool_]:
        start, end = window(half_width)
        # A window that hangs over an edge needs fewer variants, in proportion.
        inside = np.minimum((half_width + to_edge + TINY) / (2 * half_width + TINY), 1) - TINY
        return (labelled.take(end) - labelled.take(start) < WINDOW_LABELLED * inside) | (
            population.take(end) - population.take(start) < WINDOW_POPULATION * inside
        )

    # Binary search, for every score and resample at once.
    stride = 16
    while stride <= span and too_narrow(2 * stride - 1).any():
        stride *= 2
    half_width = np.zeros_like(counts.benign)
    while stride:
        half_width += np.where(too_narrow(half_width + (stride - 1)), stride, 0)
        stride //= 2
    start, end = window(half_width)
    in_pathogenic = pathogenic.take(end) - pathogenic.take(start)
    in_benign = labelled.take(end) - labelled.take(start) - in_pathogenic
    return in_pathogenic / sample.pathogenic, in_benign / sample.benign


def depths(
    sample: Sample, counts: Counts, method: Method, ratios: Sequence[float], prior: float
) -> Integers:
    """How many distinct scores earn each ratio, counted from the extreme; 0 is not reached.

    The axes are the resample, the side (PP3, then BP4) and the ratio. Ratios go strongest first.
    """
    if method == "local":
        pathogenic, benign = local_shares(sample, counts, prior)
        sides = [
            [(right < needed * wrong).argmax(axis=1) for needed in ratios]
            for right, wrong in ((pathogenic[:, ::-1], benign[:, ::-1]), (benign, pathogenic))
        ]
    else:
        odds, greedy = sample.pathogenic / sample.benign, method == "greedy"
        sides = [
            _by_interval(counts.pathogenic[:, ::-1], counts.benign[:, ::-1], odds, ratios, greedy),
            _by_interval(counts.benign, counts.pathogenic, 1 / odds, ratios, greedy),
        ]
    return np.array(sides).transpose(2, 0, 1)


def _by_interval(
    right: Integers, wrong: Integers, odds: float, ratios: Sequence[float], greedy: bool
) -> list[Integers]:
    """Widen an interval while it keeps its ratio. A greedy one starts where the last one ended."""
    right, wrong = _running_total(right), _running_total(wrong)
    rows = np.arange(len(right))
    start = np.zeros_like(rows)
    found = []
    for needed in ratios:
        in_right = right - right[rows, start][:, None]
        in_wrong = wrong - wrong[rows, start][:, None]
        # Otherwise one stray variant at the extreme would decide everything.
        judged = in_right + in_wrong >= WINDOW_LABELLED
        first_failure = (judged & (in_right < needed * odds * in_wrong)).argmax(axis=1)
        depth = np.where(first_failure > judged.argmax(axis=1), first_failure - 1, start)
        found.append(depth)
        if greedy:
            start = depth
    return found


def _running_total(counts: NDArray[Number]) -> NDArray[Number]:
    """The cumulative sums along each row, with a leading 0."""
    totals = np.zeros((len(counts), counts.shape[1] + 1), counts.dtype)
    np.cumsum(counts, axis=1, out=totals[:, 1:])
    return totals


@dataclass(frozen=True)
class Level:
    """One strength. `bound` is the published method's cut-off, and `cutoff` that if granted."""

    points: int
    estimate: float | None
    bound: float | None
    cutoff: float | None
    withheld: str  # Why a level with a bound is not granted.


@dataclass(frozen=True)
class _Side:
    """The scores from one extreme inwards, with their counts in the code's class and the other."""

    scores: Floats
    right: Integers
    wrong: Integers

    def score_at(self, depth: int) -> float | None:
        # A depth that holds no variant is a padded end of the grid.
        return float(self.scores[depth - 1]) if self.right[:depth].any() else None

    def shown(self, start: int, end: int) -> Estimate:
        """The likelihood ratio that the variants in an interval show."""
        both = self.right, self.wrong
        return ratio(*(share(int(each[start:end].sum()), int(each.sum())) for each in both))


def grant(
    sample: Sample,
    scores: Floats,
    estimates: Integers,
    bounds: Integers,
    method: Method,
    prior: float,
) -> dict[int, Level]:
    """The levels by points, from the depths that `depths` gives."""

    def objection(side: _Side, points: int, granted: int, depth: int) -> str:
        needed = likelihood_ratio(abs(points), prior)
        if not side.right[granted:depth].any():
            return "no scores are left for it"
        # A window takes in its neighbours, which may be all that is strong about it.
        if method != "global" and side.shown(granted, depth).high < needed:
            return "its own variants fall short"
        # The bootstrap cannot see that a tail is too small: one with no variant of the wrong
        # class has none in any resample.
        is_shown = side.shown(0, depth).low >= needed
        if points == -LEVELS["VeryStrong"] and sample.unlabelled:
            # The paper grants REVEL this level on such a tail. With the paper's kind of input,
            # ask only that the whole set could show it: 0 in n bounds a rate at 3/n.
            is_shown = bool(side.wrong.sum() >= 3 * needed)
        return "" if is_shown else "too few variants show its ratio"

    counts = sample.counts()
    pathogenic, benign = counts.pathogenic[0], counts.benign[0]
    sides = {
        1: _Side(scores[::-1], pathogenic[::-1], benign[::-1]),
        -1: _Side(scores, benign, pathogenic),
    }
    levels = {}
    for at, (sign, side) in enumerate(sides.items()):
        # The interval methods can give a score to both sides. It then goes to neither.
        uncontested = len(scores) - bounds[1 - at].max()
        granted = 0
        for rank, strength in enumerate(STRONGEST_FIRST):
            points, depth = sign * strength, min(bounds[at, rank], uncontested)
            estimate, bound = side.score_at(estimates[at, rank]), side.score_at(depth)
            withheld = "" if bound is None else objection(side, points, granted, depth)
            cutoff = None if withheld else bound
            levels[points] = Level(points, estimate, bound, cutoff, withheld)
            if cutoff is not None:
                granted = depth
    return dict(sorted(levels.items(), reverse=True))
