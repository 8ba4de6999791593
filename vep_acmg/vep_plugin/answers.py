"""What the VEP plugin is told: which columns to send, and each transcript's call.

The plugin first offers its columns. A request is then a line with contig, POS, REF, ALT, a table
like CSQ of the entries that VEP prints, another of those that it leaves out, and INFO tags. The
answer is a table of calls for the printed entries, with an empty row for one that is not judged.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from vep_acmg import __version__, shortcuts
from vep_acmg.config.policy import Policy
from vep_acmg.engine import Engine, GeneCall
from vep_acmg.errors import DataError, UsageError
from vep_acmg.genetics.identity import unversioned
from vep_acmg.io.source import open_source
from vep_acmg.model import Gene, GivenLocus, Transcript, Variant
from vep_acmg.readers.dialects import table_dialect
from vep_acmg.readers.header import Header, info_tag
from vep_acmg.readers.places import column_places, custom_mismatch, info_place
from vep_acmg.rules.consequences import Kind, terms_for
from vep_acmg.rules.decision import Decision, Status
from vep_acmg.rules.evidence import kinds_judged_without_scores
from vep_acmg.rules.genes import beside, despite_hidden, hides_its_splicing
from vep_acmg.rules.ties import tie_to_the_only_alt
from vep_acmg.scores.files import open_lookup
from vep_acmg.scores.layout import Layout
from vep_acmg.scores.requirements import MissingTool, check_requirements
from vep_acmg.tags.writer import cells_of, general_rule

TABLE = "CSQ"

PREFIX = "ACMG_TX_"  # Not the INFO tags' names, which `bcftools +split-vep` would overwrite.
_FIELDS = {
    "CODE": "PP3 or BP4 on this transcript, with its strength",
    "POINTS": "The code's points; 0 where there is no code",
    "STATUS": f"One of {', '.join(reversed(Status))}",
    "RULE": "The rule that was applied",
    "BASIS": "protein or splice",
    "VOTES": "The tools' votes: PP3/BP4/indeterminate/missing",
    "NOTES": "Why evidence was withheld, or what to check",
    "PICK": "1 on the transcript that speaks for the gene",
}


class Custom(Struct):
    """One --custom option, under VEP's names for its parts."""

    short_name: str
    file: str
    format: str
    type: str
    fields: list[str]
    summary_stats: list[str]

    def declarations(self) -> Iterator[tuple[str, str]]:
        """Each column, described as in VEP's VCF, which may tell the parts of a packed value."""
        name, file = self.short_name, Path(self.file).name
        yield name, f'Description="{file}"'
        for statistic in self.summary_stats:
            yield f"{name}_{statistic}", f'Description="{statistic} data from {file}"'
        described = self._descriptions() if self.fields else {}
        for key in self.fields:
            yield f"{name}_{key}", f'Description="{key} field from {file}" {described.get(key, "")}'

    def _descriptions(self) -> dict[str, str]:
        if Path(self.file).is_file():
            with suppress(DataError), open_source(self.file) as source:
                return {tag.key: tag.line for tag in Header(source.header).tags}
        return {}


class Offer(Struct):
    """What the plugin says of VEP's run, in place of the header that `annotate` would read."""

    protocol: int
    described: list[str]  # The columns that every entry starts with.
    offered: list[str]  # Those of VEP and its plugins that may hold scores.
    custom: list[Custom]
    info: list[str]  # The input's ##INFO lines.
    output_format: str
    polyphen_analysis: str
    coding_only: bool
    assembly: str

    def agree(self, policy: Policy) -> tuple[list[str], Layout]:
        """The columns to send after the described ones, and the layout of such entries."""
        custom = dict(column for source in self.custom for column in source.declarations())
        offered = [n for n in dict.fromkeys([*self.offered, *custom]) if n not in self.described]
        lookup = open_lookup(policy, Header(f'##VEP="" assembly="{self.assembly}"'.encode()))
        layout = self._layout(offered, custom, policy).with_files(lookup)
        try:
            check_requirements(layout, policy)
        except MissingTool as error:  # VEP has no such options; they are the plugin's parameters.
            advice = error.advice.replace("add `--tools ", "give this plugin `tools=")
            error.advice = advice.replace("--scores", "this plugin's `scores=FILE`")
            raise
        read = {place.name for place in layout.places_read() if place.field >= 0}
        if self.output_format == "json" and (hidden := read.intersection(custom)):
            raise UsageError(
                f"under --json VEP hides the --custom field {min(hidden)} from plugins; "
                "use --vcf or --tab"
            )
        scores = [name for name in offered if name in read]
        return scores, self._layout(scores, custom, policy).with_files(lookup)

    def _layout(self, scores: list[str], custom: dict[str, str], policy: Policy) -> Layout:
        dialect = table_dialect("VEP", TABLE, [*self.described, *scores], trims_alleles=False)
        # A request has one ALT, so only a tag that names its ALT can be read, as SpliceAI's.
        tags = [info_tag(line) for line in self.info if "Format: ALLELE|" in line]
        mismatches = {
            each.short_name: custom_mismatch(each.format, each.type) for each in self.custom
        }
        places = [
            *column_places(dialect, custom, mismatches),
            *map(info_place, tags),
        ]
        said = " ".join([f"--polyphen_analysis {self.polyphen_analysis}", *self.offered])
        dialects = [replace(dialect, coding_only=self.coding_only, tie=tie_to_the_only_alt)]
        return Layout(dialects, places, policy.tools, lambda text: bool(re.search(text, said)))


class _Row(Struct):
    """One transcript's outcome."""

    call: GeneCall
    decision: Decision
    is_pick: bool = False

    def __str__(self) -> str:
        rule, basis, code, points, status, votes, notes = cells_of(self.decision)
        pick = "1" if self.is_pick else ""
        codes = [band.code for band in self.call.bands]
        return "|".join([code, points, status, rule, basis, votes, notes, pick, *codes])


class _Allele:
    """An allele, judged as `annotate` judges a record with these entries."""

    def __init__(self, engine: Engine, locus: GivenLocus, entries: list[str]) -> None:
        self._engine = engine
        locus = replace(locus, info=locus.info | {TABLE: ",".join(entries)})
        self._by_feature = {
            row.feature: (pick, call.variant, row)
            for call in engine.calls(locus)
            for pick in call.genes
            for row in call.variant.genes[pick.gene].transcripts
        }

    def pick(self, feature: str) -> GeneCall | None:
        """The call that speaks for this transcript's gene."""
        return self._by_feature[feature][0] if feature in self._by_feature else None

    def row(self, feature: str) -> _Row | None:
        if feature not in self._by_feature:
            return None
        pick, variant, transcript = self._by_feature[feature]
        if pick.transcript.feature == feature:
            return _Row(pick, pick.decision, is_pick=True)
        if transcript.traits.kind is Kind.OUTSIDE:
            return None
        own = self._on(feature, variant, pick.gene)
        if own and own.transcript.feature != feature:
            own = (
                self._splicing_alone(transcript, variant, pick.gene)
                if own.decision.evidence
                else None
            )
        decision = own and beside(pick.decision, own.decision)
        return _Row(own, decision) if own and decision else None

    def _splicing_alone(
        self, transcript: Transcript, variant: Variant, name: str
    ) -> GeneCall | None:
        genes = {}
        for gene in variant.genes.values():
            if kept := [
                each for each in gene.transcripts if not hides_its_splicing(each, transcript)
            ]:
                genes[gene.name] = Gene(gene.name, kept)
        alone = Variant(variant.locus, variant.index, variant.alt, genes, variant.values)
        return self._on(transcript.feature, alone, name)

    def _on(self, feature: str, variant: Variant, gene: str) -> GeneCall | None:
        return self._engine.judge_transcript(variant, variant.genes[gene], unversioned(feature))


class Answerer:
    """The judge of one VEP run's requests."""

    def __init__(self, offer: Offer, policy: Policy) -> None:
        self._scores, layout = offer.agree(policy)
        self._engine = Engine(layout, policy)
        self._feature_column = offer.described.index("Feature")

    def terms(self) -> dict[str, object]:
        """What the plugin is to send, and what it will get."""
        policy = self._engine.policy
        described = _FIELDS | {
            f"{tool}_CODE": f"{tool}'s own strength, from {field.place.name}"
            for tool, field in self._engine.layout.fields.items()
        }
        described["RULE"] += (
            f". vep-acmg {__version__}; general rule: {general_rule(policy)}; "
            f"config_sha256: {policy.digest}"
        )
        if lookup := self._engine.layout.lookup:
            described["RULE"] += f"; files: {' '.join(map(str, lookup.notes))}"
        return {
            "columns": self._scores,
            "info_keys": [key for key in self._engine.layout.info_keys() if key != TABLE],
            "fields": [PREFIX + name for name in described],
            "descriptions": {PREFIX + name: text for name, text in described.items()},
            "judged_unscored": self._judged_unscored(),
        }

    def _judged_unscored(self) -> str:
        """A pattern for the consequences that are to be sent even if VEP has no score for them."""
        if self._engine.layout.file_fields or not shortcuts.ARE_ON:
            return "."
        policy = self._engine.policy
        rules = [policy.default, *map(policy.rule_for, policy.named_genes())]
        kinds = kinds_judged_without_scores(rules)
        return "|".join(term for kind in kinds for term in terms_for(kind))

    def warnings(self) -> Iterable[str]:
        lookup = self._engine.layout.lookup
        return lookup.warnings(lookup.take_counts()) if lookup else ()

    def answer(self, request: bytes) -> bytes:
        line = request.decode(errors="replace").rstrip("\n")
        contig, position, ref, alt, table, hidden, tags = line.split("\t")
        info: dict[str, str] = {}
        for key, _, value in (tag.partition("=") for tag in tags.split(";") if tag):
            info[key] = f"{info[key]}\t{value}" if key in info else value
        locus, entries = GivenLocus(contig, ref, alt, info, int(position)), table.split(",")
        printed = _Allele(self._engine, locus, entries)
        whole = _Allele(self._engine, locus, entries + hidden.split(",")) if hidden else None
        rows = (self._row(entry, printed, whole) for entry in entries)
        return f"{','.join(str(row or '') for row in rows)}\n".encode()

    def _row(self, entry: str, printed: _Allele, whole: _Allele | None) -> _Row | None:
        feature = entry.split("|", self._feature_column + 1)[-2]
        row = printed.row(feature)
        if row and row.decision.evidence and whole and (gene := whole.pick(feature)):
            own = whole.row(feature)
            counted = own.decision if own else None
            row.decision = despite_hidden(row.decision, counted, gene.decision)
        return row
