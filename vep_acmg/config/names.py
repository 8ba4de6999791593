"""The ways in which people spell tools, genes and transcripts."""

import re
from collections.abc import Iterable
from functools import lru_cache

from vep_acmg.config.schema import as_list
from vep_acmg.errors import BadSetting, UsageError, did_you_mean

_WORD = re.compile(r"\w[\w.:@+-]{0,99}", re.ASCII)


class ToolNames:
    """Case and punctuation do not matter: `GERP++` is GERP, and `polyphen-2` is PolyPhen2."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def define(self, spelling: str, aliases: Iterable[str] = ()) -> str:
        name = self._names.get(_bare(spelling)) or tag_word(spelling)
        for each in (name, *aliases):
            self._names.setdefault(_bare(each), name)
        return name

    def find(self, spelling: str) -> str | None:
        return self._names.get(_bare(spelling))

    def resolve(self, spelling: str) -> str:
        if name := self.find(spelling):
            return name
        raise BadSetting(f"unknown tool '{spelling}'{did_you_mean(spelling, self._names.values())}")


@lru_cache(maxsize=256)
def _bare(spelling: str) -> str:
    return re.sub(r"[\s_+.-]", "", spelling).lower()


def tag_word(name: str) -> str:
    """A name that may be written into a tag."""
    if not _WORD.fullmatch(name):
        raise BadSetting(f"{name!r} must be one word of letters, digits and _ . : + -")
    return name


def gene_key(name: str) -> str:
    """What a symbol, an HGNC id or an Ensembl id is looked up by."""
    name = name.upper()
    return name.partition(".")[0] if name.startswith("ENSG") else name


def gene_role(name: str) -> str:
    """The role of the column in which a gene is found by this name."""
    return "gene" if name.startswith("ENSG") else "hgnc" if name.startswith("HGNC:") else "symbol"


def transcript_ids(names: object) -> tuple[str, ...]:
    return tuple(tag_word(name).upper().partition(".")[0] for name in as_list(names))


def parse_vote(text: str) -> tuple[int, int]:
    """The m and n of `--consensus`."""
    if not (vote := re.fullmatch(r"(\d{1,3})[-_ ]?(?:of|/)[-_ ]?(\d{1,3})", text.lower())):
        raise UsageError(f"--consensus: expected M-of-N, such as 2-of-3, got '{text}'")
    return int(vote[1]), int(vote[2])
