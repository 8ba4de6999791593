"""Finds ANNOVAR's tags, for the preferred one of its gene models."""

from collections.abc import Iterator

from vep_acmg.readers.dialects.base import Dialect
from vep_acmg.readers.header import Header
from vep_acmg.readers.vocabulary import vocabulary


def detect(header: Header) -> Iterator[Dialect]:
    names = vocabulary().annovar
    declared = [tag.key for tag in header.tags]
    effect = names.keys["effect"]
    models = [key.removeprefix(effect) for key in declared if key.startswith(effect)]
    models.sort(key=lambda model: [*names.gene_models, model[1:]].index(model[1:]))
    for model in models:
        keys = [
            names.keys[role] + model for role in ("region", "effect", "genes", "changes", "details")
        ]
        if keys[0] in declared and keys[2] in declared:
            from vep_acmg.readers.dialects import annovar_blocks  # Its patterns slow a start.

            yield annovar_blocks.dialect(keys)
            return
