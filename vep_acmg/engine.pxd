cimport cython

from vep_acmg._native.cells cimport CellCache
from vep_acmg._native.scores cimport ScoreRow
from vep_acmg.model cimport Gene, Transcript, Variant
from vep_acmg.plans cimport Plan
from vep_acmg.readers.split_codons cimport CodonTrail
from vep_acmg.readers.variants cimport VariantReader
from vep_acmg.scores.reader cimport ScoreReader

@cython.final
@cython.no_gc
@cython.freelist(16)
cdef class GeneCall:
    cdef readonly str gene
    cdef readonly Transcript transcript
    cdef public object decision
    cdef readonly ScoreRow score_row
    cdef readonly object shown
    cdef public tuple stronger_on

@cython.final
@cython.no_gc
@cython.freelist(16)
cdef class AlleleCall:
    cdef readonly Variant variant
    cdef readonly list genes
    cdef readonly str gene
    cdef readonly object decision
    cdef readonly tuple without_a_say

@cython.final
cdef class Engine:
    cdef readonly object layout, policy
    cdef public CodonTrail trail
    cdef bint _has_mane_list
    cdef VariantReader _reader
    cdef CellCache _rule_by_first_entry
    cdef object _neighbour_reader, _liftover, _value_keys, _planner, _plans, _only_rule

    cpdef list variants(self, object locus, bint only_to_judge=*)
    cpdef AlleleCall judge(self, Variant variant)
    cdef object _rule_for(self, Gene gene, Variant variant)
    cdef object _judge_gene(self, Gene gene, Variant variant, object rule, object named_ids)
    cdef GeneCall _with_peers(
        self,
        GeneCall first,
        list[Transcript] peers,
        Gene gene,
        Variant variant,
        Plan plan,
        list[Transcript] named,
    )
    cdef GeneCall _judge_on(self, Transcript transcript, Gene gene, Variant variant, Plan plan)

cdef CellCache _has_expert_panel
cdef list _NONE_NAMED
cdef bint _gates_are_on

cdef AlleleCall _combine_genes(
    Variant variant, list[GeneCall] judged, list unjudged, tuple[str, ...] without_a_say
)
cdef object _traits_of(Transcript transcript, list[Transcript] named)
cdef list _rule_and_traits(object rule, Gene gene, list[Transcript] named)
cdef list _having(object wanted, Gene gene, list[Transcript] named)
