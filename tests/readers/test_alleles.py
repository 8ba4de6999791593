"""Whatever the record, an ALT is tied to its own entries or to none."""

from hypothesis import given, settings
from hypothesis import strategies as st

from vep_acmg.rules.ties import tie_alleles

# Two letters make the collisions that matter common.
bases = st.text("AC", min_size=1, max_size=4)
records = st.tuples(
    st.lists(bases, min_size=2, max_size=4, unique=True), st.sampled_from([[], ["*"]])
).map(lambda drawn: (drawn[0][0], drawn[0][1:] + drawn[1]))
many = settings(max_examples=300)


def whole_record(ref, alts):
    lengths_differ = any(len(alt) != len(ref) for alt in alts)
    if lengths_differ and all(alt[0] in (ref[0], "*") for alt in alts):
        return [alt[1:] or "-" for alt in alts]
    return alts


def minimal(ref, alts):
    def trim(alt):
        rest = ref
        while rest and alt and rest[0] == alt[0]:
            rest, alt = rest[1:], alt[1:]
        while rest and alt and rest[-1] == alt[-1]:
            rest, alt = rest[:-1], alt[:-1]
        return alt or "-"

    return [trim(alt) for alt in alts]


def keys_of(ref, alts, spell, numbered):
    """By ALT, the `Allele|ALLELE_NUM` that VEP gives it."""
    spelled = enumerate(zip(alts, spell(ref, alts), strict=True), 1)
    return {alt: f"{name}|{n if numbered else ''}" for n, (alt, name) in spelled if alt != "*"}


def certain(ref, alts, keys):
    ties = tie_alleles(ref, ",".join(alts), *set(keys), named=True, trimmed=True)
    return {tie.alt: tie.keys[0] for tie in ties if tie.certain}


@many
@given(records, st.sampled_from([whole_record, minimal]))
def test_allele_num_ties_every_alt(record, spell):
    keys = keys_of(*record, spell, numbered=True)
    assert certain(*record, keys.values()) == keys


@many
@given(records, st.booleans())
def test_no_alt_takes_the_entries_of_another(record, one_is_dropped):
    keys = keys_of(*record, whole_record, numbered=False)
    kept = list(keys.values())[one_is_dropped:]
    assert certain(*record, kept).items() <= keys.items()


@many
@given(records, st.booleans())
def test_nor_once_the_record_is_split(record, numbered):
    keys = keys_of(*record, whole_record, numbered)
    for alt, key in keys.items():
        assert certain(record[0], [alt], keys.values()) in ({}, {alt: key})


@given(st.permutations("CGT"), st.booleans())
def test_snvs_are_always_tied(alts, numbered):
    keys = keys_of("A", alts, whole_record, numbered)
    assert certain("A", alts, keys.values()) == keys
    for alt, key in keys.items():
        assert certain("A", [alt], keys.values()) == {alt: key}


def test_an_alt_in_doubt_is_reported_with_what_may_be_its_own():
    ties = tie_alleles("G", "T,GT", "T|", named=True, trimmed=True)
    assert [(tie.alt, tie.keys, tie.certain) for tie in ties] == [
        ("T", ("T|",), False),
        ("GT", ("T|",), False),
    ]
