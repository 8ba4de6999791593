"""Times `annotate --scores`, from VEP's unscored output to tags, and prints Markdown tables.

bcftools and vcfanno do less: they only join SpliceAI's file. The inputs are those of
made_up_scores.py, and take a few minutes to write, so keep them with --folder.
"""

import argparse
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from made_up_scores import FILES, write_files, write_mane
from timing import peak_megabytes

REAL_GENES = 20_000
FEWER_GENES = 20  # For the other kinds of file, some of which are far larger.
WORKS = "exome", "genome"
USUAL = "revel", "spliceai-snv"
OTHER_KINDS = {
    "REVEL": ["revel"],
    "dbNSFP": ["dbnsfp"],
    "CADD's SNVs": ["cadd-snv"],
    "CADD's SNVs and indels": ["cadd-snv", "cadd-indel"],
    "REVEL and SpliceAI's SNVs": [*USUAL],
    "REVEL, and SpliceAI's SNVs and indels": [*USUAL, "spliceai-indel"],
}
TOOL_OF = {"cadd-snv": "CADD"}  # REVEL is the default.
PATIENCE = 10  # Seconds. A command is not repeated once it has taken so long in all.


class Inputs:
    """A folder of made-up files. Those that it lacks are written."""

    def __init__(self, folder, genes, seed, kinds):
        self.folder, self.genes = folder, genes
        # A file's index is written last.
        missing = [kind for kind in kinds if not Path(f"{self[kind]}.tbi").exists()]
        if missing:
            write_files(folder, genes, seed, missing)

    def __getitem__(self, kind):
        return self.folder / FILES[kind][0]

    def records(self, kind):
        return int(subprocess.check_output(["bcftools", "index", "--nrecords", self[kind]]))


def annotate(program, inputs, work, kinds=USUAL):
    command = [program, "annotate", inputs[work], *(f"--scores={inputs[kind]}" for kind in kinds)]
    if kinds[0] in TOOL_OF:
        command.append(f"--tools={TOOL_OF[kinds[0]]}")
    return command


def with_all_features(program, inputs, work):
    """Also the expert panels, a MANE list, both summaries, and compressed output with an index."""
    folder = inputs.folder
    write_mane(mane := folder / "MANE.summary.txt", inputs.genes)
    summaries = f"--summary={folder / 'run.json'}", f"--multiqc={folder / 'run_mqc.json'}"
    options = "-c", "clingen-vcep", f"--mane={mane}", *summaries, "-o", folder / "out.vcf.gz", "-W"
    return [*annotate(program, inputs, work), *options]


def bcftools(inputs, work):
    spliceai = inputs["spliceai-snv"]
    return ["bcftools", "annotate", "-a", spliceai, "-c", "INFO/SpliceAI", inputs[work]]


def vcfanno(inputs, work):
    config = inputs.folder / "vcfanno.toml"
    config.write_text(
        f'[[annotation]]\nfile="{FILES["spliceai-snv"][0]}"\nfields=["SpliceAI"]\nops=["self"]\n'
    )
    return ["vcfanno", "-base-path", inputs.folder, config, inputs[work]]


def seconds(command, runs):
    """The median wall time."""
    times = []
    while len(times) < runs and sum(times) < PATIENCE:
        start = time.perf_counter()
        done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        times.append(time.perf_counter() - start)
        if done.returncode:
            sys.exit(f"{shell_line(command)} failed: {done.stderr}")
    return median(times)


def shell_line(command):
    return shlex.join(map(str, command))


def at_real_size(measured, start_up, genes):
    total = start_up + REAL_GENES / genes * (measured - start_up)
    return f"{total:.0f} s" if total < 120 else f"{total / 60:.0f} min"


def beside_peers(programs, inputs, runs):
    yield "Input", "Program", "Measured", "Speed beside bcftools", "Extrapolated to all genes"
    for work in WORKS:
        title = f"{work}, {inputs.records(work):,} records"
        commands = {
            name: [annotate(program, inputs, each) for each in (work, "empty")]
            for name, program in programs.items()
        }
        commands["vep-acmg, all features"] = [
            with_all_features(programs["vep-acmg"], inputs, each) for each in (work, "empty")
        ]
        for peer in bcftools, vcfanno:
            commands[f"{peer.__name__}, SpliceAI alone"] = [peer(inputs, work)]
        times = {name: [seconds(each, runs) for each in pair] for name, pair in commands.items()}
        (baseline,) = times["bcftools, SpliceAI alone"]
        for name, (measured, *start_up) in times.items():
            real = at_real_size(measured, sum(start_up), inputs.genes)
            yield title, name, f"{measured:.2f} s", f"{baseline / measured:.1f}x", real


def memory(program, inputs):
    yield "Input", "Memory of all processes"
    for work in "genome", "tenfold":
        peak = peak_megabytes(shell_line(annotate(program, inputs, work)))
        yield f"{inputs.records(work):,} records", f"{peak:.0f} MB"


def other_kinds(programs, inputs, runs):
    titles = [f"{name}, {work} ({inputs.records(work):,})" for name in programs for work in WORKS]
    yield f"Files for {FEWER_GENES} genes", *titles
    for name, kinds in OTHER_KINDS.items():
        commands = [
            annotate(program, inputs, work, kinds)
            for program in programs.values()
            for work in WORKS
        ]
        yield name, *(f"{seconds(command, runs):.2f} s" for command in commands)


def print_table(rows):
    for number, row in enumerate(rows):
        print(f"| {' | '.join(row)} |", flush=True)
        if number == 0:
            print("|---" + "|--:" * (len(row) - 1) + "|")
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--genes", type=int, default=100)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--folder", type=Path, help="keep the inputs here for the next time")
    parser.add_argument("--earlier", type=Path, help="another release's vep-acmg, to time as well")
    args = parser.parse_args()
    if missing := [name for name in ("bcftools", "tabix", "vcfanno") if not shutil.which(name)]:
        parser.error(f"{' and '.join(missing)} must be on the PATH")
    programs = {"vep-acmg": Path(sys.executable).with_name("vep-acmg")}
    if args.earlier:
        programs["earlier release"] = args.earlier
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.folder or Path(scratch)) / f"seed{args.seed}"
        kinds = [*WORKS, "tenfold", "empty", *USUAL]
        usual = Inputs(folder / f"genes{args.genes}", args.genes, args.seed, kinds)
        others = {kind for kinds in OTHER_KINDS.values() for kind in kinds}
        fewer = Inputs(folder / "kinds", FEWER_GENES, args.seed, [*WORKS, *sorted(others)])
        print_table(beside_peers(programs, usual, args.runs))
        print_table(memory(programs["vep-acmg"], usual))
        print_table(other_kinds(programs, fewer, args.runs))


if __name__ == "__main__":
    main()
