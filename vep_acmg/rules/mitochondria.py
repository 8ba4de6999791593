"""The mitochondrial genome has no introns, and the tools were calibrated on nuclear genes."""

from msgspec.structs import replace

from vep_acmg.rules.conditions import by_own_cutoffs
from vep_acmg.rules.rule import Clause, Ladder, Rule

# The names of the reference sequence, and PLINK's number.
_NAMES = ("M", "MT", "Mt", "M_rCRS", "rCRS", "RSRS", "26", "NC_012920", "NC_012920.1", "J01415.2")
CONTIGS = frozenset(
    prefix + spelling
    for prefix in ("", "chr", "Chr", "CHR")
    for name in _NAMES
    for spelling in (name, name.lower(), name.upper())
)


def is_mitochondrial_gene(symbol: str) -> bool:
    return symbol.upper().startswith("MT-")


def without_nuclear_cutoffs(rule: Rule) -> Rule:
    """What is left of a rule: the lab's own tools, and cut-offs written for the gene."""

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
