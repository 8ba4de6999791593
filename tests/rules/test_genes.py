"""Several transcripts, and several genes, made into one call: steps 2 and 7 of docs/calls.md."""

from msgspec.structs import replace
from rules.entries import GENERAL, decision_of, entry, gene_of, situation_of, told

from vep_acmg.rules import genes
from vep_acmg.rules.decision import Case, Decision
from vep_acmg.rules.rule import Specification
from vep_acmg.rules.traits import Rank

DISAGREE = "transcripts_disagree"


def calls(text, **situation):
    """Decisions from words such as `-2`, `no_score` or `-1:intronic`."""
    parts = (word.split(":") for word in text.split())
    return tuple(
        decision_of(int(call) if call[-1].isdigit() else call, *rest, **situation)
        for call, *rest in parts
    )


def test_bp4_needs_every_principal_transcript():
    table = [
        ("1 4", 0, "1"),
        ("1 no_score", 0, "1"),
        ("2 1 -1", 0, f"2 {DISAGREE}"),
        ("-2 -1 1", 0, f"conflict {DISAGREE}(-2)"),
        ("indeterminate 1 2 -1", 2, f"2 {DISAGREE}"),
        ("no_score 1", 1, f"1 {DISAGREE}"),
        ("manual_review 1", 0, "manual_review"),
        ("indeterminate -1", 0, "indeterminate"),
        ("indeterminate no_score", 0, "indeterminate"),
        ("-4 -2 -1", 2, f"-1 {DISAGREE}(-4)"),
        ("-1 -2", 0, "-1"),
        ("-2 -2", 0, "-2"),
        ("-2 -1 indeterminate no_score", 3, f"no_score {DISAGREE}(-2)"),
    ]
    for text, speaker, expected in table:
        at, decision = genes.across_transcripts(*calls(text))
        assert (at, told(decision)) == (speaker, expected), text


def test_among_unranked_isoforms_only_bp4_is_checked_and_only_against_scores():
    assert all(map(genes.needs_peers, [*calls("1 no_score"), *calls("-1", rank=Rank.NONE)]))
    assert not any(map(genes.needs_peers, calls("1 no_score", rank=Rank.NONE)))
    for text, expected in [
        ("-2 no_score ambiguous not_applicable:missense:nmd_transcript", "-2"),
        ("-2 no_score indeterminate", f"indeterminate {DISAGREE}(-2)"),
    ]:
        assert told(genes.across_transcripts(*calls(text, rank=Rank.NONE))[1]) == expected


def readthroughs(name="A-B", call="no_score", change="R/H", real=None, real_change="R/H", **own):
    echo = entry(amino_acids=change), decision_of(call, **own)
    return genes.readthroughs(
        {name: echo, "A": (entry(amino_acids=real_change), real or decision_of(-1))}
    )


def test_a_readthrough_has_no_score_and_repeats_the_change_of_a_gene_that_has():
    assert readthroughs() == {"A-B"}
    assert readthroughs("C", rank=Rank.CANONICAL) == {"C"}
    plus = decision_of(-1, rank=Rank.MANE_PLUS_CLINICAL)
    assert readthroughs("C", rank=Rank.CANONICAL, real=plus) == {"C"}
    assert not readthroughs("AB")
    assert not readthroughs("C", rank=Rank.MANE_PLUS_CLINICAL)
    assert not readthroughs("C", rank=Rank.NONE, real=decision_of(-1, rank=Rank.CANONICAL))
    assert not readthroughs(call="indeterminate")
    assert not readthroughs(change="R/C")
    assert not readthroughs(change="", real_change="")
    assert not readthroughs(kind="inframe")
    assert not readthroughs(real=decision_of("no_score"))
    assert not readthroughs(real=decision_of(-1, nmd=True))


def test_no_readthrough_is_sought_among_fifty_genes():
    scored, unscored = ((entry(amino_acids="R/H"), each) for each in calls("-1 no_score"))
    many = {"A": scored} | {f"A-{number}": unscored for number in range(48)}
    assert len(genes.readthroughs(many)) == 48
    assert genes.readthroughs(many | {"B": scored}) == set()


def is_bystander(name="LINC1", rule=GENERAL, situation=None, **cells):
    gene = gene_of(entry("non_coding_exon", **{"biotype": "lncRNA"} | cells), name=name)
    situation = situation or situation_of("noncoding", only_inert_exons=True)
    return genes.is_bystander(gene, situation, rule, lambda *names: names == ("PANEL", "ENSG1"))


def test_an_inert_exon_withholds_no_bp4_unless_its_gene_is_known_to_matter():
    assert is_bystander()
    assert (
        is_bystander("TERC2")
        and is_bystander(feature="NR_1")
        and is_bystander(biotype="pseudogene")
    )
    small_rnas = "RMRP RPPH1 TERC ENSG00000270141 RN7SK RN7SL1 RNU4-2 RNU4ATAC"
    for name in small_rnas.split():
        assert not is_bystander(name), name
    assert not is_bystander(situation=situation_of("noncoding"))
    assert not is_bystander(situation=situation_of("null", only_inert_exons=True))
    assert not is_bystander(rule=replace(GENERAL, gene="LINC1"))
    assert not is_bystander(rule=replace(GENERAL, specification=Specification("GN1")))
    assert not is_bystander(symbol="PANEL", gene="ENSG1")
    assert not is_bystander(biotype="Pseudogene", feature="NR_1.1")
    assert not is_bystander(biotype="pseudogene", feature="XR_1")
    assert genes.as_bystander(situation_of("utr")) == situation_of("utr", exonic_somewhere=False)


def test_a_bystander_with_a_code_a_doubt_or_a_coding_intron_has_a_say():
    inert, coding = entry("non_coding_exon", biotype="lncRNA"), entry("intron")
    for silent in calls("not_applicable no_score indeterminate"):
        assert genes.has_nothing_to_say(inert, silent)
        assert genes.has_nothing_to_say(coding, silent) == (silent.status == "no_score")
    for heard in calls("1 -1 manual_review ambiguous indeterminate:utr:splice_predicted"):
        assert not genes.has_nothing_to_say(inert, heard)


def test_overlapping_genes():
    table = [
        ("-4 1 2:intronic", "", 2, "2"),
        ("1", "null", 0, "1"),
        ("-2 -1 -1", "intronic", 1, "-1"),
        ("-2 indeterminate:intronic", "", 0, "-2"),
        ("-2 no_score:intronic", "", 0, "-2"),
        ("-2 indeterminate:utr", "", 0, "-2"),
        ("-2 -1:inframe", "", 0, "-2"),
        ("-1:intronic indeterminate:utr", "", 1, "indeterminate"),
        ("-1 indeterminate no_score", "null", 2, "no_score"),
        ("conflict ambiguous manual_review", "", 2, "manual_review"),
        ("-2", "null", 0, "manual_review null_in_other_gene(-2)"),
        ("not_applicable:null -2", "", 1, "manual_review null_in_other_gene(-2)"),
        ("-2", "utr", 0, "manual_review exonic_in_other_gene(-2)"),
        ("-2 no_score:utr", "", 0, "manual_review exonic_in_other_gene(-2)"),
        ("-2 not_applicable:stop_lost", "", 0, "manual_review review_in_other_gene(-2)"),
        ("-2 manual_review:intronic", "", 0, "manual_review review_in_other_gene(-2)"),
        ("-2 conflict:intronic", "", 0, "manual_review review_in_other_gene(-2)"),
        ("2:upstream -1", "", 1, "-1"),
        ("2:upstream", "synonymous", 0, "not_applicable coding_in_other_gene(2)"),
        ("2:upstream -1:intronic", "utr", 0, "2"),
    ]
    for judged, unjudged, speaker, expected in table:
        others = tuple(map(situation_of, unjudged.split()))
        at, decision, _ = genes.across_genes(calls(judged), others)
        assert (at, told(decision)) == (speaker, expected), (judged, unjudged)


def test_a_gene_keeps_its_own_bp4_where_the_allele_does_not():
    _, _, own = genes.across_genes(calls("not_applicable:null -2"), ())
    assert list(map(told, own)) == ["not_applicable", "-2 null_in_other_gene"]


def test_an_allele_whose_entries_may_be_anothers_is_ambiguous():
    def untied(kind="missense", rule=GENERAL, **flags):
        flags = {"is_annotated": True, "is_lifted": False, "may_be_judged": False} | flags
        return genes.for_untied_allele(rule, situation_of(kind), **flags)

    assert told(untied()) == "ambiguous ambiguous_allele"
    assert (untied().case, untied().rule) == (Case(GENERAL, situation_of(), ()), "default")
    assert told(untied(is_annotated=False)) == "ambiguous unannotated_allele"
    assert told(untied(is_lifted=True)) == "ambiguous lifted_allele"
    assert isinstance(untied("intronic", may_be_judged=True), Decision)
    assert untied("intronic") is None
    assert untied(rule=replace(GENERAL, wanted=False)) is None


def test_in_the_plugin_no_transcript_claims_what_the_chosen_one_rules_out():
    minor, disputed = (
        decision_of("manual_review", principal_kind="utr"),
        decision_of("conflict", "missense", DISAGREE),
    )
    table = [
        (decision_of("not_applicable", "null"), decision_of(2), "not_applicable null_variant(2)"),
        (minor, decision_of(1, "intronic", basis="splice"), "1"),
        (minor, decision_of(-1, "intronic", basis="splice"), None),
        (minor, decision_of(2), "manual_review minor_isoform(2)"),
        (disputed, decision_of(-1), f"manual_review {DISAGREE}(-1)"),
        (disputed, decision_of("no_score"), "no_score"),
        (decision_of(-1, "missense", DISAGREE), decision_of(-2), "-2"),
        (decision_of("no_score"), decision_of(-2), "-2"),
    ]
    for chosen, other, expected in table:
        found = genes.beside(chosen, other)
        assert (found and told(found)) == expected


def test_in_the_plugin_hidden_transcripts_can_only_take_a_code_away():
    intron = entry("intron")
    assert genes.hides_its_splicing(entry(feature="ENST2"), intron)
    assert not genes.hides_its_splicing(entry(), intron)
    assert not genes.hides_its_splicing(entry("intron", "ENST2"), intron)

    printed, same, review = calls("-2 -2 manual_review")
    minor = review.noting("minor_isoform", "splice_unchecked")
    assert genes.despite_hidden(printed, same, review) is printed
    assert genes.despite_hidden(printed, None, same) is printed
    assert genes.despite_hidden(printed, review, same) is review
    assert told(genes.despite_hidden(printed, None, minor)) == "manual_review minor_isoform(-2)"
    assert (
        told(genes.despite_hidden(printed, None, review)) == "manual_review other_consequence(-2)"
    )
