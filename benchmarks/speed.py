"""Times annotate beside bcftools, and every other command and the API. Prints Markdown tables."""

import argparse
import gzip
import random
import shutil
import subprocess
import sys
import tempfile
from itertools import cycle
from pathlib import Path
from shlex import quote, split
from statistics import median

from inputs import OWN_GENERATOR, PANEL_RECORDS, SCORES, SPLICING, Inputs
from timing import cpu_seconds, measure, output_bytes, peak_megabytes

from vep_acmg.genetics.gene_names import TABLE as GENE_NAMES

SHAPES = ("genome", "exome", "missense", "cohort")
VEP_ACMG = quote(str(Path(sys.executable).with_name("vep-acmg")))
API = f"{quote(sys.executable)} {quote(str(Path(__file__).with_name('api_uses.py')))}"
ANNOTATE = f"{VEP_ACMG} annotate"
COLUMNS = ",".join(name.replace("+", "_") for name in [*SCORES, *SPLICING])
PEER = f"bcftools +split-vep -s primary -c {COLUMNS}"
AMINO_ACIDS = ("Ala", "Arg", "Asn", "Asp", "Cys", "Gln", "Gly", "His", "Leu", "Pro", "Ser", "Trp")
VOTE = "--tools REVEL,BayesDel,VEST4 --consensus 2-of-3"

# To time something else, add a line. It runs on a small and on a large input, which fill these in:
# {vcf}, {tagged} (annotated and indexed), {last} (its last position), {labelled}, {typed} (a table
# of genes, changes and scores) and {scratch}.
COMMANDS = {
    "annotate": "annotate {vcf}",
    "annotate, expert panels": "annotate -c clingen-vcep {vcf}",
    "annotate, summary": "annotate {vcf} --summary {scratch}/run.json",
    "inspect": "inspect {vcf}",
    "explain, by a scan": "explain {vcf} {last}",
    "explain, by the index": "explain {tagged} {last}",
    "judge": "judge --gene BRCA1 --change p.Trp1837Gly -c clingen-vcep BayesDel=0.53 SpliceAI=0.02",
    "judge, a table": "judge --table {typed} -c clingen-vcep",
    "table": "table {vcf}",
    "table, as a workbook": "table {tagged} -o {scratch}/calls.xlsx",
    "table, from the tags": "table {tagged}",
    "report": "report {vcf} -o {scratch}/report.html",
    "compare, two configs": "compare {vcf} --old default --new consensus-2-of-3",
    "compare, two files": "compare {tagged} {tagged}",
    "evaluate": f"evaluate {{labelled}} {VOTE}",
    "calibrate": "calibrate {labelled} --score REVEL_score -o {scratch}/tool.yaml",
    "config check": "config check clingen-vcep",
    "config diff": "config diff default clingen-vcep",
    "validation-kit": "validation-kit -c clingen-vcep -o {scratch}/kit.vcf",
    "plugin install": "plugin install {scratch}/plugins",
    "examples": "examples {scratch}/examples",
    "expected": "expected --sens 0.9,0.8,0.7 --spec 0.9,0.8,0.7 --consensus 2-of-3",
    "combine": "combine PP3_Strong PM1 PM2_Supporting",
}
API_USES = {
    "annotate_file": "annotate_file {vcf}",
    "RecordJudge, cyvcf2": "judge_cyvcf2 {vcf}",
    "RecordJudge, pysam": "judge_pysam {vcf}",
    "judge_scores": "judge_scores {typed}",
    "judge_table": "judge_table {typed}",
}


def pairs(inputs):
    """Each piece of work, with our command and the peer's."""

    def on(path, ours="", peers=""):
        return f"{ANNOTATE} {ours} {quote(str(path))}", f"{PEER} {peers} {quote(str(path))}"

    def piped(path, options=""):
        return (f"cat {quote(str(path))} | {each} {options} | cat" for each in (ANNOTATE, PEER))

    def compressed(path, kind):
        ours, peer = on(path, f"-O{kind}", "-Ou")
        peer += f" | bcftools view --threads 2 -O{kind}"
        return f"size {output_bytes(ours) / output_bytes(peer) - 1:+.0%}", ours, peer

    for shape in SHAPES:
        yield f"{shape}, file", *on(inputs.shape(shape))
        yield f"{shape}, pipe", *piped(inputs.shape(shape))
        yield f"{shape}, one thread", *on(inputs.shape(shape), "--threads 1")
        for name, kind in ("BGZF", "z"), ("BCF", "b"):
            size, *commands = compressed(inputs.converted(shape, kind), kind)
            yield f"{shape}, {name} ({size})", *commands
    yield "exome, BCF pipe", *piped(inputs.converted("exome", "u"), "-Ou")
    yield "exome, 2-of-3", *on(inputs.shape("exome"), VOTE)
    yield "exome, clingen-vcep", *on(inputs.shape("exome"), "-c clingen-vcep")
    yield f"{PANEL_RECORDS}-record panel", *on(inputs.shape("panel"))


def beside_bcftools(inputs, runs):
    yield "Work", "vep-acmg", "bcftools", "Ratio", "vep-acmg's memory", "bcftools' memory"
    for work, *commands in pairs(inputs):
        yield work, *_compared(*measure(commands, runs))


def beside_vembrane(inputs, runs):
    if not shutil.which("vembrane"):
        print("vembrane is not on the PATH, so it is left out.", file=sys.stderr)
        return
    yield "Work", "vep-acmg", "vembrane", "Ratio", "vep-acmg's memory", "vembrane's memory"
    path = quote(str(inputs.shape("exome")))
    high = "any(float(x) >= 0.644 for x in str(CSQ['REVEL_score'] or '').split('&') if x[1:])"
    peer = f"vembrane tag --annotation-key CSQ --tag {quote('high=' + high)} {path}"
    yield "exome, file", *_compared(*measure([f"{ANNOTATE} {path}", peer], runs))


def one_sample(inputs, runs):
    yield "One of 2,500 samples, CPU time", "vep-acmg table", "bcftools", "Ratio"
    paths = {"VCF": inputs.shape("biobank"), "BCF": inputs.converted("biobank", "b")}
    for name, path in paths.items():
        ours = f"{VEP_ACMG} table --sample S2000 {quote(str(path))}"
        peer = f"bcftools view -s S2000 -Ou {quote(str(path))} | {PEER}"
        own, peers = (median(cpu_seconds(each) for _ in range(runs)) for each in (ours, peer))
        yield name, f"{own:.2f} s", f"{peers:.2f} s", f"{peers / own:.2f}x"


def dialects(inputs, runs):
    yield "The exome as", "Time", "Rate", "Memory"
    paths = {"VEP": inputs.shape("exome")}
    paths |= {name: inputs.dialect(name) for name in ("SnpSift", "ANNOVAR", "500 columns")}
    paths["VEP's table"] = inputs.vep_table()
    costs = measure([f"{ANNOTATE} {quote(str(path))}" for path in paths.values()], runs)
    for (name, path), cost in zip(paths.items(), costs, strict=True):
        rate = path.stat().st_size / 1e6 / cost.seconds
        yield name, _time(cost), f"{rate:.0f} MB/s", _memory(cost)


def commands(inputs, runs):
    return _small_and_large("Command", VEP_ACMG, COMMANDS, inputs, runs)


def api(inputs, runs):
    return _small_and_large("Python API", API, API_USES, inputs, runs)


def memory(inputs, _):
    yield "The exome through a pipe", "Memory"
    path = quote(str(inputs.shape("exome")))
    for copies, reader in (1, "cat"), (10, "cat"), (1, "(sleep 5; cat)"):
        feed = f"(cat {path}; for _ in $(seq {copies - 1}); do grep -v '^#' {path}; done)"
        peak = peak_megabytes(f"{feed} | {ANNOTATE} | {reader}")
        stalled = ", stalled reader" if "sleep" in reader else ""
        yield f"{copies * inputs.records:,} records{stalled}", f"{peak:.0f} MB"


TABLES = {
    table.__name__: table
    for table in (beside_bcftools, beside_vembrane, one_sample, dialects, commands, api, memory)
}


def _small_and_large(title, program, uses, inputs, runs):
    """Small is the panel, or 1,000 labelled variants. Large is the exome, or a fifth as many."""
    yield title, "Small input", "Large input", "Memory"
    with tempfile.TemporaryDirectory() as scratch:
        sizes = ("panel", 1000), ("exome", max(1000, inputs.records // 5))
        blanks = [_blanks(inputs, shape, rows, Path(scratch)) for shape, rows in sizes]
        for name, use in uses.items():
            lines = dict.fromkeys(f"{program} {use.format(**each)}" for each in blanks)
            small, *large = measure(lines, runs)  # What takes no input runs only once.
            yield name, _time(small), "".join(map(_time, large)), _memory([small, *large][-1])


def _blanks(inputs, shape, rows, scratch):
    vcf, tagged = inputs.shape(shape), scratch / f"{shape}.vcf.gz"
    command = [*split(ANNOTATE), vcf, "-o", tagged, "-W"]
    subprocess.run(command, check=True, capture_output=True)
    last = ":".join(subprocess.check_output(["tail", "-n1", vcf], text=True).split("\t")[:2])
    blanks = {"vcf": vcf, "tagged": tagged, "last": last, "scratch": scratch}
    blanks["labelled"] = inputs.labelled(rows)
    blanks["typed"] = _typed_table(scratch / f"typed-{rows}.tsv", rows, inputs.seed)
    return {name: quote(str(value)) for name, value in blanks.items()}


def _typed_table(path, rows, seed):
    """Variants with typed scores and earlier calls. No gene or change recurs, to spare no work."""
    chance = random.Random(seed)
    with gzip.open(GENE_NAMES, "rt") as lines:
        genes = [line.partition("\t")[0] for line in lines if "\tHGNC:" in line]
    chance.shuffle(genes)
    with path.open("w") as file:
        print("gene\tchange\tREVEL\tSpliceAI\tcode", file=file)
        for residue, gene in zip(range(2, rows + 2), cycle(genes)):
            before, after = chance.sample(AMINO_ACIDS, 2)
            scores = f"{chance.random():.3f}", f"{chance.random() ** 4:.2f}"
            code = chance.choice(["PP3", "PP3_Moderate", "BP4", "none"])
            print(gene, f"p.{before}{residue}{after}", *scores, code, sep="\t", file=file)
    return path


def _compared(ours, peer):
    ratio = f"{peer.seconds / ours.seconds:.2f}x"
    return _time(ours), _time(peer), ratio, _memory(ours), _memory(peer)


def _time(cost):
    return f"{cost.seconds:.{3 if cost.seconds < 0.3 else 2}f} s"


def _memory(cost):
    """A run of a few milliseconds is over before its memory can be seen."""
    return f"{cost.megabytes:.0f} MB" if cost.seconds > 0.05 else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--records", type=int, default=100_000, help="a quarter for the cohort")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--folder", type=Path, help="keep the inputs here for the next time")
    parser.add_argument(
        "--generator",
        type=Path,
        default=OWN_GENERATOR,
        help=f"another script that writes a VCF, given SHAPE RECORDS SEED, for {', '.join(SHAPES)}",
    )
    args = parser.parse_args()
    if {"beside_bcftools", "one_sample"} & {*args.only} and not shutil.which("bcftools"):
        parser.error("bcftools is not on the PATH; install it, or name other tables with --only")
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        inputs = Inputs(args.generator, folder, args.records, args.seed)
        for name in args.only:
            for number, row in enumerate(TABLES[name](inputs, args.runs)):
                print(f"| {' | '.join(row)} |", flush=True)
                if number == 0:
                    print("|---" + "|--:" * (len(row) - 1) + "|")
            print()


if __name__ == "__main__":
    main()
