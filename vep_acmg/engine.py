"""The route from a record to its calls, which every way in takes: the steps of docs/calls.md.

The engine decides nothing itself. It asks rules/, and since few distinct cases occur, it caches the
answers. The file is compiled, with the C types of engine.pxd; shortcuts.py says how to debug it.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any

from vep_acmg import shortcuts
from vep_acmg._native.cells import CellCache
from vep_acmg._native.scores import ScoreRow
from vep_acmg.config.genes import has_expert_panel
from vep_acmg.config.policy import Policy
from vep_acmg.model import (
    NOTHING,
    Band,
    Field,
    Gene,
    Locus,
    Neighbours,
    Score,
    TaggedNotes,
    Transcript,
    Variant,
)
from vep_acmg.plans import GENE_NAMES, Plan, Planner, Question
from vep_acmg.readers.neighbours import NeighbourReader
from vep_acmg.readers.places import Place
from vep_acmg.readers.split_codons import CodonTrail
from vep_acmg.readers.variants import VariantReader, names_alone
from vep_acmg.rules import evidence, findings, genes, scope, transcripts
from vep_acmg.rules.conditions import Site
from vep_acmg.rules.decision import Case, Decision
from vep_acmg.rules.rule import Rule
from vep_acmg.rules.tools import SPLICE_TOOL
from vep_acmg.rules.traits import Traits, as_configured
from vep_acmg.rules.transcripts import Situation
from vep_acmg.scores.layout import Layout
from vep_acmg.scores.reader import ScoreReader
from vep_acmg.shortcuts import cached

_NONE_NAMED: list[Transcript] = []
_gates_are_on = shortcuts.ARE_ON
_by_gene = attrgetter("gene")


class GeneCall:
    """The call on one allele in one gene."""

    def __init__(
        self,
        gene: str,
        transcript: Transcript,
        decision: Decision,
        score_row: ScoreRow,
        shown: Mapping[str, int],
    ) -> None:
        self.gene = gene  # Its symbol, or else its id.
        self.transcript = transcript  # The one that was judged.
        self.decision = decision
        self.score_row = score_row  # A score for each tool of the layout.
        self.shown = shown  # The tools that were read, and their places in that row.
        self.stronger_on: tuple[str, ...] = ()  # The principal transcripts with the strongest PP3.

    @property
    def scores(self) -> dict[str, Score]:
        return {tool: self.score_row[at] for tool, at in self.shown.items()}

    @property
    def bands(self) -> tuple[Band, ...]:
        """The band of each tool of the layout."""
        return self.score_row.bands(tuple(range(len(self.score_row))))


class AlleleCall:
    """The call on one ALT, and those in each of its judged genes."""

    def __init__(
        self,
        variant: Variant,
        genes: list[GeneCall],
        gene: str,
        decision: Decision,
        without_a_say: tuple[str, ...] = (),
    ) -> None:
        self.variant = variant
        self.genes = genes
        self.gene = gene  # The gene that the decision speaks of.
        self.decision = decision
        self.without_a_say = without_a_say  # The genes that are bystanders or readthroughs.


class Engine:
    """Judges the variants of one input by one config.

    With `always`, a variant gets a decision even if it is not missense and has no score. `also` are
    values besides the scores that the variants are to have their shares of.
    """

    def __init__(
        self, layout: Layout, policy: Policy, always: bool = False, also: Iterable[Place] = ()
    ) -> None:
        self.layout, self.policy = layout, policy
        self._reader = VariantReader(layout.dialects, [*layout.places_by_alt(), *also])
        self._neighbour_reader = NeighbourReader(self.variants, layout.dialect.omits_silent)
        self._has_mane_list = bool(layout.lookup and layout.lookup.has_mane)
        self.trail: CodonTrail | None = None  # Is shown each locus that is judged.
        self._liftover = layout.dialect.liftover
        self._value_keys = [place.name for place in layout.places_read() if place.field < 0]
        self._planner = Planner(layout, policy, always)
        self._plans = self._planner.plans
        self._only_rule = None if policy.gene_names else policy.default
        self._rule_by_first_entry = CellCache(self._planner.rule_by_ensembl_entry, GENE_NAMES)

    def calls(
        self,
        locus: Locus,
        neighbours: Sequence[Locus] = (),
        samples: Sequence[int] | None = None,
        tagged: TaggedNotes | None = None,
    ) -> list[AlleleCall]:
        """The calls on a record's judged ALTs. The rest is for its codon, as in `Neighbours`."""
        calls = []
        variants = self.variants(locus, only_to_judge=True)
        if self.trail is not None:
            self.trail.see(locus, variants)
        nearby = None
        if variants and (neighbours or tagged):
            nearby = Neighbours(self._neighbour_reader.variants(neighbours), samples, tagged)
        variant: Variant
        for variant in variants:
            variant.neighbours = nearby
            if (call := self.judge(variant)) is not None:
                calls.append(call)
        return calls

    def variants(self, locus: Locus, only_to_judge: bool = False) -> list[Variant]:
        """Step 1: find each allele's entries."""
        variants = self._reader.variants(locus, only_to_judge)
        if self._liftover is not None and variants:
            variants = self._liftover.checked(variants, self._value_keys)
        if self._has_mane_list:
            assert self.layout.lookup
            self.layout.lookup.mark(variants)
        return variants

    def judge(self, variant: Variant) -> AlleleCall | None:
        """Steps 2 to 7, for one allele."""
        if variant.readings:
            return self._judge_untied(variant)
        judged: list[GeneCall] = []
        unjudged: list[Situation] = []
        without_a_say: tuple[str, ...] = ()
        gene: Gene
        for gene in variant.genes.values():
            rule = self._rule_for(gene, variant)
            outcome = self._judge_gene(gene, variant, rule, rule.transcripts)
            if isinstance(outcome, GeneCall):
                judged.append(outcome)
            elif outcome is not None:
                if genes.is_bystander(gene, outcome, rule, has_expert_panel):
                    outcome = genes.as_bystander(outcome)
                    without_a_say += (gene.name,)
                unjudged.append(outcome)
        return _combine_genes(variant, judged, unjudged, without_a_say) if judged else None

    def judge_transcript(self, variant: Variant, gene: Gene, transcript: str) -> GeneCall | None:
        """The call on one of a gene's transcripts, as if it were the principal one."""
        outcome = self._judge_gene(gene, variant, self._rule_for(gene, variant), [transcript])
        return outcome if isinstance(outcome, GeneCall) else None

    def _rule_for(self, gene: Gene, variant: Variant) -> Rule:
        """The gene's own rule or the general one, less what was not calibrated for this variant."""
        rule: Rule = (
            self._only_rule
            or self._rule_by_first_entry.of(gene.transcripts[0])
            or self._planner.rule_by_all_entries(gene)
        )
        if _is_mitochondrial(variant.locus.contig):
            rule = _without_nuclear_cutoffs(rule)
        if rule.by_variety and _bars_regulation(variant):
            rule = _without_regulation(rule)
        return rule

    def _judge_gene(
        self, gene: Gene, variant: Variant, rule: Rule, named_ids: Collection[str]
    ) -> GeneCall | Situation | None:
        """Step 2: choose the transcript, and judge it and any other principal ones.

        A gene that is not judged is known by its situation, unless the allele only lies near it.
        """
        named = transcripts.named_in_config(gene, named_ids) if named_ids else _NONE_NAMED
        plans: dict[Traits, Plan] = self._plans(*_rule_and_traits(rule, gene, named))
        if not plans:
            return None
        leading = _having(plans, gene, named)
        if len(leading) > 1:
            leading = transcripts.break_tie(leading)
        plan: Plan = plans[_traits_of(leading[0], named)]
        transcript = leading[0] if len(leading) == 1 else transcripts.as_one(leading)

        first = self._judge_on(transcript, gene, variant, plan)
        if first is None:
            return plan.situation
        if plan.peers:
            peers = [p for p in _having(plan.peers, gene, named) if p not in leading]
            if peers and genes.needs_peers(first.decision):
                return self._with_peers(first, peers, gene, variant, plan, named)
        return first

    def _with_peers(
        self,
        first: GeneCall,
        peers: list[Transcript],
        gene: Gene,
        variant: Variant,
        plan: Plan,
        named: list[Transcript],
    ) -> GeneCall:
        """The call that speaks for a gene that has several principal missense transcripts."""
        calls, decisions = [first], [first.decision]
        for peer in transcripts.other_principals(first.transcript, peers, gene):
            on_peer = self._planner.on_peer(plan, _traits_of(peer, named))
            if (call := self._judge_on(peer, gene, variant, on_peer)) is not None:
                calls.append(call)
                decisions.append(call.decision)
        if len(calls) == 1:
            return first
        at, decision = _across_transcripts(*decisions)
        speaker: GeneCall = calls[at]
        speaker.decision = decision
        if decision.stronger_peer:
            for call in calls:
                if call.decision.evidence == decision.stronger_peer:
                    speaker.stronger_on += (call.transcript.feature,)
        return speaker

    def _judge_on(
        self, transcript: Transcript, gene: Gene, variant: Variant, plan: Plan
    ) -> GeneCall | None:
        """Step 3: read a transcript's scores. Then decide on them."""
        reader: ScoreReader = plan.reader
        scores = reader.read(transcript, gene, variant)
        has_panel = _has_expert_panel.of(transcript)
        notes = scores.notes + findings.notes_on(transcript, gene, variant, plan.rule, has_panel)
        site = findings.site_of(transcript, gene) if plan.needs_site else None
        bands = scores.bands(reader.deciding_places)
        decision = _decide(plan.question, bands, site, notes)
        if decision is None:
            return None
        return GeneCall(gene.name, transcript, decision, scores, reader.places)

    def _judge_untied(self, variant: Variant) -> AlleleCall | None:
        """An allele whose entries are in doubt: the genes in which it might have been judged."""
        calls = {}
        no_scores = ScoreRow((None,) * len(self.layout.fields), NOTHING)
        for reading in variant.readings:
            possible = self.judge(reading)
            judged = {call.gene for call in possible.genes} if possible else set()
            for gene in reading.genes.values():
                rule = self._rule_for(gene, reading)
                for plan in self._plans(rule, *gene.traits()).values():
                    if decision := _for_untied_allele(
                        rule,
                        plan.situation,
                        is_annotated=not variant.is_unannotated,
                        is_lifted=variant.is_lifted,
                        may_be_judged=gene.name in judged or SPLICE_TOOL in self.layout.fields,
                    ):
                        calls[gene.name] = GeneCall(
                            gene.name, names_alone(gene), decision, no_scores, {}
                        )
        named = sorted(calls.values(), key=_by_gene)
        return AlleleCall(variant, named, named[0].gene, named[0].decision) if named else None


@cached(4096)
def _decide(
    question: Question, bands: tuple[Band, ...], site: Site | None, notes: tuple[str, ...]
) -> Decision | None:
    """Steps 4 to 6: apply the cut-offs or take a vote, weigh splicing, and check BP4."""
    by_tool = tuple(zip(question.tools, bands, strict=True))
    case = Case(question.rule, question.situation, by_tool, site or Site(), notes)
    return evidence.decide(case) if question.always or evidence.is_judged(case) else None


def _combine_genes(
    variant: Variant,
    judged: list[GeneCall],
    unjudged: list[Situation],
    without_a_say: tuple[str, ...],
) -> AlleleCall:
    """Step 7: one decision for the allele's overlapping genes."""
    call: GeneCall = judged[0]
    if _gates_are_on and len(judged) == 1 and not unjudged:
        return AlleleCall(variant, judged, call.gene, call.decision)
    with_a_say = judged
    if len(judged) > 1:
        judged.sort(key=_by_gene)
        ignored = genes.readthroughs(
            {each.gene: (each.transcript, each.decision) for each in judged}
        )
        with_a_say = [each for each in judged if each.gene not in ignored]
        if (bystanders := _bystanders(variant, with_a_say)) != with_a_say:
            with_a_say = [each for each in with_a_say if each not in bystanders]
            for call in bystanders:
                unjudged.append(genes.as_bystander(call.decision.case.situation))
        if len(with_a_say) < len(judged):
            without_a_say += (*ignored, *[each.gene for each in bystanders])
    decisions = []
    for call in with_a_say:
        decisions.append(call.decision)
    at, decision, own = _across_genes(tuple(decisions), tuple(unjudged))
    for index, call in enumerate(with_a_say):
        call.decision = own[index]
    call = with_a_say[at]
    return AlleleCall(variant, judged, call.gene, decision, without_a_say)


def _bystanders(variant: Variant, judged: list[GeneCall]) -> list[GeneCall]:
    """The judged genes that count as if they were not."""
    found = []
    for call in judged:
        gene, case = variant.genes[call.gene], call.decision.case
        is_bystander = genes.is_bystander(gene, case.situation, case.rule, has_expert_panel)
        if is_bystander and genes.has_nothing_to_say(call.transcript, call.decision):
            found.append(call)
    return found


def _traits_of(transcript: Transcript, named: list[Transcript]) -> Traits:
    """A transcript's traits, where the config has named these as its gene's principal ones."""
    traits: Traits = transcript.traits
    return _as_configured(traits) if transcript in named else traits


def _rule_and_traits(rule: Rule, gene: Gene, named: list[Transcript]) -> list[Any]:
    """The arguments of `Planner.plans`, less the repeats that stand side by side."""
    arguments: list[Any] = [rule]
    for transcript in gene.transcripts:
        if (traits := _traits_of(transcript, named)) is not arguments[-1]:
            arguments.append(traits)
    return arguments


def _having(wanted: Collection[Traits], gene: Gene, named: list[Transcript]) -> list[Transcript]:
    having = []
    last, is_wanted = None, False
    for transcript in gene.transcripts:
        if (traits := _traits_of(transcript, named)) is not last:
            last, is_wanted = traits, traits in wanted
        if is_wanted:
            having.append(transcript)
    return having


_has_expert_panel = CellCache(has_expert_panel, [Field.SYMBOL, Field.GENE])
_is_mitochondrial = cached(256)(scope.is_mitochondrial_contig)
_without_nuclear_cutoffs = cached(64)(scope.without_nuclear_cutoffs)
_bars_regulation = cached(1)(scope.bars_regulation)
_without_regulation = cached(256)(scope.without_regulation)
_as_configured = cached(1024)(as_configured)
_across_transcripts = cached(2048)(genes.across_transcripts)
_across_genes = cached(2048)(genes.across_genes)
_for_untied_allele = cached(256)(genes.for_untied_allele)
