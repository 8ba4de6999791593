"""What a decision is told of a variant besides its scores."""

from msgspec.structs import replace
from rules.entries import GENERAL, entry, gene_of, situation_of, variant_of

from vep_acmg.model import Neighbours
from vep_acmg.rules.conditions import Site
from vep_acmg.rules.findings import notes_on, notes_on_choice, site_of
from vep_acmg.rules.rule import Specification
from vep_acmg.rules.traits import Rank


def test_a_call_made_without_the_genes_panel_says_so_beside_any_note_on_its_codon():
    transcript = entry()
    gene = gene_of(transcript)
    variant = variant_of(gene, genotypes=[{"GT": "1/1"}])
    by_panel = replace(GENERAL, specification=Specification("GN1"))
    assert notes_on(transcript, gene, variant, GENERAL, has_panel=False) == ()
    for rule in by_panel, replace(GENERAL, alternatives=(by_panel,)):
        assert notes_on(transcript, gene, variant, rule, has_panel=True) == ()
    other = variant_of(gene, position=101, genotypes=[{"GT": "1/1"}])
    variant.neighbours = Neighbours([other], None, None)
    notes = notes_on(transcript, gene, variant, GENERAL, has_panel=True)
    assert notes == ("codon_changed_twice", "expert_panel")


def test_the_notes_on_how_the_rule_and_the_transcript_were_found():
    def notes(situation, rule=GENERAL, is_assumed=False, is_unidentified=False):
        found = notes_on_choice(
            situation, rule, is_assumed=is_assumed, is_unidentified=is_unidentified
        )
        return " ".join(found)

    minor, named = situation_of(notes=("minor_isoform",)), replace(GENERAL, transcripts=("NM_1",))
    assert notes(minor) == "minor_isoform"
    assert notes(minor, is_assumed=True) == "assumed_missense"
    assert notes(minor, is_unidentified=True) == "minor_isoform gene_unidentified"
    assert notes(situation_of("intronic"), is_unidentified=True) == ""
    assert notes(minor, named) == "minor_isoform transcript_not_found"
    assert notes(situation_of(rank=Rank.CONFIGURED), named) == ""


def test_the_site_is_the_judged_transcripts():
    deletion = entry(residue="50-51", amino_acids="RG/R", hgvsc="c.151_153del")
    gene = gene_of(deletion, entry(feature="NM_1", mane_select="ENST1"))
    assert site_of(deletion, gene) == Site(
        frozenset({"ENST1", "NM_1"}), 50, "c.151_153del", single_aa_deletion=True, last_residue=51
    )
