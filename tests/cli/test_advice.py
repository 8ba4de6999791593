"""Advice names only what would work."""

import pytest
from made_up_files import entry, vcf
from support import ROOT

from vep_acmg.cli.main import COMMANDS

SCORED = vcf(("1 100 G A", entry(PolyPhen="benign(0.002)")), more=["CADD_PHRED", "PolyPhen"])


@pytest.mark.parametrize("command", ["annotate", "table", "report", "explain GENE1"])
def test_an_empty_tool_is_not_advised(cli, tmp_path, command):
    (tmp_path / "in.vcf").write_bytes(SCORED)
    name, *rest = command.split()
    advice = cli(name, "in.vcf", *rest, expect=2).err
    assert "--tools PolyPhen2" in advice and "CADD" not in advice


def test_compare_is_not_advised_an_option_that_it_lacks(cli, tmp_path):
    (tmp_path / "in.vcf").write_bytes(SCORED)
    advice = cli("compare", "in.vcf", "--new", "default", expect=2).err
    assert "--scores" in advice and "--tools" not in advice


@pytest.mark.parametrize("command", ["annotate", "inspect"])
def test_no_tool_is_advised_in_place_of_one_that_a_gene_needs(cli, tmp_path, command):
    (tmp_path / "in.vcf").write_bytes(SCORED)
    (tmp_path / "lab.yaml").write_text("genes: {MYH7: {consensus: {tools: [REVEL], min_votes: 1}}}")
    result = cli(command, "in.vcf", "-c", "lab.yaml", expect=2 if command == "annotate" else 0)
    assert "--scores" in result.out + result.err and "--tools" not in result.out + result.err


@pytest.mark.parametrize("command", ["annotate", "inspect"])
def test_veps_options_are_not_advised_for_another_annotator(cli, command):
    path = ROOT / "tests/cases/annovar/one-block-per-alt/input.vcf"
    result = cli(command, path, "--tools", "ESM1b", expect=2 if command == "annotate" else 0)
    assert "--scores" in result.out + result.err and "VEP" not in result.out + result.err


@pytest.mark.parametrize(
    ("kind", "value", "is_blamed"), [("Float", 250, False), ("Integer", 0, True)]
)
def test_type_integer_is_blamed_only_where_it_is_the_cause(cli, tmp_path, kind, value, is_blamed):
    declared = f'##INFO=<ID=REVEL,Number=A,Type={kind},Description="REVEL">\n#CHROM'
    text = vcf(("1 100 G A", entry())).decode().replace("#CHROM", declared)
    (tmp_path / "in.vcf").write_text(f"{text.rstrip()};REVEL={value}\n")
    warnings = cli("annotate", "in.vcf").err
    assert f"the first is '{value}' at 1:100" in warnings
    assert ("Type=Integer" in warnings) is is_blamed


@pytest.mark.parametrize("word", ["--gene=\udce9", "--change=\udce9", "CADD=\udce9"])
def test_a_word_in_another_encoding_is_an_error(cli, word):
    assert "error" in cli("judge", "REVEL=0.5", word, expect=2).err


@pytest.mark.parametrize(
    "table",
    [
        "Chr Start End Ref Alt Func.refGene Gene.refGene ExonicFunc.refGene AAChange.refGene "
        "CADD_phred VEST4_score\n"
        "1 100 100 G A exonic GENE1 nonsynonymous_SNV GENE1:NM_1:exon2:c.G100A:p.A34T . 0.9\n",
        "#Uploaded_variation Location Allele Feature Consequence SYMBOL CADD_PHRED VEST4_score\n"
        "v1 1:100 A ENST01 missense_variant GENE1 - 0.9\n",
    ],
)
def test_a_tables_empty_tool_is_not_advised(cli, tmp_path, table):
    (tmp_path / "in.txt").write_text(table.replace(" ", "\t"))
    advice = cli("annotate", "in.txt", expect=2).err
    assert "--tools VEST4" in advice and "CADD" not in advice


def test_help_groups_the_commands_and_a_bare_call_says_where_to_start(cli):
    text = cli("--help").out
    order = "everyday", "  annotate", "validation commands", "  compare", "statistics", "  combine"
    assert sorted(order, key=text.index) == list(order)
    assert "Start with `vep-acmg inspect FILE`" in cli(expect=2).err


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(cli, command):
    assert cli(command, "--help").out.startswith(f"usage: vep-acmg {command} ")


ANNOVAR_TABLE = (
    "Chr Start End Ref Alt Func.refGene Gene.refGene ExonicFunc.refGene AAChange.refGene "
    "REVEL_score\n"
    "1 100 100 G A exonic GENE1 nonsynonymous_SNV GENE1:NM_1:exon2:c.G100A:p.A34T 0.9\n"
).replace(" ", "\t")
VEP_TABLE = (
    "#Uploaded_variation Location Allele Feature Consequence SYMBOL REVEL\n"
    "v1 1:100 A ENST01 missense_variant GENE1 0.9\n"
).replace(" ", "\t")


@pytest.mark.parametrize("table", [ANNOVAR_TABLE, VEP_TABLE], ids=["ANNOVAR", "VEP"])
def test_inspect_and_annotate_agree_on_whose_columns_a_table_has(cli, tmp_path, table):
    (tmp_path / "in.txt").write_text(table)
    cli("annotate", "in.txt", "-o", "ours.tsv")
    again = cli("annotate", "ours.tsv").out.splitlines()[-2:]
    assert again == (tmp_path / "ours.tsv").read_text().splitlines()[-2:]
    report = cli("inspect", "ours.tsv", "--all").out
    assert "annotate accepts" in report and "ACMG_DETAIL" not in report

    names, row = table.splitlines()
    (tmp_path / "theirs.txt").write_text(f"{names}\tACMG_CODE\n{row}\tPM2\n")
    cli("annotate", "theirs.txt", expect=2)
    assert "another program's column ACMG_CODE" in cli("inspect", "theirs.txt").out
    assert "name it .tsv" in cli("annotate", "in.txt", "-o", "out.xlsx", expect=2).err


def test_inspect_does_not_advise_a_run_without_the_inputs_files(cli, trio):
    mane = trio.parent / "scores" / "MANE.summary.txt"
    cli("annotate", trio, "--mane", mane, "-o", "tagged.vcf")
    report = cli("inspect", "tagged.vcf").words
    assert "already has calls made with MANE.summary.txt" in report
    assert "vep-acmg annotate" not in report
    assert "vep-acmg annotate" in cli("inspect", "tagged.vcf", "--mane", mane).words


@pytest.mark.parametrize(
    ("option", "drops_entries"),
    [
        ("--pick", True),
        ("--pick_allele_gene", True),
        ("--per_gene", True),
        ("--coding_only", True),
        ("--flag_pick --pick_order rank", False),
    ],
)
def test_inspect_names_veps_options_that_drop_entries(cli, trio, tmp_path, option, drops_entries):
    line = f"##VEP-command-line='vep --offline {option} --vcf'\n#CHROM"
    (tmp_path / "in.vcf").write_text(trio.read_text().replace("#CHROM", line))
    assert ("run VEP without --pick" in cli("inspect", "in.vcf").words) is drops_entries


@pytest.mark.parametrize(("field", "is_dbnsfps"), [("CADD_phred", True), ("CADD_PHRED", False)])
def test_dbnsfp_does_not_serve_a_rule_for_in_frame_changes(cli, trio, tmp_path, field, is_dbnsfps):
    (tmp_path / "in.vcf").write_text(trio.read_text().replace("AlphaMissense_score", field))
    (tmp_path / "genes.txt").write_text("ABCA4\n")
    report = cli("inspect", "in.vcf", "-c", "clingen-vcep", "--genes", "genes.txt").words
    assert report.startswith("With the rule REVEL and the genes' own rules, annotate accepts")
    assert ("some rules need CADD (ABCA4)" in report) is is_dbnsfps
    assert ("has a field for every tool" in report) is not is_dbnsfps


def test_inspect_says_that_spliceai_is_never_filled(cli, write_vcf):
    path = write_vcf([{"REVEL": "0.1", "SpliceAI_max": ""}])
    assert "splicing goes unchecked" in cli("inspect", path).out


def test_a_tool_of_the_chosen_vote_is_advised_before_any_other(cli):
    trio = ROOT / "test_data" / "trio.vcf"  # It has REVEL and AlphaMissense, but no VEST4.
    assert "to judge by REVEL in" in cli("inspect", trio, "-c", "consensus-2-of-3").out
    assert "--tools REVEL" in cli("annotate", trio, "-c", "consensus-2-of-3", expect=2).err
