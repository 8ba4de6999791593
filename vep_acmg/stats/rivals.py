"""What a rule is set beside: independent voters, every other vote, and each tool at its yields."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Final

import numpy as np
from numpy.typing import NDArray

from vep_acmg.errors import BadSetting, DataError, UsageError, did_you_mean
from vep_acmg.model import Band, Field
from vep_acmg.readers.variants import gene_of_one_transcript
from vep_acmg.rules.bayes import likelihood_ratio
from vep_acmg.rules.consequences import Kind
from vep_acmg.rules.decision import Case
from vep_acmg.rules.evidence import decide
from vep_acmg.rules.rule import Clause, Consensus, Rule
from vep_acmg.rules.tools import SIGNS, Direction, Tool
from vep_acmg.rules.transcripts import shortlist
from vep_acmg.stats.bootstrap import Floats
from vep_acmg.stats.performance import Estimate, at_least, share
from vep_acmg.stats.variants import Labelled, LabelledVariant

MAX_VOTERS: Final = 5
# More calls improve a rule only if they are right as often as Supporting evidence must be.
COST_OF_WRONG: Final = likelihood_ratio(1)

RESAMPLES: Final = 1000
FEWEST_GENES: Final = 10  # For a bootstrap over genes.


@dataclass(frozen=True)
class Rates:
    """The shares of variants whose code agrees with their label, and whose code does not."""

    right: Estimate
    wrong: Estimate


@dataclass(frozen=True)
class Vote:
    """One side's vote, before conflicts are removed, on the variants with every voter's score.

    `right` is the share of the code's own class that gets it, and `wrong` that of the other.
    """

    code: Direction
    pathogenic: int
    benign: int
    right: float
    wrong: float
    right_if_independent: float
    wrong_if_independent: float


@dataclass(frozen=True)
class RankedRule:
    rank: int
    tools: tuple[str, ...]
    min_votes: int
    ranking: Rates  # On the genes that the rules are ranked on.
    held_out: Rates


def rates(right: int, wrong: int, total: int) -> Rates:
    return Rates(share(right, total), share(wrong, total))


def vote_rates(variants: Sequence[LabelledVariant], consensus: Consensus) -> list[Vote]:
    """Each side's vote. It takes several voters, and both classes with all their scores."""
    tools = consensus.tools
    patterns: dict[bool, Counter[tuple[Band, ...]]] = {True: Counter(), False: Counter()}
    for variant in variants:
        if all(variant.tool_points(tool) is not None for tool in tools):
            patterns[variant.pathogenic][tuple(variant.bands[tool] for tool in tools)] += 1
    if len(tools) < 2 or not all(patterns.values()):
        return []

    def observed_and_expected(pathogenic: bool, sign: int) -> tuple[float, float]:
        counts = patterns[pathogenic]
        ladder = consensus.ladder(sign)
        one_side = Clause(pp3=ladder) if sign > 0 else Clause(bp4=ladder)
        passed, alone = 0, [0] * len(tools)
        for bands, count in counts.items():
            if _evidence(one_side, dict(zip(tools, bands, strict=True))):
                passed += count
            for at, band in enumerate(bands):
                if band.points * sign > 0:
                    alone[at] += count
        total = counts.total()
        return passed / total, at_least(consensus.min_votes, [each / total for each in alone])

    votes = []
    for code, sign in SIGNS.items():
        right, wrong = (observed_and_expected(each, sign) for each in (sign > 0, sign < 0))
        sizes = patterns[True].total(), patterns[False].total()
        votes.append(Vote(code, *sizes, right[0], wrong[0], right[1], wrong[1]))
    return votes


def rank_rules(labelled: Labelled, tools: Sequence[str] = (), seed: int = 0) -> list[RankedRule]:
    """Every allowed m-of-n rule of up to five of the tools, the best first.

    Rules are ranked on half of the genes, and the other half is held out. Splicing and vetoes
    play no part.
    """
    variants = labelled.variants
    tools = _candidates(labelled, tools)
    held_out = _held_out_genes(variants, seed)
    halves = np.array([variant.gene in held_out for variant in variants], int)
    sizes = np.bincount(halves).tolist()
    # Each variant's cell among: ranking and benign, ranking and pathogenic, and the same held out.
    cells = 2 * halves + np.array([variant.pathogenic for variant in variants], int)
    # Which way a vote goes depends only on its tally: `base` for each PP3, and 1 for each BP4.
    base = MAX_VOTERS + 1
    ballots = {}
    for tool in tools:
        points = np.array([variant.tool_points(tool) or 0 for variant in variants])
        ballots[tool] = np.select([points > 0, points < 0], [base, 1])
    directions: dict[tuple[int, int, int], int] = {}

    unranked = []
    for size in range(1, MAX_VOTERS + 1):
        for voters in combinations(tools, size):
            tallies = np.sum([ballots[tool] for tool in voters], axis=0)
            counts = np.bincount(4 * tallies + cells, minlength=4 * base**2).reshape(-1, 2, 2)
            for votes in Consensus.allowed_votes(size):
                coded = np.zeros((3, 2, 2), int)  # By direction (0, 1 or -1), half and class.
                for tally in np.flatnonzero(counts.any(axis=(1, 2))).tolist():
                    if (key := (size, votes, tally)) not in directions:
                        vote = Consensus(voters, votes)
                        example = variants[int(np.argmax(tallies == tally))]
                        clause = Clause(vote.ladder(1), vote.ladder(-1), vote)
                        directions[key] = int(np.sign(_evidence(clause, example.bands)))
                    coded[directions[key]] += counts[tally]
                right = (coded[1, :, 1] + coded[-1, :, 0]).tolist()
                wrong = (coded[1, :, 0] + coded[-1, :, 1]).tolist()
                by_half = list(map(rates, right, wrong, sizes))
                unranked.append((COST_OF_WRONG * wrong[0] - right[0], voters, votes, by_half))
    unranked.sort(key=lambda rule: rule[0])  # Stable, so a tie goes to the fewer tools.
    return [
        RankedRule(rank, voters, votes, *by_half)
        for rank, (_, voters, votes, by_half) in enumerate(unranked, 1)
    ]


def _evidence(clause: Clause, bands: Mapping[str, Band]) -> int:
    """What the annotator gives a plain missense variant under this clause alone."""
    rule = Rule(
        "", {tool: Tool(tool) for tool in clause.tools()}, {Kind.MISSENSE: clause}, splicing=False
    )
    gene = gene_of_one_transcript({Field.CONSEQUENCE: "missense_variant", Field.VOUCHED: "yes"})
    (situation,) = shortlist(gene.traits()).values()
    return decide(Case(rule, situation, tuple(bands.items()))).evidence


def _candidates(labelled: Labelled, spellings: Sequence[str]) -> list[str]:
    try:
        tools = list(dict.fromkeys(map(labelled.policy.names.resolve, spellings)))
    except BadSetting as error:
        raise UsageError(f"--rank: {error}") from None
    for tool in tools:
        if tool not in labelled.fields:
            raise UsageError(f"--rank: no {tool} scores{did_you_mean(tool, labelled.fields)}")
        if labelled.policy.tools[tool].sum_of:
            raise UsageError(f"--rank: {tool} is a sum, and only single tools are ranked")
    return tools or [tool for tool in labelled.fields if not labelled.policy.tools[tool].sum_of]


def _held_out_genes(variants: Sequence[LabelledVariant], seed: int) -> set[str]:
    """Genes with about half of the variants. A gene's variants are alike, so stay together."""
    sizes = Counter(variant.gene for variant in variants)
    if len(sizes) < 2:
        raise DataError("ranking splits the variants by gene, so it needs at least two genes")
    genes = sorted(sizes)
    random.Random(seed).shuffle(genes)
    held_out, lead = set(), 0
    for gene in genes:
        if lead > 0:
            held_out.add(gene)
            lead -= sizes[gene]
        else:
            lead += sizes[gene]
    return held_out


@dataclass(frozen=True)
class Rival:
    """A tool's errors at the rule's yields, as shares of all variants and then of each class."""

    tool: str
    wrong: float
    wrong_on_pathogenic: float
    wrong_on_benign: float
    is_best_single: bool
    # `wrong` less the rule's, for the best single tool and for each sum; None with too few genes.
    excess: Estimate | None


class _Sample:
    """The variants as arrays. A resample is a weight for each: how often its gene was drawn."""

    def __init__(self, variants: Sequence[LabelledVariant]) -> None:
        self.variants = variants
        self.side = np.array([1 if variant.pathogenic else -1 for variant in variants])
        # 1 where the rule is right, -1 where it is wrong, and 0 where it gives no code.
        self.by_rule = self.side * np.sign([variant.points or 0 for variant in variants])
        self._genes = [variant.gene or f" {at}" for at, variant in enumerate(variants)]

    def excess(self, tool: "_MovedTool", resamples: int, seed: int) -> Estimate | None:
        """The tool's share of errors less the rule's, with bounds from a bootstrap over genes."""

        def of(weights: Floats) -> float:
            wrong = sum(tool.errors(weights)) - weights[self.by_rule < 0].sum()
            return float(wrong / weights.sum())

        names, genes = np.unique(self._genes, return_inverse=True)
        if len(names) < FEWEST_GENES:
            return None
        generator, count = np.random.default_rng(seed), len(names)
        draws = (generator.integers(count, size=count) for _ in range(resamples))
        found = [of(np.bincount(draw, minlength=count)[genes].astype(float)) for draw in draws]
        low, high = np.quantile(found, [0.05, 0.95]).tolist()
        return Estimate(of(np.ones(len(genes))), low, high)


class _MovedCutoff:
    """One code's cut-off, moved inwards until its own class gets the code as often as by the rule.

    A variant without one number keeps the code that it has, whose sign is in `kept`.
    """

    def __init__(self, sample: _Sample, sign: int, scores: Floats, kept: NDArray[np.int64]) -> None:
        inwards, is_own, keeps_code = -sign * scores, sample.side == sign, kept == sign
        # The variants of the code's own class and of the other, from the extreme inwards.
        self._own = _ranked(inwards, is_own & ~np.isnan(scores))
        self._other = _ranked(inwards, ~is_own & ~np.isnan(scores))
        self._scores = inwards[self._own]
        self._others_passed = np.searchsorted(inwards[self._other], self._scores, "right")
        # Each variant's part in the yield to reach.
        self._needed = np.where(is_own, (sample.by_rule > 0).astype(float) - keeps_code, 0.0)
        self._always_wrong = np.flatnonzero(~is_own & keeps_code)

    def move(self, weights: Floats) -> tuple[float, float]:
        """The errors, and how far inwards it lies: -inf if not needed, inf if it falls short."""
        errors = float(weights[self._always_wrong].sum())
        if (needed := (weights * self._needed).sum()) <= 0:
            return errors, -np.inf
        last = int(np.searchsorted(np.cumsum(weights[self._own]), needed))
        if last == len(self._own):
            return errors + weights[self._other].sum(), np.inf
        passed = self._other[: self._others_passed[last]]
        return errors + weights[passed].sum(), self._scores[last]


class _MovedTool:
    """A tool with both of its cut-offs moved to the rule's yields."""

    def __init__(self, sample: _Sample, tool: Tool) -> None:
        variants = sample.variants
        scores = tool.direction * np.array([v.scores.get(tool.name, np.nan) for v in variants])
        kept = np.where(np.isnan(scores), np.sign([_points(each, tool) for each in variants]), 0)
        self._cutoffs = [_MovedCutoff(sample, sign, scores, kept) for sign in (-1, 1)]

    def errors(self, weights: Floats) -> list[float]:
        """The errors on the pathogenic variants, which are BP4's, and on the benign ones."""
        return [cutoff.move(weights)[0] for cutoff in self._cutoffs]

    def reaches_yields(self, weights: Floats) -> bool:
        """Whether both yields are reached, by cut-offs that do not cross."""
        depths = [cutoff.move(weights)[1] for cutoff in self._cutoffs]
        return np.inf not in depths and sum(depths) < 0


def _ranked(scores: Floats, among: NDArray[np.bool_]) -> NDArray[np.intp]:
    places = np.flatnonzero(among)
    return places[np.argsort(scores[places])]


def _points(variant: LabelledVariant, tool: Tool) -> int:
    stands_in = tool.fallback and variant.lacks(tool.name)
    return variant.tool_points(tool.fallback if stands_in else tool.name) or 0


def at_same_yields(
    variants: Sequence[LabelledVariant], tools: Sequence[Tool], resamples: int, seed: int
) -> list[Rival]:
    """The tools that can reach both yields, the fewest errors first.

    A laxer rule is right more often and wrong more often, so errors compare only at equal yields.
    """
    if not 100 <= resamples <= 100_000 or seed < 0:
        raise UsageError("bootstraps must number from 100 to 100,000, and the seed be 0 or more")
    sample, everyone = _Sample(variants), np.ones(len(variants))
    sizes = [int((sample.side == side).sum()) for side in (1, -1)]
    if not all(sizes) or not (sample.by_rule > 0).any():
        return []
    moved = {tool: _MovedTool(sample, tool) for tool in tools if tool.direction}
    errors = {t: moved[t].errors(everyone) for t in moved if moved[t].reaches_yields(everyone)}
    ranked = sorted(errors, key=lambda tool: sum(errors[tool]))
    best = next((tool for tool in ranked if not tool.sum_of), None)
    return [
        Rival(
            tool.name,
            wrong=float(sum(errors[tool]) / len(variants)),
            wrong_on_pathogenic=float(errors[tool][0] / sizes[0]),
            wrong_on_benign=float(errors[tool][1] / sizes[1]),
            is_best_single=tool is best,
            excess=sample.excess(moved[tool], resamples, seed)
            if tool is best or tool.sum_of
            else None,
        )
        for tool in ranked
    ]
