cimport cython
from vep_acmg._native.bins cimport Bins
from vep_acmg._native.keyed cimport KeyedRows
from vep_acmg._native.parts cimport Part
from vep_acmg._native.rows cimport Row
from vep_acmg._native.spans cimport Span
from vep_acmg._native.table cimport Group
from vep_acmg._native.text cimport Text

cdef struct Slot:
    Span span
    Py_ssize_t bin  # Of a plain number, whose value is made only if it is asked for; or else 0.
    bint is_list  # Of plain numbers, of which only the band is held until the value is asked for.

@cython.final
cdef class Source:
    cdef Bins bins
    cdef KeyedRows table
    cdef int fields[16]
    cdef Py_ssize_t count
    cdef str key
    cdef Source index
    cdef bint has_same
    cdef Py_ssize_t same, same_as
    cdef Span cell(self, Row row) noexcept
    cdef bint is_absent(self, Row row, Part part) except -1

cdef class Values

@cython.final
cdef class Reader:
    cdef list sources
    cdef Py_ssize_t size
    cdef object blank
    cdef tuple keyed
    cdef frozenset lendable
    cdef Py_ssize_t name
    cpdef Values read(self, Row row, Group group, Part part, object aliases=*)
    cdef Py_ssize_t slot_in(self, Span names, Row row, object aliases, Py_ssize_t* slots) except -2

@cython.final
cdef class Values:
    cdef readonly tuple unread, unlisted
    cdef readonly bint is_plain
    cdef public bint is_borrowed
    cdef Reader reader
    cdef list held  # The other values; None while they are all blank.
    cdef Slot* slots
    cdef Row row  # This and `texts` keep the spans alive.
    cdef list texts
    cdef Span locate(self, Py_ssize_t at, Source source, dict[str, str] texts) except *
    cdef int hold(self, Py_ssize_t at, object value) except -1
    cdef Bins bins_at(self, Py_ssize_t at)
    cdef object band(self, Py_ssize_t at)
    cpdef tuple key(self, object first, object second)
    cdef int gather(self, Text text) except -1
