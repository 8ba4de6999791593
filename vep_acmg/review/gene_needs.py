"""Which genes' own rules need a tool that an inspected file cannot give them."""

from collections.abc import Callable, Iterable

from vep_acmg.config.policy import Policy
from vep_acmg.rules.consequences import Kind
from vep_acmg.rules.rule import Rule
from vep_acmg.rules.words import needs_text
from vep_acmg.scores import requirements
from vep_acmg.scores.layout import Layout


class GeneNeeds:
    """`is_empty` says whether a tool has a field that no missense record fills."""

    def __init__(
        self, layout: Layout, policy: Policy, genes: Iterable[str], is_empty: Callable[[str], bool]
    ) -> None:
        self._layout, self._policy = layout, policy
        self.ruled_genes = [
            gene for gene in sorted(genes) if policy.rule_for(gene) is not policy.default
        ]
        self.unserved = self._unserved_genes(is_empty)

    def genes_needing(self, tool: str) -> list[str]:
        return sorted(gene for genes in self.unserved[tool].values() for gene in genes)

    def beyond_dbnsfp(self) -> dict[str, list[str]]:
        """By tool, the genes whose rules need it for variants that its source, dbNSFP, lacks."""
        genes: dict[str, list[str]] = {}
        for gene in self.ruled_genes:
            for tool in _needed_beyond_dbnsfp(self._policy.rule_for(gene)):
                if tool not in self.unserved and requirements.is_from_dbnsfp(self._layout, tool):
                    genes.setdefault(tool, []).append(gene)
        return dict(sorted(genes.items()))

    def _unserved_genes(self, is_empty: Callable[[str], bool]) -> dict[str, dict[str, list[str]]]:
        """The genes whose rules need a tool that the file lacks, by tool and by what it is for."""
        layout = self._layout
        # A tool for a few genes, or for other consequences, may rightly be empty on these records.
        empty = {tool for tool in requirements.with_cutoffs(layout) if is_empty(tool)}
        unserved: dict[str, dict[str, list[str]]] = {}
        for gene in self.ruled_genes:
            needs = needs_text(self._policy.rule_for(gene))
            parts = {part for tool in needs for part in layout.tools[tool].ratio_of}
            for tool in needs.keys() - parts:
                if tool not in layout.fields or tool in empty:
                    unserved.setdefault(tool, {}).setdefault(needs[tool], []).append(gene)
        return dict(sorted(unserved.items()))


def _needed_beyond_dbnsfp(rule: Rule) -> set[str]:
    """The tools that a rule needs for the kinds of variant that dbNSFP does not list."""
    tools: set[str] = set()
    for each in rule.alternatives or (rule,):
        for kind, clause in each.protein.items():
            if kind not in (Kind.MISSENSE, Kind.STOP_LOST):
                tools.update(clause.needs())
    return tools
