"""Whether score files are for the input's genome build.

A report names a build only on firm evidence. Here a hint, such as a file's name, is enough, since
it serves to refuse a file.
"""

import re
from collections.abc import Iterable, Sequence

from vep_acmg.errors import DataError, UsageError
from vep_acmg.readers.builds import surest_build
from vep_acmg.scores.files.kinds import layouts
from vep_acmg.scores.files.rows import ScoreFile


def build_named(text: str) -> str:
    """The one genome build that a word in the text names, if any."""
    builds = layouts().builds.items()
    found = [
        name
        for name, words in builds
        if re.search(rf"(?i)(?<![a-z0-9])(?:{words})(?![a-z0-9])", text)
    ]
    return found[0] if len(found) == 1 else ""


def build_in_cells(file_name: str, cells: Iterable[str]) -> str:
    """The one that a column of builds names, if any. There, 37 alone is enough."""
    builds = {build_named(f"b{cell}" if cell.isdecimal() else cell) for cell in cells} - {""}
    if len(builds) > 1:
        raise DataError(f"{file_name} mixes {' and '.join(sorted(builds))}")
    return next(iter(builds), "")


def likely_build(header: str) -> str:
    """The genome build that a VCF's or a table's header points to, if any."""
    if build := surest_build(header):
        return build
    said = (re.search(line, header, re.MULTILINE) for line in layouts().build_lines)
    return next(filter(None, (build_named(found[1]) for found in said if found)), "")


def check_builds(files: Sequence[ScoreFile], build: str) -> None:
    """Where the input does not tell its build, the files must at least agree."""
    other = "the input"
    for file in files:
        file.is_confirmed = bool(file.build and build) and other == "the input"
        if file.build and build and file.build != build:
            raise UsageError(
                f"{file.name} is for {file.build}, but {other} is on {build}",
                "; docs/score-files.md says how each file is prepared for a build",
            )
        if not build:
            build, other = file.build, file.name
