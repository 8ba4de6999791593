"""The Python API. Expected codes are from Pejaver 2022, Table 2, and the panels' specifications."""

import dataclasses
import doctest
import json
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import cyvcf2
import numpy as np
import pandas as pd
import pysam
import pytest
from support import DATA, ROOT, needs_data, read_tags, run

import vep_acmg
from vep_acmg import RecordJudge, UsageError, annotate_file, judge_scores, judge_table, load_config

EXAMPLE = ROOT / "test_data/example.vcf"
READERS = [cyvcf2.VCF, pysam.VariantFile]
NOT_AVAILABLE = [None, float("nan"), np.float32("nan"), np.ma.masked, pd.NA, pd.NaT]


def test_public_names():
    assert [name for name in dir(vep_acmg) if getattr(vep_acmg, name)] == [
        *(
            "AlleleResult",
            "DataError",
            "GeneResult",
            "JudgedTable",
            "Policy",
            "RecordJudge",
            "RunSummary",
        ),
        *("ToolResult", "UsageError", "VepAcmgError", "__version__"),
        *("annotate_file", "judge_scores", "judge_table", "load_config"),
    ]


def test_importing_the_package_loads_only_its_switch_and_no_library():
    script = "import sys; old = {*sys.modules}; import vep_acmg; print(*{*sys.modules} - old)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    others = {name for name in loaded if name.partition(".")[0] not in sys.stdlib_module_names}
    assert others == {"vep_acmg", "vep_acmg.shortcuts"}


def test_the_manual(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "test_data", tmp_path / "test_data")
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs/api.md").read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, "api.md", "docs/api.md", 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried > 10
    assert not failed


@pytest.mark.parametrize("form", [str, float, Decimal, np.float32, lambda x: float(np.float32(x))])
@pytest.mark.parametrize(
    ("tool", "cutoff", "points"),
    [
        ("revel", "0.644", 1),
        ("REVEL", "0.773", 2),
        ("REVEL", "0.932", 4),
        ("REVEL", "0.290", -1),
        ("REVEL", "0.003", -8),
        ("PolyPhen-2", "0.978", 1),
        ("GERP++", "2.70", -1),
        ("BayesDel_noAF", "-0.36", -2),
        ("SIFT", "0", 2),
    ],
)
def test_a_score_on_a_cutoff_earns_it(form, tool, cutoff, points):
    assert judge_scores({tool: form(cutoff)}, policy=load_config(tools=tool)).points == points


def test_scores_are_not_rounded():
    assert judge_scores({"REVEL": 0.6439999}).status == "indeterminate"


@pytest.mark.parametrize("missing", [*NOT_AVAILABLE, "", ".", " "])
def test_missing_is_never_zero(missing):
    result = judge_scores({"REVEL": missing})
    assert (result.status, result.code, result.points, result.tools) == ("no_score", None, None, {})
    assert "bad_value" not in result.notes


@pytest.mark.parametrize("bad", [1.5, -0.1, True, False, float("inf"), [0.9]])
def test_a_bad_value_gives_no_evidence(bad):
    result = judge_scores({"REVEL": bad})
    assert result.code is None
    assert "bad_value" in result.notes


@pytest.mark.parametrize(
    ("consequence", "scores", "outcome"),
    [
        ("missense_variant", {"REVEL": 0.01, "SpliceAI": 0.2}, "PP3_Supporting"),
        ("missense_variant, splice_region_variant", {"REVEL": 0.01}, "manual_review"),
        ("synonymous_variant", {"REVEL": 0.99, "SpliceAI": 0.1}, "BP4_Supporting"),
        ("synonymous_variant", {"REVEL": 0.99}, "no_score"),
        ("stop_gained", {"REVEL": 0.99, "SpliceAI": 0.9}, "not_applicable"),
        ("start_lost", {"REVEL": 0.01}, "not_applicable"),
    ],
)
def test_consequences(consequence, scores, outcome):
    result = judge_scores(scores, consequence=consequence)
    assert (result.code or result.status) == outcome


def test_gene_rules():
    panels = load_config("clingen-vcep")
    for name in ("MYH7", "myh7 ", "HGNC:7577", "ENSG00000092054.13"):
        assert judge_scores({"REVEL": 0.95}, name, policy=panels).code == "PP3_Supporting"
    tp53 = judge_scores({"AlignGVGD": "C65", "BayesDel": 0.16}, "TP53", policy=panels)
    assert tp53.code == "PP3_Moderate"

    def brca1(**site):
        return judge_scores(
            {"BayesDel": 0.28, "SpliceAI": 0}, "BRCA1", policy=panels, **site
        ).status

    assert brca1(transcript="NM_007294.4", residue=101) == "met"
    assert brca1(transcript="NM_007294.4", residue=102) == "indeterminate"
    assert brca1() == "manual_review"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: judge_scores({"REVL": 0.9}), "did you mean 'REVEL'"),
        (lambda: judge_scores({"BayesDel_addAF": 0.9}), "unknown tool"),
        (lambda: judge_scores({"REVEL": None, "revel": 0.1}), "are both REVEL"),
        (lambda: judge_scores({}, consequence="missence"), "is not VEP's term"),
        (lambda: RecordJudge(str(EXAMPLE)), "expected an open"),
        (lambda: RecordJudge(cyvcf2.VCF(EXAMPLE), load_config(tools=["MPC"])), "no field for MPC"),
    ],
)
def test_misuse(call, cause):
    with pytest.raises(UsageError, match=cause):
        call()


@pytest.mark.parametrize("reader", READERS)
def test_float32_records(reader, tmp_path):
    (path := tmp_path / "floats.vcf").write_text(
        "##fileformat=VCFv4.2\n##contig=<ID=1>\n"
        '##INFO=<ID=REVEL,Number=A,Type=Float,Description="">\n'
        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
        "1\t1\t.\tA\tC,G,T\t.\t.\tREVEL=0.644,.,0.6439999\n"
        "1\t2\t.\tA\t.\t.\t.\t.\n"
    )
    records = reader(str(path))
    judge = RecordJudge(records, assume_missense=True)
    found = [[(each.alt, each.points) for each in judge.judge(record)] for record in records]
    assert found == [[("C", 1), ("G", None), ("T", 0)], []]


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize(
    ("path", "tool"),
    [
        (EXAMPLE, "REVEL"),
        pytest.param(DATA / "vcf/vase_vep90_spliceai_info.vcf.gz", "SpliceAI", marks=needs_data),
        pytest.param(DATA / "vcf/scout_annovar_vep76_coriell.vcf.gz", "SIFT", marks=needs_data),
        pytest.param(DATA / "vcf/gnomad4_exomes_chr1.vcf.gz", "REVEL", marks=needs_data),
    ],
)
def test_records_get_what_the_tags_say(reader, path, tool):
    records = reader(str(path))
    judge = RecordJudge(records, load_config(tools=[tool]))
    found = [
        [
            (allele.alt, gene.transcript or "", gene.code or "", gene.status, "&".join(gene.notes))
            for allele in judge.judge(record)
            for gene in allele.genes
        ]
        for record in records
    ]
    names = ("Allele", "Feature", "Code", "Status", "Notes")
    expected = [
        [tuple(each[name] for name in names) for each in tags.get("DETAIL", ())]
        for tags in read_tags(run("annotate", path, "--tools", tool).stdout)
    ]
    assert any(expected)
    assert found == expected


def test_annotate_file(tmp_path):
    with ThreadPoolExecutor() as pool:  # As a server would call it.
        summary = pool.submit(annotate_file, EXAMPLE, tmp_path / "all.bcf", index="csi").result()
    assert summary.records == 11
    part = annotate_file(tmp_path / "all.bcf", tmp_path / "part.vcf", regions="chr14", threads=2)
    assert (part.records, part.codes, part.statuses) == (1, {"PP3_Moderate": 1}, {"met": 1})
    written = (tmp_path / "part.vcf").read_bytes()
    assert [tags["CODE"] for tags in read_tags(written)] == ["PP3_Moderate"]
    assert f"##ACMG_version={vep_acmg.__version__}\n".encode() in written


def test_judging_records_leaves_htslibs_warnings_on(tmp_path):
    path = tmp_path / "undeclared.vcf"
    path.write_text(EXAMPLE.read_text().replace("CSQ=", "STRAY=1;CSQ="))
    script = (
        "import cyvcf2, sys, vep_acmg\n"
        "clean = cyvcf2.VCF(sys.argv[1])\n"
        "vep_acmg.RecordJudge(clean).judge(next(clean))\n"
        "list(cyvcf2.VCF(sys.argv[2]))"
    )
    result = subprocess.run([sys.executable, "-c", script, EXAMPLE, path], capture_output=True)
    assert b"'STRAY' is not defined" in result.stderr


@pytest.mark.parametrize("missing", NOT_AVAILABLE)
def test_any_argument_may_be_missing(missing):
    names = "gene", "consequence", "transcript", "residue", "hgvsc", "change"
    result = judge_scores({"REVEL": 0.8}, **dict.fromkeys(names, missing))
    assert (result.code, result.gene, result.transcript) == ("PP3_Moderate", None, None)
    assert result.sentence.startswith("For this variant, computational evidence (REVEL 0.8)")


@pytest.mark.parametrize("nullable", [False, True])
def test_the_rows_of_a_data_frame(nullable):
    frame = pd.DataFrame(
        {
            "gene": ["BRCA1", "BRCA1", None],
            "residue": [101, None, None],  # The gaps make it a float.
            "BayesDel": [0.28, None, None],
            "REVEL": [None, None, 0.773],
        }
    )
    panels = load_config("clingen-vcep")
    results = [
        judge_scores(
            row[["BayesDel", "REVEL"]],
            row["gene"],
            residue=row["residue"],
            transcript="NM_007294",
            policy=panels,
        )
        for _, row in (frame.convert_dtypes() if nullable else frame).iterrows()
    ]
    assert [each.code for each in results] == ["PP3_Supporting", None, "PP3_Moderate"]
    assert not any("bad_value" in each.notes for each in results)


@pytest.mark.parametrize("reader", READERS)
def test_records_get_the_trace_and_sentence_of_explain(reader):
    records = reader(str(EXAMPLE))
    judge = RecordJudge(records)
    genes = [gene for record in records for each in judge.judge(record) for gene in each.genes]
    printed = json.loads(run("explain", EXAMPLE, *{gene.gene for gene in genes}, "--json").stdout)
    assert len(genes) == 11
    assert [(gene.name, gene.trace, gene.sentence) for gene in genes] == [
        (gene["name"], tuple((s["step"], s["text"]) for s in gene["trace"]), gene["sentence"])
        for allele in printed
        for gene in allele["genes"]
    ]


def test_a_result_stays_plain_data():
    result = judge_scores({"REVEL": 0.8}, "hgnc:7577", change="R50W")
    again = pickle.loads(pickle.dumps(result))
    assert again == result and (again.trace, again.sentence) == (result.trace, result.sentence)
    assert again.name == "MYH7 p.Arg50Trp" and "expert_panel" in again.notes
    assert json.loads(json.dumps(dataclasses.asdict(result)))["gene"] == "hgnc:7577"


@pytest.mark.filterwarnings("ignore:.*decimal point")
@pytest.mark.parametrize("score", ["0,8", "0.8 (DG)", "0.01;0.8", [0.8, 0, 0, 0], -0.8, 80, "80%"])
def test_an_unreadable_high_spliceai_score_bars_bp4(score):
    result = judge_scores({"REVEL": 0.01, "SpliceAI": score})
    assert (result.code, result.status) == (None, "manual_review")


@pytest.mark.parametrize("gene", ["ND1", "atp6", "COX1", "CYTB"])
def test_ncbis_mitochondrial_symbols_get_no_nuclear_cutoffs(gene):
    assert judge_scores({"REVEL": 0.95}, gene).status == "not_applicable"


def test_a_given_spliceai_score_warns_of_a_tables_high_one(tmp_path):
    (tmp_path / "lab.csv").write_text("gene,protein_change,SpliceAI,REVEL\nTP53,R175H,0.9,0.01\n")
    policy = load_config(scores=tmp_path / "lab.csv")
    with pytest.warns(UserWarning, match="a table has a high score"):
        judge_scores({"SpliceAI": 0}, "TP53", change="R175H", policy=policy)


def test_a_table_gives_no_bp4_beside_an_unread_high_delta_score():
    row = {"gene": "TP53", "change": "R175H", "REVEL": 0.01}
    high, low = judge_table([row | {"Max delta score": each} for each in (0.8, 0.02)]).rows
    assert (high["Call"], low["Call"]) == (None, "BP4_Strong")
    assert "Max delta score" in high["Problem"]


@pytest.mark.parametrize("heading", ["SpliceAI_masked", "SpliceAI (raw)"])
def test_a_column_of_only_0_and_1_may_say_no_and_yes(heading):
    def calls(*cells):
        row = {"gene": "TP53", "change": "R175H", "REVEL": 0.01}
        return [each["Call"] for each in judge_table([row | {heading: c} for c in cells]).rows]

    assert calls(1, 0) == [None, "BP4_Strong"]
    assert calls(1, 0.02) == ["PP3_Supporting", "BP4_Strong"]


def test_a_tables_transcript_is_found_under_any_heading():
    row = {"gene": "TP53", "change": "NM_000546.6:p.R175H", "Accession": "NM_1.1", "REVEL": 0.9}
    assert "two transcripts" in judge_table([row]).rows[0]["Problem"]


@pytest.mark.parametrize(
    ("change", "consequence", "reason"),
    [
        ("c.2T>C", "missense_variant", "changes the start codon"),
        ("c.3G>A", "synonymous_variant", "changes the start codon"),
        ("c.-10_5del", "5_prime_UTR_variant", "changes the start codon"),
        ("c.100del", "missense_variant", "shifts the reading frame"),
        ("c.100_103del", "inframe_deletion", "shifts the reading frame"),
        ("c.100_101insA", "synonymous_variant", "shifts the reading frame"),
        ("c.100_101delinsA", "missense_variant", "shifts the reading frame"),
        ("c.100dup p.Lys34del", None, "shifts the reading frame"),
        ("c.100_102del", "missense_variant", "changes the length of the protein"),
        ("c.100A>G", "intron_variant", "within the coding sequence"),
        ("c.102A>G p.Lys340=", None, "in codon 34, not 340"),
        ("NM_007294.4:p.Arg750Cys", None, "a transcript of BRCA1, not of CFTR"),
    ],
)
def test_a_name_that_contradicts_the_rest_gets_no_code(change, consequence, reason):
    scores, panels = {"REVEL": 0.95, "SpliceAI": 0}, load_config("clingen-vcep")
    with pytest.raises(UsageError, match=reason):
        judge_scores(scores, "CFTR", change=change, consequence=consequence, policy=panels)


@pytest.mark.parametrize(
    ("change", "consequence", "code"),
    [
        ("c.4C>G", "missense_variant", "PP3_Supporting"),
        ("c.100_101delinsGC", "missense_variant", "PP3_Supporting"),
        ("c.100_102del", "inframe_deletion", "PP3_Supporting"),
        ("c.100_101insAAA", "inframe_insertion", "PP3_Supporting"),
        ("c.102A>G p.Lys34=", None, "PP3_Supporting"),
        ("c.-10_-1del", "5_prime_UTR_variant", "PP3_Supporting"),
        ("c.2T>C", "start_lost", None),
        ("c.100del", "frameshift_variant", None),
    ],
)
def test_a_name_that_fits_its_consequence_is_judged(change, consequence, code):
    result = judge_scores({"SpliceAI": 0.5}, "CFTR", change=change, consequence=consequence)
    assert result.code == code


@pytest.mark.parametrize(
    "terms",
    ["missense, splice region", "Missense (splice-region variant)", "missense;splice_region"],
)
@pytest.mark.parametrize("heading", ["consequence", "Effect", "Variant type"])
def test_a_splice_region_in_plain_words_withholds_bp4(terms, heading):
    (row,) = judge_table([{"gene": "TP53", "change": "T125M", heading: terms, "REVEL": 0.01}]).rows
    assert (row["Call"], row["Call_status"]) == (None, "manual_review")


@pytest.mark.parametrize("terms", ["missense, splicing", "missense/stop gain", "non synonymous"])
def test_a_word_that_may_mean_harm_is_not_passed_over(terms):
    with pytest.raises(UsageError, match="cannot read"):
        judge_scores({"REVEL": 0.01, "SpliceAI": 0}, consequence=terms)


def test_a_tables_consequences_are_found_under_another_heading():
    cells = [("", "stop gained"), ("", "nonsense"), ("R175H", "SNV"), ("", "missense variant")]
    table = judge_table({"change": name, "Type": kind, "REVEL": 0.01} for name, kind in cells)
    assert [row["Call"] for row in table.rows] == [None, None, "BP4_Strong", "BP4_Strong"]
    assert table.rows[0]["Call_status"] == "not_applicable"


def test_a_row_with_a_score_under_no_heading_is_not_judged():
    row = {"gene": "TP53", "change": "R175H", "REVEL": 0.01, "SpliceAI": 0}
    merged, plain = judge_table([row | {"Unnamed: 4": each} for each in (0.8, "seen twice")]).rows
    assert (merged["Call"], plain["Call"]) == (None, "BP4_Strong")
    assert "0.8 has no heading" in merged["Problem"]


def test_annotate_file_warns_when_the_default_replaces_a_configs_calls(tmp_path):
    tagged, again = tmp_path / "tagged.vcf", tmp_path / "again.vcf"
    policy = load_config("clingen-vcep")
    annotate_file(EXAMPLE, tagged, policy)
    assert any("replaced by the default" in each for each in annotate_file(tagged, again).warnings)
    assert not any("replaced" in each for each in annotate_file(tagged, again, policy).warnings)
