cimport cython

from vep_acmg.model cimport Gene, Transcript, Variant

@cython.final
cdef class SpliceField:
    cdef readonly tuple columns
    cdef readonly Py_ssize_t symbol_column
    cdef readonly bint is_per_entry
    cdef bint _has_table, _is_table, _may_say_yes_or_no
    cdef list _absent
    cdef tuple _parts
    cdef str _tag
    cdef object _values, _field, _width
    cdef object _attribution, _plain_by_gene, _plain_by_alt, _by_alt, _listed

    cpdef object read(self, Transcript transcript, Gene gene, Variant variant)
    cdef object _in_own_entry(self, Transcript transcript, Gene gene)
    cdef object _in_entry(self, Transcript transcript, Variant variant)
