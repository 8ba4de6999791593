"""A whole config, resolved: the general rule, and the rule for each gene."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cached_property
from itertools import chain, islice
from os import PathLike, fspath
from typing import TYPE_CHECKING

from msgspec.structs import replace

from vep_acmg.config.build import RuleBuilder
from vep_acmg.config.genes import (
    MOST_WARNINGS,
    PANEL_IDENTIFIERS,
    PANEL_PRESET,
    GeneIndex,
    gene_role,
    listed_twice,
)
from vep_acmg.config.load import OPTIONS, Layer, MergedConfig, files_of, read_layers
from vep_acmg.config.schema import (
    ConfigSection,
    Document,
    GeneSection,
    SpecificationSection,
    SpecifiedGene,
    convert,
)
from vep_acmg.errors import BadSetting, UsageError, did_you_mean, under
from vep_acmg.rules import precedence
from vep_acmg.rules.rule import Consensus, Rule, Specification
from vep_acmg.rules.scope import lacking_cutoffs
from vep_acmg.shortcuts import cached

if TYPE_CHECKING:
    from vep_acmg.config.verified import FilledChecklist

_UNCHANGED = GeneSection()


def load_policy(
    configs: Iterable[str | PathLike[str]] = (),
    tools: Sequence[str] | None = None,
    consensus: str | None = None,
    scores: Iterable[str] = (),
    mane: str | None = None,
) -> "Policy":
    """The policy of presets and files in order, then the options; `consensus` is like `2-of-3`."""
    layers = read_layers(["default", *(fspath(config) for config in configs)])
    vote = None if consensus is None else parse_vote(consensus)
    options: Document = {}
    if tools is not None:
        options |= {"tools": list(tools), "min_votes": precedence.majority(len(tools))}
    if vote:
        options["min_votes"] = vote[0]
        chosen = tools or Policy(layers).consensus.tools
        if len(chosen) != vote[1]:
            raise UsageError(
                f"--consensus {consensus} needs {vote[1]} tools, but the chosen ones are "
                f"{', '.join(chosen)}; name them with --tools"
            )
    policy = Policy([*layers, Layer(OPTIONS, {"consensus": options})] if options else layers)
    policy.files = files_of(layers, scores, mane)
    return policy


def parse_vote(text: str) -> tuple[int, int]:
    """The m and n of `--consensus`."""
    if not (vote := re.fullmatch(r"(\d{1,3})[-_ ]?(?:of|/)[-_ ]?(\d{1,3})", text.lower())):
        raise UsageError(f"--consensus: expected M-of-N, such as 2-of-3, got '{text}'")
    return int(vote[1]), int(vote[2])


class Policy(MergedConfig):
    """A merged config, with the rules that it gives to genes."""

    def __init__(self, layers: Iterable[Layer]) -> None:
        super().__init__(layers)
        self._config = config = convert(self._document, ConfigSection)
        self.tools, self.genes = config.tools, config.genes
        self.specifications = config.specifications

        # From each name of a gene to its specifications, and its first name in each.
        self._listed: dict[str, dict[str, str]] = {}
        aliases: dict[str, list[str]] = {}
        for identifier, specification in self.specifications.items():
            for gene, listing in specification.genes.items():
                aliases.setdefault(gene, []).extend(listing.aliases)
                for name in (gene, *listing.aliases):
                    self._listed.setdefault(name, {})[identifier] = gene
        self.gene_names = dict.fromkeys([*self.genes, *self._listed]).keys()
        unlisted = [gene for gene in self.genes if gene not in self._listed]
        self.gene_index = GeneIndex(aliases | dict.fromkeys(unlisted, ()))
        unknown = (gene for gene in unlisted if not self.gene_index.is_known(gene))
        self._unknown_roles = set(map(gene_role, unknown))
        self._rule_for = cached(256)(self._build_rule)

        with self._blaming():
            default = convert(self._layers[0].data, ConfigSection)
            self._builder = RuleBuilder(config, default, self.names)
            self.consensus = self._builder.general_consensus
            self.default = self._builder.build("default", _UNCHANGED)
            if config.panel_genes_only and not self.gene_names:
                raise BadSetting("no gene has a rule; add the panels' preset", "panel_genes_only")
        self.unidentified = precedence.for_unidentified_gene(self.default)
        self.default.wanted = not config.panel_genes_only
        # A preset's rules are built when a gene is met, to start quickly; a user's, at once.
        self._check(layer.data for layer in self._layers if not layer.preset)

    def rule_for(self, *names: str) -> Rule:
        """The rule for a gene, given any of its symbols and ids. An id outranks a symbol."""
        known = self.gene_index.spellings(names)
        return self._rule_for(known) if known else self.default

    def rule_in_file(self, symbol: str, ids: set[str], hgnc_ids: set[str]) -> Rule:
        """The rule for a gene in a file, whose names may be too few to tell which gene it is."""
        rule = self.rule_for(symbol, *ids, *hgnc_ids)
        if rule is self.default and precedence.cannot_be_identified(
            ids,
            hgnc_ids,
            by_ensembl_id="gene" in self._unknown_roles,
            by_hgnc_id="hgnc" in self._unknown_roles,
        ):
            return self.unidentified
        return rule

    def named_genes(self) -> list[str]:
        """The genes that have a rule, each as the config or its specification lists it."""
        specified = (gene for each in self.specifications.values() for gene in each.genes)
        return list(dict.fromkeys([*self.genes, *specified]))

    @cached_property
    def genes_by_transcript(self) -> dict[str, list[str]]:
        """The genes for which the config names each transcript, by its id without a version."""
        named = [(gene, own.transcript) for gene, own in self.genes.items()]
        for specification in self.specifications.values():
            named += [(gene, each.transcript) for gene, each in specification.genes.items()]
        genes: dict[str, list[str]] = {}
        for gene, transcripts in named:
            for transcript in transcripts or ():
                genes.setdefault(transcript.partition(".")[0], []).append(gene)
        return genes

    @property
    def registry_date(self) -> date | None:
        """The day on which the specifications were those of ClinGen's registry."""
        day = self._config.registry_date
        return date.fromisoformat(day) if day else None

    @property
    def dropped(self) -> set[str]:
        """The specifications that one layer has and a later one drops."""
        written = {key for layer in self._layers for key in layer.data.get("specifications", ())}
        return written - self.specifications.keys()

    @cached_property
    def checklist(self) -> "FilledChecklist | None":
        """The file that `verified` names, which is read when it is first needed."""
        if not self.files.verified:
            return None
        from vep_acmg.config.verified import FilledChecklist  # Most runs start without it.

        return FilledChecklist(self.files.verified, self)

    def without_checklist(self) -> "Policy":
        """This policy, for a command that must work whatever has become of the checklist."""
        self.files = self.files._replace(verified=None)
        return self

    @cached_property
    def warnings(self) -> list[str]:
        """What loads, but may not be what was meant."""
        written = [gene for gene, own in self.genes.items() if own.protein() or own.splicing]
        written += [
            gene
            for identifier, panel in self.specifications.items()
            if panel != self._shipped.get(identifier)
            for gene in panel.genes
        ]
        genes = dict.fromkeys(self.gene_index.spellings([gene]) for gene in written)
        lacking = (
            f"the cut-offs of {', '.join(tools)} are for missense, so they give no code where the "
            f"rule {rule.name} asks for them on another kind of variant"
            for rule in chain([self.default], map(self._rule_for, genes))
            if (tools := lacking_cutoffs(rule))
        )
        found = [*self.gene_index.warnings(self.named_genes()), *islice(lacking, MOST_WARNINGS)]
        return [*found, *self.checklist.warnings()] if self.checklist else found

    def check(self) -> None:
        """Builds every rule, to find its faults."""
        self._check([self._document])

    def _check(self, layers: Iterable[Document]) -> None:
        with self._blaming():
            for layer in layers:
                for identifier in layer.get("specifications", ()):
                    if identifier in self.specifications:
                        self._specified(identifier, "", _UNCHANGED, "")
                for gene in layer.get("genes", ()):
                    self.rule_for(gene)
            for consensus, keys in self._votes:
                rule = self.rule_for(*keys[1:])
                if bare := [tool for tool in consensus.tools if not rule.tools[tool].levels]:
                    raise BadSetting(f"{bare[0]} has no cut-offs to vote by", *keys, "consensus")

    def chosen_tools(
        self, only_missense: bool = False, beyond_general_vote: bool = False
    ) -> list[str]:
        """The tools that a file must have. A specification's tools are not among them."""
        has_general_vote = self.default.wanted and not beyond_general_vote
        votes = self._votes if has_general_vote else self._votes[1:]
        chosen = [tool for consensus, _ in votes for tool in consensus.tools]
        if not only_missense:
            chosen += filter(None, self._config.tool_for.values())
        # A sum's parts go before it, so that the one that is lacking is named.
        return list(dict.fromkeys(t for c in chosen for t in (*self.default.tools[c].rests_on, c)))

    @cached_property
    def _shipped(self) -> dict[str, SpecificationSection]:
        """The specifications as a preset has them. A copy of one is still held against it."""
        shipped: Document = {}
        for layer in self._layers:
            if layer.preset:
                shipped |= layer.data.get("specifications", {})
        loaded = convert({"specifications": shipped}, ConfigSection).specifications
        if (self.specifications.keys() - loaded) & PANEL_IDENTIFIERS:
            return load_policy([PANEL_PRESET]).specifications | loaded
        return loaded

    @cached_property
    def _votes(self) -> list[tuple[Consensus, tuple[str, ...]]]:
        """The general vote and then the genes' own, each with its keys in the config."""
        return [(self.consensus, ())] + [
            (self._builder.consensus(own.consensus), ("genes", gene))
            for gene, own in self.genes.items()
            if own.consensus
        ]

    def _build_rule(self, names: frozenset[str]) -> Rule:
        listed = {k: v for name in sorted(names) for k, v in self._listed.get(name, {}).items()}
        keys = [name for name in names if name in self.genes]
        if len(keys) > 1:
            keys = [name for name in self.genes if name in names]  # In the config's order.
        with self._blaming():
            if others := [key for key in keys[1:] if self.genes[key] != self.genes[keys[0]]]:
                raise listed_twice(keys[0], others[0])
            key, own = (keys[0], self.genes[keys[0]]) if keys else ("", _UNCHANGED)
            listed = self._choose(listed, key, own.specification)
            if not listed:
                with under("genes", key):
                    rule = self._builder.build(f"gene:{key}", own)
                return replace(rule, transcripts=tuple(own.transcript or ()), gene=key)
            rules = [self._specified(each, listed[each], own, key) for each in sorted(listed)]
        return precedence.for_several_specifications(rules)

    def _choose(self, listed: dict[str, str], gene: str, choice: str) -> dict[str, str]:
        """The specifications that a gene follows: the one that the lab chose, or all it is in."""
        if not choice:
            return listed
        if choice == "none":
            return {}
        if choice not in self.specifications:
            problem = f"'{choice}' is not loaded{did_you_mean(choice, listed or ['none'])}"
            raise BadSetting(problem, "genes", gene, "specification")
        return {choice: listed.get(choice, "")}

    def _specified(self, identifier: str, listed_as: str, own: GeneSection, gene: str) -> Rule:
        panel = self.specifications[identifier]
        shipped = self._shipped.get(identifier, panel)
        has_own = not own.same_rule(_UNCHANGED)
        name = f"gene:{gene}" if has_own else f"{identifier}:{panel.version}".removesuffix(":")
        keys = ("specifications", identifier) if own == _UNCHANGED else ("genes", gene)
        with under(*keys):
            rule = self._builder.build(name, own, panel, shipped)
        listing = panel.genes.get(listed_as, SpecifiedGene())
        transcripts = precedence.setting_in_force(
            specification=listing.transcript, gene=own.transcript
        )
        modified = has_own or not panel.same_rule(shipped)
        about = panel.version, panel.panel, panel.url, panel.note
        lost_splicing = bool(panel.splicing) and not rule.splicing
        source = Specification(identifier, *about, modified, listing.unchecked, lost_splicing)
        return replace(
            rule, specification=source, gene=listed_as or gene, transcripts=tuple(transcripts or ())
        )
