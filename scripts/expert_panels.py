"""Writes the gene lists of docs/expert-panels.md and expert_panels.tsv, from the preset."""

import re
from collections import defaultdict
from pathlib import Path

from vep_acmg.config.policy import load_policy
from vep_acmg.genetics.gene_names import identify
from vep_acmg.rules.conditions import InResidues, NeedsReview, OnSite, Unchecked
from vep_acmg.rules.consequences import Kind
from vep_acmg.rules.rule import Clause, Rule

PAGE = Path(__file__).resolve().parent.parent / "docs" / "expert-panels.md"
TABLE = PAGE.parent.parent / "vep_acmg" / "config" / "expert_panels.tsv"
MARKER = "<!-- Written by scripts/expert_panels.py from here on. -->\n"


def names(tools: set[str]) -> list[str]:
    return sorted({re.sub("^MaxEntScan_.*", "MaxEntScan", tool) for tool in tools})


def summary(clauses: list[Clause], missense: Clause | None = None) -> str:
    """What the clauses read, and how much of them is left to a person."""
    parts = [part for clause in clauses for part in clause.conditions()]
    needed = set().union(*(clause.needs() for clause in clauses))
    optional = set().union(*(clause.tools() for clause in clauses)) - needed
    wanted = names(needed)
    sites = (part for part in parts if isinstance(part, OnSite))
    wanted += sorted({"residue" if isinstance(part, InResidues) else "HGVSc" for part in sites})
    remarks = []
    if any(isinstance(part, NeedsReview) for part in parts):
        always = all(clause.is_manual for clause in clauses if clause is not missense)
        remarks.append("*manual*" if always or not needed else "*partly manual*")
    if any(isinstance(part, Unchecked) for part in parts):
        remarks.append("*noted*")
    read = ", ".join([*wanted, *(f"({name})" for name in sorted({*names(optional)} - {*wanted}))])
    return "; ".join(filter(None, [read, *remarks])) or "no code"


def needs(rule: Rule) -> str:
    others = [clause for kind, clause in rule.protein.items() if kind is not Kind.MISSENSE]
    cells = [
        summary([rule.protein.get(Kind.MISSENSE, Clause())]),
        summary(list(rule.splice.values()), rule.splice.get(Kind.MISSENSE)),
        summary(others) if others else "",
    ]
    return " | ".join(cells)


def links(genes: list[str], rule: Rule, is_one_of_several: bool) -> list[str]:
    source = rule.specification
    assert source
    if all(gene.startswith("MT-") for gene in genes):
        genes = ["Mitochondrial DNA"]
    which = f" ({rule.name.partition(':')[0]})" if is_one_of_several else ""
    return [f"[{gene}{which}]({source.url})" for gene in genes]


def page() -> str:
    """Genes whose rules have the same needs share a row."""
    policy = load_policy(["clingen-vcep"])
    genes_by_needs = defaultdict(set)
    for specification in policy.specifications.values():
        genes = list(specification.genes)
        rule = policy.rule_for(genes[0])
        for each in rule.alternatives or [rule]:
            genes_by_needs[needs(each)].update(links(genes, each, bool(rule.alternatives)))
    rows = [
        f"| {', '.join(sorted(genes))} | {cells} |\n" for cells, genes in genes_by_needs.items()
    ]
    head = "\n| Genes | Missense | Splicing | Other consequences |\n|---|---|---|---|\n"
    prose = PAGE.read_text(encoding="utf-8").partition(MARKER)[0]
    return prose + MARKER + head + "".join(sorted(rows))


def table() -> str:
    """Less any alias that is another gene's symbol, as RefSeq's RNR1 is."""
    policy = load_policy(["clingen-vcep"])
    rows = []
    for identifier, specification in policy.specifications.items():
        for listed, listing in specification.genes.items():
            gene = policy.gene_index.known(listed)
            names = [gene.symbol, *gene.ids, *gene.former] if gene else []
            names += [n for n in (listed, *listing.aliases) if identify(n) in (gene, None)]
            about = identifier, specification.version, specification.panel
            rows.append("\t".join([" ".join(dict.fromkeys(names)), *about]) + "\n")
    return "# Written by scripts/expert_panels.py.\n" + "".join(sorted(rows))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
    TABLE.write_text(table(), encoding="utf-8")
