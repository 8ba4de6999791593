from vep_acmg._native.rows cimport Row
from vep_acmg._native.values cimport Reader, Values
from vep_acmg._native.parts cimport Part

cdef class Step:
    cdef Reader reader
    cdef tuple checks
    cdef bint always_looks, is_provisional
    cdef frozenset peers
    cdef object summary

cdef class Choice:
    cdef readonly str name
    cdef readonly Row row
    cdef public object outcome
    cdef readonly Values values
    cdef readonly Step step

cdef class Verdict:
    cdef readonly Part part
    cdef readonly list choices
    cdef readonly str name
    cdef readonly object outcome
