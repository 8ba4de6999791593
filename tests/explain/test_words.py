"""A row's reason, instruction and sentence, and the hints of `explain`."""

import json
import pickle
from pathlib import Path

import pinned_runs
import pytest
from support import needs_data
from vcf_builder import make_vcf

from vep_acmg.api import judge_scores
from vep_acmg.config.policy import load_policy
from vep_acmg.rules import claims
from vep_acmg.rules.notes import Note

NEEDS_A_PERSON = {"manual_review", "conflict", "ambiguous", "withheld"}
OTHER_GENE = {"SYMBOL": "GENE2", "Gene": "ENSG02", "Feature": "ENST02"}
ISOFORM = {"Feature": "ENST03", "CANONICAL": ""}


def splice(score):
    return {f"SpliceAI_pred_DS_{delta}": score for delta in ("AG", "AL", "DG", "DL")}


def config(text):
    Path("rule.yaml").write_text(text)
    return "-c", "rule.yaml"


def check_every_row(cli, runs):
    """Every row has a reason, and each that needs a person an instruction. Gives the statuses."""
    statuses = set()
    for run in runs:
        files, arguments = run.prepare()
        if arguments[0] != "annotate":
            continue
        for name, data in files.items():
            Path(name).write_bytes(data)
        options = arguments[len(pinned_runs.ANNOTATE) :]
        if pinned_runs.main(["table", "--threads", "1", "-o", "rows.jsonl", *options]):
            continue  # Some cases are of inputs that are refused.
        for row in map(json.loads, Path("rows.jsonl").read_text().splitlines()):
            statuses.add(row["Status"])
            assert row["Reason"], run.name
            assert (row["Review"] == "yes") == (row["Status"] in NEEDS_A_PERSON), run.name
            assert row["Check"] or row["Review"] == "no", (run.name, row["Notes"])
            assert bool(row["Sentence"]) == (row["Status"] not in NEEDS_A_PERSON - {"conflict"})
            words = " ".join(row[column] or "." for column in ("Reason", "Check", "Sentence"))
            assert not any(flaw in words for flaw in ("{", "  ", "()", "..  ", "\n")), words
            assert " -c " not in (row["Sentence"] or "")
    return statuses


def test_each_row_of_the_cases_has_its_words(cli):
    assert check_every_row(cli, pinned_runs.case_runs()) >= NEEDS_A_PERSON


def test_each_row_of_random_records_has_its_words(cli):
    assert check_every_row(cli, pinned_runs.random_runs(range(32))) >= NEEDS_A_PERSON


@needs_data
def test_each_row_of_the_real_files_has_its_words(cli):
    assert check_every_row(cli, pinned_runs.real_runs()) >= {"manual_review", "withheld"}


@pytest.mark.parametrize("note", Note)
def test_an_instruction_asks_only_for_the_names_that_are_filled_in(note):
    text = note.check.format(gene="G", transcript="T", tools="REVEL", others="O")
    assert not text or (text[0].isupper() and text.endswith("."))


@pytest.mark.parametrize(
    ("entries", "names", "outcome"),
    [
        (
            [{"Consequence": "intron_variant"}, ISOFORM | {"REVEL": "0.8"}],
            "ENST03 (GENE1) matters in the disease, or only ENST01 (intron variant)",
            "would get PP3_Moderate.",
        ),
        (
            [{"REVEL": "0.01"}, ISOFORM | {"Consequence": "stop_gained"}],
            "ENST03 (stop gained)",
            "If that other change is harmless, this transcript would get BP4_Strong.",
        ),
        (
            [{"Consequence": "missense_variant&splice_region_variant", "REVEL": "0.2"}],
            "splicing of ENST01 (GENE1)",
            "ruled out, this transcript would get BP4_Supporting.",
        ),
        (  # Clearing the first doubt brings a second to light.
            [
                {"Consequence": "intron_variant"},
                ISOFORM | {"Consequence": "missense_variant&splice_region_variant", "REVEL": "0.1"},
            ],
            "splicing of ENST03 (GENE1)",
            "does matter and an effect on splicing is ruled out, this transcript would get BP4_Mod",
        ),
        (
            [{"REVEL": "0.1"}, OTHER_GENE | {"Consequence": "stop_gained"}],
            "PVS1 in GENE2",
            "If only GENE1 bears on the case, the call is BP4_Moderate.",
        ),
        (
            [
                {"REVEL": "0.1"},
                OTHER_GENE | {"Consequence": "stop_gained"},
                {"SYMBOL": "MIR21", "Gene": "ENSG00000284190", "Feature": "ENST04"}
                | {"Consequence": "non_coding_transcript_exon_variant", "BIOTYPE": "miRNA"},
            ],
            "PVS1 in GENE2, where it is null. Check whether the change in the exon of MIR21 could",
            "If only GENE1 bears on the case, the call is BP4_Moderate.",
        ),
        ([{"REVEL": "0.1"}, OTHER_GENE | {"REVEL": "0.5"}], "in GENE2", "is BP4_Moderate."),
        (
            [{"REVEL": "0.1"}, {"Feature": "ENST03", "REVEL": "0.9"}],
            "ENST01 (GENE1) or ENST03",
            "The first alone would get BP4_Moderate, and another gets PP3.",
        ),
    ],
)
def test_an_instruction_names_the_place_and_the_outcome(cli, write_vcf, entries, names, outcome):
    vcf = write_vcf(entries)
    row = cli("table", vcf).rows[0]
    assert row["Review"] == "yes" and names in row["Check"] and outcome in row["Check"]
    cli("annotate", vcf, "-o", "tagged.vcf")
    assert cli("table", "tagged.vcf").rows[0] == row
    assert row["Check"] in cli("explain", vcf, "GENE1").words


def test_the_outcome_is_capped_as_the_call_would_be(cli, write_vcf):
    vcf = write_vcf([{"Consequence": "missense_variant&splice_region_variant", "REVEL": "0.01"}])
    (row,) = cli("table", vcf, *config("max_strength: {BP4: Supporting}")).rows
    assert "would get BP4_Supporting." in row["Check"]


LONG_NON_CODING = {
    "SYMBOL": "LINC1",
    "Gene": "ENSG04",
    "Feature": "ENST04",
    "BIOTYPE": "lncRNA",
    "Consequence": "non_coding_transcript_exon_variant",
}
DECAYING = LONG_NON_CODING | {
    "BIOTYPE": "nonsense_mediated_decay",
    "Consequence": "missense_variant&NMD_transcript_variant",
}
READTHROUGH = {"SYMBOL": "GENE1-GENE4", "Gene": "ENSG04", "Feature": "ENST04", "Amino_acids": "R/H"}
RULE_FOR_LINC1 = "genes: {LINC1: {max_strength: {PP3: Moderate}}}"


@pytest.mark.parametrize(
    ("third", "rule", "named"),
    [
        (LONG_NON_CODING, "name: Lab", "GENE2"),
        (DECAYING, "name: Lab", "GENE2"),
        (READTHROUGH, "name: Lab", "GENE2"),
        (LONG_NON_CODING | {"SYMBOL": "TERC"}, "name: Lab", "GENE2 and TERC"),
        (LONG_NON_CODING, RULE_FOR_LINC1, "GENE2 and LINC1"),
    ],
    ids=["bystander", "judged bystander", "readthrough", "small RNA", "gene with a rule"],
)
def test_only_the_genes_that_withhold_a_bp4_are_named(cli, write_vcf, third, rule, named):
    in_utr = OTHER_GENE | {"Consequence": "3_prime_UTR_variant"}
    vcf = write_vcf([{"REVEL": "0.1", "Amino_acids": "R/H"}, in_utr, third])
    row = cli("table", vcf, *config(rule)).rows[0]
    assert f"in an exon of {named}, and has no score there" in row["Reason"]
    assert row["Check"].startswith(Note.EXONIC_IN_OTHER_GENE.check.format(others=named))
    assert row["Check"] in cli("explain", vcf, "GENE1", *config(rule)).words


def test_the_other_gene_is_named_though_the_gene_list_leaves_it_out(cli, write_vcf):
    stop_lost = OTHER_GENE | {"Consequence": "stop_lost"} | splice("0")
    vcf = write_vcf([{"REVEL": "0.1", "SYMBOL": "CFTR"} | splice("0"), stop_lost])
    Path("genes.txt").write_text("CFTR")
    (row,) = cli("table", vcf, "--genes", "genes.txt").rows
    assert row["Reason"] == "BP4_Moderate is withheld, since the allele may harm GENE2."


def test_a_condition_for_a_person_has_both_outcomes(cli):
    folder = next(pinned_runs.TESTS.glob("cases/*/*trna-is-left-to-a-person"))
    words = cli("table", folder / "input.vcf", "-c", folder / "config.yaml").rows[0]["Check"]
    for code in ("PP3_Supporting", "BP4_Supporting"):
        assert f"for {code} is met, this transcript would get {code}." in words
    assert "If none is met, this transcript would get no code." in words


def test_tags_that_fail_their_check_need_a_person(cli, annotated):
    annotated.write_text(annotated.read_text().replace("|0.951|", "|0.151|", 1))
    (row,) = [row for row in cli("table", annotated).rows if row["Recomputed"]]
    assert row["Review"] == "yes" and "annotate" in row["Check"] and not row["Sentence"]


def test_the_api_has_the_words_too():
    result = judge_scores({"REVEL": 0.1}, consequence="missense_variant&splice_region_variant")
    for each in (result, pickle.loads(pickle.dumps(result))):
        assert each.needs_a_person and "splice region" in each.reason
        assert each.check.endswith("would get BP4_Moderate.")
    plain = judge_scores({"REVEL": 0.8, "SpliceAI": 0})
    assert plain.reason.startswith("PP3_Moderate, since REVEL >= 0.773.")
    assert plain.check is None and not plain.needs_a_person


def test_a_splice_effect_is_named_beside_a_stronger_protein_score(cli):
    words = cli("judge", "REVEL=0.8", "SpliceAI=0.95").words
    assert "splicing is also predicted" in words.partition("For a report")[2] and "PVS1" in words
    assert "PVS1" not in cli("judge", "REVEL=0.8", "SpliceAI=0.19").words


def test_the_sentence_admits_an_unranked_transcript_and_only_scores_that_differ(cli, write_vcf):
    vcf = write_vcf([{"REVEL": "0.9&0.9", "CANONICAL": ""}], [{"REVEL": "0.8&0.9"}])
    same, different = (row["Sentence"] for row in cli("table", vcf).rows)
    assert "no main transcript" in same and "other transcripts" not in same
    assert "no main transcript" not in different and "other transcripts" in different


@pytest.mark.parametrize(
    ("gene", "change", "hint"),
    [
        ("CFTR", "c.100+6A>G", None),
        ("CFTR", "c.100+7A>G", "Under Walker et al. 2023, BP7 may be added."),
        ("CFTR", "c.101-20A>G", None),
        ("CFTR", "c.101-21A>G", "Under Walker et al. 2023, BP7 may be added."),
        ("CFTR", "c.101-25_101-15del", None),
        ("CFTR", "p.Gly250=", "if it is not in the first base or the last three bases"),
        ("ATM", "c.100+7A>G", None),  # Its panel asks for further than +7.
        ("ATM", "c.100+8A>G", "GN020"),
        ("MYH7", "p.Gly250=", "not highly conserved"),
    ],
)
def test_bp7_is_hinted_at_within_the_limits(cli, gene, change, hint):
    arguments = "--gene", gene, "--change", change, "-c", "clingen-vcep", "SpliceAI=0.01"
    (call,) = json.loads(cli("judge", *arguments, "--json").out)
    hints = [step["text"] for step in call["genes"][0]["trace"] if step["step"] == "With BP7"]
    assert call["code"] == "BP4_Supporting"
    assert hint in hints[0] if hint else not hints


def test_bp7s_limits_are_those_of_shipped_specifications():
    assert claims.PANEL_BP7.keys() <= set(load_policy(["clingen-vcep"]).specifications)


def test_only_a_bp4_deep_in_an_intron_gets_the_caution(cli):
    def words(change, score):
        return cli("judge", "--gene", "CFTR", "--change", change, f"SpliceAI={score}").words

    assert "500 bases into the intron" in words("c.100+500A>G", 0)
    assert "Caution" not in words("c.100+100A>G", 0)
    assert "Caution" not in (pp3 := words("c.100+500A>G", 0.9)) and "PM1" not in pp3


@pytest.mark.parametrize(("score", "why"), [("1.2", "range 0 to 1"), ("high", "not a number")])
def test_explain_says_why_a_value_is_unreadable(cli, write_vcf, score, why):
    assert why in cli("explain", write_vcf([{"REVEL": score}]), "GENE1").words


def test_explain_says_when_cadds_version_is_not_shown(cli, write_vcf):
    vcf = write_vcf([{"CADD_PHRED": "30", "REVEL": "0.9"}])
    assert "version is not shown" in cli("explain", vcf, "GENE1", "--tools", "CADD").words
    assert "version is not shown" not in cli("explain", vcf, "GENE1").words
    vcf.write_text(vcf.read_text().replace("##contig", "##cadd_version=v1.6\n##contig"))
    assert "version is not shown" not in cli("explain", vcf, "GENE1", "--tools", "CADD").words


def test_a_null_variant_shows_no_tools_bp4(cli, write_vcf):
    vcf = write_vcf([{"Consequence": "stop_gained"} | splice("0.01")])
    tagged = cli("annotate", vcf).out
    assert "|0.01|none" in tagged
    assert "BP4_" not in cli("explain", vcf, "GENE1").out
    Path("old.vcf").write_text(tagged.replace("|0.01|none", "|0.01|BP4_Supporting"))
    for name in (vcf, "old.vcf"):
        assert cli("table", name).rows[0]["SpliceAI_code"] == "none"


@pytest.mark.parametrize("entry", [{"REVEL": "0.9"}, {"Consequence": "intron_variant"}])
def test_explain_shows_a_failed_filter(cli, entry):
    text = make_vcf([([entry], {})], ["REVEL"]).decode()
    for value, is_failed in (("LowQual", True), ("PASS", False), (".", False)):
        Path("in.vcf").write_text(text.replace("\t.\tCSQ", f"\t{value}\tCSQ"))
        assert (f"FILTER: {value}" in cli("explain", "in.vcf", "GENE1").out) == is_failed


@pytest.mark.parametrize(
    ("marks", "consequence", "change", "hint"),
    [
        ("NM_02.1", "splice_region_variant&intron_variant", "c.90+3A>T", None),
        ("NM_02.1", "intron_variant", "c.90+7A>T", "BP7 may be added. It"),
        ("NM_02.1", "synonymous_variant", "c.90A>T", "if it is not in the first base"),
        ("", "splice_region_variant&intron_variant", "c.90+3A>T", "BP7 may be added. It"),
    ],
)
def test_bp7s_limits_hold_on_each_mane_transcript(cli, write_vcf, marks, consequence, change, hint):
    select = {"Consequence": "intron_variant", "HGVSc": "c.60+50A>T", "MANE_SELECT": "NM_01.1"}
    other = ISOFORM | {"Consequence": consequence, "HGVSc": change, "MANE_PLUS_CLINICAL": marks}
    vcf = write_vcf([select | splice("0.01"), other | splice("0.01")])
    words = cli("explain", vcf, "GENE1").words
    assert "BP4_Supporting (-1 point)" in words
    assert hint in words if hint else "BP7" not in words


def test_a_sentence_that_names_a_minor_isoform_says_so(cli, write_vcf):
    entries = [{"Consequence": "intron_variant"}, ISOFORM | {"REVEL": "0.1"}]
    (row,) = cli("table", write_vcf([each | splice("0.5") for each in entries])).rows
    assert (row["Code"], row["Feature"]) == ("PP3_Supporting", "ENST03")
    assert "named on a minor isoform" in row["Sentence"]


def test_a_curators_word_is_not_called_idle_because_a_score_is_missing():
    """APC's panel gives BP4 where two splice predictors agree."""
    policy = load_policy(["clingen-vcep"])
    check = judge_scores({"SpliceAI": 0.01}, "APC", change="c.100-30G>A", policy=policy).check
    assert "either way" not in check
    assert "the missing score rules out PP3, this transcript would get BP4_Supporting" in check


@pytest.mark.parametrize("part", [{}, {"MaxEntScan_ref": 8}, {"MaxEntScan_alt": 4}])
@pytest.mark.parametrize(("ratio", "code"), [(0.5, "PP3_Supporting"), (1, "BP4_Supporting")])
def test_a_typed_ratio_counts_without_both_its_parts(part, ratio, code):
    """LDLR's panel gives PP3 under 0.8, and BP4 from 1."""
    scores, policy = part | {"MaxEntScan_ratio": ratio}, load_policy(["clingen-vcep"])
    assert judge_scores(scores, "LDLR", change="c.100-3G>A", policy=policy).code == code


def test_ruling_out_splicing_does_not_settle_a_bp4_that_waits_for_a_person(cli, write_vcf):
    intron = {"SYMBOL": "USH2A", "Consequence": "intron_variant", "REVEL": ""}
    (cleared,) = cli("table", write_vcf([intron | splice("0")]), "-c", "clingen-vcep").rows
    assert cleared["Status"] == "manual_review"
    (row,) = cli("table", write_vcf([intron | splice("0.6")]), "-c", "clingen-vcep").rows
    assert "MaxEntScan decides" in row["Check"] and "would get no code" not in row["Check"]


def test_every_minor_isoform_with_a_missense_change_is_named(cli, write_vcf):
    isoforms = [ISOFORM | {"REVEL": "0.1"}, ISOFORM | {"Feature": "ENST04", "REVEL": "0.95"}]
    (row,) = cli("table", write_vcf([{"Consequence": "intron_variant"}, *isoforms])).rows
    assert "whether ENST03 (GENE1) matters" in row["Check"]
    assert "also missense on ENST04, where the call may differ." in row["Check"]


@pytest.mark.parametrize(
    "principal",
    [
        {"REVEL": "0.95"},
        {"REVEL": "0.5"},
        {"Consequence": "3_prime_UTR_variant", "REVEL": ""} | splice("0"),
        {"Consequence": "intron_variant", "REVEL": ""},
    ],
)
def test_a_null_change_on_a_minor_isoform_is_named_whatever_the_call(cli, write_vcf, principal):
    path = write_vcf([principal, ISOFORM | {"Consequence": "stop_gained", "REVEL": ""}])
    (row,) = cli("table", path, "--keep-unjudged").rows
    assert "PVS1 applies on ENST03 (stop gained), where the variant is null." in row["Check"]


def test_the_page_names_a_null_isoform_of_a_row_that_it_leaves_out(cli, write_vcf):
    gene = {"SYMBOL": "DMD", "Gene": "ENSG00000198947", "REVEL": ""}
    stop = gene | ISOFORM | {"Consequence": "stop_gained"}
    Path("genes.txt").write_text("DMD\n")
    path = write_vcf([gene | {"Consequence": "intron_variant"}, stop])
    cli("report", path, "--genes", "genes.txt", "-o", "page.html")
    assert "intron_variant, null on ENST03 (stop gained)." in Path("page.html").read_text()


SELECT = {"MANE_SELECT": "NM_000001.1"}
PLUS_CLINICAL = ISOFORM | {"MANE_PLUS_CLINICAL": "NM_000003.1"}


@pytest.mark.parametrize(
    ("revel", "expected"),
    [
        ("0.5", "Another of them, on its own scores, would get BP4_Strong."),
        ("0.25", "Another of them, on its own scores, would get BP4_Strong."),
        ("0.95", "The scores alone would give BP4_Strong."),
    ],
)
def test_a_lost_code_is_ascribed_to_the_scores_that_earned_it(cli, write_vcf, revel, expected):
    path = write_vcf([SELECT | {"REVEL": "0.01"}, PLUS_CLINICAL | {"REVEL": revel}])
    assert expected in " ".join(cli("explain", path, "GENE1").out.split())


def test_splicing_is_to_be_checked_on_the_transcript_with_the_splice_region(cli, write_vcf):
    near = PLUS_CLINICAL | {"Consequence": "splice_region_variant&intron_variant", "REVEL": ""}
    (row,) = cli("table", write_vcf([SELECT | {"REVEL": "0.01"}, near])).rows
    assert row["Check"].startswith("Check for an effect on the splicing of ENST03 (GENE1)")


def test_a_mitochondrial_gene_is_not_said_to_have_splicing_turned_off(cli):
    words = " ".join(cli("judge", "--gene", "MT-ND1", "REVEL=0.9").out.split())
    assert "It is not weighed, since mitochondrial genes have no introns." in words
    assert "no cut-off that holds for this change in mitochondrial DNA." in words


def test_another_genes_null_on_a_minor_isoform_is_called_so(cli, write_vcf):
    intron = OTHER_GENE | {"Consequence": "intron_variant"}
    stop = OTHER_GENE | ISOFORM | {"Consequence": "stop_gained"}
    row = cli("table", write_vcf([{"REVEL": "0.1"}, intron, stop])).rows[0]
    for column in ("Reason", "Check"):
        assert "GENE2 (on ENST03, but not on its principal transcript)" in row[column]


def test_a_splice_score_in_doubt_is_to_be_checked_where_there_is_no_code(cli, write_vcf):
    entry = {"REVEL": "0.5", "SpliceAI_pred_SYMBOL": "TTN"} | splice("0.8")
    (row,) = cli("table", write_vcf([entry])).rows
    assert row["Status"] == "indeterminate"
    assert "Look up all four SpliceAI scores of this allele in GENE1." in row["Check"]


def test_the_reason_says_why_a_candidate_past_the_cutoff_gives_no_code(cli, write_vcf):
    (row,) = cli("table", write_vcf([{"REVEL": "0.1&0.95"}])).rows
    assert row["Status"] == "indeterminate" and "as far as they all agree" in row["Reason"]


def test_a_samples_own_call_is_not_said_to_be_in_the_tags(cli):
    fields = "Allele|Consequence|SYMBOL|Feature|CANONICAL|Protein_position|Codons|STRAND|REVEL"
    one = "A|missense_variant|GENE1|ENST01|YES|9|Ggc/Agc|1|0.1"
    first, second = (
        f"A|missense_variant|GENE2|ENST02|YES|6|{codons}|1|0.1" for codons in ("Ggc/Agc", "gGc/gAc")
    )
    Path("pair.vcf").write_text(
        "##fileformat=VCFv4.2\n"
        f'##INFO=<ID=CSQ,Number=.,Type=String,Description="Format: {fields}">\n'
        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tchild\tmother\n"
        f"1\t10\t.\tG\tA\t.\t.\tCSQ={one},{first}\tGT\t0|1\t0|1\n"
        f"1\t11\t.\tG\tA\t.\t.\tCSQ={second}\tGT\t0|1\t0|0\n"
    )
    cli("annotate", "pair.vcf", "-o", "tagged.vcf")
    assert "ACMG_CODE=BP4_Moderate" in Path("tagged.vcf").read_text()
    words = cli("explain", "tagged.vcf", "1:10", "--sample", "child").words
    assert "the allele is manual_review in GENE2" in words and "the tags show" not in words


@pytest.mark.parametrize("revel", ["0.8", "0.5", "0.01"])
def test_only_the_transcript_with_the_stronger_pp3_is_named(cli, write_vcf, revel):
    third = PLUS_CLINICAL | {"Feature": "ENST00000000777", "MANE_PLUS_CLINICAL": "NM_777.1"}
    entries = SELECT | {"REVEL": "0.7"}, PLUS_CLINICAL | {"REVEL": revel}, third | {"REVEL": "0.95"}
    (row,) = cli("table", write_vcf([*entries])).rows
    assert "transcript, ENST00000000777, the variant would get PP3_Strong." in row["Check"]


@pytest.mark.parametrize(("revel", "is_stronger"), [("0.95", True), ("0.7", False)])
def test_a_stronger_pp3_on_mane_plus_clinical_is_mentioned(cli, write_vcf, revel, is_stronger):
    """REVEL 0.7 is Supporting, and 0.95 Strong (Pejaver 2022). MANE Select's call stands."""
    path = write_vcf([SELECT | {"REVEL": "0.7"}, PLUS_CLINICAL | {"REVEL": revel}])
    (row,) = cli("table", path).rows
    assert (row["Code"], row["Review"]) == ("PP3_Supporting", "no")
    mention = f"transcript, {ISOFORM['Feature']}, the variant would get PP3_Strong."
    assert (mention in row["Check"]) is is_stronger
    assert (mention in cli("explain", path, row["SYMBOL"]).words) is is_stronger


def test_the_default_rule_is_not_called_the_laboratorys():
    result = judge_scores({}, "CFTR", change="c.100+30G>A")
    assert result.sentence.endswith("is applied under the general rule.")


@pytest.mark.parametrize(("gene", "is_modified"), [("MYH7", True), ("SCN1A", False)])
def test_a_specification_without_its_splice_rule_is_cited_as_modified(tmp_path, gene, is_modified):
    """MYH7's panel has a splice rule, and SCN1A's has none."""
    (tmp_path / "lab.yaml").write_text("extends: [clingen-vcep]\nsplicing: false\n")
    policy = load_policy([str(tmp_path / "lab.yaml")])
    result = judge_scores({"REVEL": 0.5, "SpliceAI": 0.9}, gene, policy=policy)
    assert ("as modified by the laboratory" in result.sentence) == is_modified


def test_a_third_genes_null_is_named_though_another_call_withholds_the_bp4(cli, write_vcf):
    null = {"SYMBOL": "GENE3", "Gene": "ENSG03", "Feature": "ENST04", "Consequence": "stop_gained"}
    vcf = write_vcf([{"REVEL": "0.1"}, OTHER_GENE | {"REVEL": "0.5"}, null])
    words = cli("table", vcf).rows[0]["Check"]
    assert "in GENE2, where its call is indeterminate" in words
    assert "under PVS1 in GENE3" in words
