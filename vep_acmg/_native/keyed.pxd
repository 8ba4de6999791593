cimport cython
from vep_acmg._native.bins cimport Bins
from vep_acmg._native.parts cimport Part
from vep_acmg._native.table cimport Group

@cython.final
cdef class KeyedRows:
    cdef str key
    cdef Bins bins
    cdef Py_ssize_t width, count
    cdef Py_ssize_t columns[16]
    cdef object blank
    cdef tuple last  # A record, and its rows.
    cdef tuple last_part  # A part, and its values by name if they are all its groups'.
    cpdef object value(self, Part part, Group group)
    cpdef dict by_alt(self, object record)
    cdef dict parse(self, str text)
