"""The shipped YAML files are parsed when the package is built: PyYAML is slow to import.

Each result is kept beside its file, with the bytes that gave it, so an edited file is read anew.
"""

import marshal
from contextlib import suppress
from pathlib import Path
from typing import Any

from vep_acmg.shipped import PRESETS

SUFFIX = ".parsed"


def read_config(path: Path) -> Any:
    """The data of any YAML file."""
    if path.is_relative_to(PRESETS):
        with suppress(FileNotFoundError):  # A source tree has none.
            source, data = marshal.loads(path.with_suffix(SUFFIX).read_bytes())
            if source == path.read_bytes():
                return data
    return _parse(path)


def preparse(folder: Path) -> None:
    for path in folder.rglob("*.yaml"):
        path.with_suffix(SUFFIX).write_bytes(marshal.dumps((path.read_bytes(), _parse(path))))


def _parse(path: Path) -> Any:
    from vep_acmg.config.yaml_reader import read_yaml

    return read_yaml(path)
