from vep_acmg._native.parts cimport Part
from vep_acmg._native.recent cimport Recent
from vep_acmg._native.rows cimport Fields, Row

cdef class Check:
    cpdef bint holds(self, Row row, Part part) except -1

cdef class Derived(Check):
    cdef Fields fields
    cdef tuple keys
    cdef object work
    cdef Py_ssize_t blurred
    cdef object constant
    cdef Recent recent
    cpdef bint holds(self, Row row, Part part) except -1
    cdef object of(self, Row row, dict[str, str] values)

cdef class Among(Check):
    cdef Fields fields
    cdef frozenset names
    cdef Recent hashes  # Where it has nothing, a cell need not be decoded.
    cpdef bint holds(self, Row row, Part part) except -1

cdef class Dissent(Check):
    cdef Derived answer
    cdef object asked
    cdef Part last_part
    cdef object last_answer
    cdef object common_answer(self, Part part)
    cpdef bint holds(self, Row row, Part part) except -1
