"""The table of a call's scores, with what each earns on its own, and the arithmetic of sums."""

import re
from collections.abc import Iterator, Set

from vep_acmg.engine import GeneCall
from vep_acmg.io.sheets import NUMBER, aligned
from vep_acmg.model import Band, Field, State
from vep_acmg.rules.consequences import Kind
from vep_acmg.rules.decision import Decision
from vep_acmg.rules.tools import Tool, sum_text
from vep_acmg.shortcuts import cached
from vep_acmg.tags.stored import points_outcome

_UNUSABLE = {State.MISSING: "no score", State.UNREADABLE: "unreadable", State.UNTIED: "not tied"}


def score_table(call: GeneCall) -> str:
    """The table of scores: what each earns on its own, and by which cut-off."""
    case = call.decision.case
    read, in_a_sum, by_the_rule = _roles_of_tools(call.decision)
    rows = []
    for tool, score in call.scores.items():
        if call.transcript[Field.VOUCHED] and not score.text and tool not in read:
            continue
        standing = _standing(case.rule.tools[tool], score.band)
        if score.band.state is State.UNREADABLE:
            standing = standing[0], _why_unreadable(case.rule.tools[tool], score.text)
        elif tool in in_a_sum and score.band.scores:
            standing = "-", "it counts in the sum, below"
        elif tool in by_the_rule and score.band.scores:
            standing = "-", "the rule has its own, below"
        rows.append([f"{tool}*" if tool in read else tool, score.text or "-", *standing])
    if case.situation.kind is Kind.MISSENSE:
        rows += [[f"{tool}*", "-", "not in the file", ""] for tool in sorted(read - {*call.shown})]
    rows.sort(key=lambda row: not row[0].endswith("*"))
    table = aligned([["Tool", "Score", "On its own", "Cut-offs"], *rows], left=4)
    return f"{table}\n* read by the rule"


def sums_text(call: GeneCall) -> Iterator[str]:
    """The arithmetic of each sum of scores that the rule reads."""
    scores = call.scores
    for name, band in call.decision.case.bands:
        if band.scores and (weights := call.decision.case.rule.tools[name].sum_of):
            terms = sum_text((f"{t} {scores[t].text.replace('&', '/')}", w) for t, w in weights)
            yield f"{name}: {terms} = {scores[name].text.replace('&', ' to ')}."


@cached(8192)
def _roles_of_tools(decision: Decision) -> tuple[Set[str], Set[str], Set[str]]:
    """The tools that the rule reads, those only in a sum, and those it has cut-offs for."""
    case, weighings = decision.case, decision.weighings
    read = case.rule.tools_for(case.situation.kind)
    by_own_cutoffs = {tool.name for weighing in weighings for tool in weighing.calibrations()}
    by_the_rule = {tool for each in weighings for tool in each.clause.tools()} - by_own_cutoffs
    parts = {part for tool in read for part, _ in case.rule.tools[tool].sum_of}
    return read, parts - by_own_cutoffs, by_the_rule


def _why_unreadable(tool: Tool, text: str) -> str:
    if tool.categories:
        return f"not one of {', '.join(sorted(tool.categories))}"
    candidates = text.split("&")
    if not all(re.fullmatch(NUMBER, each.removeprefix("+")) for each in candidates):
        return "not a number"
    low, high = tool.range
    if not all(low <= float(each) <= high for each in candidates):
        return f"outside the range {low:g} to {high:g}"
    if tool.rests_on:
        return "a score that it is computed from is unreadable"
    return "its field is declared Integer, so it may have lost its decimals"


@cached(256)
def _standing(tool: Tool, band: Band) -> tuple[str, str]:
    """What a score earns by its tool's cut-offs, and the nearest of those."""
    if band.state in _UNUSABLE:
        return _UNUSABLE[band.state], ""
    if not tool.levels:
        return "-", "none for this kind of variant" if tool.uncalibrated else "none of its own"
    tests, points = dict(tool.levels), band.points
    if not points:
        weakest_bp4 = max((p for p in tests if p < 0), default=0)
        weakest_pp3 = min((p for p in tests if p > 0), default=0)
        nearest = weakest_bp4, weakest_pp3
        return "none", "; ".join(f"{points_outcome(p)[:3]} needs {tests[p]}" for p in nearest if p)
    stronger = min((p for p in tests if p / points > 1), key=abs, default=0)
    parts = [str(tests[points])] if points in tests else []
    if all(abs(tool.points(score)) > abs(points) for score in band.scores):
        parts.append("the most that this field can earn")
    elif stronger:
        parts.append(f"{points_outcome(stronger)} needs {tests[stronger]}")
    return points_outcome(points), "; ".join(parts)
