"""How well tools and a rule do on labelled variants."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final, Literal

import numpy as np

from vep_acmg.rules.bayes import likelihood_ratio
from vep_acmg.rules.tools import SIGNS, Direction, Tool
from vep_acmg.stats.performance import Estimate, Performance, performance, ratio, share
from vep_acmg.stats.rivals import (
    RESAMPLES,
    Rates,
    Rival,
    Vote,
    at_same_yields,
    rates,
    vote_rates,
)
from vep_acmg.stats.variants import Labelled, LabelledVariant

Finding = Literal["met", "unsure", "short"]
Outcome = tuple[bool, int | None]  # Whether a variant is pathogenic, and its points if it has any.
CERTAIN: Final = Estimate(1, 1, 1)
# Among hundreds of small genes, one or two wrong calls would flag many by chance.
MIN_WRONG_CALLS: Final = 3


@dataclass(frozen=True)
class Strength:
    """The variants that got these points, against the likelihood ratio that the points need."""

    points: int
    pathogenic: int
    benign: int
    ratio: Estimate | None
    required: float | None
    finding: Finding | None


@dataclass(frozen=True)
class Result:
    """How a tool or rule did. `missing` and `evidence` count all variants, the rest the scored."""

    missing: float
    evidence: Rates
    performance: Performance | None  # Of PP3 as a yes-or-no call.
    strengths: list[Strength]
    on_pathogenic: Rates | None  # These two are shares of a class, scored or not.
    on_benign: Rates | None


@dataclass(frozen=True)
class GeneResult:
    gene: str
    pathogenic: int
    benign: int
    evidence: Rates
    misleading: list[Direction]


@dataclass(frozen=True)
class Evaluation:
    pathogenic: int
    benign: int
    left_out: dict[str, int]
    fields: dict[str, str]
    ignored: dict[str, str]
    consensus: str
    gene_rules: bool  # Whether some genes have rules of their own.
    rule: Result
    tools: dict[str, Result]
    votes: list[Vote]
    correlations: dict[str, dict[str, float | None]]
    genes: list[GeneResult]
    same_yields: list[Rival]


def evaluate(labelled: Labelled, bootstraps: int = RESAMPLES, seed: int = 0) -> Evaluation:
    variants, tools = labelled.variants, labelled.policy.default.tools
    pathogenic = sum(variant.pathogenic for variant in variants)
    read = [tools[name] for name in labelled.fields]
    return Evaluation(
        pathogenic,
        len(variants) - pathogenic,
        dict(labelled.left_out),
        labelled.fields,
        labelled.ignored,
        str(labelled.policy.consensus) if labelled.policy.default.wanted else "none",
        bool(labelled.policy.gene_names),
        _result((variant.pathogenic, variant.points) for variant in variants),
        {
            tool: _result((variant.pathogenic, variant.tool_points(tool)) for variant in variants)
            for tool in labelled.fields
        },
        vote_rates(variants, labelled.policy.consensus),
        _correlations(variants, read),
        _by_gene(variants),
        at_same_yields(variants, read, bootstraps, seed),
    )


def _result(outcomes: Iterable[Outcome]) -> Result:
    counts = Counter(outcomes)
    scored = _scored(counts)
    pathogenic, benign = _class_sizes(scored)
    strengths = []
    for points in sorted({points or 0 for _, points in scored}, reverse=True):
        found = counts[True, points], counts[False, points]
        estimate = required = finding = None
        if pathogenic and benign:
            estimate = ratio(share(found[0], pathogenic), share(found[1], benign))
            if points:
                required = likelihood_ratio(points)
                finding = _finding(estimate, required)
        strengths.append(Strength(points, *found, estimate, required, finding))
    calls = None
    if pathogenic and benign:
        calls = performance(
            _count_coded(scored, True, 1) / pathogenic,
            1 - _count_coded(scored, False, 1) / benign,
            pathogenic / scored.total(),
        )
    missing = 1 - scored.total() / counts.total()
    on_pathogenic, on_benign = (_class_rates(counts, each) for each in (True, False))
    return Result(missing, _rates(counts), calls, strengths, on_pathogenic, on_benign)


def _class_rates(counts: Counter[Outcome], pathogenic: bool) -> Rates | None:
    of_class = Counter({key: count for key, count in counts.items() if key[0] == pathogenic})
    return _rates(of_class) if of_class else None


def _finding(estimate: Estimate, required: float) -> Finding:
    if estimate.low < required < estimate.high:
        return "unsure"
    is_met = estimate.value >= required if required > 1 else estimate.value < required
    return "met" if is_met else "short"


def _scored(counts: Counter[Outcome]) -> Counter[Outcome]:
    return Counter({key: count for key, count in counts.items() if key[1] is not None})


def _class_sizes(counts: Counter[Outcome]) -> tuple[int, int]:
    pathogenic = sum(count for (is_pathogenic, _), count in counts.items() if is_pathogenic)
    return pathogenic, counts.total() - pathogenic


def _count_coded(counts: Counter[Outcome], pathogenic: bool, sign: int) -> int:
    """How many variants of a class got evidence in a direction."""
    return sum(n for key, n in counts.items() if key[0] == pathogenic and (key[1] or 0) * sign > 0)


def _rates(counts: Counter[Outcome]) -> Rates:
    right = _count_coded(counts, True, 1) + _count_coded(counts, False, -1)
    wrong = _count_coded(counts, True, -1) + _count_coded(counts, False, 1)
    return rates(right, wrong, counts.total())


def _by_gene(variants: Sequence[LabelledVariant]) -> list[GeneResult]:
    """The rule's result in each gene: misleading genes first, then the largest."""
    by_gene: dict[str, Counter[Outcome]] = defaultdict(Counter)
    for variant in variants:
        if variant.gene:
            by_gene[variant.gene][variant.pathogenic, variant.points] += 1
    genes = [
        GeneResult(
            gene,
            *_class_sizes(counts),
            _rates(counts),
            [code for code, sign in SIGNS.items() if _misleads(counts, sign)],
        )
        for gene, counts in by_gene.items()
    ]
    return sorted(genes, key=lambda g: (not g.misleading, -g.pathogenic - g.benign, g.gene))


def _misleads(counts: Counter[Outcome], sign: int) -> bool:
    """Whether a code, at any strength, is with confidence worth less than Supporting."""
    scored = _scored(counts)
    sizes = dict(zip((True, False), _class_sizes(scored), strict=True))
    right, wrong = sign > 0, sign < 0
    if (wrong_calls := _count_coded(scored, wrong, sign)) < MIN_WRONG_CALLS:
        return False
    # With no variant of the right class, suppose that all would have got the code.
    hits = share(_count_coded(scored, right, sign), sizes[right]) if sizes[right] else CERTAIN
    return ratio(hits, share(wrong_calls, sizes[wrong])).high < likelihood_ratio(1)


def _correlations(
    variants: Sequence[LabelledVariant], tools: Sequence[Tool]
) -> dict[str, dict[str, float | None]]:
    """Pearson's r on the variants with both scores, each turned to rise with pathogenicity."""
    columns = {
        tool.name: tool.direction
        * np.array([variant.scores.get(tool.name, np.nan) for variant in variants])
        for tool in tools
        if tool.direction
    }

    def pearson(first: str, second: str) -> float | None:
        pairs = np.array([columns[first], columns[second]])
        pairs = pairs[:, ~np.isnan(pairs).any(axis=0)]
        varies = pairs.shape[1] > 2 and np.ptp(pairs, axis=1).all()
        return float(np.corrcoef(pairs)[0, 1]) if varies else None

    return {first: {second: pearson(first, second) for second in columns} for first in columns}
