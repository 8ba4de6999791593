cimport cython

@cython.final
cdef class Sieve:
    cdef list words
    cdef str key
    cdef bint starts_with_alt
    cpdef bint passes(self, object record) except -1
