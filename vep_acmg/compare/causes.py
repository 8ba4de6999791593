"""The causes of a changed call, between two rules on one input or between two annotated files."""

from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from enum import StrEnum
from functools import cached_property
from itertools import product

from vep_acmg.config.policy import Policy
from vep_acmg.engine import GeneCall
from vep_acmg.errors import UsageError
from vep_acmg.explain.calls import own_policy
from vep_acmg.model import Band, Score
from vep_acmg.rules.conditions import by_own_cutoffs
from vep_acmg.rules.consequences import Kind, kind_of, terms_of
from vep_acmg.rules.notes import Note
from vep_acmg.rules.rule import Rule, same_name
from vep_acmg.rules.tools import LEVELS, SPLICE_TOOL, sum_text
from vep_acmg.scores.bands import Scale
from vep_acmg.shortcuts import cached
from vep_acmg.tags import stored
from vep_acmg.tags.stored import SCORES, StoredTags, points_outcome, tools_of


class Moved(StrEnum):
    """What moved between two annotated files, to change a call."""

    SCORE = "score"
    TRANSCRIPT = "transcript"
    RULE = "rule"
    # The tags say nothing of a gene that is not judged, which may lack either.
    SCORE_OR_TRANSCRIPT = "score or transcript"
    RECORD = "record"
    OTHER = "other"
    UNKNOWN = "unknown"


Cause = tuple[Moved, str]

_UNTIED = {Note.AMBIGUOUS_ALLELE, Note.UNANNOTATED_ALLELE, Note.LIFTED_ALLELE}
_UNTIED_CAUSE = Moved.OTHER, "one file has no annotation that can be tied to this ALT"


def _setting_changes(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    """A text for each setting that both sides have, with different values."""
    shared = (name for name in old if old[name] and new[name])
    return [f"{name} {old[name]} -> {new[name]}" for name in shared if old[name] != new[name]]


def _note_changes(old: Set[str], new: Set[str]) -> Iterator[str]:
    for words, notes in ("now noted", new - old), ("no longer", old - new):
        if notes:
            yield f"{words} {', '.join(sorted(notes))}"


def _unwanted(side: str) -> str:
    return f"the {side} config has `panel_genes_only`, and no rule for this gene"


# Two rules on one input: the reasons come from the two calls.


def reasons_between_rules(old: GeneCall, new: GeneCall) -> list[str]:
    reasons = _setting_changes(_call_settings(old), _call_settings(new))
    old_scores, new_scores = scores_read(old), scores_read(new)
    by_cutoffs = _tools_by_cutoffs(old) & _tools_by_cutoffs(new)
    for tool, was in old_scores.items():
        now = new_scores.get(tool, was)
        if was.text != now.text:
            reasons.append(f"{tool} is read as {was.text or 'missing'} -> {now.text or 'missing'}")
        elif was.band.points != now.band.points and tool in by_cutoffs:
            before, after = points_outcome(was.band.points), points_outcome(now.band.points)
            reasons.append(f"{tool} earns {before} -> {after}")
    reasons += _note_changes(old.decision.notes, new.decision.notes)
    return reasons or ["the rule's conditions differ"]


def reason_for_one_rule(gene: str, other: Policy | None, is_new: bool) -> str:
    """The reason why only the new rule, or only the old, judges an allele in this gene."""
    if other and not other.rule_for(gene).wanted:
        return _unwanted("old" if is_new else "new")
    return f"only the {'new' if is_new else 'old'} rule weighs a score that it has"


def scores_read(call: GeneCall) -> dict[str, Score]:
    """The scores of the tools that a call's rule reads."""
    if not call.shown:
        return {}
    return {
        tool: call.score_row[call.shown[tool]] for tool in sorted(dict(call.decision.case.bands))
    }


def _tools_by_cutoffs(call: GeneCall) -> set[str]:
    return {tool.name for weighing in call.decision.weighings for tool in weighing.calibrations()}


def _call_settings(call: GeneCall) -> dict[str, str]:
    decision = call.decision
    votes = (weighing.clause.consensus for weighing in decision.weighings)
    return {
        "rule": decision.rule,
        "transcript": call.transcript.feature,
        "vote": str(next(filter(None, votes), "")),
        "splicing": "on" if decision.case.rule.splicing else "off",
        "basis": decision.basis,
    }


# Two annotated files: the causes come from the tags and the headers alone.


class AnnotatedFile:
    """An annotated file's tags, and the rule that made them."""

    def __init__(self, name: str, tags: StoredTags) -> None:
        self.name, self.tags, self.provenance = name, tags, tags.provenance
        self.tools = tools_of(tags.columns)

    @cached_property
    def policy(self) -> Policy | None:
        """The file's policy, on the presets as they are now, if it can be rebuilt."""
        with suppress(UsageError):
            return own_policy(self.tags)
        return None

    @cached_property
    def is_exact(self) -> bool:
        return bool(self.policy and self.policy.digest == self.provenance.config_sha256)

    def rule_for(self, entry: Sequence[str]) -> Rule | None:
        names = filter(None, (entry[stored.SYMBOL], entry[stored.GENE_ID]))
        return self.policy.rule_for(*names) if self.policy else None


class GeneEntry:
    """One allele in one gene, as one file's tags have it."""

    def __init__(self, file: AnnotatedFile, entry: Sequence[str]) -> None:
        self.file, self.entry = file, entry
        self.kind, self.rule = kind_of(terms_of(entry[stored.CONSEQUENCE])), file.rule_for(entry)
        self.notes = set(entry[stored.NOTES].split("&")) - {""}
        self.tools = sorted(self.rule.tools_for(self.kind)) if self.rule else file.tools

    def score(self, tool: str) -> tuple[str, str]:
        """A tool's value, and the strength that it earns alone."""
        if tool not in self.file.tools:
            return "", ""
        at = SCORES + 2 * self.file.tools.index(tool)
        return self.entry[at], self.entry[at + 1]


def causes_between_files(old: GeneEntry, new: GeneEntry) -> list[Cause]:
    """All that moved and bears on the call."""
    if (old.notes ^ new.notes) & _UNTIED:  # Such an entry shows no transcript and no score.
        return [_UNTIED_CAUSE]
    tools = sorted({*old.tools, *new.tools})
    found = [
        *((Moved.SCORE, text) for text in _score_changes(old, new, tools)),
        *((Moved.TRANSCRIPT, text) for text in _transcript_changes(old.entry, new.entry)),
        *((Moved.RULE, text) for text in _rule_changes(old, new, tools)),
    ]
    return found or [*_other_causes(old, new)]


def causes_for_one_file(judged: GeneEntry, other: AnnotatedFile, is_new: bool) -> list[Cause]:
    """The causes where both files have the allele, but only one judged it in this gene."""
    side = "old" if is_new else "new"
    scored = [tool for tool in judged.tools if judged.score(tool)[0]]
    if judged.notes & _UNTIED:
        return [_UNTIED_CAUSE]
    if (rule := other.rule_for(judged.entry)) and not rule.wanted:
        return [(Moved.RULE, _unwanted(side))]
    if judged.kind is Kind.MISSENSE or not scored:  # Missense is judged even with no score.
        return [(Moved.TRANSCRIPT, f"the {side} file has no missense in this gene")]
    names = " or ".join(scored)
    read = [tool for tool in scored if not rule or tool in rule.tools_for(judged.kind)]
    if not read:
        return [(Moved.RULE, f"the {side} rule does not weigh {names} here")]
    if set(read).isdisjoint(other.tools):
        return [(Moved.SCORE, f"the {side} file has no field for {names}")]
    return [(Moved.SCORE_OR_TRANSCRIPT, f"the {side} file has no {names} in this gene")]


def _score_changes(old: GeneEntry, new: GeneEntry, tools: list[str]) -> Iterator[str]:
    """The scores that came, went, or crossed a cut-off of either rule."""
    rules = [rule for rule in (old.rule, new.rule) if rule]
    for tool in tools:
        was, now = old.score(tool)[0], new.score(tool)[0]
        # Only missense shows the scores that its rule does not read.
        is_shown = all(each.kind is Kind.MISSENSE or tool in each.tools for each in (old, new))
        if was == now or not is_shown or _is_redefined(old, new, tool):
            continue
        scales = [scale for rule in rules for scale in _scales(rule, tool)]
        crosses = any(_band(scale, was) is not _band(scale, now) for scale in scales)
        if crosses or (not (old.file.is_exact and new.file.is_exact) and _differ(was, now)):
            yield f"{tool} {was or 'missing'} -> {now or 'missing'}"


def _is_redefined(old: GeneEntry, new: GeneEntry, tool: str) -> bool:
    """Whether one config lacks a tool or weights its sum otherwise: a change of rule."""
    if not (old.rule and new.rule):
        return False
    was, now = old.rule.tools.get(tool), new.rule.tools.get(tool)
    return not (was and now) or was.sum_of != now.sum_of


def _differ(was: str, now: str) -> bool:
    try:
        return float(was) != float(now)
    except ValueError:
        return True


def _transcript_changes(old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    """The changes of transcript. A new version counts only if the variant's effect differs."""
    was, now = old[stored.FEATURE], new[stored.FEATURE]
    if was.partition(".")[0] != now.partition(".")[0]:
        yield f"{was or 'none'} -> {now or 'none'}"
    was, now = old[stored.CONSEQUENCE], new[stored.CONSEQUENCE]
    if set(terms_of(was)) != set(terms_of(now)):
        yield f"{was or 'no consequence'} -> {now or 'no consequence'}"
    was, now = (
        each[stored.HGVSP].rpartition(":")[2].replace("%3D", "=").replace("(", "").rstrip(")")
        for each in (old, new)
    )
    if was and now and was != now:
        yield f"{was} -> {now}"


def _rule_changes(old: GeneEntry, new: GeneEntry, tools: list[str]) -> Iterator[str]:
    was, now = old.entry[stored.RULE], new.entry[stored.RULE]
    if not (is_namesake := same_name(was, now)):
        yield f"{was} -> {now}"
    if old.file.provenance.config_sha256 == new.file.provenance.config_sha256:
        return
    first, second = old.rule, new.rule
    if first and second and is_namesake:
        codes = (each.entry[stored.CODE] for each in (old, new) if Note.CAPPED in each.notes)
        yield from _rule_settings_changes(first, second, old.kind, new.kind, next(codes, "")[:3])
    for tool in tools:
        if first and second and not all(_uses_cutoffs(rule, tool) for rule in (first, second)):
            continue
        if first and second and _is_redefined(old, new, tool):
            was, now = (sum_text(r.tools[tool].sum_of) or "a field" for r in (first, second))
            yield f"{tool} is {was} -> {now}"
            continue
        (value, earned), (again, earns) = old.score(tool), new.score(tool)
        moves = [] if _differ(value, again) or earned == earns else [(value, earned, earns)]
        if first and second:
            for text, a, b in product((value, again), _scales(first, tool), _scales(second, tool)):
                x, y = _band(a, text), _band(b, text)
                if x and y and x.points != y.points:
                    moves.insert(0, (text, points_outcome(x.points), points_outcome(y.points)))
        for text, before, after in moves[:1]:
            yield f"{tool} {text} earns {before or 'nothing'} -> {after or 'nothing'}"


@cached(1024)
def _rule_settings_changes(old: Rule, new: Rule, was: Kind, now: Kind, capped: str) -> list[str]:
    """How two rules of one name differ for these consequences, but for their tools' cut-offs.

    `capped` is PP3 or BP4 if that code was capped in either file, and else empty.
    """
    kinds = [was, now]
    strongest = {"PP3": LEVELS["VeryStrong"], "BP4": -LEVELS["VeryStrong"]}.get(capped, 0)
    if Kind.INFRAME in kinds:
        kinds.append(Kind.SINGLE_AA_DELETION)

    def settings(rule: Rule) -> dict[str, str]:
        votes = dict.fromkeys(str(c.consensus) for c in rule.clauses(*kinds) if c.consensus)
        return {
            "vote": " and ".join(votes) or "none",
            "splicing": "on" if rule.splicing else "off",
            "named transcript": " or ".join(rule.transcripts) or "none",
            "max_strength": points_outcome(rule.caps.limit(strongest)),
        }

    def terms(rule: Rule) -> set[object]:
        return {rung[:2] for clause in rule.clauses(*kinds) for rung in clause.pp3 + clause.bp4}

    if found := _setting_changes(settings(old), settings(new)):
        return found
    return ["its conditions differ"] if terms(old) != terms(new) else []


def _other_causes(old: GeneEntry, new: GeneEntry) -> Iterator[Cause]:
    """The causes of last resort, such as a neighbour in the codon or a new release."""
    was, now = old.file.provenance, new.file.provenance
    texts = ["no score, transcript or rule is seen to move", *_note_changes(old.notes, new.notes)]
    if was.version and now.version and was.version != now.version:
        texts.append(f"vep-acmg {was.version} -> {now.version}")
    if was.config_sha256 != now.config_sha256 and not (old.file.is_exact and new.file.is_exact):
        texts.append("the configs differ, and one cannot be rebuilt as it was")
    for text in texts:
        yield Moved.OTHER, text


@cached(1024)
def _uses_cutoffs(rule: Rule, tool: str) -> bool:
    """Whether a rule goes by a tool's own cut-offs, as it does for a splice bar to BP4."""
    return tool in by_own_cutoffs(rule.conditions()) or (tool == SPLICE_TOOL and rule.splicing)


@cached(1024)
def _scales(rule: Rule, tool: str) -> list[Scale]:
    rules = (each for each in rule.alternatives or (rule,) if tool in each.tools)
    return [Scale(each.tools[tool], each.tests_of(tool)) for each in rules]


def _band(scale: Scale, value: str) -> Band | None:
    return scale.combine(frozenset(map(scale.read, value.split("&")))) if value else None
