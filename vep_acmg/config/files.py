"""The files of data that a run names. They are no part of its rule, its hash or its recipe."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from vep_acmg.config.layers import Layer, typed_path
from vep_acmg.errors import UsageError

_INDEXES = (".tbi", ".csi")


class Files(NamedTuple):
    """Absolute paths. Those of `scores` may have a `*`, and need not exist until they are read."""

    scores: tuple[Path, ...] = ()
    mane: Path | None = None

    def __bool__(self) -> bool:
        return bool(self.scores or self.mane)

    def score_paths(self) -> list[Path]:
        """Each file once, by whichever name it was first given."""
        found: dict[str, Path] = {}
        for pattern in self.scores:
            if not (paths := _matching(pattern)):
                raise UsageError(f"there is no score file {pattern}")
            for path in paths:
                found.setdefault(os.path.realpath(path), path)
        return list(found.values())

    def refuse_as_output(self, output: str) -> None:
        if not self or not Path(output).is_file():
            return
        paths = [path for pattern in self.scores for path in _matching(pattern)]
        paths += [path.resolve() for path in paths]
        paths += [Path(f"{path}{suffix}") for path in paths for suffix in _INDEXES]
        for path in [*paths, self.mane] if self.mane else paths:
            if path.is_file() and path.samefile(output):
                raise UsageError(
                    f"{output} is also an input, and would be lost; choose another name"
                )


def _matching(pattern: Path) -> list[Path]:
    if pattern.exists():
        return [pattern]
    paths = pattern.parent.glob(pattern.name) if "*" in pattern.name.replace("**", "") else ()
    return sorted(path for path in paths if path.suffix not in _INDEXES)


def files_of(layers: Iterable[Layer], scores: Iterable[str], mane: str | None) -> Files:
    """Those of the configs, which have passed the schema, and then those of the options."""
    named = [
        (Path(layer.name).parent, layer.data.get("scores") or [], layer.data.get("mane"))
        for layer in layers
        if isinstance(layer.data, dict)
    ]
    files = Files()
    for folder, names, mane_name in [*named, (Path(), list(scores), mane)]:
        names = [names] if isinstance(names, str) else names
        if "" in (*names, mane_name):
            raise UsageError("a score file or a MANE file has an empty name")
        paths = (*files.scores, *(_within(folder, name) for name in names))
        files = Files(paths, _within(folder, mane_name) if mane_name else files.mane)
    return files


def _within(folder: Path, name: str) -> Path:
    return (folder / typed_path(name)).absolute()
