cimport cython
from vep_acmg._native.spans cimport Span
from vep_acmg._native.text cimport Text

cdef enum:
    MOST_FIELDS = 11
    STRIDE = 32  # Bytes scanned at a go.

cdef struct Fields:
    int count
    int numbers[MOST_FIELDS]

@cython.final
cdef class Shape:
    cdef int width
    cdef int* columns
    cdef Py_ssize_t fields

@cython.final
cdef class Row:
    cdef readonly object label
    cdef Shape shape
    cdef object held  # The text, which keeps `start` alive; or else a tuple of the cells.
    cdef const char* start
    cdef int length
    cdef unsigned short* starts  # The offsets of the first `known` cells, and of the next.
    cdef int known
    cdef int size  # How many cells the row has; 0 until they are counted.
    cdef Span cell(self, Py_ssize_t field) noexcept
    cdef Span further_cell(self, Py_ssize_t column) noexcept
    cdef void index_through(self, Py_ssize_t column) noexcept
    cdef bint has_all_cells(self) noexcept
    cdef Py_ssize_t compare(self, Row other, Py_ssize_t field) noexcept
    cdef bint matches(self, Row other, Fields* fields) noexcept
    cdef Py_ssize_t total(self, Py_ssize_t field) noexcept
    cdef int gather(self, Text text, Fields* fields, char after) except -1
    cdef int gather_starts(self, Text text, Fields* fields, Py_ssize_t most) except -1

cdef Fields fields_of(object numbers) except *
cdef Row row_in(Shape shape, str text, const char* start, const char* end)
cdef Row row_of(Shape shape, object cells)
