"""The consequences that rules/changes.py gives, against the Sequence Ontology's definitions."""

import pytest

from vep_acmg.genetics.hgvs import TypedName, read_coding_change, read_name
from vep_acmg.rules.changes import (
    consequence_of,
    is_beyond_splice_site,
    loses_start,
    site_substituted,
    substitution_term,
    why_impossible,
)


@pytest.mark.parametrize(
    ("before", "residue", "after", "term"),
    [
        ("M", "1", "V", "start_lost"),
        ("V", "1", "A", "start_lost"),
        ("M", "2", "V", "missense_variant"),
        ("M", "10", "V", "missense_variant"),
        ("R", "50", "R", "synonymous_variant"),
        ("R", "50", "*", "stop_gained"),
        ("R", "50", "X", "stop_gained"),
        ("*", "50", "R", "stop_lost"),
        ("X", "50", "R", "stop_lost"),
    ],
)
def test_a_substitution_has_one_consequence_typed_or_annotated(before, residue, after, term):
    assert substitution_term(before, residue, after) == term
    assert consequence_of(read_name(f"p.{before}{residue}{after}")) == term


@pytest.mark.parametrize(
    ("change", "term"),
    [
        ("100+2T>C", "splice_donor_variant"),
        ("100+2_100+9del", "splice_donor_variant"),
        ("101-2A>G", "splice_acceptor_variant"),
        ("100+3A>G", "splice_region_variant&intron_variant"),
        ("101-8A>G", "splice_region_variant&intron_variant"),
        ("100+9A>G", "intron_variant"),
        ("-5A>G", "5_prime_UTR_variant"),
        ("*5A>G", "3_prime_UTR_variant"),
        ("-5_5del", ""),
        ("100A>G", ""),
    ],
)
def test_a_coding_position_shows_its_region(change, term):
    assert consequence_of(read_name(f"c.{change}")) == term


@pytest.mark.parametrize("span", ["100+3", "101-3", "100+3_100+9", "101-9_101-3", "100+5_101-5"])
def test_a_change_inside_one_intron_is_beyond_the_splice_site(span):
    assert is_beyond_splice_site(read_coding_change(f"c.{span}del"))
    assert "intron_variant" in consequence_of(read_name(f"c.{span}del"))


@pytest.mark.parametrize(
    ("span", "site"),
    [
        ("100+2", "donor"),
        ("100+2_100+9", "donor"),
        ("100_100+9", "donor"),
        ("100+5_200+5", "donor"),
        ("100+5_201-5", "donor"),
        ("101-2", "acceptor"),
        ("100+5_101-1", "acceptor"),
        ("100-5_100+5", "acceptor"),
    ],
)
def test_a_change_that_touches_a_site_or_spans_an_exon_is_not(span, site):
    assert not is_beyond_splice_site(read_coding_change(f"c.{span}del"))
    assert consequence_of(read_name(f"c.{span}del")) == f"splice_{site}_variant"


def test_a_protein_name_shows_its_consequence():
    table = {
        "synonymous_variant": "= Arg50= Arg50Arg",
        "stop_retained_variant": "Ter50= Ter50Ter",
        "frameshift_variant": "Arg50fs Arg50GlyfsTer7",
        "stop_lost": "Ter50GlnextTer7 Ter50del",
        "start_lost": "Met1? Met1del",
        "stop_gained": "Arg50_Gly51insTer Arg50_Gly51delinsAlaTer",
        "protein_altering_variant": "Arg50delinsAlaGly Arg50_Gly52delinsAla",
        "inframe_deletion": "Arg50del Arg50_Gly52del",
        "inframe_insertion": "Arg50dup Arg50_Gly51insAla",
        "": "Arg50? Arg50_Gly51insXaa Arg50delinsXaa Arg50ext",
    }
    for term, names in table.items():
        for name in names.split():
            assert consequence_of(read_name(f"p.{name}")) == term, name


def test_a_name_that_does_not_tell_has_no_consequence():
    assert consequence_of(TypedName(gene="CFTR")) == ""
    assert consequence_of(TypedName(protein="p.ArgGly50AlaVal")) == ""


def test_an_intron_may_lie_at_either_end_of_the_coding_sequence():
    for span in "-1+5_1-5", "-9+5_-8-5", "900+5_*1-5", "*7+5_*8-5", "1+5_2-5":
        assert is_beyond_splice_site(read_coding_change(f"c.{span}del")), span
    for span in "-1+5_2-5", "900+5_*2-5", "7+5_*8-5", "100+5_101", "100_101-5", "100-5_101-5":
        assert not is_beyond_splice_site(read_coding_change(f"c.{span}del")), span


def test_a_change_at_an_exons_edge():
    table = {
        "splice_donor_variant": """c.100+1G>A c.100+1dup c.100_100+1del c.100+1_101-5del
            c.100+1_101-5dup c.100+1_105del c.100+5_105del c.99_100+1delinsA""",
        "splice_acceptor_variant": "c.101-1G>A c.101-1_101del c.101-5_105del",
        "5_prime_UTR_variant": "c.-15_-2del",
        "3_prime_UTR_variant": "c.*15_*20del",
        "": "c.100_100+1insA c.101-1_101insA c.99_100+2dup c.900_*2del n.-5A>G",
    }
    for term, names in table.items():
        for name in names.split():
            assert consequence_of(read_name(name)) == term, name


def test_a_substitution_in_a_splice_site_is_known_by_its_position():
    table = {
        "splice_donor_variant": "c.100+1G>A c.100+2T>C",
        "splice_acceptor_variant": "c.101-2A>G",
        "": "c.100G>A c.100+3A>G c.100+1dup p.Arg50His",
    }
    for term, names in table.items():
        for name in names.split():
            assert site_substituted(read_name(name)) == term, name


def test_a_missense_name_is_impossible_if_its_parts_disagree():
    """Codon 50 has the bases 148 to 150. Arg (CGT) becomes His (CAT) by G>A."""
    table = """
    p.Arg50His c.149G>A
    p.Arg50Cys c.148C>T
    p.Arg50Ser c.150A>T
    p.Arg50His c.149N>A
    p.Arg50His c.149X>A
    p.Arg50His c.147_151delinsACATG
    p.Arg50His n.500G>A
    p.Arg50Ter c.900del
    p.Arg0His c.149G>A      residues are numbered from 1
    p.Arg50His c.149+1G>A   c.149+1G>A is not within the coding sequence
    p.Arg50His c.*149G>A    c.*149G>A is not within the coding sequence
    p.Arg50His c.149del     c.149del changes the length of the coding sequence
    p.Arg50His c.149dup     c.149dup changes the length of the coding sequence
    p.Arg50His c.149_150insA c.149_150insA changes the length of the coding sequence
    p.Arg50His c.147G>A     c.147G>A is in codon 49
    p.Arg50His c.151G>A     c.151G>A is in codon 51
    p.Arg50His c.149G>T     G>T cannot make that change in any codon
    p.Arg50His c.149A>C     A>C cannot make that change in any codon
    p.Trp50Cys c.150A>T
    """  # The last is possible in mitochondria, where TGA is Trp.
    for protein, coding, *reason in map(str.split, table.strip().splitlines()):
        assert why_impossible(TypedName(protein=protein, coding=coding)) == " ".join(reason), coding
    assert why_impossible(TypedName(protein="p.Arg50His")) == ""
    assert why_impossible(TypedName(coding="c.149del")) == ""


@pytest.mark.parametrize(
    ("name", "is_lost"),
    [("p.M1del", True), ("p.L1del", True), ("p.M10del", False), ("p.M1delinsMK", False)],
)
def test_a_start_is_lost_whatever_its_amino_acid(name, is_lost):
    assert loses_start(name) is is_lost
