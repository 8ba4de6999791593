"""The reviewing commands with sums, score files and other kinds of variant."""

import json

import pytest
from made_up_files import entry, revel, vcf

SUM = ("-c", "revel-alphamissense")


@pytest.mark.parametrize(
    "command", [("table",), ("report", "-o", "a.html"), ("compare", "--new", "default")]
)
@pytest.mark.parametrize(("rows", "warnings"), [(1, 1), (10, 0)])
def test_a_score_file_that_matches_almost_nothing_is_warned_of(
    cli, tmp_path, command, rows, warnings
):
    (tmp_path / "in.vcf").write_bytes(vcf(*((f"1 {n}00 G A", entry()) for n in range(1, 11))))
    scores = revel(tmp_path, *(f"1 1 {n}00 G A R H 0.9 ENST1" for n in range(1, rows + 1)))
    result = cli(*command, "in.vcf", "--scores", scores)
    said = result.out + result.err
    assert said.count("has a row for only") == said.count("only 1 of 10 variants") == warnings


def test_choosing_a_sum_moves_the_rule_and_no_score(cli, example):
    cli("annotate", example, "-o", "alone.vcf")
    cli("annotate", example, *SUM, "-o", "sum.vcf")
    for files in ("alone.vcf", "sum.vcf"), ("sum.vcf", "alone.vcf"):
        rows = cli("compare", *files, "--changes", "-", "-o", "/dev/null").rows
        assert {row["Moved"] for row in rows} == {"rule"}


def test_other_weights_move_the_rule_and_no_score(cli, example, tmp_path):
    (tmp_path / "lab.yaml").write_text(
        "tools: {REVEL_AlphaMissense: {sum_of: {REVEL: 0.9, AlphaMissense: 0.1}}}"
    )
    cli("annotate", example, *SUM, "-o", "old.vcf")
    cli("annotate", example, *SUM, "-c", "lab.yaml", "-o", "new.vcf")
    rows = cli("compare", "old.vcf", "new.vcf", "--changes", "-", "-o", "/dev/null").rows
    assert {row["Moved"] for row in rows} == {"rule"}
    assert "-> 0.9 x REVEL + 0.1 x AlphaMissense" in rows[0]["Why"]


def test_the_sentence_names_the_missing_part_of_a_sum(cli):
    assert "no usable AlphaMissense score is available" in cli("judge", *SUM, "REVEL=0.9").out


def test_a_fallback_with_no_score_is_not_said_to_be_used(cli, tmp_path):
    (tmp_path / "lab.yaml").write_text("tools: {REVEL_AlphaMissense: {fallback: REVEL}}")
    assert "fallback was used" in cli("judge", *SUM, "-c", "lab.yaml", "REVEL=0.9").out
    sentence = cli("judge", *SUM, "-c", "lab.yaml", "AlphaMissense=0.9").out.splitlines()[-1]
    assert sentence.endswith("the combined score was unavailable too.")


def test_the_file_of_a_sums_parts_is_told_with_the_scores(cli, tmp_path):
    (tmp_path / "lab.csv").write_text("gene,protein_change,REVEL\nTP53,p.Arg175His,0.9\n")
    variant = "--scores", "lab.csv", "--gene", "TP53", "--change", "p.Arg175His", "--json"
    gene = json.loads(cli("judge", *SUM, *variant, "AlphaMissense=0.5").out)[0]["genes"][0]
    assert {"step": "Scores", "text": "REVEL is from lab.csv."} in gene["trace"]


def test_a_regulatory_call_speaks_of_no_protein_and_cites_a_preprint(cli):
    options = "-c", "villani-regulatory", "--consequence", "5_prime_UTR_variant", "--json"
    gene = json.loads(cli("judge", *options, "CADD=25").out)[0]["genes"][0]
    steps = [step["step"] for step in gene["trace"]]
    assert "Regulation" in steps and "Protein" not in steps
    assert "Villani et al. (a preprint)" in gene["sentence"]


def test_judge_says_which_typed_scores_it_did_not_use(cli, tmp_path):
    (tmp_path / "lab.csv").write_text("gene,protein_change,REVEL\nTP53,p.Arg175His,0.9\n")
    variant = "--scores", "lab.csv", "--gene", "TP53", "--change", "p.Arg175His"
    overruled = cli("judge", *variant, "REVEL=0.1")
    assert "REVEL=0.1 is used as given, although lab.csv has 0.9" in overruled.err
    assert "BP4_Moderate (-2 points)" in overruled.out and "from lab.csv" not in overruled.out
    assert not cli("judge", *variant, "REVEL=0.90", "CADD=20").err
    assert "CADD=30 is not used" in cli("judge", "--change", "p.Lys200del", "CADD=30").err


def test_judge_says_that_a_ratio_is_computed_from_its_parts(cli):
    scores = "MaxEntScan_ratio=0.5", "MaxEntScan_alt=9", "MaxEntScan_ref=10"
    warning = cli("judge", "-c", "clingen-vcep", "--gene", "LDLR", *scores).err
    assert "MaxEntScan_ratio=0.5 is not used: its two parts give 0.9" in warning


def test_an_import_spares_a_file_that_its_config_extends(cli, tmp_path):
    (tmp_path / "base.yaml").write_text("title: Ours\n")
    (tmp_path / "lab.yaml").write_text("extends: [base.yaml]\n")
    (tmp_path / "genes.csv").write_text("gene,tool,level,cutoff\nTTN,REVEL,PP3_Strong,0.95\n")
    result = cli("config", "import", "genes.csv", "-c", "lab.yaml", "-o", "base.yaml", expect=2)
    assert "would be lost" in result.err
    assert (tmp_path / "base.yaml").read_text() == "title: Ours\n"
