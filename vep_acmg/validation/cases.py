"""The validation kit's variants: one on, below and above each cut-off of a rule.

This covers the general rule and each gene's, for every consequence that the rule judges, and the
cut-offs of the tools that decide nothing, as far as each tool's range allows. There is also one
variant for each category of a tool, and one on and beside each border of a range of positions. Each
rule has a missense variant inside a splice region, one outside it, and one with no score. The
expected calls are the engine's own; no rule is restated here.

A variant is a value for each of some axes: the tools, and where the change lies. While one axis
steps over a cut-off, the others are held where that step changes the outcome, if it ever does.
"""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import islice, permutations, product
from typing import Final

from msgspec import Struct

from vep_acmg.engine import Engine, GeneCall
from vep_acmg.model import Field
from vep_acmg.rules.computed import rounded
from vep_acmg.rules.conditions import (
    CODING,
    OFFSET,
    REGION,
    RESIDUE,
    Condition,
    InRanges,
    InSpliceRegion,
    Reaches,
)
from vep_acmg.rules.consequences import Kind, terms_of, variety_of
from vep_acmg.rules.scope import for_change
from vep_acmg.rules.tools import SPLICE_TOOL, Categories, Cutoff, Test, Tool
from vep_acmg.scores.bands import Scale
from vep_acmg.scores.layout import ScoreField
from vep_acmg.typed import judge_given

# The term of each kind of consequence, and its amino acids.
CHANGES: Final = {
    Kind.MISSENSE: ("missense_variant", "A/T"),
    Kind.SYNONYMOUS: ("synonymous_variant", "A"),
    Kind.INTRONIC: ("intron_variant", ""),
    Kind.UTR: ("3_prime_UTR_variant", ""),
    Kind.NONCODING: ("non_coding_transcript_exon_variant", ""),
    Kind.INFRAME: ("inframe_insertion", "A/AT"),
    Kind.SINGLE_AA_DELETION: ("inframe_deletion", "A/-"),
    Kind.STOP_LOST: ("stop_lost", "*/Q"),
    Kind.UPSTREAM: ("upstream_gene_variant", ""),
}
_MOST_SETTINGS = 400  # To try for one cut-off.

Values = dict[str, str]  # By axis; empty text for no score.
Probe = tuple[str, dict[str, str]]  # An axis, and the values to step through, by their label.

_REACH = 1000  # Stands in for the end of a range that has none.
_NUDGES = 1000


class Case(Struct):
    """One made-up variant."""

    label: str
    kind: Kind
    transcript: str
    values: Values
    tool: str = ""  # The one whose cut-off this is.

    @property
    def consequence(self) -> str:
        return CHANGES[self.kind][0] + ("&splice_region_variant" if self.values.get(REGION) else "")

    @property
    def hgvsc(self) -> str:
        if CODING not in self.values and OFFSET not in self.values:
            return ""
        offset = f"{int(self.values[OFFSET]):+}" if OFFSET in self.values else ""
        return f"c.{self.values.get(CODING, '100')}{offset}A>G"


class RuleCases:
    """The cases of a gene's rule. `engine` takes scores by tool, which the VCF has in `fields`."""

    def __init__(self, gene: str, engine: Engine, fields: Mapping[str, ScoreField]) -> None:
        self._gene, self._engine, self._fields = gene, engine, fields
        self._rule = rule = engine.policy.rule_for(gene)
        numbered = [t for c in rule.conditions() if isinstance(c, InRanges) for t in c.transcripts]
        self._transcript = min(
            (*rule.transcripts, *numbered, "KIT_TRANSCRIPT"),
            key=lambda each: (each not in numbered, each not in rule.transcripts),
        )

    def cases(self, every_tool: bool) -> Iterator[Case]:
        """The cases. With `every_tool`, also those of tools that are shown but decide nothing."""
        whole = self._engine.policy.rule_for(self._gene)
        for kind, (term, _) in CHANGES.items():
            self._rule = for_change(whole, kind, variety_of(terms_of(term), kind))
            conditions = self._rule.conditions(kind)
            voters = (self._rule.tools[c.tool] for c in conditions if isinstance(c, Reaches))
            conditions += [Reaches(tool.fallback, 1) for tool in voters if tool.fallback]
            if kind is Kind.MISSENSE and self._rule.splicing:  # It guards BP4 in any rule.
                conditions += [Reaches(SPLICE_TOOL, 1), InSpliceRegion()]
            probes = self._probes(conditions, kind)
            options = self._options(probes)
            for axis, steps in probes:
                others = {other: values for other, values in options.items() if other != axis}
                yield from self._best_cases(kind, axis, steps, others)
            if kind is Kind.MISSENSE:
                yield Case("no_scores", kind, self._transcript, {})
            if kind is Kind.MISSENSE and every_tool:
                idle = [Reaches(tool, 1) for tool in self._fields if tool not in options]
                for axis, steps in self._probes(idle, kind):
                    yield from self._step_cases(kind, axis, steps, {})

    def scores(self, case: Case) -> Values:
        """What is written for each tool. A ratio or a sum is written as scores that give it."""
        scores = {t: value for t, value in case.values.items() if t in self._fields and value}
        for tool in [*scores]:
            if parts := self._rule.tools[tool].ratio_of:
                below = scores.setdefault(parts[1], "10")
                scores[parts[0]] = f"{Decimal(scores.pop(tool)) * Decimal(below):f}"
            elif self._rule.tools[tool].sum_of:
                terms = _parts_for(self._rule.tools[tool], scores.pop(tool), self._rule.tools)
                scores |= {part: value for part, value in terms.items() if part != case.tool}
        return scores

    def expected(self, case: Case) -> GeneCall | None:
        """The call on a case, if it is judged."""
        fields = {
            Field.CONSEQUENCE: case.consequence,
            Field.SYMBOL: self._gene,
            Field.FEATURE: case.transcript,
            Field.HGVSC: case.hgvsc,
            Field.RESIDUE: case.values.get(RESIDUE, ""),
            Field.AMINO_ACIDS: CHANGES[case.kind][1],
        }
        # Two tools may be read from one field.
        cells = {self._fields[tool].place: value for tool, value in self.scores(case).items()}
        values = {t: cells[f.place] for t, f in self._fields.items() if f.place in cells}
        return judge_given(self._engine, values, fields)

    def _best_cases(
        self, kind: Kind, axis: str, steps: Mapping[str, str], others: Mapping[str, list[str]]
    ) -> list[Case]:
        """The steps, in the first setting of the other axes that best tells them apart."""
        best: tuple[tuple[bool, int], list[Case]] = (False, -1), []
        for setting in islice(_settings(others), _MOST_SETTINGS):
            cases = self._step_cases(kind, axis, steps, setting)
            decisions = [call.decision if call else None for call in map(self.expected, cases)]
            outcomes = {decision and (decision.status, decision.evidence) for decision in decisions}
            merit = len(outcomes) > 1, any(decision and decision.evidence for decision in decisions)
            if merit > best[0]:
                best = merit, cases
            if all(merit):
                break
        return best[1]

    def _step_cases(
        self, kind: Kind, axis: str, steps: Mapping[str, str], setting: Values
    ) -> list[Case]:
        tool = axis if axis in self._fields else ""
        return [
            Case(f"{axis.strip('()')}:{label}", kind, self._transcript, setting | {axis: v}, tool)
            for label, v in steps.items()
        ]

    def _probes(self, conditions: Sequence[Condition], kind: Kind) -> list[Probe]:
        probes: list[Probe] = []
        for condition, rule in product(conditions, self._rule.alternatives or [self._rule]):
            for axis, border in condition.borders(rule.tools):
                if isinstance(border, int):
                    if axis != OFFSET or kind is Kind.INTRONIC:
                        probes.append((axis, _positions(axis, border)))
                elif axis in self._fields:  # Else no file could supply it.
                    probes.append((axis, _steps(rule.tools[axis], border)))
        return list({repr(probe): probe for probe in probes}.values())

    def _options(self, probes: list[Probe]) -> dict[str, list[str]]:
        """Each axis's values to hold it at, one for each band of a tool's scores."""
        options: dict[str, list[str]] = {}
        for axis, steps in probes:
            options.setdefault(axis, []).extend(steps.values())
        for axis in options.keys() & self._fields:
            scale = Scale(self._rule.tools[axis], self._rule.tests_of(axis))
            by_band = {scale.read(value): value for value in options[axis]}
            ranked = sorted(by_band, key=lambda band: (band.points, band.scores))
            options[axis] = [*(by_band[band] for band in ranked), ""]
        return {axis: list(dict.fromkeys(values)) for axis, values in options.items()}


def _settings(options: Mapping[str, list[str]]) -> Iterator[Values]:
    """The settings of some axes: first those that tip a vote of any size, then every one."""
    quiet = {axis: values[0] for axis, values in options.items()}
    # The axes of position are named in brackets.
    voters = [axis for axis in options if axis != SPLICE_TOOL and axis[0] != "("]
    most_benign, most_pathogenic, absent = 0, -2, -1
    for first, rest in permutations((most_benign, most_pathogenic, absent), 2):
        for count in range(len(voters) + 1):
            yield quiet | {
                t: options[t][first if i < count else rest] for i, t in enumerate(voters)
            }
    for values in product(*options.values()):
        yield dict(zip(options, values, strict=True))


def _positions(axis: str, border: int) -> dict[str, str]:
    if axis == REGION:
        return {"outside": "", "inside": "yes"}
    steps = _around(Decimal(border), 1)
    if axis == OFFSET:
        return {label: value for label, value in steps.items() if int(value) != 0}
    return {label: value for label, value in steps.items() if int(value) > 0}


def _steps(tool: Tool, test: Test) -> dict[str, str]:
    if isinstance(test, Cutoff):
        cutoff = Decimal(repr(test.number)).normalize()
        step = Decimal(10) ** min(int(cutoff.as_tuple().exponent) - 1, -3)
        return _around(cutoff, step, *tool.range)
    ladders = (level.members for _, level in tool.levels if isinstance(level, Categories))
    known = tool.categories or test.members.union(*ladders, {"OTHER"})
    return {name: name for name in sorted(known)}


def _around(
    cutoff: Decimal, step: Decimal | int, low: float = -1e300, high: float = 1e300
) -> dict[str, str]:
    """The values that the range allows, as `below_0.644`, `on_0.644` and `above_0.644`."""
    # Adding `0 * step` gives the value on the cut-off as many decimals as the other two.
    sides = {"below": cutoff - step, "on": cutoff + 0 * step, "above": cutoff + step}
    return {f"{side}_{cutoff:f}": f"{v:f}" for side, v in sides.items() if low <= float(v) <= high}


def _parts_for(tool: Tool, total: str, tools: Mapping[str, Tool]) -> dict[str, str]:
    """Scores for a sum's parts that give `total`, as nearly as the digits that are read allow."""
    weights = {part: Decimal(repr(weight)) for part, weight in tool.sum_of}
    ends = {
        part: [Decimal(repr(max(-_REACH, min(_REACH, end)))) for end in tools[part].range]
        for part in weights
    }
    # Each part starts as far along its own range as the total is along the sum's.
    rising = {part: sorted(ends[part], reverse=weights[part] <= 0) for part in weights}
    low, high = (sum(weights[part] * rising[part][end] for part in weights) for end in (0, 1))
    along = (Decimal(total) - low) / (high - low)
    start = {part: rounded(round(a + along * (b - a), 4)) for part, (a, b) in rising.items()}

    def miss(scores: Mapping[str, Decimal]) -> Decimal:
        return Decimal(total) - sum(weights[part] * scores[part] for part in weights)

    first, *_, last = weights
    step = Decimal(10) ** (max(start[first].adjusted(), 0) - 5) * (1 if along < 0.5 else -1)
    best = start
    for nudge in range(_NUDGES):
        if not miss(best):
            break
        scores = start | {first: rounded(start[first] + nudge * step)}
        scores[last] = rounded(scores[last] + miss(scores) / weights[last])
        if all(ends[part][0] <= score <= ends[part][1] for part, score in scores.items()):
            best = min(best, scores, key=lambda each: abs(miss(each)))
    return {part: f"{score:f}" for part, score in best.items()}
