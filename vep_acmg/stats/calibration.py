"""Pejaver 2022: cut-offs for a score, or for a weighted sum of scores, from labelled variants.

bootstrap.py describes the method, and how it departs from the paper.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from math import ceil, floor, log10
from typing import Final, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vep_acmg.errors import DataError, UsageError, did_you_mean, needing_extra
from vep_acmg.rules.bayes import PRIOR, likelihood_ratio
from vep_acmg.rules.tools import Tool
from vep_acmg.stats.bootstrap import (
    STRONGEST_FIRST,
    WINDOW_LABELLED,
    Floats,
    Level,
    Method,
    Sample,
    depths,
    grant,
    local_shares,
)
from vep_acmg.stats.labelled_tables import LabelledRows

BOOTSTRAPS: Final = 10_000
BOOTSTRAP_LIMITS: Final = (100, 1_000_000)
MIN_PER_CLASS: Final = WINDOW_LABELLED // 2
MIN_UNLABELLED: Final = 1000
MAX_STEPS: Final = 1_000_000

Weighting = Literal["logistic", "equal"]

FOLDS: Final = 5
DIGITS: Final = 3  # Significant ones, of each weight.
# Under equal weights, a score that is spread this much wider than another drowns it.
MOST_UNEQUAL_SPREAD: Final = 3


@dataclass(frozen=True)
class Calibration:
    levels: dict[int, Level]  # By points, from PP3_VeryStrong down to BP4_VeryStrong.
    higher_is_pathogenic: bool
    method: Method
    prior: float
    step: float
    bootstraps: int
    seed: int
    pathogenic: int
    benign: int
    unlabelled: int
    scores: Floats = field(repr=False, compare=False)
    posteriors: Floats = field(repr=False, compare=False)  # The local posterior at each score.
    yield_percent: float | None = None  # What the weakest cut-offs were tightened to.

    @property
    def cutoffs(self) -> dict[int, float]:
        """The granted levels, by points."""
        levels = self.levels.values()
        return {level.points: level.cutoff for level in levels if level.cutoff is not None}

    def comparison(self, points: int) -> str:
        """A granted level as a config writes it: `>= 0.644`."""
        operator = ">=" if (points > 0) == self.higher_is_pathogenic else "<="
        return f"{operator} {np.format_float_positional(self.cutoffs[points], trim='-')}"


def calibrate(
    pathogenic: ArrayLike,
    benign: ArrayLike,
    unlabelled: ArrayLike | None = None,
    *,
    prior: float = PRIOR,
    method: Method = "local",
    bootstraps: int = BOOTSTRAPS,
    seed: int = 0,
    step: float | None = None,
    progress: Callable[[int], object] = lambda _: None,
    tool: Tool | None = None,
    rising: bool = False,
) -> Calibration:
    """Calibrate a score from its values in the two classes. None and NaN are missing.

    `progress` is told how many more bootstraps are done. `tool` is the built-in one that the
    scores are from, if any: labels that run against its scale are refused. `rising` is for a score
    that was made to rise with pathogenicity, and so earns nothing if it falls.
    """
    ratios = [likelihood_ratio(points, prior) for points in STRONGEST_FIRST]
    _check_options(method, bootstraps, seed)
    groups = [_sorted_scores(pathogenic), _sorted_scores(benign), _sorted_scores(unlabelled)]
    _check_sizes(len(groups[0]), len(groups[1]), None if unlabelled is None else len(groups[2]))
    sign = 1 if rising else direction(groups[0], groups[1], tool)
    step = _choose_step(np.concatenate(groups), step)
    sample, origin = _on_grid([sign * scores for scores in groups], step)
    scores = np.array(
        [float(sign * (origin + at) * Decimal(str(step))) for at in sample.grid.tolist()]
    )

    estimates = depths(sample, sample.counts(), method, ratios, prior)[0]
    resampled = []
    for counts in sample.resamples(bootstraps, seed):
        resampled.append(depths(sample, counts, method, ratios, prior))
        progress(len(resampled[-1]))
    # 95% of the resamples reach at least this deep.
    bounds = np.sort(np.concatenate(resampled), axis=0)[bootstraps // 20]

    in_pathogenic, in_benign = local_shares(sample, sample.counts(), prior)
    posteriors = prior * in_pathogenic / (prior * in_pathogenic + (1 - prior) * in_benign)
    return Calibration(
        grant(sample, scores, estimates, bounds, method, prior),
        sign > 0,
        method,
        prior,
        step,
        bootstraps,
        seed,
        sample.pathogenic,
        sample.benign,
        sample.unlabelled,
        scores,
        posteriors[0],
    )


def _sorted_scores(scores: ArrayLike | None) -> Floats:
    """The scores that are not missing, sorted so that the rows' order has no effect."""
    values = np.asarray([] if scores is None else scores, dtype=np.float64).ravel()
    if np.isinf(values).any():
        raise DataError("a score is infinite")
    return np.sort(values[~np.isnan(values)])


def _check_options(method: str, bootstraps: int, seed: int) -> None:
    if method not in get_args(Method):
        raise UsageError(f"unknown method '{method}'{did_you_mean(method, get_args(Method))}")
    fewest, most = BOOTSTRAP_LIMITS
    if not fewest <= bootstraps <= most:
        raise UsageError(f"bootstraps must number from {fewest} to {most:,}, not {bootstraps}")
    if seed < 0:
        raise UsageError(f"the seed must be 0 or more, not {seed}")


def _check_sizes(pathogenic: int, benign: int, unlabelled: int | None = None) -> None:
    if min(pathogenic, benign) < MIN_PER_CLASS:
        raise DataError(
            f"too few labels to calibrate: {pathogenic} pathogenic and {benign} benign variants "
            f"have a score, and each class needs {MIN_PER_CLASS}"
        )
    if unlabelled is not None and unlabelled < MIN_UNLABELLED:
        raise DataError(
            f"too few unlabelled variants: {unlabelled} have a score, and {MIN_UNLABELLED} "
            "are needed; calibrate without them instead"
        )


def direction(pathogenic: Floats, benign: Floats, tool: Tool | None = None) -> int:
    """The scale's direction: 1 if pathogenic variants tend to score higher, else -1."""
    sorted_benign = np.sort(benign)
    under = np.searchsorted(sorted_benign, pathogenic, "left")
    over = len(sorted_benign) - np.searchsorted(sorted_benign, pathogenic, "right")
    sign = 1 if under.sum() >= over.sum() else -1
    if tool and tool.direction != sign:
        raise DataError(
            f"the labels look swapped: the pathogenic variants have {tool.name}'s "
            f"{'higher' if sign > 0 else 'lower'} scores, which are the more benign",
            "; 1 and true mean pathogenic. Rename a column that is on another scale",
        )
    return sign


def _choose_step(scores: Floats, step: float | None) -> float:
    """The step: by default the power of ten that cuts the range into 500 to 5,000 steps."""
    low, high = float(scores.min()), float(scores.max())
    if low == high:
        raise DataError(f"every score is {low:g}")
    if step is None:
        step = float(f"1e{ceil(log10(high / 5000 - low / 5000))}")
        distinct = np.unique(scores)
        first, third = np.quantile(distinct, [0.25, 0.75])
        if len(distinct) > 100 and third - first < 10 * step:
            raise DataError(
                f"the scores run from {low:g} to {high:g}, but half lie from {first:g} to "
                f"{third:g}: remove any placeholder for a missing score, or give a finer --step"
            )
    if not (high - low) / MAX_STEPS <= step <= (high - low) / 10:
        raise UsageError(
            f"a step of {step:g} must cut the scores, which run from {low:g} to {high:g}, "
            f"into 10 to {MAX_STEPS:,} steps"
        )
    return step


def _on_grid(groups: list[Floats], step: float) -> tuple[Sample, int]:
    """The scores rounded to steps, and the step at which their grid begins."""
    steps = [np.rint(scores / step).astype(np.int64) for scores in groups]
    used = np.concatenate(steps)
    # The paper pads the grid to whole numbers; a score on a smaller scale gets smaller pads.
    pad = max(1, round(min(1 / step, 10 ** ceil(log10(np.ptp(used) / 2)))))
    ends = [floor(used.min() / pad) * pad, ceil(used.max() / pad) * pad]
    grid = np.union1d(used, ends)
    return Sample(grid - grid[0], *(np.searchsorted(grid, at) for at in steps)), int(grid[0])


def held_to_yield(
    calibration: Calibration, pathogenic: ArrayLike, benign: ArrayLike, percent: float
) -> Calibration:
    """A calibration tightened until each code goes to no more than this share of its own class."""
    check_yield(percent)
    levels, step = dict(calibration.levels), Decimal(str(calibration.step))
    for side, scores in (1, pathogenic), (-1, benign):
        outwards = side if calibration.higher_is_pathogenic else -side
        ranked = np.sort(outwards * _sorted_scores(scores))[::-1]
        last = ranked[ceil(round(len(ranked) * percent / 100, 6)) - 1]
        limit = float(np.floor(round(last / calibration.step, 6)).astype(int).item() * step)
        weaker = [
            p for p, at in calibration.cutoffs.items() if p * side > 0 and outwards * at <= limit
        ]
        for points in weaker:
            if points == max(weaker, key=abs):  # Adding 0.0 turns -0.0 into 0.0.
                levels[points] = replace(levels[points], cutoff=outwards * limit + 0.0)
            else:
                levels[points] = replace(levels[points], cutoff=None, withheld="beyond the yield")
    return replace(calibration, levels=levels, yield_percent=percent)


def check_yield(percent: float) -> None:
    if not 1 < percent <= 100:
        raise UsageError(f"the yield is a percentage above 1, such as 70, not {percent:g}")


@dataclass(frozen=True)
class WeightedSum:
    """Several scores as one, which rises with pathogenicity. The weights' sizes total about 1."""

    weights: dict[str, float]  # By column.
    method: str  # How they were set, in words.
    pathogenic: Floats  # The sums to calibrate on.
    benign: Floats

    def of(self, rows: Sequence[Sequence[float]]) -> Floats:
        weights = [*self.weights.values()]
        return np.asarray(np.reshape(rows, (-1, len(weights))) @ weights)


def weigh(rows: LabelledRows, weighting: Weighting = "logistic", seed: int = 0) -> WeightedSum:
    """The columns' weighted sum. Fitted weights flatter their own variants, so are out of fold.

    Under equal weights, a score that falls with pathogenicity, such as SIFT, is subtracted.
    """
    # Sorted, so that the rows' order has no effect.
    ordered = sorted(zip(rows.genes, rows.scores, rows.labels, strict=True))
    labels = np.array([label for *_, label in ordered], bool)
    _check_sizes(int(labels.sum()), int((~labels).sum()))
    scores = np.array([row for _, row, _ in ordered])
    spreads = dict(zip(rows.columns, scores.std(axis=0), strict=True))
    for column, values in zip(rows.columns, scores.T, strict=True):
        if not np.ptp(values):
            raise DataError(f"every score of {column} is {values[0]:g}")
    signs = [
        direction(values[labels], values[~labels], tool)
        for values, tool in zip(scores.T, rows.columns.values(), strict=True)
    ]
    if weighting == "equal":
        _check_spreads(spreads)
        weights = _rounded(np.array(signs) / len(signs))
        sums, method = scores @ weights, "equal weights"
    else:
        groups = (
            np.arange(len(labels)) if rows.gene else _gene_groups([gene for gene, *_ in ordered])
        )
        weights, sums = _fit(scores, labels, groups, seed)
        unit = "variant" if rows.gene else "gene"
        method = f"logistic weights, with scores out of {FOLDS} folds by {unit}"
    by_column = dict(zip(rows.columns, weights.tolist(), strict=True))
    return WeightedSum(by_column, method, sums[labels], sums[~labels])


def _check_spreads(spreads: dict[str, float]) -> None:
    narrowest, *_, widest = sorted(spreads, key=spreads.__getitem__)
    if (ratio := spreads[widest] / spreads[narrowest]) > MOST_UNEQUAL_SPREAD:
        raise DataError(
            f"{widest} is spread {ratio:.0f} times as widely as {narrowest}, so under equal "
            "weights it would decide alone; fit the weights instead"
        )


def _gene_groups(genes: list[str]) -> NDArray[np.intp]:
    names, groups = np.unique(genes, return_inverse=True)
    if (named := np.count_nonzero(names != "")) < FOLDS:
        raise DataError(
            f"fitting weights holds out whole genes, so it needs {FOLDS}, but the variants name "
            f"{named}; give their column with --gene-column, or use --gene or --weights equal"
        )
    return groups


def _fit(
    scores: Floats, labels: NDArray[np.bool_], groups: NDArray[np.intp], seed: int
) -> tuple[Floats, Floats]:
    with needing_extra("scikit-learn", "fitting a sum's weights"):
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import GroupKFold, cross_val_predict

    folds = list(
        GroupKFold(FOLDS, shuffle=True, random_state=seed % 2**32).split(groups, None, groups)
    )
    for fitted_on, _ in folds:
        if np.bincount(labels[fitted_on], minlength=2).min() < MIN_PER_CLASS // 2:
            raise DataError("nearly all of one class lies in a few genes, so none can be held out")
    mean, spread = scores.mean(axis=0), scores.std(axis=0)
    standard = (scores - mean) / spread
    # Balanced, so that a fold's log odds do not depend on its share of pathogenic variants.
    model = LogisticRegression(class_weight="balanced", tol=1e-8, max_iter=1000)
    log_odds = cross_val_predict(model, standard, labels, cv=folds, method="decision_function")
    slopes = model.fit(standard, labels).coef_[0] / spread
    if not (scale := np.abs(slopes).sum()):
        raise DataError("the scores say nothing of the labels")
    # The sum at which the whole set's model gives each variant's out-of-fold log odds.
    return _rounded(slopes / scale), (log_odds - model.intercept_[0] + slopes @ mean) / scale


def _rounded(weights: Floats) -> Floats:
    return np.array([float(f"{weight:.{DIGITS}g}") for weight in weights])
