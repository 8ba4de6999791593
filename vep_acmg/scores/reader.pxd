cimport cython

from vep_acmg._native.cells cimport CellCache
from vep_acmg._native.scores cimport ScoreRow
from vep_acmg.model cimport Gene, Transcript, Variant
from vep_acmg.scores.splicing cimport SpliceField

cdef bint _gates_are_on
cdef Py_ssize_t _FEATURE
cdef CellCache _by_amino_acids, _by_name

@cython.final
@cython.freelist(4)
cdef class _Slot:
    cdef Py_ssize_t at, count

cdef _Slot _NO_LIST

@cython.final
cdef class _Tool:
    cdef readonly Py_ssize_t at, column
    cdef readonly object values
    cdef str key
    cdef readonly bint is_deciding, is_aligned, is_of_protein, is_of_one_alt, is_for_principal
    cdef readonly bint counts_if_undisputed

    @cython.locals(is_unlisted=bint, is_borrowed=bint)
    cdef bint read_or_borrow(
        self, ScoreRow scores, _Slot slot, Transcript transcript, Gene gene, Variant variant
    ) except -1
    cdef bint _read_usable(
        self, ScoreRow scores, _Slot slot, Transcript transcript, Variant variant
    ) except -1
    cdef bint _is_blank_in(self, Gene gene, Variant variant) except -1

cdef class ScoreReader:
    cdef readonly dict places
    cdef readonly tuple deciding, deciding_places
    cdef object _layout, _splice_tool
    cdef CellCache _stated_in_entry
    cdef dict _lists, _stated_in
    cdef tuple _bins, _deltas_in_entry
    cdef list _tools, _protein_tools, _ratios, _sums, _splice_fields, _lookalikes
    cdef Py_ssize_t _splice_place, _splice_symbol
    cdef bint _in_entries, _has_lists

    cpdef ScoreRow read(self, Transcript transcript, Gene gene, Variant variant)
    cdef _read_tools(self, ScoreRow scores, Transcript transcript, Gene gene, Variant variant)
    cdef object _subject(self, Transcript transcript, Gene gene, Variant variant)
    cdef list _stated_changes(self, bint in_entry, Transcript transcript, Variant variant)
    cdef _read_splicing(self, ScoreRow scores, Transcript transcript, Gene gene, Variant variant)

cdef class ScoreFileReader(ScoreReader):
    cdef object _lookup, _readers, _of_the_input
    cdef dict _in_files

    cpdef ScoreRow read(self, Transcript transcript, Gene gene, Variant variant)

cdef str _substitution(Transcript transcript)
@cython.locals(column=Py_ssize_t, own=Py_ssize_t)
cdef _Slot _slot_in(object listing, Transcript transcript, Gene gene, Variant variant)
cpdef str text_at(object place, Transcript transcript, Variant variant)
cdef bint _is_blank_column(Gene gene, Py_ssize_t column) except -1
