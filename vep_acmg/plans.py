"""What the engine can work out before it sees a score: a gene's rule, and a plan for applying it.

Few distinct rules and situations occur, so each plan is made once. The file is compiled, with the
C types of plans.pxd.
"""

from msgspec import Struct
from msgspec.structs import replace

from vep_acmg import shortcuts
from vep_acmg.config.policy import Policy
from vep_acmg.model import Field, Gene
from vep_acmg.rules import evidence, findings, scope, transcripts
from vep_acmg.rules.consequences import Kind, Variety
from vep_acmg.rules.rule import Rule
from vep_acmg.rules.tools import SPLICE_TOOL, Test, Tool
from vep_acmg.rules.traits import Traits
from vep_acmg.rules.transcripts import Situation
from vep_acmg.scores.bands import Scale, ValueReader
from vep_acmg.scores.layout import Layout
from vep_acmg.scores.reader import ScoreFileReader, ScoreReader
from vep_acmg.scores.requirements import other_version
from vep_acmg.shortcuts import cached

GENE_NAMES = (Field.SYMBOL, Field.GENE, Field.HGNC)
# A sorted input is done with a gene before it has met this many more rules. The presets have fewer.
_MOST_RULES = 256


class Question(Struct, eq=False):
    """All of a case but what the scores and the entry add to it."""

    rule: Rule  # With the cut-offs for this kind of change.
    situation: Situation
    tools: tuple[str, ...]  # Those whose scores it is given.
    always: bool  # It is answered even for a variant that would not be judged.


class Plan:
    """How one rule is applied in one situation."""

    def __init__(self, rule: Rule, question: Question, reader: ScoreReader) -> None:
        self.rule = rule  # As the config has it.
        self.question = question
        self.situation = question.situation
        self.peers = question.situation.peers
        self.reader = reader
        self.needs_site = question.rule.needs_site or not shortcuts.ARE_ON


class Planner:
    def __init__(self, layout: Layout, policy: Policy, always: bool) -> None:
        self._layout, self._policy, self._always = layout, policy, always
        self.plans = cached(4 * _MOST_RULES)(self._plans)
        self._plans_for_set = cached(4 * _MOST_RULES)(self._new_plans)
        self.on_peer = cached(_MOST_RULES)(self._on_peer)
        self._plan = cached(4 * _MOST_RULES)(self._new_plan)
        self._for_change = cached(_MOST_RULES)(self._new_for_change)
        self._score_reader = cached(_MOST_RULES)(self._new_score_reader)
        self._value_reader = cached(_MOST_RULES)(self._new_value_reader)
        self._rule_by_all_names = cached(_MOST_RULES)(self._find_by_all_names)
        self._other_version = cached(_MOST_RULES)(self._find_other_version)

    def rule_by_ensembl_entry(self, symbol: str, gene_id: str, hgnc: str) -> Rule | None:
        """A gene's rule, where one entry has all its names, as Ensembl's do; or else None."""
        if not gene_id.startswith("ENS"):
            return None
        policy, hgnc = self._policy, _hgnc_id(hgnc)
        if not policy.gene_index.has_any(symbol, gene_id, hgnc):
            return policy.default
        rule = policy.rule_for(symbol, gene_id, hgnc)
        # Two Ensembl genes may share a symbol, and the other's id may be the one with a rule.
        return None if rule is policy.default and symbol in policy.gene_index else rule

    def rule_by_all_entries(self, gene: Gene) -> Rule:
        """A gene's rule, by every name that its entries give it."""
        return self._rule_by_all_names(*{each.joined(GENE_NAMES) for each in gene.transcripts})

    def _find_by_all_names(self, *names: str) -> Rule:
        symbols, ids, hgnc = zip(*[each.rsplit("|", 2) for each in names], strict=True)
        hgnc_ids = {_hgnc_id(each) for each in hgnc if each}
        return self._policy.rule_in_file(max(symbols), set(ids) - {""}, hgnc_ids)

    def _plans(self, rule: Rule, *entries: Traits) -> dict[Traits, Plan]:
        """A plan for each kind of entry that may be the one to judge. Their order plays no part."""
        return self._plans_for_set(rule, frozenset(entries))

    def _new_plans(self, rule: Rule, entries: frozenset[Traits]) -> dict[Traits, Plan]:
        listed = _shortlist(entries, bool(rule.clauses(Kind.UPSTREAM)))
        return {traits: self._plan(rule, situation) for traits, situation in listed.items()}

    def _on_peer(self, plan: Plan, peer: Traits) -> Plan:
        return self._plan(plan.rule, transcripts.situation_on_peer(plan.situation, peer))

    def _new_plan(self, rule: Rule, situation: Situation) -> Plan:
        dialect = self._layout.dialect
        if dialect.coding_only:
            situation = transcripts.among_coding_entries(situation)
        applied, reader, version_notes = self._for_change(rule, situation.kind, situation.variety)
        is_unidentified = rule is self._policy.unidentified
        notes = findings.notes_on_choice(
            situation, rule, is_assumed=dialect.assumed, is_unidentified=is_unidentified
        )
        situation = replace(situation, notes=notes + version_notes)
        question = Question(applied, situation, reader.deciding, self._always)
        return Plan(rule, question, reader)

    def _new_for_change(
        self, rule: Rule, kind: Kind, variety: Variety | None
    ) -> tuple[Rule, ScoreReader, tuple[str, ...]]:
        """The rule for one kind of change, what reads its scores, and notes on their versions."""
        rule = scope.for_change(rule, kind, variety)
        read = frozenset(rule.tools_for(kind))
        # Rules that read the same tools on the same cut-offs share their readers.
        readers = [
            self._value_reader(
                rule.tools[tool], rule.tests_of(tool) if tool in read else frozenset()
            )
            for tool in evidence.tools_shown(read, kind, self._layout.fields)
        ]
        notes = findings.notes_on_versions(rule, kind, self._other_version)
        return rule, self._score_reader(read | {SPLICE_TOOL}, *readers), notes

    def _new_score_reader(self, deciding: frozenset[str], *readers: ValueReader) -> ScoreReader:
        kind = ScoreFileReader if self._layout.lookup else ScoreReader
        by_tool = {each.field.tool: each for each in readers}
        return kind(self._layout, deciding, by_tool, self._policy.default.tools.get(SPLICE_TOOL))

    def _new_value_reader(self, tool: Tool, tests: frozenset[Test]) -> ValueReader:
        field = self._layout.fields[tool.name]
        return ValueReader(field, Scale(tool, tests, field.caps))

    def _find_other_version(self, tool: str) -> str:
        return other_version(self._layout, tool)


@cached(8192)
def _shortlist(entries: frozenset[Traits], upstream: bool) -> dict[Traits, Situation]:
    if not transcripts.may_be_judged(entries, upstream):
        return {}
    return transcripts.shortlist(entries, upstream)


def _hgnc_id(cell: str) -> str:
    """HGNC's id, for which old releases write a bare number."""
    return f"HGNC:{cell}" if cell.isdecimal() else cell
