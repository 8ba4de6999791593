cimport cython
from vep_acmg._native.recent cimport Recent
from vep_acmg._native.rows cimport MOST_FIELDS, Fields, Row, Shape
from vep_acmg._native.text cimport Text

@cython.final
cdef class LabelSet:
    cdef frozenset members
    cdef dict larger
    cdef object last_added  # This and the next spare most look-ups in `larger`.
    cdef LabelSet last_larger

@cython.final
cdef class Group:
    cdef readonly str name
    cdef readonly list rows
    cdef LabelSet label_set
    cpdef list having(self, object labels)

@cython.final
cdef class Table:
    cdef Shape shape
    cdef Fields outer, inner, keys, labelled, marked
    cdef Py_ssize_t last_field  # The one furthest right, of those that a label depends on.
    cdef Fields flagged
    # Each has a bit for each sign: by flagged field, by first byte, by last byte; and of one byte.
    cdef unsigned int signs_of[MOST_FIELDS]
    cdef unsigned int signs_from[256]
    cdef unsigned int signs_to[256]
    cdef unsigned int short_signs
    cdef object label
    cdef Recent labels, names
    cdef LabelSet no_labels
    cdef dict label_sets
    cpdef dict group(self, object rows, object needed=*)
    cdef Group file(self, Row row, Group group, dict groups, Text text)
    cdef str name_of(self, Row row)
    cdef str shared(self, const char* text, Py_ssize_t size)
    cdef object label_of(self, Row row, Text text)
    cdef bint is_flagged(self, Row row) noexcept
    cdef LabelSet label_set(self, frozenset members)

cpdef list leading(list[Row] rows, object labels, Py_ssize_t largest, Py_ssize_t lowest)
