"""What a decision is told of a variant besides its scores: its notes, and where it lies.

A rule that looks at anything else of a transcript, gene or variant starts in `notes_on`, which is
asked of every transcript that is judged. What a note does to the call is up to evidence.py.
"""

from collections.abc import Callable

from vep_acmg.model import Gene, Transcript, Variant
from vep_acmg.rules.codons import codon_notes
from vep_acmg.rules.conditions import Site, by_own_cutoffs
from vep_acmg.rules.consequences import Kind
from vep_acmg.rules.notes import VERSION_PREFIX, Note
from vep_acmg.rules.rule import Rule
from vep_acmg.rules.traits import Rank
from vep_acmg.rules.transcripts import Situation, ids_of


def notes_on(
    transcript: Transcript, gene: Gene, variant: Variant, rule: Rule, has_panel: bool
) -> tuple[str, ...]:
    """The notes on one transcript. `has_panel`: a specification is shipped for its gene."""
    notes: tuple[str, ...] = ()
    if variant.neighbours:
        notes += codon_notes(transcript, gene, variant)
    # A panel's specification outranks the general rule, so a call made without it says so.
    if has_panel and not (rule.specification or rule.alternatives):
        notes += (Note.EXPERT_PANEL,)
    return notes


def notes_on_choice(
    situation: Situation, rule: Rule, *, is_assumed: bool, is_unidentified: bool
) -> tuple[str, ...]:
    """The notes on how the rule and the transcript were found."""
    notes = (Note.ASSUMED_MISSENSE,) if is_assumed else situation.notes
    if is_unidentified and situation.missense:
        notes += (Note.GENE_UNIDENTIFIED,)
    if rule.transcripts and situation.rank is not Rank.CONFIGURED:
        notes += (Note.TRANSCRIPT_NOT_FOUND,)
    return notes


def notes_on_versions(
    rule: Rule, kind: Kind, other_version: Callable[[str], str]
) -> tuple[str, ...]:
    """A note for each tool whose published cut-offs were calibrated on another version of it."""
    notes = []
    for tool in sorted(set(rule.tools_for(kind))):
        version = other_version(tool) if rule.tools[tool].citation else ""
        if version and tool in by_own_cutoffs(rule.conditions(kind)):
            notes.append(f"{VERSION_PREFIX}{tool}_{version}")
    return tuple(notes)


def site_of(transcript: Transcript, gene: Gene) -> Site:
    """Where the change lies. Gate: it is worked out only for a rule that `needs_site`."""
    first, last = transcript.protein_span
    return Site(
        transcripts=ids_of(transcript, gene),
        residue=first,
        hgvsc=transcript.hgvsc,
        single_aa_deletion=transcript.deletes_one_residue,
        last_residue=last,
    )
