"""Weights that make one score of several, and that score on variants that did not set them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Literal

import numpy as np
from numpy.typing import NDArray

from vep_acmg.errors import DataError
from vep_acmg.stats.bootstrap import Floats
from vep_acmg.stats.calibration import MIN_PER_CLASS, check_sizes, direction
from vep_acmg.stats.rows import LabelledRows

Weighting = Literal["logistic", "equal"]

FOLDS: Final = 5
DIGITS: Final = 3  # Significant ones, of each weight.
# Under equal weights, a score that is spread this much wider than another drowns it.
MOST_UNEQUAL_SPREAD: Final = 3


@dataclass(frozen=True)
class WeightedSum:
    """The weights' sizes add up to about 1, and a higher sum is more pathogenic."""

    weights: dict[str, float]  # By column.
    method: str  # How they were set, in words.
    pathogenic: Floats  # The sums to calibrate on.
    benign: Floats

    def of(self, rows: Sequence[Sequence[float]]) -> Floats:
        weights = [*self.weights.values()]
        return np.asarray(np.reshape(rows, (-1, len(weights))) @ weights)


def weigh(rows: LabelledRows, weighting: Weighting = "logistic", seed: int = 0) -> WeightedSum:
    """Fitted weights flatter the variants that set them, so each sum is then out of fold."""
    # Sorted, so that the rows' order has no effect.
    ordered = sorted(zip(rows.genes, rows.scores, rows.labels, strict=True))
    labels = np.array([label for *_, label in ordered], bool)
    check_sizes(int(labels.sum()), int((~labels).sum()))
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
        groups = np.arange(len(labels)) if rows.gene else _genes([gene for gene, *_ in ordered])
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


def _genes(genes: list[str]) -> NDArray[np.intp]:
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
