cimport cython
from vep_acmg._native.spans cimport Span
from vep_acmg._native.text cimport Text

@cython.final
cdef class Bins:
    cdef double* edges
    cdef Py_ssize_t count
    cdef list bands, codes
    cdef object make, other, combine
    cdef dict combined  # By a number with a bit for each band.
    cdef Py_ssize_t bin_of(self, Span span) noexcept
    cdef object band_of_list(self, Span span)
    cdef Span largest_of(self, Span* spans, Py_ssize_t count) noexcept

cdef Span span_of(str text) except *
cdef const char* item_end(const char* start, const char* end) noexcept
cdef int add_distinct(Text text, Span span, char after) except -1
cdef bint is_gap(Span span) noexcept
cdef Span item_of(Span span, Py_ssize_t slot, Py_ssize_t slots) noexcept
