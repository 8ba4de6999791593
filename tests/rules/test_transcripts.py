"""Step 2 of docs/calls.md: an entry's traits, and the choice among a gene's transcripts."""

from itertools import permutations

from msgspec.structs import replace
from rules.entries import CANONICAL, CONFIGURED, PICKED, PLUS, SELECT, entry, gene_of, situation_of

from vep_acmg.model import Field
from vep_acmg.rules import traits, transcripts
from vep_acmg.rules.consequences import Kind, kind_of, terms_of
from vep_acmg.rules.notes import Note
from vep_acmg.rules.traits import Rank
from vep_acmg.rules.transcripts import shortlist

EXON = "non_coding_transcript_exon"
FLAGS = "coding nmd splice_region called_missense missense upstream inert null_in_pseudogene"


def rows(table):
    """The rows of `consequence field=text ... -> words`, as an entry and a set of words."""
    for row in table.strip().splitlines():
        (consequence, *cells), expected = map(str.split, row.split("->"))
        yield entry(consequence, **dict(cell.split("=", 1) for cell in cells)), set(expected), row


def test_the_traits_that_terms_and_biotype_show():
    table = """
    missense_variant biotype=protein_coding -> missense coding called_missense
    missense biotype=IG_V_gene              -> missense coding called_missense
    missense biotype=lncRNA                 -> missense coding called_missense
    missense&NMD_transcript_variant         -> nmd called_missense inert
    missense biotype=NMD                    -> nmd called_missense inert
    synonymous&splice_region biotype=lncRNA -> coding splice_region
    inframe_deletion biotype=TR_V_gene      -> coding inframe_deletion
    stop_lost biotype=TR_V_gene             -> coding
    intron biotype=mRNA                     -> coding
    intron biotype=lncRNA                   -> inert
    intron biotype=miRNA                    ->
    intron&non_coding_transcript_variant    ->
    intron&nc_transcript_variant            ->
    splice_donor biotype=pseudogene         -> splice_region inert null_in_pseudogene
    stop_gained biotype=polymorphic_pseudogene ->
    intron biotype=pseudogene               -> inert
    upstream_gene_variant                   -> coding upstream five_prime_regulatory
    upstream_gene_variant biotype=miRNA     -> upstream
    """
    for transcript, expected, row in rows(table):
        traits = transcript.traits
        found = {flag for flag in FLAGS.split() if getattr(traits, flag)}
        assert found | {traits.variety} - {None} == expected, row
        assert traits.in_or_upstream
    assert not entry("downstream_gene").traits.in_or_upstream


ODD = """
    missense amino_acids=R/*                        -> null
    missense amino_acids=R/X                        -> null
    missense hgvsp=p.Arg5Ter                        -> null
    missense hgvsp=p.R5*                            -> null
    inframe_insertion amino_acids=R/R*              -> null
    coding_sequence amino_acids=R/*                 -> null
    synonymous amino_acids=R/*                      -> synonymous
    inframe_insertion amino_acids=*/R*              -> inframe
    missense amino_acids=U/C                        -> missense selenocysteine
    missense hgvsp=p.Sec5Cys                        -> missense selenocysteine
    coding_sequence amino_acids=UR                  -> other_coding selenocysteine
    stop_gained amino_acids=U/*                     -> null
    stop_lost amino_acids=*/C residue=9/10          -> stop_lost selenocysteine
    stop_lost amino_acids=*/C residue=49/50         -> stop_lost selenocysteine
    inframe_insertion hgvsp=p.Ala9_Ter10insGly      -> inframe
    inframe_deletion hgvsp=p.Ala7_Ter10delinsTer    -> null
    stop_lost amino_acids=*/C residue=50/50         -> stop_lost
    stop_lost amino_acids=*/C residue=100/99        -> stop_lost
    stop_lost amino_acids=*/C residue=5             -> stop_lost
    stop_lost amino_acids=*/C residue=5-6/1000      -> stop_lost
    missense amino_acids=R/C residue=5/50           -> missense
    missense hgvsc=c.5A=                            -> missense other_reference
    missense hgvsc=c.5A%3D                          -> missense other_reference
    missense allele=T given_ref=A used_ref=C        -> missense other_reference
    missense allele=T given_ref=A used_ref=A        -> missense
    unknown                                         -> outside consequence_unknown
    intron&possible_splice_site                     -> intronic possible_splice_site
    frameshift&possible_splice_site                 -> null
    splice_donor biotype=processed_pseudogene       -> noncoding
    splice_region_variant hgvsc=c.100+5G>A          -> intronic
    SPLICE_REGION_VARIANT intron=2/5                -> intronic
    Splice_Region intron=12/15                      -> intronic
    Splice_region intron=2                          -> intronic
    splice_region hgvsc=c.100G>A intron=2/5         -> splice_region
    splice_region hgvsc=c.100+2dup                  -> splice_region
    splice_region                                   -> splice_region
    splice_region&synonymous intron=2/5             -> synonymous
"""


def test_what_an_entry_shows_beyond_its_terms():
    for transcript, expected, row in rows(ODD):
        assert {transcript.traits.kind, transcript.traits.for_a_person} - {None} == expected, row


def test_the_gate_lets_every_oddity_through():
    for transcript, _, row in rows(ODD):
        signs = traits.SIGNS_OF_ODDITY.items()
        is_signed = any(word in transcript[field] for field, words in signs for word in words)
        is_odd = traits.oddities_of(transcript) != traits.NO_ODDITIES
        is_of_kind = kind_of(terms_of(transcript.consequence)) is traits.KIND_THAT_MAY_BE_ODD
        assert is_signed or is_of_kind or transcript[Field.USED_REF] or not is_odd, row


def test_a_transcript_may_have_another_base_than_the_genome():
    for bases in "t A T", "T a c", "T A c", "ACGTA CCCCC acgta", "AC GG AC":
        assert traits.differs_from_genome(*bases.split()), bases
    for bases in "T a A", "T A a", "ACGTAC CCCCCC ACGTAC", "T AC GG", "T AC G", "T A GG", "  ":
        assert not traits.differs_from_genome(*bases.split(" ")), bases


def test_each_annotators_marks_give_a_rank():
    table = {
        Rank.CONFIGURED: "vouched=yes",
        Rank.MANE_SELECT: """mane_select=NM_1.1 mane_select=NR_1 mane_select=enst1
            mane_select=MANE_Select tags=basic&MANE_Select tags=ManeSelect""",
        Rank.MANE_PLUS_CLINICAL: """mane_select=MANE_Plus_Clinical mane_plus_clinical=nm_1
            mane_plus_clinical=ENST1 tags=MANE_Plus_Clinical""",
        Rank.CANONICAL: """canonical=YES canonical=yes canonical=1 canonical=true
            tags=Ensembl_canonical tags=RefSeqSelect""",
        Rank.PICKED: "picked=1",
        Rank.NONE: "picked=0 canonical=NO mane_select=- mane_plus_clinical=. tags=basic",
    }
    for rank, marks in table.items():
        for field, text in (mark.split("=") for mark in marks.split()):
            assert entry(**{field: text}).traits.rank is rank, (field, text)
    assert entry(**SELECT, **CANONICAL, **PICKED).traits.rank is Rank.MANE_SELECT


def test_a_transcript_is_known_by_its_mane_partners_id_too():
    ensembl, refseq = entry(feature="ENST1.2", mane_select="NM_1.3"), entry(feature="NM_1.3")
    other = entry(feature="ENST2", mane_plus_clinical="NM_2")
    gene = gene_of(ensembl, refseq, other)
    assert (
        transcripts.ids_of(refseq, gene) == transcripts.ids_of(ensembl, gene) == {"ENST1", "NM_1"}
    )
    assert transcripts.ids_of(entry(feature="NM_2"), gene) == {"ENST2", "NM_2"}
    assert transcripts.ids_of(entry(feature="NM_2", mane_select="ENST3"), gene) == {"NM_2", "ENST3"}
    twice_paired = gene_of(ensembl, entry(feature="ENST7", mane_select="NM_1"))
    assert transcripts.ids_of(refseq, twice_paired) == {"NM_1", "ENST1", "ENST7"}
    assert transcripts.named_in_config(gene, {"NM_1"}) == [refseq]
    assert transcripts.named_in_config(gene, {"NM_2"}) == [other]
    assert transcripts.named_in_config(gene, {"NM_9"}) == []
    assert traits.as_configured(refseq.traits) == entry(**CONFIGURED).traits

    third = entry(feature="ENST0", scores=["1"])
    twin = entry(feature="ENST0", scores=["0"])
    peers = [other, third, twin, ensembl, refseq]
    assert transcripts.other_principals(refseq, peers, gene) == [twin, third, other]


def test_a_mane_list_can_speak_of_refseq_and_ensembl_ids():
    assert all(map(traits.is_listable, ["NM_1", "NR_1", "XM_1", "XR_1", "ENST1"]))
    assert not any(map(traits.is_listable, ["uc001aaa", ""]))


def test_an_upstream_allele_is_judged_only_if_a_rule_may_speak_of_it():
    upstream, outside, inside = (entry(t).traits for t in ("upstream_gene", "intergenic", "intron"))
    assert transcripts.may_be_judged([outside, upstream])
    assert not transcripts.may_be_judged([outside])
    assert not transcripts.may_be_judged([outside, upstream], upstream=False)
    assert transcripts.may_be_judged([outside, inside], upstream=False)
    assert shortlist([upstream])[upstream].kind is Kind.OUTSIDE
    assert shortlist([upstream], upstream=True)[upstream].kind is Kind.UPSTREAM
    assert shortlist([outside], upstream=True)[outside].kind is Kind.OUTSIDE


def choice(judged, *others, mane_notes=()):
    """The situation, once it is seen that the first entry alone is chosen in any order."""
    traits = [replace(each.traits, mane_notes=mane_notes) for each in (judged, *others)]
    found = [shortlist(order) for order in permutations(traits)]
    assert all(each == {traits[0]: found[0][traits[0]]} for each in found)
    return found[0][traits[0]]


def test_the_highest_mark_names_the_principal_transcript():
    marks = [CONFIGURED, SELECT, PLUS, CANONICAL, PICKED, {}]
    for at, rank in enumerate(sorted(Rank, reverse=True)):
        found = choice(*(entry("intron", **mark) for mark in marks[at : at + 3]))
        notes = ("unranked_transcript",) if rank is Rank.NONE else ()
        assert found == situation_of("intronic", rank=rank, notes=notes)
    assert choice(entry("intron"), entry(EXON, biotype="miRNA")).exonic_somewhere
    assert choice(entry(EXON, biotype="miRNA")).kind is Kind.NONCODING


def test_mane_plus_clinical_is_principal_beside_mane_select():
    principal = [entry(**SELECT), entry("intron", **PLUS)]
    assert transcripts.principal_transcripts(gene_of(*principal, entry(**CANONICAL))) == principal


def test_a_second_gene_models_entry_is_principal_only_where_there_is_no_other():
    second = entry("synonymous&other_gene_model")
    assert choice(entry(EXON, biotype="miRNA"), second).kind is Kind.NONCODING
    assert choice(second).kind is Kind.SYNONYMOUS


def test_null_comes_first_on_a_principal_transcript_then_missense_then_any_inside():
    plus = Rank.MANE_PLUS_CLINICAL
    found = choice(entry("stop_gained", **PLUS), entry(**SELECT), entry(**PLUS))
    assert found == situation_of("null", rank=plus, missense_somewhere=True)
    missense = entry(**PLUS)
    found = choice(missense, entry("intron&splice_region", **SELECT), entry(**CANONICAL))
    peers = frozenset({missense.traits})
    assert found == situation_of(rank=plus, principal_splice_region=True, peers=peers)
    assert choice(entry(**SELECT), missense) == situation_of(peers=peers)
    found = choice(entry("intron", **PLUS), entry("downstream_gene", **SELECT))
    assert found == situation_of("intronic", rank=plus)
    assert choice(entry("downstream_gene", **SELECT), entry("intron")) == situation_of("outside")
    found = choice(entry("splice_donor", biotype="lncRNA", **SELECT))
    assert found.null_somewhere and not found.disrupted_elsewhere


def test_the_situation_has_the_judged_transcripts_own_traits():
    found = choice(entry("inframe_deletion&splice_region", amino_acids="UR/R", **SELECT))
    assert found == situation_of(
        "inframe",
        splice_region=True,
        principal_splice_region=True,
        for_a_person="selenocysteine",
        variety="inframe_deletion",
    )
    found = choice(entry(biotype="NMD", **SELECT))
    assert found == situation_of(nmd=True)
    assert not found.missense and situation_of().missense and not situation_of("utr").missense
    assert not choice(entry("missense&splice_region")).principal_splice_region
    found = choice(entry("splice_donor", biotype="pseudogene"))
    assert found.notes == ("unranked_transcript", "pseudogene")


def test_missense_only_on_a_minor_isoform():
    principal = entry("intron", **SELECT), entry("synonymous", **SELECT)
    found = choice(entry(**CANONICAL), entry(), *principal)
    assert found == situation_of(principal_kind="synonymous", notes=("minor_isoform",))
    assert choice(entry("intron", **SELECT), entry(biotype="NMD")).principal_kind is None
    assert choice(entry("stop_gained", **SELECT), entry()).principal_kind is None


def test_what_the_allele_does_to_the_genes_other_transcripts():
    judged = entry(**SELECT)
    found = choice(judged, entry("stop_gained"))
    assert found == situation_of(null_somewhere=True, disrupted_elsewhere=True)
    assert choice(judged, entry("stop_lost")) == situation_of(disrupted_elsewhere=True)
    assert choice(judged, entry("stop_gained", biotype="NMD")) == situation_of()
    assert choice(entry(**CONFIGURED), entry("stop_gained", **PLUS)).notes == ("null_on_mane",)
    assert choice(entry(**CONFIGURED), entry("stop_gained", **CANONICAL)).notes == ()
    assert choice(entry(**CONFIGURED), entry("intron", **SELECT)).notes == ()


def test_exons_are_inert_only_if_all_are_and_none_is_mane():
    long = entry(EXON, biotype="lncRNA", **CANONICAL)
    assert choice(long, entry("intron")).only_inert_exons
    assert not choice(long, entry(EXON, biotype="miRNA")).only_inert_exons
    assert not choice(entry(EXON, biotype="lncRNA", **PLUS)).only_inert_exons
    assert not choice(entry("intron", biotype="lncRNA")).only_inert_exons


def test_where_the_lists_transcript_has_no_entry_every_protein_change_is_on_a_minor_isoform():
    absent = (Note.MANE_NOT_FOUND,)
    found = choice(entry("inframe_deletion"), entry("intron"), mane_notes=absent)
    assert (found.principal_kind, found.notes) == ("outside", (*absent, "minor_isoform"))
    for other in entry("intron"), entry("stop_lost", biotype="NMD"):
        found = choice(other, mane_notes=absent)
        assert (found.principal_kind, found.notes) == (None, absent)
    found = choice(entry(**CONFIGURED), mane_notes=absent)
    assert (found.principal_kind, found.notes) == (None, ())


def test_a_tie_goes_to_the_longest_coding_sequence_and_then_the_lowest_id():
    best = entry(feature="ENST2", cds="5/900")
    for order in permutations([best, entry(cds="5/300"), entry(feature="ENST3", cds="5/900")]):
        assert transcripts.break_tie(list(order)) == [best]


def test_entries_that_cannot_be_told_apart_are_sorted_the_gravest_first():
    gravest_first = [
        entry("intron", is_whole=False),
        entry("stop_gained", scores=["9"]),
        entry("missense", amino_acids="U/C", scores=["8"]),
        entry("missense&splice_region", scores=["7"]),
        entry("missense", symbol="B", scores=["1"]),
        entry("missense", symbol="A", scores=["2"]),
        entry("missense", symbol="B", scores=["2"]),
    ]
    for at, graver in enumerate(gravest_first):
        for other in gravest_first[at + 1 :]:
            assert transcripts.break_tie([other, graver]) == [graver, other]


def test_such_entries_are_judged_as_the_first_with_the_scores_of_all():
    first = entry(scores=["0.1", "", "5"])
    merged = transcripts.as_one([first, entry("intron", scores=["0.9", "2", "5"])])
    assert merged.cells() == [*first.cells()[: len(Field)], "0.1&0.9", "2", "5"]
    assert merged.traits == first.traits
    malformed = entry(is_whole=False)
    assert transcripts.as_one([malformed, first]) is malformed


def test_a_peer_is_judged_with_its_own_traits():
    peer = entry("missense&splice_region", amino_acids="U/C", **PLUS).traits
    assert transcripts.situation_on_peer(situation_of(), peer) == situation_of(
        splice_region=True, for_a_person="selenocysteine", rank=Rank.MANE_PLUS_CLINICAL
    )


def test_among_coding_entries_an_unmarked_missense_one_is_a_minor_isoform():
    unranked = situation_of(rank=Rank.NONE, notes=("unranked_transcript", "mane_disagrees"))
    assert transcripts.among_coding_entries(unranked) == replace(
        unranked, principal_kind="outside", notes=("mane_disagrees", "minor_isoform")
    )
    for kept in (
        situation_of(rank=Rank.CANONICAL),
        situation_of("synonymous", rank=Rank.NONE),
        situation_of(rank=Rank.NONE, principal_kind=Kind.INTRONIC),
    ):
        assert transcripts.among_coding_entries(kept) == kept
