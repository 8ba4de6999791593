"""The calls of an input, and what made them, for every command that shows a run.

A plain input is judged. In an annotated one the tags are the calls, so that nothing shown can
disagree with them; each record is judged again only to say where they no longer follow from it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from operator import attrgetter, itemgetter

from msgspec import Struct

from vep_acmg import __version__
from vep_acmg._native.lines import Record
from vep_acmg.annotate import UNWRITTEN, Annotator
from vep_acmg.config.policy import Policy, load_policy
from vep_acmg.config.verified import Marks, verification, verification_by_name
from vep_acmg.engine import AlleleCall, GeneCall
from vep_acmg.errors import UsageError, VepAcmgError
from vep_acmg.genetics.genome import build_of
from vep_acmg.io.pipeline import Batch
from vep_acmg.model import FILE, Locus
from vep_acmg.readers.genotypes import Genotypes
from vep_acmg.readers.header import Header
from vep_acmg.rules.decision import Decision
from vep_acmg.rules.notes import Note
from vep_acmg.scores.files import Opener, open_lookup, recorded_lookup
from vep_acmg.scores.lookup import MANE, FileNote
from vep_acmg.scores.requirements import unread_splice_fields
from vep_acmg.shortcuts import cached
from vep_acmg.tags import stored
from vep_acmg.tags.stored import NOT_JUDGED, Provenance, StoredCall, StoredTags
from vep_acmg.tags.writer import cells_of

Reviewed = tuple[Record, list[AlleleCall], list[StoredCall]]  # As judged now, and as it is shown.
Judged = tuple[Record, list[AlleleCall], list[StoredCall] | None]
LookUps = Counter[tuple[int, str]]  # By a score file's place, and what came of the look-up.

_per_alt = attrgetter("code", "points", "status", "gene")
_per_gene = itemgetter(
    stored.SYMBOL, stored.FEATURE, stored.RULE, stored.CODE, stored.POINTS, stored.STATUS
)


class Drift(Struct):
    """The alleles whose tags are not what their record gives now."""

    count: int = 0
    first: str = ""

    def see(self, record: Record, allele: StoredCall) -> None:
        self.count += 1
        self.first = self.first or (
            f"{variant_name(record, allele.alt)}, tagged {allele.outcome} "
            f"and now {allele.recomputed}"
        )

    def add(self, later: "Drift") -> None:
        self.count += later.count
        self.first = self.first or later.first

    def warnings(self) -> Iterator[str]:
        if self.count:
            yield (
                f"alleles whose tags differ from what their record gives now: {self.count:,} (the "
                f"first is {self.first}). The file or vep-acmg has changed since it was annotated. "
                "The tags are shown; run vep-acmg annotate again to renew them"
            )


class Review:
    """The calls of one input: its tags, checked against their own rule, or else fresh calls.

    `asked` is the rule that the options give, or None if there are none.
    """

    def __init__(
        self,
        header: bytes,
        asked: Policy | None,
        assume_missense: bool,
        tags: StoredTags | None,
        files: Opener = open_lookup,  # For an input that is judged afresh.
    ) -> None:
        self.tags, self.build = tags, build_of(header)
        self._header = header
        self.warnings: list[str] = []
        self.policy: Policy | None = None
        self.annotator: Annotator | None = None  # None where the tags cannot be checked.
        if tags:
            self.columns, self.provenance = tags.columns, tags.provenance
            self._follow(tags, header, asked)
        else:
            self.policy = asked or load_policy()
            self.annotator = Annotator(header, self.policy, assume_missense, UNWRITTEN, files)
            self.warnings += self.annotator.warnings
            self.provenance = stored.provenance_of(self.annotator.writer)
            self.columns = list(self.annotator.writer.detail_columns)
        self.marks = self._marks(asked)
        self.tools = stored.tools_of(self.columns)
        read_keys = self.annotator.info_keys if self.annotator else []
        tag_keys = tags.keys if tags else []
        self.info_keys = list(dict.fromkeys([*read_keys, *tag_keys]))
        self.reach = self.annotator.reach if self.annotator else 0
        self.follow = self.annotator.follow if self.annotator else None
        self.genotypes: Genotypes | None = None  # If set, codons are judged for its chosen samples.

    @property
    def exact_policy(self) -> Policy | None:
        """The policy, if it is known to be the very one that made the calls."""
        same = self.policy and self.policy.digest == self.provenance.config_sha256
        return self.policy if same else None

    def read(self, records: Batch, drift: Drift) -> list[Reviewed]:
        """Every record of a chunk, with its fresh calls and the calls to show."""
        reviewed = [
            (record, calls, self.as_stored(calls) if tagged is None else tagged)
            for record, calls, tagged in self.judge(records, drift)
        ]
        if self.genotypes and self.annotator:
            for at, neighbours in enumerate(records.each_neighbours()):
                if neighbours and self._can_judge(records[at]):
                    reviewed[at] = self._for_chosen(reviewed[at], neighbours)
        return reviewed

    def codon_calls(self, records: Batch) -> dict[int, Reviewed]:
        """What `read` gives, by index, for just the records that may share a codon.

        Tags that missed a pair, as an earlier release's may, are left to stand: to a comparison,
        finding the pair is the change.
        """
        if not (self.genotypes and self.annotator):
            return {}
        pairs = zip(records, records.each_neighbours(), strict=True)
        near = {record.index: each for record, each in pairs if each and self._can_judge(record)}
        found = {}
        for record, calls, tagged in self.judge(records.only(lambda r: r.index in near), Drift()):
            fresh = self.as_stored(calls)
            shown = fresh if tagged is None else tagged
            if _doubts_a_codon(shown) or not _doubts_a_codon(fresh):
                found[record.index] = self._for_chosen((record, calls, shown), near[record.index])
        return found

    def calls_of(self, locus: Locus, neighbours: Sequence[Locus]) -> list[AlleleCall]:
        """A locus's fresh calls, for the chosen samples if there are any."""
        assert self.annotator
        samples = self.genotypes.chosen_places if self.genotypes else None
        return self.annotator.calls_for(locus, neighbours, samples)

    def _can_judge(self, record: Record) -> bool:
        lookup = self.annotator and self.annotator.lookup
        return not lookup or lookup.knows(record)

    def _for_chosen(self, reviewed: Reviewed, neighbours: Sequence[Record]) -> Reviewed:
        """A record's calls for the chosen samples. Tags give way only over a codon."""
        record, for_all, shown = reviewed
        calls = self.calls_of(record, neighbours) or for_all  # It may have lost its annotations.
        if not self.tags:
            return record, calls, self.as_stored(calls)
        assert self.annotator
        by_alt = {allele.alt: allele for allele in shown}
        call_by_alt = {call.variant.alt: call for call in for_all}
        for call, allele in zip(calls, self.as_stored(calls), strict=True):
            if any(Note.CODON_OF_SAMPLE in gene.decision.notes for gene in call.genes):
                names = self.annotator.writer.detail_columns
                cells = (dict(zip(names, entry, strict=True)) for entry in allele.entries)
                allele.entries = [[each.get(name, "") for name in self.columns] for each in cells]
                by_alt[allele.alt], call_by_alt[allele.alt] = allele, call
        alts = dict.fromkeys(record.alt.split(","))
        return record, [*call_by_alt.values()], [by_alt[alt] for alt in alts if alt in by_alt]

    def judge(self, records: Batch, drift: Drift) -> list[Judged]:
        """Every record of a chunk, with its fresh calls, and its tags if they read otherwise."""
        tags, annotator = self.tags, self.annotator
        if not annotator:
            assert tags
            return [(each, [], self._check(tags, each, [], drift)) for each in records]
        calls = list(annotator.calls(records))
        tagged: list[list[StoredCall] | None] = [None] * len(records)
        if tags:
            write, text = annotator.writer.tags, tags.text
            for at, (record, each) in enumerate(zip(records, calls, strict=True)):
                if write(record, each) != text(record):
                    tagged[at] = self._check(tags, record, each, drift)
        return list(zip(records, calls, tagged, strict=True))

    def take_look_ups(self) -> LookUps:
        """What this process has looked up in score files since it was last asked."""
        lookup = self.annotator and self.annotator.lookup
        return lookup.take_counts() if lookup else Counter()

    def file_warnings(self, look_ups: LookUps) -> list[str]:
        """Warnings about score files that match almost nothing."""
        lookup = self.annotator and self.annotator.lookup
        return [*lookup.warnings(look_ups)] if lookup else []

    def as_stored(self, calls: list[AlleleCall]) -> list[StoredCall]:
        """The calls in the words that their tags would have."""
        alleles = []
        for call in calls:
            assert self.annotator
            alt, cells = call.variant.alt, cells_of(call.decision)
            entries = [self.annotator.writer.detail(alt, gene).split("|") for gene in call.genes]
            alleles.append(
                StoredCall(alt, cells.code, cells.points, cells.status, call.gene, entries)
            )
        return alleles

    def verification(self, entry: list[str], calls: list[AlleleCall]) -> str:
        """Who verified the rule behind an entry of the DETAIL tag, in words."""
        name, gene = entry[stored.RULE], stored.gene_of(entry)
        if not name:
            return ""
        if policy := self.policy:
            call = gene_call(calls, entry[0], gene)
            rule = call.decision.case.rule if call else policy.rule_for(gene, entry[stored.GENE_ID])
            if rule.name == name:
                return verification(rule, policy, self.marks)
        return verification_by_name(name, gene, self.marks)

    def provenance_facts(self) -> Iterator[tuple[str, str]]:
        """What made the calls, as labels and texts for the page and the workbook."""
        made = self.provenance
        if not self.tags:
            yield "Calls", "Judged now; the input has no tags"
        elif self.annotator:
            yield "Calls", "The input's tags, each checked by judging its record again"
        else:
            yield "Calls", "The input's tags, unchecked"
        if self.policy and self.policy.title:
            yield "Laboratory policy", self.policy.title
        yield "Rule", rule_name(made)
        yield from self.marks.facts()
        if made.assumed_missense:
            assumed = "The input has no consequences; every substitution is taken for missense"
            yield "Assumed", assumed
        version = made.version or "(not recorded)"
        yield "Release", f"Calls by vep-acmg {version}; shown by {__version__}"
        if made.command:
            yield "Command", made.command
        yield "Config SHA-256", made.config_sha256
        yield "Annotator", _annotators(Header(self._header))
        for note in self._files():
            label = "MANE list" if note.kind == MANE else "Score file"
            size = f"{int(note.size):,}" if note.size.isdecimal() else note.size
            facts = *note.tools, note.release, f"{size} bytes", f"fingerprint {note.fingerprint}"
            yield label, f"{note.name} ({', '.join(filter(None, facts))})"
        for tool, source in made.fields.items():
            yield tool, source.replace(",", ", ")

    def _files(self) -> Sequence[FileNote]:
        """The score files and the MANE list that the calls were made with."""
        if self.tags:
            return [FileNote.parse(each) for each in self.tags.line("files").split()]
        lookup = self.annotator and self.annotator.lookup
        return lookup.notes if lookup else ()

    def _marks(self, asked: Policy | None) -> Marks:
        """The marks in the header, unless the options name a checklist for these very rules."""
        is_for_the_calls = asked and asked.digest == self.provenance.config_sha256
        if not self.tags or (asked and asked.checklist and is_for_the_calls):
            return marks_of(asked)
        if asked and asked.checklist and self.annotator:  # It is the file's config, rebuilt.
            return Marks(marks_of(asked).by_rule, is_later_preset=True)
        try:
            marks = Marks.from_line(self.tags.line("verified"), self.provenance.config_sha256)
        except VepAcmgError as error:
            self.warnings.append(f"every rule is shown as unverified, since {error.cause}")
            return Marks()
        marks.may_be_outdated = not self.exact_policy
        return marks

    def _follow(self, tags: StoredTags, header: bytes, asked: Policy | None) -> None:
        digest = self.provenance.config_sha256
        try:
            self.policy = asked if asked and asked.digest == digest else own_policy(tags)
            files = partial(recorded_lookup, tags.prefix)
            self.annotator = Annotator(
                header, self.policy, self.provenance.assumed_missense, tags.prefix, files
            )
            self.warnings += unread_splice_fields(self.annotator.engine.layout)
        except VepAcmgError as error:
            self.warnings.append(f"the tags are shown unchecked, since {error.cause}")
        if asked and asked.digest not in (digest, self.policy and self.policy.digest):
            raise UsageError(
                "the config differs from the one that the input was annotated with "
                f"({rule_name(self.provenance)}). Leave out -c, --tools and --consensus to "
                "use the file's own rule, or pipe it through vep-acmg annotate with them first"
            )
        if self.policy and not self.exact_policy:
            self.warnings.append(
                "a preset has changed since the input was annotated; "
                "the tags are shown, and checked against the preset as it is now"
            )

    def _check(
        self, tags: StoredTags, record: Record, calls: list[AlleleCall], drift: Drift
    ) -> list[StoredCall]:
        """A record's tagged calls, each marked if judging it again gives something else."""
        alleles, fresh = tags.read(record), self.as_stored(calls)
        now = {allele.alt: allele for allele in fresh}
        tagged = {allele.alt for allele in alleles}
        alleles += [StoredCall(a.alt, "", "", "", a.gene, []) for a in fresh if a.alt not in tagged]
        for allele in alleles:
            again = now.get(allele.alt)
            same = again is not None and _per_alt(allele) == _per_alt(again)
            if again and same and allele.entries:
                same = [*map(_per_gene, allele.entries)] == [*map(_per_gene, again.entries)]
            if not allele.entries:  # Joining records, or trimming an ALT, parts it from them.
                fits = again and same and len(again.entries[0]) == len(self.columns)
                allele.entries = again.entries if again and fits else [tags.bare_entry(allele)]
            if self.annotator and not same:
                allele.recomputed = _difference(allele, again)
                drift.see(record, allele)
        return alleles


def _doubts_a_codon(alleles: list[StoredCall]) -> bool:
    return any("codon_" in entry[stored.NOTES] for allele in alleles for entry in allele.entries)


def _annotators(header: Header) -> str:
    """The annotators' versions, and the last folder of VEP's cache, as the header states them."""
    vep, snpeff, names = header.value("VEP") or "", header.value("SnpEffVersion") or "", []
    if version := re.match(r'"?(v\d[\d.]*)', vep):
        folder = re.search(r'\bcache="?\S*?([^/\s"]+)/?(?=["\s]|$)', vep)
        names.append(f"VEP {version[1]}" + (f" (cache {folder[1]})" if folder else ""))
    if version := re.match(r'"?(\d[\w.]*)', snpeff):
        names.append(f"SnpEff {version[1]}")
    return "; ".join(names) or "The header does not show its version"


def gene_call(calls: list[AlleleCall], alt: str, name: str) -> GeneCall | None:
    genes = (gene for call in calls if call.variant.alt == alt for gene in call.genes)
    return next((gene for gene in genes if gene.gene == name), None)


def marks_of(policy: Policy | None) -> Marks:
    return policy.checklist.marks if policy and policy.checklist else Marks()


def files_behind(call: GeneCall) -> dict[str, list[str]]:
    """The tools whose scores are from score files, by the files' names."""
    tools: dict[str, list[str]] = {}
    for tool, score in call.scores.items():
        if score.source.startswith(f"{FILE}/"):
            tools.setdefault(score.source.partition("/")[2], []).append(tool)
    return tools


def variant_name(record: Locus, alt: str) -> str:
    """CHROM:POS:REF:ALT, as `explain` takes it."""
    return f"{record.contig}:{record.position}:{record.ref}:{alt}"


def rule_name(made: Provenance) -> str:
    return made.rule or "unknown"


def short_checksum(made: Provenance) -> str:
    return made.config_sha256[:12]


def provenance_line(made: Provenance, with_release: bool = False) -> str:
    """What made the calls, in one line: the rule, perhaps the release, and the checksum."""
    checksum = made.config_sha256 and f"sha256 {short_checksum(made)}"
    release = f"vep-acmg {made.version}" if with_release and made.version else ""
    return "; ".join(filter(None, (made.rule, release, checksum))) or "rule not recorded"


@cached(8192)
def outcome_of(decision: Decision) -> str:
    """A decision's code, or else its status."""
    cells = cells_of(decision)
    return stored.outcome(cells.code, cells.points, cells.status)


def own_policy(tags: StoredTags) -> Policy:
    """The policy that an annotated file records, rebuilt on the presets as they are now."""
    if not (recipe := tags.line("config")):
        raise UsageError(f"the header has no ##{tags.prefix}_config line")
    try:
        return Policy.from_recipe(recipe, f"##{tags.prefix}_config")
    except UsageError as error:
        raise UsageError(f"this release cannot rebuild their rule: {error.cause}") from None


def _difference(tagged: StoredCall, again: StoredCall | None) -> str:
    if not again:
        return NOT_JUDGED
    return f"{again.outcome} in another way" if again.outcome == tagged.outcome else again.outcome
