"""Configs and annotated files of every release still open. Nothing under frozen/ may change."""

import json
import re

import pytest
from support import ROOT, read_tags, run

from vep_acmg import load_config

pytestmark = pytest.mark.parametrize(
    "release", sorted((ROOT / "tests" / "frozen").iterdir()), ids=lambda folder: folder.name
)


def test_the_config_loads(release):
    assert b": OK" in run("config", "check", release / "config.yaml").stdout


def test_table_shows_the_files_own_calls(release):
    vcf = release / "annotated.vcf"
    result = run("table", vcf, "--columns", "SYMBOL,Rule,Code,Status")
    entries = [entry for tags in read_tags(vcf.read_bytes()) for entry in tags.get("DETAIL", ())]
    heading, *rows = (line.split("\t") for line in result.stdout.decode().splitlines())
    assert rows == [[entry[column] for column in heading] for entry in entries] != []
    assert "unchecked" not in result.stderr  # The header's rule could be rebuilt.


def test_report_counts_the_files_own_calls(release, tmp_path):
    vcf, summary = release / "annotated.vcf", tmp_path / "summary.json"
    assert b"</html>" in run("report", vcf, "--summary", summary).stdout
    tagged = ",".join(tags["STATUS"] for tags in read_tags(vcf.read_bytes()) if tags).split(",")
    counted = json.loads(summary.read_text())["statuses"]
    assert {status: n for status, n in counted.items() if n} == {s: tagged.count(s) for s in tagged}


@pytest.mark.parametrize(
    "command",
    [
        "annotate VCF -c CONFIG",
        "inspect VCF -c CONFIG",
        "explain VCF chr7:117540000",
        "explain VCF chr7:117540000 -c CONFIG",
        "table VCF",
        "table VCF -c CONFIG",
        "report VCF",
        "report VCF -c CONFIG",
        "compare VCF --new CONFIG",
        "compare VCF --old CONFIG --new CONFIG",
        "compare VCF VCF --fail-on-change",
        "config show -c CONFIG",
        "config show -c CONFIG --gene MYH7",
        "config diff default CONFIG",
        "validation-kit -c CONFIG",
        "evaluate LABELLED -c CONFIG",
    ],
)
def test_every_command_opens_them_and_warns_only_of_what_has_changed(release, command):
    vcf, config = release / "annotated.vcf", release / "config.yaml"
    labelled = ROOT / "test_data" / "labelled-synthetic.tsv"
    paths = {"VCF": vcf, "CONFIG": config, "LABELLED": labelled}
    result = run(*(paths.get(word, word) for word in command.split()))
    said = " ".join((result.stdout.decode() + result.stderr).lower().split())
    assert result.stdout
    drift = ["unchecked, since", "cannot rebuild", "--old differs"]
    # The panels' specifications change between releases, and a file that used them is told so.
    if not load_config(config).specifications:
        drift += ["tags differ from", "tags are not what"]
    assert [words for words in drift if words in said] == []


def test_evaluate_reads_the_file(release, tmp_path):
    text = (release / "annotated.vcf").read_text()
    text = re.sub(r"(?m)^chr(\S+\t){7}", r"\g<0>CLNSIG=Benign;", text)
    declared = '##INFO=<ID=CLNSIG,Number=1,Type=String,Description="Label">\n#CHROM'
    text = re.sub(r"(?m)^(chr7.*)=Benign", r"\1=Pathogenic", text.replace("#CHROM", declared))
    (tmp_path / "labelled.vcf").write_text(text)
    result = run("evaluate", tmp_path / "labelled.vcf", "-c", release / "config.yaml")
    assert b"REVEL" in result.stdout and "warning" not in result.stderr


def test_a_lost_format_line_loses_no_call(release, tmp_path):
    vcf = release / "annotated.vcf"
    (tmp_path / "lost.vcf").write_text(re.sub("##ACMG_format=.*\n", "", vcf.read_text()))
    assert run("table", tmp_path / "lost.vcf").stdout == run("table", vcf).stdout
