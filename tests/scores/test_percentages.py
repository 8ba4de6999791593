"""A run is refused if a field's scores show that its 1 may mean 1%."""

import random

import pytest

import vep_acmg

HEADER = (
    "##fileformat=VCFv4.2\n"
    '##INFO=<ID=CSQ,Number=.,Type=String,Description="Format: {columns}">\n'
    "##contig=<ID=1>\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
)
COMMANDS = {
    "annotate": ["-o", "out.vcf.gz", "-W"],
    "table": ["-o", "out.xlsx"],
    "report": ["-o", "out.html"],
    "compare": ["--new", "default", "-o", "out.txt", "--changes", "out.tsv"],
}


def write(path, cells, columns="REVEL"):
    records = (
        f"1\t{100 * at}\t.\tA\tG\t.\t.\tCSQ=G|missense_variant|GENEA|ENST01|{each}\n"
        for at, each in enumerate(cells, 1)
    )
    header = HEADER.format(columns=f"Allele|Consequence|SYMBOL|Feature|{columns}")
    path.write_text(header + "".join(records))
    return path


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    "scores", [["1", "85", "9.2"], ["85%", "12%25", "0.7"], ["5&7", "100", "1"]]
)
def test_percentages_are_refused_and_nothing_is_written(cli, tmp_path, command, scores):
    path = write(tmp_path / "in.vcf", scores)
    message = cli(command, path, *COMMANDS[command], expect=1).err
    assert "REVEL seems to be in percent" in message
    assert [each.name for each in tmp_path.iterdir()] == ["in.vcf"]


@pytest.mark.parametrize(
    ("scores", "codes"),
    [
        (["1", "95"], ["PP3_Strong", ""]),  # One slip.
        (["95", "85", *["1"] * 5], ["", "", *["PP3_Strong"] * 5]),  # A few among more scores.
        (["95", "85", "0"], ["", "", "BP4_VeryStrong"]),  # The same on either scale.
        (["101", "-5", "high", "1"], ["", "", "", "PP3_Strong"]),  # No percentages.
    ],
)
def test_other_bad_values_leave_the_rest_alone(cli, tmp_path, scores, codes):
    assert [row["Code"] for row in cli("table", write(tmp_path / "in.vcf", scores)).rows] == codes


def test_a_tool_that_decides_nothing_stops_nothing(cli, tmp_path):
    path = write(tmp_path / "in.vcf", ["1|85", "1|9", "1|1"], "REVEL|am_pathogenicity")
    assert [row["Code"] for row in cli("table", path).rows] == ["PP3_Strong"] * 3
    message = cli("table", path, "--tools", "AlphaMissense", expect=1).err
    assert "AlphaMissense seems to be in percent" in message


def test_spliceais_zeros_do_not_hide_its_percentages(cli, tmp_path):
    deltas = [*["0|0|0|0"] * 50, "1|0|0|0", "0|1|0|0", "0|3|0|0", "2|0|0|7"]
    columns = "|".join(f"SpliceAI_pred_DS_{site}" for site in ("AG", "AL", "DG", "DL"))
    path = write(tmp_path / "in.vcf", [f"0.1|{each}" for each in deltas], f"REVEL|{columns}")
    assert "SpliceAI seems to be in percent" in cli("annotate", path, expect=1).err


@pytest.mark.parametrize("columns", ["spliceai_max", "DS_AG|DS_AL|DS_DG|DS_DL"])
def test_high_percentages_of_spliceai_count_although_they_only_bar_bp4(cli, tmp_path, columns):
    zeros = "|0" * columns.count("|")
    cells = [f"0.1|{score}{zeros}" for score in ("1", "85", "40")]
    path = write(tmp_path / "in.vcf", cells, f"REVEL|{columns}")
    assert "SpliceAI seems to be in percent" in cli("annotate", path, expect=1).err
    write(path, cells[:2], f"REVEL|{columns}")
    assert "the first is a percentage at 1:200" in cli("annotate", path).err


def test_a_slip_counts_once_in_two_genes(cli, tmp_path):
    other = ",G|missense_variant|GENEB|ENST02|"
    path = write(tmp_path / "in.vcf", [f"85{other}85", f"0.95{other}0.95"])
    assert [row["Code"] for row in cli("table", path).rows] == ["", "", "PP3_Strong", "PP3_Strong"]


def test_the_scale_shows_also_in_genes_whose_rule_goes_by_another_tool(cli, tmp_path):
    path = write(tmp_path / "in.vcf", ["85", "40", "1"])
    path.write_text(path.read_text().replace("GENEA", "BRCA1", 2))
    assert "REVEL seems" in cli("annotate", path, "-c", "clingen-vcep", expect=1).err


def test_veps_table_is_refused_too(cli, tmp_path):
    (tmp_path / "in.txt").write_text(
        "#Uploaded_variation\tLocation\tAllele\tGene\tFeature\tConsequence\tREVEL\n"
        + "".join(
            f"v{at}\t1:{at}00\tG\tENSG01\tENST01\tmissense_variant\t{score}\n"
            for at, score in enumerate(["1", "85", "40"], 1)
        )
    )
    assert "in percent" in cli("annotate", "in.txt", "-o", "out.tsv", expect=1).err
    assert not (tmp_path / "out.tsv").exists()


@pytest.mark.parametrize("threads", [1, 2])
def test_the_whole_file_counts_and_not_its_first_chunk(tmp_path, monkeypatch, threads):
    monkeypatch.setattr("vep_acmg.io.source.CHUNK_SIZE", 300)
    rng, output = random.Random(threads), tmp_path / "out.vcf"
    fractions = [f"{rng.uniform(0.1, 1):.3f}" for _ in range(200)]
    path = write(tmp_path / "in.vcf", ["85", "92", *fractions])
    assert vep_acmg.annotate_file(path, output, threads=threads).records == 202
    before = output.read_bytes()
    write(path, ["1"] * 10 + [f"{100 * float(each):.1f}" for each in fractions])
    with pytest.raises(
        vep_acmg.DataError, match="200 alleles have one over 1, the first at 1:1100"
    ):
        vep_acmg.annotate_file(path, output, threads=threads)
    assert output.read_bytes() == before
