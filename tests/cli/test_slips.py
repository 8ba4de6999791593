"""Slips at the command line lose nothing, and get a message that names the cause."""

import json

import pytest
from support import ROOT


@pytest.mark.parametrize("victim", ["lab.yaml", "base.yaml"])
@pytest.mark.parametrize(
    "command",
    [
        "annotate in.vcf -c lab.yaml -o",
        "annotate in.vcf -c lab.yaml --summary",
        "table in.vcf -c lab.yaml -o",
        "report in.vcf -c lab.yaml -o",
        "explain in.vcf chr7:117540000 -c lab.yaml -o",
        "compare in.vcf --new lab.yaml --changes",
        "validation-kit -c lab.yaml -o",
    ],
)
def test_no_output_replaces_a_config(cli, example, tmp_path, command, victim):
    configs = {"lab.yaml": "extends: [base.yaml]", "base.yaml": "splicing: false"}
    for name, text in configs.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "in.vcf").symlink_to(example)
    assert "would be lost" in cli(*command.split(), victim, expect=2).err
    assert {name: (tmp_path / name).read_text() for name in configs} == configs


def test_an_option_may_stand_between_the_input_and_the_variant(cli, example):
    explained = cli("explain", example, "-c", "clingen-vcep", "chr14:23425000").out
    assert explained.startswith("chr14:23425000:G:A: PP3_Supporting")


def test_explain_asks_for_its_variant(cli, example):
    for arguments in ([], [example], ["chr7:117540000", example]):
        assert "after the input, expected a variant" in cli("explain", *arguments, expect=2).err


@pytest.mark.parametrize("name", ["calls.csv", "calls.XLS", "calls.tsv.gz"])
def test_a_table_is_not_written_under_another_formats_name(cli, example, tmp_path, name):
    assert "Name it .tsv" in cli("table", example, "-o", name, expect=2).err
    assert not (tmp_path / name).exists()


def test_the_wrong_kind_of_argument_is_named(cli, example):
    labelled = example.with_name("labelled-synthetic.tsv")
    assert "with --label" in cli("evaluate", labelled, "--label", "REVEL", expect=1).err
    assert "such as 0.9,0.8" in cli("expected", "--sens", "90%", "--spec", "0.9", expect=2).err
    assert "is a file" in cli("plugin", "install", example, expect=2).err


def test_explain_keeps_the_letter_case_of_a_warning(cli, example, tmp_path):
    (tmp_path / "lab.yaml").write_text("tools: {AlignGVGD: {field: Lab_AGVGD}}")
    explained = cli("explain", example, "CFTR", "-c", "lab.yaml").words
    assert "The header has no field 'Lab_AGVGD', named for AlignGVGD" in explained


def test_a_misspelt_gene_is_warned_of_on_the_page_and_in_the_summary(cli, example, tmp_path):
    (tmp_path / "lab.yaml").write_text("genes: {CTFR: {max_strength: {PP3: Supporting}}}")
    said = cli("report", example, "-c", "lab.yaml", "--summary", "run.json")
    for text in said.err, said.out, (tmp_path / "run.json").read_text():
        assert text.count("did you mean") == 1


@pytest.mark.parametrize("name", ["D:\\runs\\father.bam", 'the "father"'])
def test_a_samples_name_may_hold_any_mark(cli, tmp_path, name):
    text = (ROOT / "test_data" / "trio.vcf").read_text().replace("father", name)
    (tmp_path / "in.vcf").write_text(text)
    lines = cli("table", "in.vcf", "--sample", "proband", "--format", "jsonl").out.splitlines()
    assert f"{name}_GT" in json.loads(lines[0])


@pytest.mark.parametrize(
    "command",
    [
        "judge REVEL=0.1 --consequence splice_region_variant --consequence missense_variant",
        "annotate in.vcf --tools REVEL --tools BayesDel",
        "annotate in.vcf -r chr7 --regions chr1",
        "table in.vcf --columns Code --columns Status",
        "config show --gene MYH7 --gene TP53",
        "validation-kit --check bad.vcf --check good.vcf",
    ],
)
def test_a_second_value_does_not_replace_the_first(cli, command):
    assert "given twice" in cli(*command.split(), expect=2).err


def test_a_repeat_that_loses_nothing_is_allowed(cli, example):
    repeats = (
        "--tools=REVEL",
        "--tools=REVEL",
        "--threads=2",
        "--threads=1",
        "--columns=SYMBOL,Code",
    )
    assert {"SYMBOL": "CFTR", "Code": "PP3_Strong"} in cli("table", example, *repeats).rows


@pytest.mark.parametrize("name", ["case.xlsx", "case.HTML", "case.csv", "case.tsv", "case.tsv.gz"])
def test_a_vcf_is_not_written_under_another_formats_name(cli, example, tmp_path, name):
    assert "`vep-acmg table` writes" in cli("annotate", example, "-o", name, expect=2).err
    assert not (tmp_path / name).exists()
