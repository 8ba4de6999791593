"""What the cut-offs were calibrated for, and what is left of a rule outside that.

The published cut-offs are for missense changes in nuclear genes. A few tools have others, for one
variety of change. An expert panel's specification outranks them all in its own genes.
"""

from msgspec.structs import replace

from vep_acmg.genetics.genome import MITOCHONDRIAL_CONTIGS
from vep_acmg.model import Variant
from vep_acmg.rules.conditions import by_own_cutoffs
from vep_acmg.rules.consequences import CODING, Kind, Variety
from vep_acmg.rules.rule import Clause, Ladder, Rule
from vep_acmg.rules.tools import Tool

# NCBI's symbols for the mitochondrial proteins, which RefSeq's annotations use.
_MITOCHONDRIAL_AT_NCBI = (
    *("ATP6", "ATP8", "COX1", "COX2", "COX3", "CYTB"),
    *("ND1", "ND2", "ND3", "ND4", "ND4L", "ND5", "ND6"),
)


def is_mitochondrial_contig(contig: str) -> bool:
    """Whether a record's genes are mitochondrial, and so go `without_nuclear_cutoffs`."""
    return contig in MITOCHONDRIAL_CONTIGS


def is_mitochondrial_gene(symbol: str) -> bool:
    """Whether a gene is mitochondrial, where there is only its name to go by."""
    return symbol.upper().startswith("MT-") or symbol.upper() in _MITOCHONDRIAL_AT_NCBI


def without_nuclear_cutoffs(rule: Rule) -> Rule:
    """The rule for a mitochondrial gene: the lab's own tools, and cut-offs written for the gene.

    Nothing is left of splicing, since the mitochondrial genome has no introns.
    """

    def kept(ladder: Ladder) -> Ladder:
        return tuple(
            rung
            for rung in ladder
            if not any(rule.tools[tool].nuclear for tool in by_own_cutoffs(rung.condition.walk()))
        )

    protein = {}
    for kind, clause in rule.protein.items():
        pp3, bp4 = kept(clause.pp3), kept(clause.bp4)
        protein[kind] = replace(clause, pp3=pp3, bp4=bp4) if pp3 or bp4 else Clause()
    return replace(
        rule,
        tools={n: replace(t, levels=()) if t.nuclear else t for n, t in rule.tools.items()},
        protein=protein,
        by_variety={},
        splice={},
        splicing=False,
        alternatives=tuple(map(without_nuclear_cutoffs, rule.alternatives)),
        mitochondrial=True,
    )


def for_change(rule: Rule, kind: Kind, variety: Variety | None) -> Rule:
    """The rule for one change: with its variety's cut-offs and clause, and none for missense."""
    if kind is Kind.MISSENSE:
        return rule
    protein = rule.protein
    if variety and variety in rule.by_variety:
        protein = dict.fromkeys(variety.kinds, rule.by_variety[variety]) | dict(protein)
    own = replace(rule, protein=protein, by_variety={}) if rule.by_variety else rule
    read = (rule.tools[name] for name in own.tools_for(kind))
    changed = {
        tool.name: _calibrated_for(tool, variety) for tool in read if _is_for_missense(tool, rule)
    }
    if kind is Kind.NULL:
        shown = (changed.get(name, rule.tools[name]) for name in own.tools_for(kind))
        changed |= {tool.name: _without_bp4(tool) for tool in shown}
    if not changed:
        return own
    alternatives = tuple(for_change(each, kind, variety) for each in rule.alternatives)
    return replace(own, tools={**rule.tools, **changed}, alternatives=alternatives)


def _without_bp4(tool: Tool) -> Tool:
    """The tool for a null variant, of which a low score is no evidence that it is benign."""
    return replace(tool, levels=tuple(level for level in tool.levels if level[0] > 0))


def _is_for_missense(tool: Tool, rule: Rule) -> bool:
    """Whether the tool's plain cut-offs serve missense changes only.

    A lab's own tool's do if the rule goes by them for missense, and never for splicing.
    """
    if tool.for_missense:
        return True
    if any(tool.name in by_own_cutoffs(clause.conditions()) for clause in rule.splice.values()):
        return False
    return tool.name in by_own_cutoffs(rule.protein.get(Kind.MISSENSE, Clause()).conditions())


def _calibrated_for(tool: Tool, variety: Variety | None) -> Tool:
    """The tool with its cut-offs for this variety of change, or with none."""
    bare = replace(tool, levels=(), source="", citation="", uncalibrated=bool(tool.levels))
    return next((calibrated for each, calibrated in tool.varieties if each is variety), bare)


def bars_regulation(variant: Variant) -> bool:
    """Whether a regulatory score may be about something else: the allele is coding somewhere.

    A tool such as CADD scores the allele's worst effect, on any transcript of any gene.
    """
    return any(each.kind in CODING for gene in variant.genes.values() for each in gene.traits())


def without_regulation(rule: Rule) -> Rule:
    """The rule without its clause for 5' regulatory variants."""
    if Variety.FIVE_PRIME not in rule.by_variety:
        return rule
    kept = dict(rule.by_variety)
    del kept[Variety.FIVE_PRIME]
    return replace(rule, by_variety=kept)


def lacking_cutoffs(rule: Rule) -> list[str]:
    """The tools whose missense cut-offs the rule asks for, on a change that they do not serve."""
    lacking = set()
    for kind in {*rule.protein, *rule.splice} - {Kind.MISSENSE}:
        rules = [for_change(rule, kind, each) for each in Variety if kind in each.kinds]
        rules = rules or [for_change(rule, kind, None)]
        for tool in by_own_cutoffs(replace(rule, by_variety={}).conditions(kind)):
            if all(each.tools[tool].uncalibrated for each in rules):
                lacking.add(tool)
    return sorted(lacking)
