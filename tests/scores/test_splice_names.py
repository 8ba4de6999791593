"""A high SpliceAI score gives PP3 or bars BP4, whatever its field is called."""

import pytest

from vep_acmg.cli.main import main

COLUMNS = "Allele|Consequence|SYMBOL|Feature|REVEL"
SITES = ("AG", "AL", "DG", "DL")
WORDS = ("acceptor_gain", "acceptor_loss", "donor_gain", "donor_loss")
FORMAT = "Format: ALLELE|SYMBOL|DS_AG|DS_AL|DS_DG|DS_DL|DP_AG|DP_AL|DP_DG|DP_DL"
NAMES = [
    *([name] for name in ("spliceai_max", "SpliceAI_DS_max", "splice_ai_score", "MAX_DS")),
    *([name] for name in ("gnomad_spliceai_ds_max", "max_SpliceAI", "SPLICEAI", "SpliceAI_indel")),
    [f"OC_spliceai__ds_{site.lower()}" for site in SITES],
    [f"spliceai_snv_DS_{site}" for site in SITES],
    [f"CSQ_SpliceAI_pred_DS_{site}" for site in SITES],
    [f"SpliceAI_{site}_SCORE" for site in SITES],
    [f"splice_ai_{word}_score" for word in WORDS],
    [f"SpliceAI_{word}Score" for word in ("accGain", "accLoss", "donGain", "donLoss")],
]


def tag(key, description="", number="1", kind="Float"):
    return f'##INFO=<ID={key},Number={number},Type={kind},Description="{description}">\n'


@pytest.fixture
def judged(tmp_path, capsys):
    """The code, or else the status, of a missense with a benign REVEL; and the messages."""

    def call(tags="", info="", columns=(), cells=(), change="A>G", command="table", field=""):
        ref, alt = change.split(">")
        allele = alt if len(ref) == len(alt) else alt[1:] or "-"
        term = "missense_variant" if len(ref) == len(alt) else "intron_variant"
        layout = "|".join([COLUMNS, *columns])
        entry = "|".join([allele, term, "GENEA", "ENST01", "0.1", *cells])
        (path := tmp_path / "in.vcf").write_text(
            f"##fileformat=VCFv4.2\n{tag('CSQ', f'Format: {layout}', '.', 'String')}{tags}"
            "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
            f"1\t100\t.\t{ref}\t{alt}\t.\t.\tCSQ={entry}{info}\n"
        )
        (config := tmp_path / "lab.yaml").write_text(f"tools: {{SpliceAI: {{field: {field}}}}}")
        options = ["-c", str(config)] if field else []
        assert not main(["annotate", str(path), *options, "-o", str(tagged := tmp_path / "a.vcf")])
        if command == "table":
            capsys.readouterr()
        out = tmp_path / "out.tsv"
        assert not main(["table", str(tagged), "--columns", "Code,Status", "-o", str(out)])
        words = out.read_text().split()[2:]
        return words[0] if words else "", capsys.readouterr().err

    return call


@pytest.mark.parametrize("names", NAMES, ids=lambda names: names[0])
@pytest.mark.parametrize(("score", "code"), [("0.9", "PP3_Supporting"), ("0.01", "BP4_Moderate")])
def test_usual_names(judged, names, score, code):
    values = [*["0.00"] * (len(names) - 1), score]
    info = "".join(f";{name}={value}" for name, value in zip(names, values, strict=True))
    assert judged("".join(map(tag, names)), info) == (code, "")
    assert judged(columns=names, cells=values) == (code, "")


def test_one_delta_score_alone_counts_only_if_it_is_high(judged):
    assert judged(tag("spliceai_ds_dg"), ";spliceai_ds_dg=0.9")[0] == "PP3_Supporting"
    assert judged(columns=["SpliceAI_pred_DS_DG"], cells=["0.9"])[0] == "PP3_Supporting"
    assert (
        judged(tag("spliceai_ds_dg"), ";spliceai_ds_dg=0.01", change="A>AT")[0] != "BP4_Supporting"
    )


@pytest.mark.parametrize("gene", ["GENEA", "GENEA_ENST01", "OLD_ENST01.4", "GENEA(NM_01.2)"])
@pytest.mark.parametrize(("score", "code"), [("0.9", "PP3_Supporting"), ("0.0", "BP4_Supporting")])
def test_a_packed_tag_is_known_by_its_layout(judged, gene, score, code):
    info = f";SAI=AT|{gene}|0.0|0.0|{score}|0.0|1|2|3|4"
    assert judged(tag("SAI", FORMAT, ".", "String"), info, change="A>AT") == (code, "")


@pytest.mark.parametrize(("change", "spelt"), [("A>AT", "T"), ("AT>A", "-"), ("ATT>AT", "A")])
def test_an_indel_that_is_spelt_otherwise_gets_no_bp4(judged, change, spelt):
    info = f";SpliceAI={spelt}|GENEA|0.0|0.0|0.9|0.0|1|2|3|4"
    packed = tag("SpliceAI", FORMAT, ".", "String")
    assert judged(columns=["spliceai_max"], cells=["0.01"], change=change)[0] == "BP4_Supporting"
    code, _ = judged(packed, info, ["spliceai_max"], ["0.01"], change)
    assert code in ("PP3_Supporting", "manual_review", "ambiguous")


@pytest.mark.parametrize(
    ("change", "allele", "code"),
    [("A>G", "G", "PP3_Supporting"), ("A>G", "T", "BP4_Moderate"), ("AT>A", "-", "PP3_Supporting")],
)
def test_a_second_table_of_consequences(judged, change, allele, code):
    deltas = "|".join(f"SpliceAI_pred_DS_{site}" for site in SITES)
    second = tag("vep", f"Format: Allele|Consequence|SYMBOL|{deltas}", ".", "String")
    info = f";vep={allele}|missense_variant&splice_region_variant|GENEA|0.0|0.9|0.0|0.0"
    assert judged(second, info, ["CADD_PHRED"], ["1"], change) == (code, "")


@pytest.mark.parametrize(
    "declared",
    [tag("CI_SpliceAI"), tag("SAI", "SpliceAI's largest score"), tag("spliceai_mean_of_runs")],
)
def test_what_only_looks_like_it_is_named(judged, declared):
    name = declared.partition("=<ID=")[2].partition(",")[0]
    warning = f"look like SpliceAI's scores, but are not read: INFO/{name}"
    assert judged(declared, f";{name}=0.9")[1].count(warning) == 1
    assert judged(declared, f";{name}=0.9", command="both")[1].count(warning) == 2


ALIKE = ["CI_SpliceAI", "Splicing", "SplcieAI", "max_delta_score", "donor_gain", "SpliceAI_pct"]
ALIKE += ["SpliceAI_gene_max", "SpliceVault_SpliceAI_delta"]


@pytest.mark.parametrize("name", ALIKE)
@pytest.mark.parametrize(
    ("score", "code"),
    [("0.2", "manual_review"), ("80", "manual_review"), ("0.19", "BP4_Moderate")],
)
def test_a_high_score_in_a_lookalike_bars_bp4(judged, name, score, code):
    assert judged(tag(name), f";{name}={score}")[0] == code
    assert judged(columns=[name], cells=[score])[0] == code
    assert judged(tag("spliceai_max"), ";spliceai_max=0.01", [name], [score])[0] == code


def test_a_lookalike_takes_no_pp3_away_and_bars_a_splice_bp4(judged):
    info = ";CI_SpliceAI=0.9"
    assert judged(tag("CI_SpliceAI"), info, ["spliceai_max"], ["0.9"])[0] == "PP3_Supporting"
    assert (
        judged(tag("CI_SpliceAI"), info, ["spliceai_max"], ["0.01"], "A>AT")[0] == "manual_review"
    )


@pytest.mark.parametrize(
    ("layout", "value", "code"),
    [
        (FORMAT, "G|GENEA|0.00|0.00|0.00|0.00|1|20|35|-40", "BP4_Moderate"),
        (FORMAT, "G|GENEA|0.00|0.00|0.90|0.00|1|20|35|-40", "manual_review"),
        ("Format: AF|SpliceAI", "0.5|0.01", "BP4_Moderate"),
        ("Format: AF|SpliceAI", "0.01|0.5", "manual_review"),
        ("", "G|GENEA|0.00|0.00|0.00|0.00|1|20|35|-40", "BP4_Moderate"),
        ("", "0,0.95", "manual_review"),
        ("", "1.0e-05", "BP4_Moderate"),
    ],
)
def test_only_the_scores_in_a_lookalike_count(judged, layout, value, code):
    assert judged(tag("OpenSpliceAI", layout, ".", "String"), f";OpenSpliceAI={value}")[0] == code


@pytest.mark.parametrize(("score", "code"), [("0.9", "manual_review"), ("0.01", "BP4_Moderate")])
def test_a_lookalike_in_a_second_table(judged, score, code):
    second = tag("vep", "Format: Allele|Consequence|AF|CI_SpliceAI", ".", "String")
    assert judged(second, f";vep=G|missense_variant|0.5|{score}", ["CADD_PHRED"], ["1"])[0] == code


@pytest.mark.parametrize(("number", "value"), [("A", "0.01,0.9"), (".", "G|0.01,T|0.9")])
def test_a_lookalike_bars_only_its_own_alt(cli, tmp_path, number, value):
    (tmp_path / "in.vcf").write_text(
        "##fileformat=VCFv4.2\n"
        + tag("CSQ", f"Format: {COLUMNS}", ".", "String")
        + tag("CI_SpliceAI", "Format: ALLELE|DS_MAX" if "|" in value else "", number, "String")
        + "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n1\t100\t.\tA\tG,T\t.\t.\tCSQ="
        + ",".join(f"{alt}|missense_variant|GENEA|ENST01|0.1" for alt in "GT")
        + f";CI_SpliceAI={value}\n"
    )
    assert [row["Status"] for row in cli("table", "in.vcf").rows] == ["met", "manual_review"]


def test_a_count_is_no_lookalike(judged):
    assert judged(tag("AL", kind="Integer"), ";AL=20") == ("BP4_Moderate", "")


def test_a_dosage_is_no_lookalike(judged):
    assert judged(tag("DS", "Estimated ALT dosage"), ";DS=1") == ("BP4_Moderate", "")


@pytest.mark.parametrize("description", ["Delta score, percentage", "Score x100", "Score * 100"])
def test_other_words_for_percentages(judged, description):
    assert judged(tag("spliceai_max", description), ";spliceai_max=1")[0] == "manual_review"


@pytest.mark.parametrize(("score", "code"), [("0,8", "manual_review"), ("0,05", "BP4_Moderate")])
def test_a_high_score_with_a_decimal_comma_bars_bp4(judged, score, code):
    for name in ("SpliceAI", "spliceai_max", "CI_SpliceAI"):
        assert judged(tag(name, kind="String"), f";{name}={score}")[0] == code


def test_one_percent_is_not_a_score_of_one(judged):
    assert judged(tag("spliceai_max", "In percent"), ";spliceai_max=1")[0] == "manual_review"
    assert judged(tag("spliceai_max", "In percent"), ";spliceai_max=0")[0] == "BP4_Moderate"
    names = [f"SpliceAI_pred_DS_{site}" for site in SITES]
    assert judged(columns=names, cells=["1", "5", "0", "0"])[0] == "manual_review"
    assert judged(columns=names, cells=["1", "0", "0", "0"])[0] == "PP3_Supporting"


def test_one_percentage_shows_the_scale_of_all_four(judged):
    names = [f"SpliceAI_pred_DS_{site}" for site in SITES]
    assert judged(columns=names, cells=["0.5", "0.3", "0", "5"])[0] == "manual_review"


def test_percent_spliced_in_is_no_scale(judged):
    declared = tag("spliceai_max", "Predicts a change in percent spliced in")
    assert judged(declared, ";spliceai_max=0.5")[0] == "PP3_Supporting"


def test_a_mark_of_precomputed_scores_earns_no_pp3(judged):
    declared = tag("SpliceAI_precomputed", kind="String")
    assert judged(declared, ";SpliceAI_precomputed=1")[0] == "manual_review"


@pytest.mark.parametrize("word", ["masked", "raw", "SNV", "indel", "hg38"])
@pytest.mark.parametrize(
    ("value", "change", "code"),
    [
        ("1", "A>G", "manual_review"),
        ("0", "A>G", "BP4_Moderate"),  # REVEL's.
        ("0", "A>AT", ""),
        ("0.00", "A>AT", "BP4_Supporting"),
        ("1.00", "A>G", "PP3_Supporting"),
        ("G|GENEA|1|0|0|0|1|1|1|1", "A>G", "PP3_Supporting"),
    ],
)
def test_a_yes_or_a_no_is_no_score(judged, word, value, change, code):
    name = f"SpliceAI_{word}"
    for number in "1." if "|" in value else "1.A":
        declared = tag(name, number=number, kind="String")
        assert judged(declared, f";{name}={value}", change=change)[0] == code
    assert judged(columns=[name], cells=[value.replace("|", "&")], change=change)[0] == code


def test_a_declared_float_is_no_yes(judged):
    assert judged(tag("SpliceAI_masked"), ";SpliceAI_masked=1")[0] == "PP3_Supporting"


def test_splicevault_has_only_one_of_the_delta_scores(judged):
    names = ["SpliceVault_SpliceAI_delta", "SpliceVault_out_of_frame_events"]
    assert judged(columns=names, cells=["0.01", "0.75"])[0] == "BP4_Moderate"
    assert judged(columns=names, cells=["0.01", "0.75"], change="A>AT")[0] != "BP4_Supporting"


@pytest.mark.parametrize(
    "names",
    [
        *(names for names in NAMES if len(names) == 4),
        [f"SpliceAI_pred_DS_{site}" for site in SITES],
        [f"CI_SpliceAI_DS_{site}" for site in SITES],
    ],
    ids=lambda names: names[0],
)
@pytest.mark.parametrize(("score", "code"), [("0.9", "PP3_Supporting"), ("0.01", "BP4_Moderate")])
def test_a_config_that_names_one_delta_score_reads_all_four(judged, names, score, code):
    names = [*names, "SpliceVault_SpliceAI_delta"]
    values = [score, "0.00", "0.00", "0.00", "0.8"]
    info = "".join(f";{name}={value}" for name, value in zip(names, values, strict=True))
    assert judged("".join(map(tag, names)), info, field=names[3])[0] == code
    assert judged(columns=names, cells=values, field=names[3])[0] == code


def test_a_high_score_of_a_haplotype_bars_bp4(judged):
    declared = tag("SpliceAI_Haplotype", FORMAT, ".", "String")
    item = ";SpliceAI_Haplotype=G|GENEA|0.00|{}|0.00|0.00|1|2|3|4"
    assert judged(declared, item.format("0.80"))[0] == "manual_review"
    assert judged(declared, item.format("0.01"))[0] == "BP4_Moderate"


def test_a_description_that_is_only_a_name_and_the_word_percentage(judged):
    declared = tag("spliceai_max", "SpliceAI percentage")
    assert judged(declared, ";spliceai_max=1")[0] == "manual_review"


def test_positions_and_genes_are_not_scores(judged):
    names = ["spliceai_dp_ag", "splice_ai_donor_gain_distance", "SpliceAI_gene", "splice_ai_csq"]
    names.append("SpliceAI_acc_gain_loc")
    info = "".join(f";{name}=1" for name in names)
    assert judged("".join(map(tag, names)), info) == ("BP4_Moderate", "")


def test_the_plugins_own_code_is_no_score(judged):
    assert judged(columns=["ACMG_TX_SpliceAI_CODE"], cells=[""]) == ("BP4_Moderate", "")


@pytest.mark.parametrize("command", ["annotate", "table", "report", "explain GENEA"])
def test_an_undeclared_tag_is_refused(cli, tmp_path, command):
    (tmp_path / "in.vcf").write_text(
        "##fileformat=VCFv4.2\n"
        + tag("CSQ", f"Format: {COLUMNS}", ".", "String")
        + "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n1\t100\t.\tA\tG\t.\t.\t"
        "CSQ=G|missense_variant|GENEA|ENST01|0.1;SpliceAI=G|GENEA|0.9|0|0|0|1|2|3|4\n"
    )
    name, *rest = command.split()
    assert "which the header does not declare" in cli(name, "in.vcf", *rest, expect=1).err
