cimport cython
from vep_acmg._native.recent cimport Recent
from vep_acmg._native.spans cimport Span

@cython.final
cdef class Bins:
    cdef double* edges
    cdef Py_ssize_t count
    cdef list bands, codes
    cdef object make, other, combine
    cdef dict combined  # By a number with a bit for each band.
    cdef Recent others  # None until a text is no plain number.
    cdef object other_value(self, Span span)
    cdef Py_ssize_t bin_of(self, Span span) noexcept
    cdef object band_of_list(self, Span span)
    cdef Span largest_of(self, Span* spans, Py_ssize_t count) noexcept
