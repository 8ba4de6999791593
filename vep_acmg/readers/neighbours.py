"""Reads the variants of the records round one, which may change its codon a second time.

There are usually one or two. But a file may repeat a position thousands of times, and each record
of such a crowd has all the rest for neighbours, so reading them anew for each is quadratic.
"""

from collections.abc import Callable, Sequence

from vep_acmg import shortcuts
from vep_acmg.model import Locus, Variant
from vep_acmg.readers.variants import without_annotations
from vep_acmg.rules.codons import GENOTYPE_KEYS, MOST_IN_A_CODON


class NeighbourReader:
    """A reader of each record's neighbours in turn. `omits_silent` is as in `Dialect`."""

    def __init__(self, read: Callable[[Locus], list[Variant]], omits_silent: bool) -> None:
        self._read, self._omits_silent = read, omits_silent
        # Of the last crowd: each locus and its content by its `id`, and each content's variants.
        self._loci: dict[int, tuple[Locus, str]] = {}
        self._by_content: dict[str, list[Variant]] = {}

    def variants(self, neighbours: Sequence[Locus]) -> list[Variant]:
        if shortcuts.ARE_ON and len(neighbours) > MOST_IN_A_CODON:
            return self._in_crowd(neighbours)
        return [variant for locus in neighbours for variant in self._of(locus)]

    def _of(self, locus: Locus) -> list[Variant]:
        variants = self._read(locus)
        if not variants and self._omits_silent:
            return without_annotations(locus)
        return variants

    def _in_crowd(self, neighbours: Sequence[Locus]) -> list[Variant]:
        """The variants of the distinct records. Those of the last crowd are not read again."""
        loci, by_content = {}, {}
        for locus in neighbours:
            _, content = loci[id(locus)] = self._loci.get(id(locus)) or (locus, _content_of(locus))
            if content not in by_content:
                by_content[content] = self._by_content.get(content) or self._of(locus)
        self._loci, self._by_content = loci, by_content
        return [variant for variants in by_content.values() for variant in variants]


def _content_of(locus: Locus) -> str:
    """All that the rules can see of a record."""
    genotypes = locus.samples(GENOTYPE_KEYS)
    return repr((locus.contig, locus.position, locus.ref, locus.alt, locus.info, genotypes))
