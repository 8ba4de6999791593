"""VEP's and ANNOVAR's tables as input."""

import csv
import gzip
import io
from pathlib import Path
from random import Random

import pytest
from made_up_files import SPLICEAI, indexed, refusal, revel, scoring, splice_row
from support import DATA, needs_data, run

TOP = "## ENSEMBL VARIANT EFFECT PREDICTOR v115.2\n"
FROM_VCF = f"{TOP}## VEP command-line: vep --input_file in.vcf.gz --offline --tab\n"
NAMES = "#Uploaded_variation Location Allele Feature Consequence Amino_acids SYMBOL CANONICAL REVEL"
ANNOVAR = "Chr Start End Ref Alt Func.refGene Gene.refGene ExonicFunc.refGene AAChange.refGene"
MISSENSE = "exonic GENE1 nonsynonymous~SNV GENE1:NM_1:exon2:c.G524A:p.R175H"


def table(*lines, top=TOP):
    """Spaces part the cells, and ~ is a space."""
    return (
        top + "".join(f"{line}\n" for line in lines).replace(" ", "\t").replace("~", " ")
    ).encode()


def rows_of(output):
    lines = [line for line in output.decode().splitlines() if line and line[:2] != "##"]
    return list(csv.DictReader(io.StringIO("\n".join(lines)), delimiter="\t"))


def codes(text, *options):
    return [row["ACMG_CODE"] for row in rows_of(run("annotate", *options, stdin=text).stdout)]


def two_alleles(position):
    return [
        f"v 1:{position} A ENST2 missense_variant V/I GENE1 - 0.1",
        f"v 1:{position} C ENST2 missense_variant V/L GENE1 - 0.1",
        f"v 1:{position} A ENST1 missense_variant,splice_region_variant R/H GENE1 YES 0.8",
        f"v 1:{position} C ENST1 stop_gained R/* GENE1 YES -",
    ]


def test_every_row_has_its_alleles_call():
    rows = rows_of(run("annotate", stdin=table(NAMES, *two_alleles(9))).stdout)
    calls = [(row["ACMG_CODE"], row["ACMG_STATUS"]) for row in rows]
    assert calls == [("PP3_Moderate", "met"), ("-", "not_applicable")] * 2


@pytest.mark.parametrize("threads", [1, 3])
def test_chunk_borders_part_no_variant(threads):
    text = table(NAMES, *(row for position in range(1, 14000) for row in two_alleles(position)))
    assert len(text) > 5 << 19
    assert codes(text, "--threads", threads) == ["PP3_Moderate", "-"] * 2 * 13999


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_the_rows_are_kept_byte_for_byte(ending):
    text = table(NAMES, *two_alleles(9)).replace(b"v\t", b'=caf\xe9 "x"\t').replace(b"\n", ending)
    output = run("annotate", "--no-version", stdin=text).stdout
    lines = [line for line in output.split(ending) if not line.startswith(b"## ACMG_")]
    assert [line.rsplit(b"\t", 5)[0] for line in lines] == text.split(ending)
    assert run("annotate", "--no-version", stdin=output).stdout == output


def test_our_cells_are_no_formulas_or_dates():
    rows = (
        "v 1:9 A ENST1 missense_variant R/H =1+1 YES 0.8",
        "v 1:20 A ENST1 missense_variant R/H MARCH1 YES 0.8",
    )
    output = run("annotate", stdin=table(NAMES, *rows)).stdout
    assert [row["ACMG_GENE"] for row in rows_of(output)] == ["'=1+1", "'MARCH1"]


def test_the_default_output_has_its_scores_in_extra():
    top = f"{TOP}## Extra column keys:\n## SYMBOL : a\n## REVEL : b\n## SpliceAI_pred : Format: "
    top += "SYMBOL|DS_AG|DS_AL|DS_DG|DS_DL|DP_AG|DP_AL|DP_DG|DP_DL\n"
    start = "A ENST1 missense_variant R/H SYMBOL=GENE1;REVEL=0.1"
    rows = f"v 1:9 {start}", f"w 1:20 {start};SpliceAI_pred=GENE1|0.00|0.50|0.00|0.00|1|2|3|4"
    names = "#Uploaded_variation Location Allele Feature Consequence Amino_acids Extra"
    assert codes(table(names, *rows, top=top)) == ["BP4_Moderate", "PP3_Supporting"]


def test_score_files_serve_a_table(tmp_path):
    alleles = [
        (100, "CGT", "C"),
        (200, "A", "AT"),
        (300, "G", "A"),
        (400, "TGTG", "T"),
        (400, "T", "TGTG"),
    ]
    splice = indexed(
        tmp_path / "s.vcf.gz", SPLICEAI, *(splice_row(*a, "GENE1", "0.50") for a in alleles)
    )
    places = ["rs1 1:101-102 -", "1_201_-/T 1:200-201 T", "1_200_AC/T 1:200-201 T", "rs2 1:300 A"]
    places += ["1_401_TGTG/T/TGTGGTG 1:401-403 -", "1_401_TGTG/T/TGTGGTG 1:401-403 GTGGTG"]
    text = table(NAMES, *(f"{place} ENST1 intron_variant - GENE1 YES -" for place in places))
    text = text.replace(TOP.encode(), FROM_VCF.encode())
    high = "PP3_Supporting"
    assert codes(text, *scoring(splice)) == [high, high, "-", high, high, high]
    other_build = f"{TOP}## assembly version GRCh37.p13\n"
    file = revel(tmp_path, "1 1 9 G A R H 0.8 ENST1")
    assert "input is on GRCh37" in refusal(table(NAMES, top=other_build), *scoring(file))


def test_inspect_fails_on_a_table_whose_rows_were_sorted_apart(cli):
    first, second = two_alleles(9), two_alleles(20)
    Path("in_order.txt").write_bytes(table(NAMES, *first, *second))
    Path("apart.txt").write_bytes(table(NAMES, *first[:2], *second, *first[2:]))
    cli("inspect", "in_order.txt", expect=0)
    assert "not next to each other" in cli("inspect", "apart.txt", expect=1).err


def test_annovar(tmp_path):
    rows = f"1 9 9 G A {MISSENSE} 0.8 x y", "1 20 21 GT - intronic GENE1 . . . x y"
    text = table(f"{ANNOVAR} REVEL_score Otherinfo", *rows, top="")
    splice = indexed(tmp_path / "s.vcf.gz", SPLICEAI, splice_row(19, "CGT", "C", "GENE1", "0.50"))
    (source := tmp_path / "in.txt.gz").write_bytes(gzip.compress(text))
    run("annotate", source, *scoring(splice), "-o", tmp_path / "out.txt.gz")
    rows = rows_of(gzip.decompress((tmp_path / "out.txt.gz").read_bytes()))
    assert [(row["ACMG_CODE"], row["Otherinfo"]) for row in rows] == [
        ("PP3_Moderate", "x"),
        ("PP3_Supporting", "x"),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            table(NAMES, *two_alleles(9)[:2], *two_alleles(20), *two_alleles(9)[2:]),
            "not next to each other",
        ),
        (table(NAMES, *two_alleles(9))[:-12], "line 6: a row of 7 cells under 9 columns"),
        (
            table(NAMES, "v nowhere A ENST1 missense_variant R/H GENE1 YES 0.8"),
            "line 3: the row has no",
        ),
        (table("#Uploaded_variation Allele Consequence REVEL"), "no Location column"),
        (b"#version 2.4\nHugo_Symbol\tEntrez_Gene_Id\tCenter\n", "a MAF"),
        (table(NAMES, *two_alleles(9)[:3])[:-2], "line 5: the table ends in a score"),
        (b"Hugo_Symbol\tChromosome\n", "a MAF"),
        (b'{"input":"1 9 . G A","most_severe_consequence":"missense_variant"}\n', "VEP's JSON"),
        (b'{"header":{"annotator":"Nirvana 3.18"},"positions":[\n', "Nirvana's JSON"),
        (b"#CRAVAT Report\n#Created at\n", "OpenCRAVAT"),
        (b"SQLite format 3\0", "OpenCRAVAT"),
        (b"Chr,Start,End,Ref,Alt,Func.refGene\n", "--csvout"),
    ],
)
def test_what_cannot_be_read_is_named(text, words):
    assert words in refusal(text, expect=1)


def test_a_table_is_not_written_as_a_vcf_or_reviewed(tmp_path):
    text = table(NAMES, *two_alleles(9))
    assert "written as a table" in refusal(text, "-o", tmp_path / "out.vcf")
    assert "only annotate reads" in run("table", stdin=text, expect=1).stderr


@needs_data
def test_the_real_annovar_table_by_pejavers_cutoffs():
    rows = rows_of(run("annotate", DATA / "tables" / "annovar_multianno.txt").stdout)
    scored = [
        r
        for r in rows
        if r["ExonicFunc.refGene"] == "nonsynonymous SNV" and r["REVEL_score"] != "."
    ]
    assert len(rows) == 150 and len(scored) > 10
    for row in scored:
        score = float(row["REVEL_score"])
        expected = "BP4" if score <= 0.29 else "PP3" if score >= 0.644 else "."
        assert row["ACMG_CODE"][:3] == expected or row["ACMG_STATUS"] == "manual_review"


# Which allele a row of VEP's table is about. The rows are as VEP 116 writes them.

PLACED = (
    "#Uploaded_variation Location Allele REF_ALLELE UPLOADED_ALLELE ALLELE_NUM STRAND Codons HGVSc "
    "Feature Consequence SYMBOL"
)
GENOME = "TAACTGCCTGGCTTTCTCTTTATTAAAGAG"  # From position 61.
MINIMAL = FROM_VCF.replace("--offline", "--minimal")
SHIFTED = FROM_VCF.replace("--offline", "--shift_3prime --shift_genomic")


def only_this_is_high(folder, wanted):
    """SpliceAI's scores of every short change nearby."""
    alleles = {wanted} - {None}
    for position in range(62, 80):
        ref = GENOME[position - 61 :]
        alleles |= {(position, ref[0], alt) for alt in "ACGT" if alt != ref[0]}
        alleles |= {(position, ref[0], ref[0] + more) for more in (*"ACGT", "AC", "GT")}
        alleles |= {(position, ref[:length], ref[0]) for length in (2, 3, 4)}
    rows = (splice_row(*a, "GENE1", "0.90" if a == wanted else "0.01") for a in sorted(alleles))
    return "--tools", "SpliceAI", *scoring(indexed(folder / "s.vcf.gz", SPLICEAI, *rows))


@pytest.mark.parametrize(
    ("top", "row", "wanted"),
    [
        # On the minus strand: by Codons, by HGVSc, by the name, or by the file's REF.
        (TOP, "v 1:64 T ? ? ? -1 caG/caT -", (64, "C", "A")),
        (TOP, "v 1:64 T ? ? ? -1 - ENST1.1:c.9+50G>T", (64, "C", "A")),
        (TOP, "ENST1.1:c.9+50G>T 1:64 T ? ? ? -1 - -", (64, "C", "A")),
        (TOP, "1:64-64:-1/T 1:64 T ? ? ? 1 - -", (64, "C", "A")),
        (TOP, "1_64_G/T 1:64 T ? ? ? 1 - -", (64, "C", "A")),
        (TOP, "v 1:64-65 AC - ? ? -1 - ENST1.1:c.9+50_9+51insAC", (64, "C", "CGT")),
        (TOP, "v 1:65-66 - CA ? ? 1 - -", (64, "CTG", "C")),
        (TOP, "v 1:64-65 AC - ? ? -1 - -", None),
        (TOP, "v 1:64 T ? ? ? -1 - -", None),
        # A VCF is on the plus strand, whatever its ID says.
        (FROM_VCF, "ENST1.1:c.9+50G>A 1:64 T ? ? ? -1 - -", (64, "C", "T")),
        (FROM_VCF, "v 1:65-66 - ? ? ? 1 - -", (64, "CTG", "C")),
        (FROM_VCF, "v 1:64-65 T ? ? ? 1 - ENST1.1:c.9+50dup", (64, "C", "CT")),
        (FROM_VCF, "v 1:64-65 T ? ? ? 1 - -", None),
        (FROM_VCF, "v 1:64-66 CTA ? ? ? -1 CAG/TAG -", (66, "G", "A")),
        (FROM_VCF, "1_72_CTT/CT 1:74 - T CTT/CT 1 1 - -", (72, "CT", "C")),
        (MINIMAL, "v 1:72 T C C/A/CT 2 1 - -", (72, "C", "CT")),
        (MINIMAL, "v 1:73-74 A TT TT/-/TTT/AT 3 1 - -", (73, "T", "A")),
        (MINIMAL, "v 1:72 T C ? 2 1 - -", None),
        (SHIFTED, "1_73_-/T 1:75-76 T - ? ? 1 - -", (72, "C", "CT")),
        # The web site's download.
        ("", ". 1:64-64 T - C/CT ? 1 - -", (64, "C", "CT")),
        ("", ". 1:64-64 T C ? ? 1 - -", (64, "C", "T")),
        ("", ". 1:64-66 - TG ? ? 1 - -", (64, "CTG", "C")),
        ("", "v 1:64-64 A G G/T ? 1 - -", (64, "C", "A")),
        ("", "v 1:64-66 - CA CA/- ? 1 - -", (64, "CTG", "C")),
        ("", ". 1:64-64 T ? ? ? 1 - -", None),
        ("", ". 1:64-66 - ? ? ? 1 - -", None),
    ],
)
def test_the_allele_is_worked_out_or_not_looked_up(top, row, wanted, tmp_path):
    """A ? is a column that the table does not have."""
    cells = zip(PLACED.split(), f"{row} ENST1 intron_variant GENE1".split(), strict=True)
    names, cells = zip(*(pair for pair in cells if pair[1] != "?"), strict=True)
    text = table(" ".join(names), " ".join(cells), top=top)
    result = run("annotate", *only_this_is_high(tmp_path, wanted), stdin=text)
    (found,) = rows_of(result.stdout)
    if wanted:
        assert found["ACMG_CODE"] == "PP3_Supporting"
    else:
        assert (found["ACMG_CODE"], found["ACMG_STATUS"]) == ("-", "no_score")
        assert "unplaced_allele" in found["ACMG_DETAIL"] and "unplaced_allele" in result.stderr


def test_random_snvs_and_indels_on_either_strand(tmp_path):
    random, rows, scores = Random(1), [], []

    def on(strand, bases):
        return bases if strand == 1 else bases[::-1].translate(str.maketrans("ACGT", "TGCA"))

    for position in range(100, 6000, 20):
        ref, alt = random.sample("ACGT", 2)
        given, gene = random.choices([1, -1], k=2)
        if is_snv := random.random() < 0.5:
            place, edit = f"1:{position}", f"{on(gene, ref)}>{on(gene, alt)}"
        else:
            place, edit = f"1:{position}-{position + 1}", f"_9+51ins{on(gene, alt)}"
        rows.append(f"v{position} {place} {on(given, alt)} {gene} c.9+50{edit} T intron_variant G")
        for other in [*"ACGT".replace(ref, ""), *(ref + base for base in "ACGT")]:
            is_own = other == (alt if is_snv else ref + alt)
            scores.append(splice_row(position, ref, other, "G", "0.90" if is_own else "0.01"))
    names = "#Uploaded_variation Location Allele STRAND HGVSc Feature Consequence SYMBOL"
    files = scoring(indexed(tmp_path / "s.vcf.gz", SPLICEAI, *scores))
    assert set(codes(table(names, *rows), "--tools", "SpliceAI", *files)) == {"PP3_Supporting"}


def test_the_amino_acids_may_show_the_strand(tmp_path):
    scores = revel(
        tmp_path,
        *("1 1 9 C A R L 0.01 ENST1", "1 1 9 C T R H 0.95 ENST1"),
        *("1 1 20 C A M I 0.01 ENST1", "1 1 30 C A M I 0.01 ENST1"),
    )
    rows = [f"v 1:{row} ENST1 missense_variant" for row in ("9 A", "20 A", "30 A")]
    ends = "R/H GENE1 YES -", "M/I GENE1 YES -", "M/I GENE1 YES 0.8"
    text = table(NAMES, *map(" ".join, zip(rows, ends, strict=True)))
    assert codes(text, *scoring(scores)) == ["PP3_Strong", "-", "PP3_Moderate"]


@pytest.mark.parametrize("top", [SHIFTED, TOP])
def test_a_shifted_indels_rows_are_one_alleles(top, tmp_path):
    names = "#Uploaded_variation Location Allele STRAND Feature Consequence SYMBOL CANONICAL"
    rows = [
        "v 1:75 - 1 ENST1 intron_variant GENE1 YES",
        "v 1:73 - -1 ENST2 intron_variant GENE2 YES",
        "v 1:75 - 1 ENST3 intron_variant GENE1 -",
    ]
    options = only_this_is_high(tmp_path, (72, "CT", "C"))
    assert codes(table(names, *rows, top=top), *options) == ["PP3_Supporting"] * 3


def test_under_minimal_two_alts_may_be_spelt_alike():
    names = "#Uploaded_variation Location Allele ALLELE_NUM Feature Consequence SYMBOL REVEL"
    rows = "v 1:9 T 1 ENST1 missense_variant G 0.8", "v 1:9 T 2 ENST1 frameshift_variant G -"
    assert codes(table(names, *rows, top=MINIMAL)) == ["PP3_Moderate", "-"]


def test_a_blank_between_terms_hides_no_splice_region():
    text = table(NAMES, "v 1:9 A T missense_variant,splice_region_variant R/H G YES 0.1")
    assert codes(text.replace(b",splice", b", splice")) == ["-"]
    assert codes(text.replace(b",splice_region_variant", b"")) == ["BP4_Moderate"]


def test_decimal_commas():
    """Pejaver's CADD: BP4 up to 22.7, and Moderate PP3 from 28.1."""
    scores, expected = ["22,9", '"28,5"', "22,7"], ["", "PP3_Moderate", "BP4_Supporting"]
    rows = [f"v 1:{at} A T missense_variant R/H G YES {s}" for at, s in enumerate(scores, 1)]
    text = table(NAMES.replace("REVEL", "CADD_PHRED"), *rows)
    assert [code.strip("-") for code in codes(text, "--tools", "CADD")] == expected
    text = table(f"{ANNOVAR} CADD_phred", *(f"1 9 9 G A {MISSENSE} {s}" for s in scores), top="")
    assert [code.strip(".") for code in codes(text, "--tools", "CADD")] == expected


def test_a_packed_column_with_two_genes():
    packed = "OTHER|0.00|0.00|0.00|0.00|1|2|3|4,GENE1|0.00|0.90|0.00|0.00|1|2|3|4"
    row = f"v 1:9 A ENST1 missense_variant R/H GENE1 YES 0.1 {packed}"
    assert codes(table(f"{NAMES} SpliceAI_pred", row)) == ["PP3_Supporting"]


def item(alt, score):
    return f"{alt}|GENE1|0.00|0.00|{score}|0.00|1|2|3|4"


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (f"G A 50 PASS DP=9;SpliceAI={item('A', 0.9)}", "PP3_Supporting"),
        (f"G T,A 50 PASS SpliceAI={item('T', 0.9)},{item('A', 0)}", "BP4_Moderate"),
        (f"GT G,AT 50 PASS SpliceAI={item('G', 0)},{item('AT', 0.9)}", "PP3_Supporting"),
        (f"G A 50 PASS SpliceAI={item('T', 0.9)}", "."),
        ("G T,A 50 PASS DS_AG=0,0;DS_AL=0,0.9;DS_DG=0,0;DS_DL=0,0", "PP3_Supporting"),
        ("G T,A 50 PASS spliceai_ds_max=0.9", "."),
    ],
)
@pytest.mark.parametrize("names", ["Otherinfo", " ".join(f"Otherinfo{n}" for n in range(1, 9))])
def test_spliceai_in_annovars_otherinfo(record, expected, names):
    row = f"1 9 9 G A {MISSENSE} 0.1 1 9 . {record}"
    assert codes(table(f"{ANNOVAR} REVEL {names}", row, top="")) == [expected]


@pytest.mark.parametrize("name", ["spliceai_filtered", "SpliceAI"])
def test_spliceai_in_one_of_annovars_columns(name):
    row = f"1 9 9 - T intronic GENE1 . . . SpliceAI={item('CT', 0.9)}"
    assert codes(table(f"{ANNOVAR} REVEL {name}", row, top="")) == ["PP3_Supporting"]


def test_spliceai_that_first_appears_late_is_reported():
    before = [f"1 5 5 G A {MISSENSE} 0.1 {'x' * 100_000}"] * 50
    row = f"1 9 9 G A {MISSENSE} 0.1 1 9 . G A 50 PASS SpliceAI={item('A', 0.9)}"
    result = run("annotate", stdin=table(f"{ANNOVAR} REVEL Otherinfo", *before, row, top=""))
    assert "(SpliceAI) that was not read" in result.stderr


def test_inspect_reads_tables():
    annovar = table(f"{ANNOVAR} REVEL", f"1 9 9 G A {MISSENSE} 0.1", top="")
    for text in (table(NAMES, *two_alleles(9)[:3]), annovar):
        report = run("inspect", stdin=text).stdout.decode()
        assert "as a table" in report and "100%" in report and "annotate accepts" in report
