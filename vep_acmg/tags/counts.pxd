cimport cython

from vep_acmg.engine cimport AlleleCall, GeneCall

@cython.final
cdef class CallCounter:
    cdef object _tally
    cdef dict _of_alleles, _of_genes, _last_percentage
    cdef set _unreadable

    cpdef see(self, list[AlleleCall] calls)
