from vep_acmg._native.table cimport Group, Table

cdef class Part:
    cdef readonly object record
    cdef readonly Py_ssize_t index
    cdef readonly str alt
    cdef public dict groups
    cdef readonly dict values
    cdef readonly frozenset shared
    cdef readonly tuple readings
    cdef public list neighbours
    cdef public bint lacks_rows, is_split_off, is_merged
    cdef dict filled  # By field, of those that `fills` has been asked for.
    cdef bint fills(self, Py_ssize_t field) except -1
