"""Writes made-up score files as dense as the published ones, and VEP's unscored output for them.

The genes lie on three contigs of one random genome, so all files agree on every base. 100 genes
are about 1/200 of a person's. exome.vcf.gz and genome.vcf.gz have a person's density of variants.
Each file has its own random stream, so it is the same whichever others are written.
"""

import argparse
import subprocess
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from random import Random

from made_up import CODONS, PER_TRANSCRIPT, PER_VARIANT, score

from vep_acmg.io.compression import BGZF_END, to_bgzf

CONTIG_LENGTHS = {"20": 64444167, "21": 46709983, "22": 50818468}  # GRCh38's.
ALTS = {base: [other for other in "ACGT" if other != base] for base in "ACGT"}
SENSE_CODONS = [codon for codon, amino_acid in CODONS.items() if amino_acid != "*"]
EXONS, TRANSCRIPTS = 10, 4
MANE_GENES = 19_400
DBNSFP_COLUMNS = 456  # As in 4.8a.
BLOCK_TEXT = 0xFF00  # As bgzip fills a block.
VCF_COLUMNS = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
CSQ = "Allele|Consequence|SYMBOL|Gene|Feature_type|Feature|BIOTYPE|Protein_position|Amino_acids"


@dataclass
class Gene:
    number: int
    body: range
    exons: list[range]

    @property
    def symbol(self):
        return f"MADEUP{self.number}"

    @property
    def transcripts(self):
        return [f"ENST8{self.number:08}{each:02}" for each in range(TRANSCRIPTS)]

    @cached_property
    def coding(self):
        """For each coding position, how far it is into the coding sequence."""
        return {at: offset for offset, at in enumerate(at for exon in self.exons for at in exon)}


@dataclass
class Contig:
    name: str
    bases: str  # By position, so the first is not used.
    genes: list[Gene]

    def gene_at(self, position):
        before = bisect_right(self.genes, position, key=lambda gene: gene.body.start)
        gene = self.genes[before - 1]
        return gene if position in gene.body else None

    def change(self, gene, position, alt):
        """The residue's number, and its amino acid before and after."""
        residue, place = divmod(gene.coding[position], 3)
        codon = self.bases[position - place : position - place + 3]
        return residue + 1, CODONS[codon], CODONS[codon[:place] + alt + codon[place + 1 :]]

    def protein_changes(self):
        for gene in self.genes:
            for position in gene.coding:
                for alt in ALTS[self.bases[position]]:
                    residue, old, new = self.change(gene, position, alt)
                    if old != new:
                        yield gene, position, alt, residue, old, new


def make_contig(name, numbers, random):
    """Genes average 60 kb, and half as much lies between them. No codon is split by an intron."""
    genes, at = [], 10_000
    for number in numbers:
        start, exons = at, []
        for _ in range(EXONS):
            at += 400 + int(random.expovariate(1 / 5400))
            exons.append(range(at, at := at + 3 * random.randint(25, 75)))
        genes.append(Gene(number, range(start, at + 500), exons))
        at += 1000 + int(random.expovariate(1 / 30_000))
    bases = random.choices("ACGT", k=at)
    for gene in genes:
        for exon in gene.exons:
            bases[exon.start : exon.stop] = "".join(random.choices(SENSE_CODONS, k=len(exon) // 3))
    return Contig(name, "".join(bases), genes)


def make_genome(gene_count, random):
    names = list(CONTIG_LENGTHS)[:gene_count]
    return [
        make_contig(name, range(rank, gene_count, len(names)), random)
        for rank, name in enumerate(names)
    ]


def endless(pool, random):
    """Picks from a pool, which is far quicker than making each value, and compresses alike."""
    while True:
        yield from random.choices(pool, k=10_000)


def vcf_header(*lines):
    contigs = [f"##contig=<ID={name},length={size}>" for name, size in CONTIG_LENGTHS.items()]
    return "\n".join(["##fileformat=VCFv4.2", *contigs, *lines, VCF_COLUMNS])


def substitutions(bases, at):
    return [(bases[at], alt) for alt in ALTS[bases[at]]]


def short_indels(bases, at):
    """Those that SpliceAI's file has: insertions of one base, and deletions of up to four."""
    insertions = [(bases[at], bases[at] + base) for base in "ACGT"]
    return insertions + [(bases[at : at + 1 + size], bases[at]) for size in range(1, 5)]


def spliceai(genome, random, alleles):
    def scores():
        deltas = [random.random() ** 8 if random.random() < 0.08 else 0 for _ in range(4)]
        distances = [str(random.randint(-50, 50)) for _ in range(4)]
        return "|".join([f"{delta:.2f}" for delta in deltas] + distances)

    values = endless([scores() for _ in range(30_000)], random)
    yield vcf_header(
        '##INFO=<ID=SpliceAI,Number=.,Type=String,Description="SpliceAIv1.3, made up. Format: '
        'ALLELE|SYMBOL|DS_AG|DS_AL|DS_DG|DS_DL|DP_AG|DP_AL|DP_DG|DP_DL">'
    )
    for contig in genome:
        for gene in contig.genes:
            symbol = gene.symbol
            for at in gene.body:
                start = f"{contig.name}\t{at}\t."
                for ref, alt in alleles(contig.bases, at):
                    yield f"{start}\t{ref}\t{alt}\t.\t.\tSpliceAI={alt}|{symbol}|{next(values)}\n"


def spliceai_snvs(genome, random):
    return spliceai(genome, random, substitutions)


def spliceai_indels(genome, random):
    return spliceai(genome, random, short_indels)


def cadd(genome, random, positions, alleles):
    phreds = [min(random.expovariate(1 / 4.34), 99) for _ in range(30_000)]
    values = endless([f"{x / 7 - random.random() / 2:.6f}\t{x:.3f}" for x in phreds], random)
    yield "##CADD GRCh38-v1.7, made up\n#Chrom\tPos\tRef\tAlt\tRawScore\tPHRED\n"
    for contig in genome:
        for at in positions(contig):
            start = f"{contig.name}\t{at}"
            for ref, alt in alleles(contig.bases, at):
                yield f"{start}\t{ref}\t{alt}\t{next(values)}\n"


def cadd_snvs(genome, random):
    return cadd(genome, random, lambda contig: range(1, len(contig.bases)), substitutions)


def cadd_indels(genome, random):
    """The published file has only indels that have been seen, about one in 30 bases."""

    def positions(contig):
        return sorted(random.sample(range(1, len(contig.bases) - 50), len(contig.bases) // 45))

    def alleles(bases, at):
        found = random.sample(short_indels(bases, at), random.randint(1, 2))
        if random.random() < 0.05:
            found.append((bases[at : at + random.randint(6, 50)], bases[at]))
        return sorted(found)

    return cadd(genome, random, positions, alleles)


def revel(genome, random):
    yield "#chr\thg19_pos\tgrch38_pos\tref\talt\taaref\taaalt\tREVEL\tEnsembl_transcriptid\n"
    for contig in genome:
        for gene, at, alt, _, old, new in contig.protein_changes():
            if new != "*":
                place = f"{contig.name}\t{at + 5000}\t{at}\t{contig.bases[at]}\t{alt}"
                value = f"{random.random() ** 2:.3f}"
                yield f"{place}\t{old}\t{new}\t{value}\t{';'.join(gene.transcripts)}\n"


def dbnsfp(genome, random):
    """Rows of about 3 kB. One in 2,000 is longer than a block, as for a much-studied gene."""
    named = [
        *("#chr", "pos(1-based)", "ref", "alt", "aaref", "aaalt", "rs_dbSNP", "hg19_chr"),
        *("hg19_pos(1-based)", "hg18_chr", "hg18_pos(1-based)", "aapos", "genename"),
        *("Ensembl_geneid", "Ensembl_transcriptid"),
    ]
    scales = PER_VARIANT | PER_TRANSCRIPT
    # The scores are spread through the row, so that a reader must pass most of its cells.
    gap = (DBNSFP_COLUMNS - len(named)) // len(scales) - 1
    for tool in scales:
        named += [*(f"other_{len(named) + each}" for each in range(gap)), tool]
    spare = DBNSFP_COLUMNS - len(named)
    yield "\t".join([*named, *(f"other_{len(named) + each}" for each in range(spare))]) + "\n"

    def other_cell():
        value = f"{random.random():.5f}"
        return random.choice([".", ".", ".", "T", value, value, ";".join([value] * TRANSCRIPTS)])

    gaps = endless(["\t".join(other_cell() for _ in range(gap)) for _ in range(3000)], random)
    for contig in genome:
        last_position = None
        for gene, at, alt, residue, old, new in contig.protein_changes():
            if at != last_position:  # Much of a row is about the position, not the allele.
                last_position, shared = at, list(islice(gaps, len(scales)))
            per_transcript = residue, gene.symbol, f"ENSG8{gene.number:010}"
            cells = [contig.name, at, contig.bases[at], alt, old, new.replace("*", "X"), "."]
            cells += [contig.name, at + 5000, contig.name, at + 9000]
            cells += [";".join([str(each)] * TRANSCRIPTS) for each in per_transcript]
            cells.append(";".join(gene.transcripts))
            harm = random.gauss(-0.7, 1)
            for rank, (tool, scale) in enumerate(scales.items()):
                slots = TRANSCRIPTS if tool in PER_TRANSCRIPT else 1
                value = "." if new == "*" else score(random, harm, *scale)
                cells += [shared[rank] if rank % 2 else next(gaps), ";".join([value] * slots)]
            cells += ["."] * spare
            if random.random() < 1 / 2000:
                cells[-1] = ";".join(str(random.randrange(10**8)) for _ in range(8000))
            yield "\t".join(map(str, cells)) + "\n"


def record(contig, at, random):
    gene, ref = contig.gene_at(at), contig.bases[at]
    alt = allele = random.choice(ALTS[ref])
    term, protein = "intron_variant", "|"
    if gene and at in gene.coding:
        residue, old, new = contig.change(gene, at, alt)
        if old == new:
            term, protein = "synonymous_variant", f"{residue}|{old}"
        else:
            term = "stop_gained" if new == "*" else "missense_variant"
            protein = f"{residue}|{old}/{new}"
    elif random.random() < 0.14 and not (gene and at + 5 in gene.coding):
        ref, alt = random.choice(short_indels(contig.bases, at))
        allele = alt[1:] or "-"
    entries = [f"{allele}|intergenic_variant|||||||||"]
    if gene:
        ranks = [f"YES|NM_8{gene.number:05}.1", *["|"] * (TRANSCRIPTS - 1)]
        start = f"{allele}|{term}|{gene.symbol}|ENSG8{gene.number:010}|Transcript"
        entries = [
            f"{start}|{transcript}|protein_coding|{protein}|{rank}"
            for transcript, rank in zip(gene.transcripts, ranks, strict=True)
        ]
    return f"{contig.name}\t{at}\t.\t{ref}\t{alt}\t60\tPASS\tCSQ={','.join(entries)}\n"


def vep_output(genome, random, positions):
    yield vcf_header(
        '##VEP="v115" assembly="GRCh38.p14"',
        '##INFO=<ID=CSQ,Number=.,Type=String,Description="Consequence annotations from Ensembl '
        f'VEP. Format: {CSQ}|CANONICAL|MANE_SELECT">',
    )
    for contig in genome:
        for at in sorted(positions(contig)):
            yield record(contig, at, random)


def exome(genome, random):
    """Five variants a gene, in its exons or within 150 bases of one."""

    def positions(contig):
        exons = [exon for gene in contig.genes for exon in gene.exons]
        baited = [at for exon in exons for at in range(exon.start - 150, exon.stop + 150)]
        return random.sample(baited, 5 * len(contig.genes))

    return vep_output(genome, random, positions)


def whole_genome(genome, random, bases_per_variant=650):

    def positions(contig):
        return random.sample(
            range(1, len(contig.bases) - 5), len(contig.bases) // bases_per_variant
        )

    return vep_output(genome, random, positions)


def ten_genomes(genome, random):
    return whole_genome(genome, random, bases_per_variant=65)


def no_records(genome, random):
    return vep_output(genome, random, lambda contig: [])


AS_VCF, AS_TABLE = "-p vcf", "-s 1 -b 2 -e 2"
FILES = {
    "exome": ("exome.vcf.gz", exome, AS_VCF),
    "genome": ("genome.vcf.gz", whole_genome, AS_VCF),
    "tenfold": ("tenfold.vcf.gz", ten_genomes, AS_VCF),
    "empty": ("empty.vcf.gz", no_records, AS_VCF),
    "revel": ("revel_grch38.tsv.gz", revel, "-s 1 -b 3 -e 3"),
    "dbnsfp": ("dbNSFP4.8a_grch38.gz", dbnsfp, AS_TABLE),
    "cadd-indel": ("gnomad.genomes.r4.0.indel.tsv.gz", cadd_indels, AS_TABLE),
    "spliceai-snv": ("spliceai_scores.raw.snv.hg38.vcf.gz", spliceai_snvs, AS_VCF),
    "cadd-snv": ("whole_genome_SNVs.tsv.gz", cadd_snvs, AS_TABLE),
    "spliceai-indel": ("spliceai_scores.raw.indel.hg38.vcf.gz", spliceai_indels, AS_VCF),
}


def write(path, lines, tabix_options):
    """Blocks are full, and so end inside a row, as those of the published files do."""
    with path.open("wb") as file:
        text = b""
        while batch := "".join(islice(lines, 5000)):
            text += batch.encode()
            whole = len(text) - len(text) % BLOCK_TEXT
            file.write(to_bgzf(text[:whole], 6))
            text = text[whole:]
        file.write(to_bgzf(text, 6) + BGZF_END)
    subprocess.run(["tabix", "-f", *tabix_options.split(), path], check=True)


def write_mane(path, gene_count):
    """A list as long as NCBI's, which starts with the genes of the other files."""
    headings = "Ensembl_Gene", "symbol", "RefSeq_nuc", "Ensembl_nuc", "MANE_status"
    with path.open("w") as file:
        print("#NCBI_GeneID", *headings, sep="\t", file=file)
        for number in range(max(gene_count, MANE_GENES)):
            gene = Gene(number, range(0), [])
            ids = f"GeneID:8{number:08}", f"ENSG8{number:010}.1", gene.symbol, f"NM_8{number:05}.1"
            print(*ids, f"{gene.transcripts[0]}.1", "MANE Select", sep="\t", file=file)


def write_files(folder, gene_count, seed, kinds):
    folder.mkdir(parents=True, exist_ok=True)
    genome = make_genome(gene_count, Random(seed))
    for kind in kinds:
        name, lines, tabix_options = FILES[kind]
        write(folder / name, lines(genome, Random(f"{seed} {kind}")), tabix_options)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--genes", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=FILES, default=list(FILES))
    args = parser.parse_args()
    write_files(args.folder, args.genes, args.seed, args.only)


if __name__ == "__main__":
    main()
