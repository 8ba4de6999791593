"""Each gene's settings and other names are kept as bytes or text until they are asked for.

A config may have a rule for every gene. As objects, those would take tens of megabytes in each
worker process.
"""

import marshal
from collections.abc import Iterator, Mapping

from vep_acmg.config.schema import Document, GeneSection, convert

_PAGES = 8192


def pack(settings: Document) -> bytes:
    """The bytes never leave the process, and `marshal` costs no time to import."""
    return marshal.dumps(settings)


def unpack(packed: bytes) -> Document:
    settings: Document = marshal.loads(packed)
    return settings


class PackedGenes(Mapping[str, GeneSection]):
    def __init__(self, packed: Mapping[str, bytes]) -> None:
        self._packed = packed

    def __getitem__(self, gene: str) -> GeneSection:
        return convert(unpack(self._packed[gene]), GeneSection)

    def __contains__(self, gene: object) -> bool:
        return gene in self._packed

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)


class PackedNames:
    """Leads from one word to another, like a dict whose entries share pages of text."""

    def __init__(self) -> None:
        self._pages = [""] * _PAGES

    def add(self, word: str, meaning: str) -> None:
        """A word keeps its first meaning."""
        self._pages[hash(word) % _PAGES] += f"\n{word}\t{meaning}"

    def get(self, word: str) -> str:
        """Empty if it has none."""
        page = self._pages[hash(word) % _PAGES]
        return page and page.partition(f"\n{word}\t")[2].partition("\n")[0]
