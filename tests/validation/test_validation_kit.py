"""The kit's expectations against the papers' tables, and the kit through a pipeline."""

import re
import subprocess
from datetime import datetime
from decimal import Decimal
from functools import cache

import pytest
from published_cutoffs import TABLE, expected_points
from support import ROOT, needs_bcftools, run

from vep_acmg import __version__

# Pejaver 2022, Table 2: from each cut-off to the points below, on and above it.
REVEL = {
    0.003: (-8, -8, -4),
    0.016: (-4, -4, -2),
    0.183: (-2, -2, -1),
    0.290: (-1, -1, 0),
    0.644: (0, 1, 1),
    0.773: (1, 2, 2),
    0.932: (2, 4, 4),
}
VEST4 = {0.302: (-2, -2, -1), 0.449: (-1, -1, 0), 0.764: (0, 1, 1), 0.861: (1, 2, 2)}
LAB = """
consensus: {tools: [Lab, Grade, SIFT], min_votes: 2, veto: true}
tools:
  Lab: {field: INFO/lab, PP3: {Supporting: "> 1e-5"}, BP4: {Supporting: "< -100"}}
  Grade: {field: grade, PP3: {Supporting: [HIGH]}, BP4: {Supporting: [LOW]}}
  Twin: {field: REVEL_score, PP3: {Strong: ">= 0.5"}}
  SIFT: {field: SIFT}
  SpliceAI: {field: INFO/SpliceAI}
genes:
  "HGNC:1": {intronic: {PP3: {Supporting: {all: [within +6/-20, CADD >= 20]}}}}
  ENSG01:
    missense:
      PP3: {Strong: {all: [{coding_position: [10-20], transcript: NM_1}, Twin reaches PP3]}}
"""


@cache
def kit(*options):
    return run("validation-kit", *options).stdout


def records(vcf):
    lines = vcf.decode().splitlines()
    columns = re.search(r"Format: (.*)\">", vcf.decode())[1].split("|")
    infos = (line.split("\t")[7] for line in lines if line[0] != "#")
    tags = [dict(item.split("=") for item in info.split(";")) for info in infos]
    return [each | dict(zip(columns, each["CSQ"].split("|"), strict=True)) for each in tags]


def ladder(vcf, subject):
    """From each cut-off of GENE:CONSEQUENCE:TOOL to the expected points below, on and above it."""
    found = {}
    for record in records(vcf):
        if step := re.fullmatch(rf"{subject}:(?:below|on|above)_(.*)", record["KIT_CASE"]):
            points = record["KIT_POINTS"]
            found.setdefault(float(step[1]), []).append(None if points == "." else int(points))
    return {cutoff: tuple(points) for cutoff, points in found.items()}


def check(vcf, *options, expect):
    return run("validation-kit", "--check", "-", *options, stdin=vcf, expect=expect)


@cache
def annotated():
    return run("annotate", stdin=kit()).stdout


@pytest.mark.parametrize("field", ["SpliceAI_pred_DS_DL", "INFO/splice_ai_donor_loss_score"])
def test_a_config_that_names_one_delta_score(tmp_path, field):
    (config := tmp_path / "lab.yaml").write_text(f"tools: {{SpliceAI: {{field: {field}}}}}")
    options = "-c", str(config)
    check(run("annotate", *options, stdin=kit(*options)).stdout, expect=0)


def test_the_default_rule():
    assert ladder(kit(), "KIT_GENE:missense:REVEL") == REVEL
    # Walker 2023, Figure 4.
    for kind in ("synonymous", "intronic"):
        assert ladder(kit(), f"KIT_GENE:{kind}:SpliceAI") == {0.1: (-1, -1, 0), 0.2: (0, 1, 1)}
    assert ladder(kit(), "KIT_GENE:utr:SpliceAI") == {0.1: (0, 0, 0), 0.2: (0, 1, 1)}


def test_in_a_vote_each_tool_tips_the_outcome():
    voted = kit("--tools", "REVEL,BayesDel,VEST4")
    assert VEST4.items() < ladder(voted, "KIT_GENE:missense:VEST4").items()
    assert ladder(voted, "KIT_GENE:missense:REVEL")[0.932] == REVEL[0.932]


def test_expert_panels():
    panels = kit("-c", "clingen-vcep")
    assert ladder(panels, "MYH7:missense:REVEL") == {0.7: (0, 1, 1), 0.4: (-1, -1, 0)}
    assert ladder(panels, "BRCA1:missense:BayesDel") == {0.28: (0, 1, 1), 0.15: (-1, -1, 0)}
    domains = ladder(panels, "BRCA2:missense:residue")
    assert {end: tuple(map(bool, points)) for end, points in domains.items()} == {
        **dict.fromkeys((10, 2481), (False, True, True)),
        **dict.fromkeys((40, 3186), (True, True, False)),
    }


def test_every_published_cutoff():
    latest = {tool: cutoffs for _, tool, _, cutoffs in TABLE if tool != "SpliceAI"}
    levels = {1: "Supporting", 2: "Moderate", 3: "Moderate", 4: "Strong", 8: "VeryStrong"}
    codes = {"0": "none"} | {str(n): f"PP3_{name}" for n, name in levels.items()}
    codes |= {str(-n): f"BP4_{name}" for n, name in levels.items()}
    every = records(kit("-c", "bergquist2025"))
    for tool, cutoffs in latest.items():
        scores = set()
        for record in (each for each in every if each["KIT_TOOL"] == tool):
            columns = list(record)[list(record).index("Amino_acids") + 1 :]
            cells = (record[name] for name in columns if not name.startswith("SpliceAI"))
            scores.add(score := Decimal(next(filter(None, cells))))
            code = codes[expected_points(tool, cutoffs, score)]
            assert record["KIT_TOOL_CODE"] == code, record["KIT_CASE"]
        for cutoff in cutoffs.values():
            assert cutoff in scores
            assert any(0 < score - cutoff < 0.0011 for score in scores)
            assert any(0 < cutoff - score < 0.0011 for score in scores) or cutoff == 0


def test_a_labs_own_tools_and_rules(tmp_path):
    (config := tmp_path / "lab.yaml").write_text(LAB)
    vcf = kit("-c", config)
    cases = {each["KIT_CASE"]: each for each in records(vcf)}
    steps = [cases[f"KIT_GENE:missense:Lab:{side}_0.00001"] for side in ("on", "above")]
    assert [each["KIT_TOOL_CODE"] for each in steps] == ["none", "PP3_Supporting"]
    assert ladder(vcf, "HGNC:1:intronic:CADD") == {20: (-1, 0, 0)}  # A splice BP4, then a conflict.
    assert ladder(vcf, "HGNC:1:intronic:intron").keys() == {6, -20}
    assert ladder(vcf, "ENSG01:missense:c.")[20][:2] == (4, 4)
    grades = {each["grade"] for each in records(vcf) if each["KIT_TOOL"] == "Grade"}
    assert grades == {"HIGH", "LOW", "OTHER"}
    report = check(run("annotate", "-c", config, stdin=vcf).stdout, expect=0).stdout
    assert report.splitlines()[-1].startswith(b"PASS")
    assert re.search(rb"(?m)^gene:HGNC:1 +HGNC:1 +(\d+) +\1 +0$", report)


@needs_bcftools
@pytest.mark.parametrize(
    "options",
    [(), ("-c", "clingen-vcep"), ("-c", ROOT / "config/example-lab.yaml"), ("--tools", "SpliceAI")],
)
def test_it_survives_bcftools_and_passes(options):
    def bcftools(*arguments, stdin):
        result = subprocess.run(["bcftools", *arguments], input=stdin, capture_output=True)
        assert (result.returncode, result.stderr) == (0, b"")
        return result.stdout

    bcf = bcftools("view", "-Ob", stdin=kit(*options))
    tagged = run("annotate", *options, "-Ob", "--tag-prefix", "X", stdin=bcf)
    assert "warning" not in tagged.stderr or "SpliceAI" in options
    result = check(bcftools("view", "-Ou", stdin=tagged.stdout), "--tag-prefix", "X", expect=0)
    count = len(records(kit(*options)))
    assert result.stdout.decode().endswith(f"\n\nPASS: all {count:,} records are as expected\n")


@needs_bcftools
def test_it_is_sorted_and_the_same_every_time(tmp_path):
    run("validation-kit", "-o", tmp_path / "kit.vcf.gz")
    subprocess.run(["bcftools", "index", tmp_path / "kit.vcf.gz"], check=True)
    assert subprocess.check_output(["zcat", tmp_path / "kit.vcf.gz"]) == kit()


@pytest.mark.parametrize(
    ("pattern", "replacement", "fault"),
    [
        (rb"(?m)^kit\t70\t.*\n", b"", "kit7: missing"),
        (rb"(?m)^kit\t70\t.*\n", rb"\g<0>\g<0>", "kit7: repeated"),
        (rb";ACMG_CODE=PP3_Strong", b"", "ACMG_CODE is ., not PP3_Strong"),
        (rb"\|PP3_Strong\|4\|", b"|PP3_Moderate|4|", "Code in ACMG_DETAIL is PP3_Moderate, not"),
        (rb"\|PP3_Strong\|4\|", b"|PP3_Strong|2|", "Points in ACMG_DETAIL is 2, not 4"),
        (rb"\|met\|", b"|conflict|", "Status in ACMG_DETAIL is conflict, not met"),
        (rb"ACMG_GENE=KIT_GENE", b"ACMG_GENE=TP53", "ACMG_GENE is TP53, not KIT_GENE"),
        (rb";ACMG_GENE=KIT_GENE", b"", "ACMG_GENE is ., not KIT_GENE"),
        (rb";ACMG_DETAIL=[^\t]*", b"", "ACMG_DETAIL is lost"),
        (rb";KIT_[^;]*", b"", "its KIT_ tags are lost"),
        (rb";KIT_INPUT=[^;]*", b"", "its KIT_ tags are lost"),
        (rb";KIT_CODE=[^;]*", b"", "its KIT_ tags are lost"),
        (rb";ACMG_POINTS=4", b"", "ACMG_POINTS is ., not 4"),
        (rb"\tkit7\tA\tG", b"\tkit7\tC\tG", "REF is C, not A"),
        (rb"\tkit7\tA\tG", b"\tkit7\tA\tT", "ALT is T, not G"),
        (rb"\tkit7\tA\tG", b"\tkit7\tA\tG,T", "ALT is G,T, not G"),
        (rb"\t70\tkit7", b"\t69\tkit7", "POS is 69, not 70"),
        (rb"ACMG_DETAIL=G", b"ACMG_DETAIL=T", "Allele in ACMG_DETAIL is T, not G"),
        (rb"(CSQ=[^;]*\|)0.9321\|", rb"\g<1>0.93|", "CSQ/REVEL_score is 0.93, not 0.9321"),
        (rb"(CSQ=[^;]*\|)0.9321\|", rb"\1|", "CSQ/REVEL_score is ., not 0.9321"),
        (rb"(CSQ=G\|)missense", rb"\1synonymous", "CSQ/Consequence is synonymous_variant, not"),
        (rb"CSQ=[^;]*;", b"", "CSQ/Allele is ., not G"),
        (
            rb"(DETAIL=.*\|)0.9321\|",
            rb"\g<1>0.93|",
            "REVEL_value in ACMG_DETAIL is 0.93, not 0.9321",
        ),
        (rb"(DETAIL=.*\|)KIT_TRANSCRIPT", rb"\1T2", "Feature in ACMG_DETAIL is T2, not KIT_TRAN"),
    ],
)
def test_damage_is_found(pattern, replacement, fault):
    report = check(re.sub(pattern, replacement, annotated()), expect=1).stdout.decode()
    assert fault in report
    assert report.splitlines()[-1].startswith("FAIL")


def test_a_score_that_is_changed_within_its_band_fails_even_if_its_field_is_then_removed():
    changed = re.sub(rb"(CSQ=[^;]*\|)0.9321\|", rb"\g<1>0.99|", kit())
    tagged = without_csq(run("annotate", stdin=changed).stdout)
    assert b"REVEL_value in ACMG_DETAIL is 0.99, not 0.9321" in check(tagged, expect=1).stdout


def without_csq(vcf):
    return re.sub(rb"##INFO=<ID=CSQ,.*\n|CSQ=[^;]*;", b"", vcf)


def test_legitimate_steps_pass_and_are_noted():
    filtered = annotated().replace(b"\tPASS\t", b"\tLowDP\t", 3).replace(b"\tPASS\t", b"\t.\t", 1)
    *_, removed, counted, verdict = check(without_csq(filtered), expect=0).stdout.splitlines()
    assert removed == b"Note: a step has removed INFO/CSQ."
    assert counted == b"Note: a step has set FILTER in 3 of the records: LowDP (3)."
    assert verdict.startswith(b"PASS")
    respelt = re.sub(rb"(CSQ=[^;]*\|0.932)0\|", rb"\1|", kit())
    assert respelt != kit()
    assert b"Note" not in check(run("annotate", stdin=respelt).stdout, expect=0).stdout


def test_a_kit_of_0_2_0_is_checked_as_far_as_it_allows():
    added_since = (
        rb"##KIT_fields=.*\n|##INFO=<ID=KIT_(INPUT|SCORES).*\n|;KIT_(INPUT|SCORES)=[^;\t]*"
    )
    old = re.sub(added_since, b"", annotated())
    assert b"scores, so they were not compared.\nPASS" in check(old, expect=0).stdout
    assert b"ALT is T, not G" in check(old.replace(b"\tA\tG", b"\tA\tT", 1), expect=1).stdout
    damaged = re.sub(rb"##KIT_fields=.*\n", b"", annotated())
    assert "lost its ##KIT_fields line" in check(damaged, expect=1).stderr


def test_the_record_says_when_and_what_and_counts_each_rule(tmp_path):
    (config := tmp_path / "lab.yaml").write_text(
        "name: St Elsewhere\nversion: '1.10'\ngenes: {MYH7: {max_strength: {PP3: Moderate}}}"
    )
    vcf = kit("-c", config)
    genes = [each["KIT_CASE"].partition(":")[0] for each in records(vcf)]
    general, own = genes.count("KIT_GENE"), genes.count("MYH7")
    tagged = run("annotate", "-c", config, stdin=vcf).stdout
    tagged = re.sub(rb"(?m)^kit\t70\t.*\n", b"", tagged)
    tagged = re.sub(rb"(KIT_CASE=MYH7.*ACMG_STATUS=)met", rb"\1conflict", tagged, count=2)
    before = datetime.now().astimezone().replace(microsecond=0)
    report = check(tagged, expect=1).stdout.decode()
    rows = {cells[0]: cells[1:] for cells in (re.split("  +", s) for s in report.splitlines())}
    assert before <= datetime.fromisoformat(*rows["Date"]) <= datetime.now().astimezone()
    assert rows["Annotated by"] == rows["Kit made by"] == [f"vep-acmg {__version__}"]
    assert rows["Config"] == ["St Elsewhere, version 1.10"]
    assert f"##KIT_config_sha256={rows['Config SHA-256'][0]}\n" in vcf.decode()
    assert rows["default"] == ["any other", str(general - 1), str(general - 1), "0"]
    assert rows["gene:MYH7"] == ["MYH7", str(own), str(own - 2), "2"]
    assert rows["(lost)"] == ["1", "0", "1"]
    assert rows["All"] == [str(len(genes)), str(len(genes) - 3), "3"]


def test_a_pipeline_that_rounds_scores_fails():
    rounded = kit().replace(b"|0.6439|", b"|0.644|").replace(b"|25.299|", b"|25.3|")
    report = check(run("annotate", stdin=rounded).stdout, expect=1).stdout.decode()
    assert "REVEL:below_0.644): ACMG_CODE is PP3_Supporting, not ." in report
    assert "CADD:below_25.3): CADD_code is PP3_Supporting, not none" in report


def test_the_wrong_file_or_config():
    other = run("annotate", "-c", "bergquist2025", stdin=kit()).stdout
    assert b"another config" in check(other, expect=1).stdout
    assert "annotate it first" in check(kit(), expect=1).stderr
    example = (ROOT / "test_data/example.vcf").read_bytes()
    assert "not a validation kit" in check(example, expect=1).stderr


@pytest.mark.parametrize(
    ("release", "step"),
    [("0.1.0", "A kit from an earlier release"), (None, "or have upgraded vep-acmg")],
)
def test_a_kit_of_other_presets_fails_with_the_step_to_take(release, step):
    text = run("validation-kit").stdout.decode()
    text = re.sub(r"(?<=##KIT_config_sha256=)\w+", "0" * 64, text)
    if release:
        text = re.sub(r"(?<=##source=vep-acmg )\S+", release, text)
    annotated = run("annotate", stdin=text.encode()).stdout
    result = run("validation-kit", "--check", "-", stdin=annotated, expect=1)
    *_, advice, verdict = result.stdout.decode().splitlines()
    assert step in advice and "validation-kit -c CONFIG" in advice and verdict.startswith("FAIL")


def test_records_with_other_ids_are_not_counted_as_expected():
    report = check(annotated().replace(b"\tkit", b"\trs"), expect=1).stdout.decode()
    assert re.search(r"(?m)^All +(\d+) +0 +\1$", report)
    last = annotated().splitlines(keepends=True)[-1]
    copied = check(annotated() + last.replace(b"\tkit", b"\tcopy"), expect=1).stdout
    assert b"its ID is not one of the kit's" in copied


def test_a_lost_header_line_or_tag_is_named_as_the_cause():
    report = check(re.sub(rb"##ACMG_.*\n", b"", annotated()), expect=1).stdout
    assert b"has lost ##ACMG_config_sha256" in report
    assert b"another config" not in report and b"change the config" not in report
    stripped = re.sub(rb"##INFO=<ID=ACMG_DETAIL.*\n|;ACMG_DETAIL=[^\t]*", b"", annotated())
    assert "has removed INFO/ACMG_DETAIL" in check(stripped, expect=1).stderr
