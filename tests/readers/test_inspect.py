import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from made_up_files import entry, vcf
from support import DATA, ROOT, needs_bcftools, needs_data, run

from vep_acmg.cli.main import main

CASES = Path(__file__).parents[1] / "cases"


@pytest.fixture
def inspect(capsys):
    """The report, with runs of spaces made one."""

    def report(path, *options, expect=0):
        path = CASES / path / "input.vcf" if isinstance(path, str) else path
        assert main(["inspect", str(path), "--all", "--threads", "1", *map(str, options)]) == expect
        return re.sub(" +", " ", capsys.readouterr().out)

    return report


def details(report):
    """The report less its second paragraph, the next command, which names the file."""
    verdict, _, *rest = report.split("\n\n")
    return [verdict, *rest]


def test_fill_rates_count_missense_records_with_a_usable_score(inspect):
    report = inspect("values/bad-values-give-no-evidence")
    assert "Consequences VEP, INFO/CSQ on 8 records\n" in report
    assert "REVEL CSQ/REVEL 1 of 8, 12% chosen; 7 unreadable or out of range\n" in report
    assert "annotate accepts" in report


def test_other_consequences_do_not_count(inspect):
    report = inspect("transcripts/missense-tools-judge-only-missense", "--tools", "CADD")
    assert "Records 5 (0 missense)" in report
    assert "no record is missense" in report


def test_a_lacking_tool_gets_an_option_that_works(inspect):
    case = "fields/a-lacking-tool-is-refused-with-the-option-to-paste"
    report = inspect(case)
    assert "annotate refuses" in report
    assert "add to the VEP command: --plugin REVEL" in report
    option = re.search("add: (--tools .*)", report)[1]
    assert option == "--tools VEST4"
    assert "annotate accepts" in inspect(case, *option.split())


def test_a_lookalike_gets_its_reason_and_a_config_line_that_works(inspect, tmp_path):
    case = "fields/bare-bayesdel-is-not-taken-for-noaf"
    report = inspect(case, "--tools", "BayesDel")
    assert "CSQ/BayesDel_addAF_score BayesDel includes allele frequency" in report
    config = tmp_path / "lab.yaml"
    config.write_text(re.search("configure: (.*)", report)[1])
    assert "BayesDel CSQ/BayesDel 1 of 1" in inspect(case, "--tools", "BayesDel", "-c", config)


def test_a_field_known_to_be_another_score_is_never_offered(inspect):
    case = "fields/raw-cadd-is-not-phred"
    refusal = run("annotate", CASES / case / "input.vcf", "--tools", "CADD", expect=2).stderr
    for text in (inspect(case, "--tools", "CADD"), refusal):
        assert "not PHRED-scaled" in text
        assert "configure" not in text


def test_an_empty_field_points_to_a_filled_one_of_the_same_name(inspect, tmp_path):
    source = tmp_path / "in.vcf"
    text = (CASES / "values/a-tool-that-is-always-empty-is-called-out/input.vcf").read_text()
    declaration = '##INFO=<ID=REVEL,Number=A,Type=Float,Description="REVEL">\n'
    source.write_text(
        text.replace("#CHROM", declaration + "#CHROM").replace("|\n", "|;REVEL=0.9\n")
    )
    report = inspect(source)
    assert "no missense record has a usable REVEL" in report
    config = tmp_path / "lab.yaml"
    config.write_text(re.search("configure: (.*)", report)[1])
    assert "REVEL INFO/REVEL 2 of 2" in inspect(source, "-c", config)


def test_each_table_is_counted(inspect):
    report = inspect("tables/csq-is-declared-but-ann-is-filled")
    assert "VEP, INFO/CSQ on 1 records\n failing that SnpEff, INFO/ANN on 3 records" in report


def test_untied_scores_and_alleles_are_counted(inspect):
    assert "1 not tied to one ALT" in inspect("snpeff/lists-cannot-be-tied-to-two-alts")
    assert "bcftools norm -m-" in inspect("alleles/without-allele-num-they-are-ambiguous")


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("no-consequences/a-score-does-not-prove-missense", "--assume-missense"),
        ("snpeff/the-old-eff-format-is-refused", "EFF format"),
        ("tables/keep-csq-with-two-layouts-is-refused", "twice with different fields"),
        ("fields/gene-rules-need-a-gene-field", "no SYMBOL field"),
    ],
)
def test_it_says_why_annotate_would_refuse(inspect, case, cause):
    report = inspect(case, "-c", CASES / case / "config.yaml")
    assert "annotate refuses" in report
    assert cause in report


def test_a_broken_file_still_shows_its_fields():
    text = (CASES / "values/zero-is-a-score/input.vcf").read_bytes()
    result = run("inspect", "--all", stdin=text + b"1\t200\n", expect=1)
    assert b"CSQ/SIFT_score" in result.stdout
    assert b"annotate refuses" in result.stdout
    assert "line 5" in result.stderr


def test_our_own_tags_are_not_input(inspect, tmp_path):
    example, annotated = ROOT / "test_data/example.vcf", tmp_path / "out.vcf"
    assert main(["annotate", str(example), "--threads", "1", "-o", str(annotated)]) == 0
    assert details(inspect(annotated)) == details(inspect(example))


@needs_bcftools
def test_bcf_gives_the_same_report(inspect, tmp_path):
    source, bcf = tmp_path / "in.vcf", tmp_path / "in.bcf"
    text = (CASES / "tables/csq-is-declared-but-ann-is-filled/input.vcf").read_text()
    source.write_text(text.replace("#CHROM", "##contig=<ID=1>\n#CHROM"))
    subprocess.run(["bcftools", "view", "-Ob", "-o", bcf, source], check=True)
    assert details(inspect(bcf)) == details(inspect(source))


@needs_data
def test_the_option_offered_for_a_public_file_is_accepted(inspect):
    offered = 0
    for path in sorted((DATA / "vcf").iterdir()):
        if option := re.search("add: (--tools .*)", inspect(path)):
            report = inspect(path, *option[1].split())
            assert "annotate accepts" in report
            assert "no missense record has" not in report
            offered += 1
    assert offered > 5


def next_commands(report):
    """The words of each suggested command, less `vep-acmg`, as a shell would read them."""
    lines = report.split("\n\n")[1].replace("\\\n", "").splitlines()[1:]
    return [shlex.split(line)[1:] for line in lines]


def assert_fits_a_screen(report):
    lines = report.splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 100


def test_the_verdict_and_its_limits_come_first_in_a_screenful(cli):
    report = cli("inspect", ROOT / "test_data/trio.vcf", "-c", "clingen-vcep").out
    verdict, limit, *_ = report.splitlines()
    assert verdict == "With the rule REVEL and the genes' own rules, annotate accepts this file."
    assert "need a score that the file lacks" in limit
    assert "AlignGVGD (TP53)" in report and "--all adds" in report
    assert_fits_a_screen(report)


@needs_data
def test_public_files_fit_a_screen(cli):
    for name in ("cgap_vep101_dbnsfp4_ceph.vcf.gz", "vase_vep90_spliceai_info.vcf.gz"):
        shutil.copy(DATA / "vcf" / name, name)
        assert_fits_a_screen(cli("inspect", name, "-c", "clingen-vcep").out)


@pytest.mark.parametrize("name", ["it's a $file.vcf", "./-o.vcf", "in.acmg.vcf.gz"])
def test_the_next_command_runs_with_the_users_options_and_replaces_nothing(cli, name):
    shutil.copy(ROOT / "test_data/trio.vcf", name)
    Path("my genes.txt").write_text("CFTR")
    rule = "--tools", "REVEL,BayesDel,AlphaMissense", "--consensus", "3-of-3", "-c", "clingen-vcep"
    for _ in range(2):
        before = {path: path.read_bytes() for path in Path().iterdir()}
        commands = next_commands(cli("inspect", name, *rule, "--genes", "my genes.txt").out)
        assert [words[0] for words in commands] == ["annotate", "table"]
        assert set(rule) <= set(commands[0])
        for words in commands:
            cli(*words)
        assert all(path.read_bytes() == text for path, text in before.items())
        assert len([*Path().iterdir()]) == len(before) + 2


@pytest.mark.parametrize(
    "case",
    [
        "fields/a-lacking-tool-is-refused-with-the-option-to-paste",
        "no-consequences/a-score-does-not-prove-missense",
    ],
)
def test_a_refused_file_gets_a_command_that_works(cli, case):
    rule = "--tools", "REVEL,ESM1b,MPC", "--consensus", "2-of-3"
    report = cli("inspect", CASES / case / "input.vcf", *rule).out
    assert "annotate refuses" in report
    cli(*next_commands(report)[0])


def test_spliceai_is_not_offered_as_the_tool_for_missense(cli):
    Path("in.vcf").write_bytes(vcf(("1 100 G A", entry(SpliceAI="0.01")), more=["SpliceAI"]))
    report = cli("inspect", "in.vcf").out
    assert "--scores REVEL_FILE" in report
    for text in (report, cli("annotate", "in.vcf", expect=2).err):
        assert text.count("--tools") == 1 and "judge splicing alone, add `--tools SpliceAI`" in text


def test_a_piped_table_is_written_as_a_table():
    report = run("inspect", stdin=(ROOT / "test_data/unscored.vep.tsv").read_bytes()).stdout
    assert b"pipe the same input to:" in report
    assert next_commands(report.decode()) == [
        ["annotate", "--scores", "REVEL_FILE", "-o", "input.acmg.tsv"]
    ]


@pytest.mark.parametrize("is_declared", [True, False])
def test_another_programs_tag_is_a_refusal_that_a_prefix_mends(cli, is_declared):
    text = vcf(("1 100 G A", entry(REVEL="0.9")), more=["REVEL"]).decode()
    if is_declared:
        declaration = '##INFO=<ID=ACMG_CODE,Number=1,Type=String,Description="Theirs">'
        text = text.replace("#CHROM", f"{declaration}\n#CHROM")
    Path("in.vcf").write_text(f"{text.rstrip()};ACMG_CODE=PM2\n")
    cli("annotate", "in.vcf", expect=2)
    report = cli("inspect", "in.vcf").out
    assert "annotate refuses" in report
    cli(*next_commands(report)[0])


def test_an_undeclared_splice_tag_is_a_refusal(cli):
    text = vcf(("1 100 G A", entry(REVEL="0.1")), more=["REVEL"]).decode()
    Path("in.vcf").write_text(f"{text.rstrip()};SpliceAI=A|GENE1|0.9|0|0|0|1|1|1|1\n")
    cli("annotate", "in.vcf", expect=1)
    report = cli("inspect", "in.vcf").out
    assert "annotate refuses" in report and not next_commands(report)


def test_only_the_listed_genes_rules_are_considered(cli):
    Path("genes.txt").write_text("HGNC:11998\nCFTR\n")
    options = "-c", "clingen-vcep", "--genes", "genes.txt"
    report = cli("inspect", ROOT / "test_data/trio.vcf", *options).out
    assert "AlignGVGD\n  for missense: TP53\n  to get it, add to the VEP command" in report
    assert "HCI_prior" not in report


def test_an_empty_field_does_not_serve_a_gene(cli):
    Path("in.vcf").write_bytes(
        vcf(("1 100 G A", entry(REVEL="0.9")), more=["REVEL", "BayesDel_noAF_score"])
    )
    Path("genes.txt").write_text("BRCA1")
    report = cli("inspect", "in.vcf", "-c", "clingen-vcep", "--genes", "genes.txt", "--all").out
    assert "BayesDel (no missense record has one)" in report


def test_a_list_of_genes_fits_a_screen_too(cli):
    trio, panel = (ROOT / "test_data" / name for name in ("trio.vcf", "panel.txt"))
    lines = cli("inspect", trio, "-c", "clingen-vcep", "--genes", panel).out.splitlines()
    assert len(lines) <= 24
    assert "MaxEntScan_ratio (USH2A)" in " ".join(lines) and "--all" in lines[-1]


@pytest.mark.parametrize(
    "case", ["snpeff/lists-cannot-be-tied-to-two-alts", "snpeff/the-old-eff-format-is-refused"]
)
def test_another_annotators_user_is_not_told_to_change_vep(inspect, case):
    report = inspect(case, "-c", "clingen-vcep", "--tools", "ESM1b")
    assert "VEP command" not in report and "with --scores" in report


def test_a_file_with_a_configs_calls_is_not_sent_back_through_the_default_rule(cli):
    cli("annotate", ROOT / "test_data/trio.vcf", "-c", "clingen-vcep", "-o", "tagged.vcf")
    report = cli("inspect", "tagged.vcf").out
    assert "already has calls made under a config" in report
    (command,) = re.findall("(?m)^  vep-acmg (.*)", report)
    assert command == "table tagged.vcf --keep-unjudged -o tagged.xlsx"
    # MYH7's panel stops at Supporting, where the general rule gives Moderate for a REVEL of 0.803.
    rows = cli(*command.split()[:-2], "--columns", "SYMBOL,Code").out
    assert "MYH7\tPP3_Supporting\n" in rows
    assert "already has" not in cli("inspect", "tagged.vcf", "-c", "clingen-vcep").out


@pytest.mark.parametrize("name", ["trio.vcf", "unscored.vep.tsv"])
def test_annotate_says_when_the_default_rule_replaces_a_configs_calls(cli, name):
    text = (ROOT / "test_data" / name).read_text()
    if name.endswith(".tsv"):
        text = re.sub("(?m)^(made_up.*)", r"\1\t0.9", text.replace("CANONICAL", "CANONICAL\tREVEL"))
    Path("in").write_text(text)
    cli("annotate", "in", "-c", "clingen-vcep", "-o", "panels")
    assert "replaced by the default rule's" in cli("annotate", "panels", "-o", "plain").err
    for quiet in (["plain"], ["panels", "-c", "default"], ["panels", "--tag-prefix", "B"]):
        assert "replaced" not in cli("annotate", *quiet, "-o", "again").err


def test_the_advice_for_cadd_covers_the_indels_that_a_panel_needs_it_for(inspect):
    report = inspect(ROOT / "test_data/trio.vcf", "-c", "clingen-vcep")
    assert "--plugin CADD,snv=FILE,indels=FILE" in report
