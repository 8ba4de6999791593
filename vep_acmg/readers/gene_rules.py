"""Which rule a gene follows, by the names that its annotations give it."""

from functools import lru_cache

from vep_acmg.config.policy import Policy
from vep_acmg.model import Field, Gene
from vep_acmg.rules.rule import Rule

NAMES = (Field.SYMBOL, Field.GENE, Field.HGNC)


class GeneRules:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self.of_ensembl_entry = lru_cache(maxsize=16)(self._of_ensembl_entry)
        self._by_all_entries = lru_cache(maxsize=256)(self._of_all_entries)

    def find(self, gene: Gene) -> Rule:
        """An Ensembl entry has all its gene's names; a RefSeq one, in a merged cache, may not."""
        first = gene.rows[0]
        return self.of_ensembl_entry(*[first[field] for field in NAMES]) or self._by_all_entries(
            *{annotation.joined(NAMES) for annotation in gene.rows}
        )

    def _of_ensembl_entry(self, symbol: str, gene: str, hgnc: str) -> Rule | None:
        """None if the gene's other entries must be looked at too."""
        if gene[:3] != "ENS":
            return None
        if not self._policy.gene_index.has_any(symbol, gene, hgnc := _hgnc_id(hgnc)):
            return self._policy.default
        rule = self._policy.rule_for(symbol, gene, hgnc)
        # Two Ensembl genes may share a symbol, and the other's id may be the one with a rule.
        outranked = rule is self._policy.default and symbol in self._policy.gene_index
        return None if outranked else rule

    def _of_all_entries(self, *names: str) -> Rule:
        symbols, ids, hgnc = zip(*[each.rsplit("|", 2) for each in names], strict=True)
        hgnc_ids = {_hgnc_id(each) for each in hgnc if each}
        return self._policy.rule_in_file(max(symbols), set(ids) - {""}, hgnc_ids)


def _hgnc_id(cell: str) -> str:
    """Old releases write a bare number."""
    return f"HGNC:{cell}" if cell.isdecimal() else cell
