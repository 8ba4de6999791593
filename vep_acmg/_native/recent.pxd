cimport cython

@cython.final
cdef class Recent:
    cdef list texts, made
    cdef Py_ssize_t place_of(self, const char* text, Py_ssize_t size) noexcept
    cdef object get(self, const char* text, Py_ssize_t size, object default)
    cdef object keep(self, bytes text, object made)
