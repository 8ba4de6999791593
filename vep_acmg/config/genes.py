"""Which of a config's genes an annotation means, and which genes have a shipped specification."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from vep_acmg.config.schema import Document
from vep_acmg.errors import BadSetting
from vep_acmg.genetics.gene_names import GeneNames, former_owners, identify, is_id, near_symbols
from vep_acmg.model import Transcript
from vep_acmg.rules.precedence import deciding_name, name_rank
from vep_acmg.rules.rule import Specification

MOST_WARNINGS = 20

PANEL_PRESET = "clingen-vcep"
# The preset's genes, known without loading it. scripts/expert_panels.py writes a row for each gene
# of each specification, with all the names that annotators give that gene.
_PANEL_TABLE = Path(__file__).with_name("expert_panels.tsv")
_ROWS = [line.split("\t") for line in _PANEL_TABLE.read_text(encoding="utf-8").splitlines()[1:]]
PANEL_GENES = frozenset(name for row in _ROWS for name in row[0].split())
PANEL_IDENTIFIERS = frozenset(row[1] for row in _ROWS)


def has_expert_panel(symbol: str, gene_id: str) -> bool:
    """Whether the preset has a specification for a gene."""
    return symbol in PANEL_GENES or gene_id in PANEL_GENES


def specifications_for(transcript: Transcript) -> list[Specification]:
    names = {transcript.symbol, transcript.gene_id}
    return [
        Specification(identifier, version, panel)
        for spellings, identifier, version, panel in _ROWS
        if names.intersection(spellings.split())
    ]


def gene_key(name: str) -> str:
    """What a symbol, an HGNC id or an Ensembl id is looked up by."""
    name = name.upper()
    return name.partition(".")[0] if name.startswith("ENSG") else name


def gene_role(name: str) -> str:
    """The role of the column in which a gene is found by this name."""
    if name.startswith("ENSG"):
        return "gene"
    return "hgnc" if name.startswith("HGNC:") else "symbol"


class _Gene(Struct):
    symbol: str  # HGNC's; empty if its table lacks the gene.
    spellings: tuple[str, ...] = ()  # The config's names for it.


class GeneIndex:
    """A config's genes, by the config's names for them and by HGNC's."""

    def __init__(self, aliases: Mapping[str, Sequence[str]]) -> None:
        """Takes each gene that the config names, with its aliases. Those with aliases go first."""
        self._by_name: dict[str, _Gene] = {}
        self._by_hgnc_name: dict[str, _Gene] = {}
        by_symbol: dict[str, _Gene] = {}
        for name, others in aliases.items():
            gene = self._by_name.get(name) or self._gene_for(name, others, by_symbol)
            gene.spellings += (name, *others)
            for each in (name, *others):
                self._by_name.setdefault(each, gene)

    def _gene_for(self, name: str, aliases: Sequence[str], by_symbol: dict[str, _Gene]) -> _Gene:
        if not (known := _identify_listed(name, aliases)):
            return _Gene("")
        gene = by_symbol.setdefault(known.symbol, _Gene(known.symbol))
        for each in (known.symbol, *known.ids, *known.former):
            self._by_hgnc_name.setdefault(each.upper(), gene)
        return gene

    def _find(self, key: str) -> _Gene | None:
        return self._by_name.get(key) or self._by_hgnc_name.get(key)

    def __contains__(self, name: str) -> bool:
        return self._find(gene_key(name)) is not None

    def has_any(self, *names: str) -> bool:
        return any(name in self for name in names)

    def is_known(self, name: str) -> bool:
        """Whether HGNC's table has one of the config's genes."""
        return bool(self._by_name[name].symbol)

    def known(self, name: str) -> GeneNames | None:
        """What HGNC's table says of one of the config's genes."""
        symbol = self._by_name[name].symbol
        return identify(symbol) if symbol else None

    def spellings(self, names: Iterable[str]) -> frozenset[str]:
        """The config's names for the gene that has these."""
        keys = [*map(gene_key, names)]
        found = {key: gene for key in keys if (gene := self._find(key))}
        meant = [gene for gene in found.values() if not gene.symbol]  # Known only by that name.
        in_table = [key for key, gene in found.items() if gene.symbol]
        if name := deciding_name(in_table, keys):
            meant.append(found[name])
        return frozenset().union(*(gene.spellings for gene in meant))

    def warnings(self, names: Iterable[str]) -> Iterator[str]:
        unknown = [name for name in names if not self.is_known(name)]
        for name in unknown[:MOST_WARNINGS]:
            owners = former_owners(name)
            problem = "has named several genes" if owners else "is not in HGNC's table"
            choices = " or ".join(f"'{each}'" for each in owners or near_symbols(name))
            hint = f"; did you mean {choices}?" if choices else ""
            yield (
                f"the config's gene '{name}' {problem}, so its rule applies only where a file "
                f"has that very name{hint}"
            )
        if more := unknown[MOST_WARNINGS:]:
            yield f"{len(more):,} more of the config's genes are not in HGNC's table"


def _identify_listed(name: str, aliases: Sequence[str]) -> GeneNames | None:
    """The gene that a config means. Its ids come first: RefSeq's RNR1 is not HGNC's RNR1."""
    gene = identify(name)
    if not aliases or (gene and not set(gene.ids).isdisjoint(aliases)):
        return gene  # As below, without indexing the table's ids.
    candidates = [*sorted(filter(is_id, (name, *aliases)), key=name_rank), name, *aliases]
    return next(filter(None, map(identify, candidates)), None)


def respelt(entries: Document, earlier: Document) -> Document:
    """A layer's genes under the names that earlier layers gave them, so that they merge."""
    if len(entries) < 2 and not earlier:  # Nothing can clash, so HGNC's table is not read.
        return entries
    spellings: dict[GeneNames | str, list[str]] = {}
    for name in earlier:
        spellings.setdefault(identify(name) or name, []).append(name)
    first: dict[GeneNames | str, str] = {}
    result: Document = {}
    for name, entry in entries.items():
        gene = identify(name) or name
        if first.setdefault(gene, name) != name and entries[first[gene]] != entry:
            raise listed_twice(first[gene], name)
        result |= dict.fromkeys(spellings.get(gene, [name]), entry)
    return result


def listed_twice(first: str, second: str) -> BadSetting:
    problem = f"the same gene as '{first}' is listed twice, with other settings; keep one entry"
    return BadSetting(problem, "genes", second)
