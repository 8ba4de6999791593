from vep_acmg._native.spans cimport Span
from vep_acmg._native.text cimport Text

cdef const char* item_end(const char* start, const char* end) noexcept
cdef int add_distinct(Text text, Span span, char after) except -1
cdef bint is_gap(Span span) noexcept
cdef Span item_of(Span span, Py_ssize_t slot, Py_ssize_t slots) noexcept
cdef bint is_among(Span item, Span items) noexcept
