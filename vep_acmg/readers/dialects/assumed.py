"""`--assume-missense`: a file with no consequences, whose user vouches for them."""

from vep_acmg.model import Locus
from vep_acmg.readers.dialects.base import Dialect, Entry, entry, entry_columns, listed, safe
from vep_acmg.readers.header import Header
from vep_acmg.readers.vocabulary import vocabulary


def dialect(header: Header) -> Dialect:
    names = vocabulary()
    declared = {names.bare_name(tag.key): tag.key for tag in header.tags}
    keys = [declared[name] for name in names.gene_tags if name in declared][:1]

    def entries(locus: Locus) -> list[Entry]:
        written = listed(locus.info.get(keys[0], "")) if keys else set()
        genes = {gene.partition(":")[0] for gene in written}  # ClinVar adds `:id`.
        return [
            safe(entry(alt, "missense_variant", gene))
            for alt in locus.alt.split(",")
            if len(alt) == len(locus.ref)  # An indel cannot be missense.
            for gene in sorted(genes) or [""]
        ]

    return Dialect(
        "none (missense assumed)", keys, entry_columns(bool(keys)), entries, assumed=True
    )
