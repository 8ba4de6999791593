"""Two SNVs of one codon are seen together however the input is cut, and through the API."""

import subprocess

import cyvcf2
import pysam
import pytest
from support import needs_bcftools, read_tags, run

from vep_acmg import RecordJudge, annotate_file, shortcuts
from vep_acmg.readers.neighbours import NeighbourReader

HEADER = """\
##fileformat=VCFv4.2
##contig=<ID=1>
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
##INFO=<ID=PAD,Number=1,Type=String,Description="Makes the file span several chunks">
##INFO=<ID=CSQ,Number=.,Type=String,Description="Format: \
Allele|Consequence|SYMBOL|Feature|Protein_position|REVEL">
#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tS1
"""
PAIRS = 30
# Every third pair is in trans.
EXPECTED = ["met" if at % 3 == 0 else "manual_review" for at in range(1, PAIRS + 1) for _ in "12"]


@pytest.fixture
def pairs(tmp_path):
    def line(codon, offset, genotype):
        # Chunks end inside a pair, since the second record is the long one.
        info = f"PAD={'x' * (1 + offset * 50_000)};CSQ=G|missense_variant|GENEA|ENST1|{codon}|0.1"
        return f"1\t{codon * 30 + offset}\t.\tA\tG\t.\t.\t{info}\tGT\t{genotype}\n"

    lines = (
        line(codon, 0, "0|1") + line(codon, 2, "0|1" if codon % 3 else "1|0")
        for codon in range(1, PAIRS + 1)
    )
    (path := tmp_path / "pairs.vcf").write_text(HEADER + "".join(lines))
    return path


def statuses(*arguments):
    return [tags["STATUS"] for tags in read_tags(run("annotate", *arguments).stdout)]


@pytest.mark.parametrize("threads", [1, 2])
def test_across_chunks(pairs, threads):
    assert statuses(pairs, "--threads", threads) == EXPECTED


@needs_bcftools
@pytest.mark.parametrize("name", ["pairs.vcf.gz", "pairs.bcf"])
def test_across_a_regions_border(pairs, name):
    indexed = pairs.with_name(name)
    kind = "-Ob" if name.endswith("bcf") else "-Oz"
    subprocess.run(["bcftools", "view", kind, "-o", indexed, pairs], check=True)
    subprocess.run(["bcftools", "index", indexed], check=True)
    assert statuses(indexed) == EXPECTED
    assert statuses(indexed, "-r", "1:32-60") == ["manual_review"] * 2


def test_the_api_takes_the_neighbours(pairs):
    reader = cyvcf2.VCF(pairs)
    judge, (first, second, *_) = RecordJudge(reader), list(reader)
    assert [each.status for each in judge.judge(first)] == ["met"]
    assert [each.status for each in judge.judge(first, [second])] == ["manual_review"]


@pytest.mark.parametrize("open_vcf", [cyvcf2.VCF, pysam.VariantFile])
def test_the_api_keeps_an_earlier_runs_doubt(pairs, open_vcf):
    tagged, alone = pairs.with_name("tagged.vcf"), pairs.with_name("alone.vcf")
    run("annotate", pairs, "-o", tagged)
    lines = tagged.read_text().splitlines(keepends=True)
    alone.write_text("".join(line for line in lines if "PAD=xx" not in line))
    assert statuses(alone) == EXPECTED[::2]
    reader = open_vcf(str(alone))
    judge = RecordJudge(reader)
    alleles = [allele for record in reader for allele in judge.judge(record)]
    assert [allele.status for allele in alleles] == EXPECTED[::2]
    assert "codon_doubt_kept" in alleles[0].genes[0].notes


def test_a_crowd_at_one_codon_is_read_once_and_judged_record_by_record(tmp_path, monkeypatch):
    def line(position, genotype, codon=10):
        info = f"CSQ=G|missense_variant|GENEA|ENST1|{codon}|0.1"
        return f"1\t{position}\t.\tA\tG\t.\t.\t{info}\tGT\t{genotype}\n"

    # The last three are each like many before them, but for their genotype or their codon.
    crowd = [line(300, "0|1"), line(300, "1|0")] * 100 + [line(302, "0/0")] * 100
    crowd += [line(302, "0|1", codon=11), line(302, "1|0", codon=11), line(302, "0|1")]
    (path := tmp_path / "crowd.vcf").write_text(HEADER + "".join(crowd))
    read, read_anew = [], NeighbourReader._of
    monkeypatch.setattr(NeighbourReader, "_of", lambda *both: read.append(1) or read_anew(*both))

    annotate_file(path, tmp_path / "out.vcf", threads=1)
    found = [tags["STATUS"] for tags in read_tags((tmp_path / "out.vcf").read_bytes())]
    assert found == ["manual_review", "met"] * 100 + ["met"] * 102 + ["manual_review"]
    assert len(read) < len(crowd) or not shortcuts.ARE_ON
