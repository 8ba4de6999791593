cimport cython

@cython.final
cdef class Text:
    cdef char* start
    cdef Py_ssize_t size, room
    cdef int add(self, const char* start, const char* end, char after) except -1
    cdef int add_str(self, str text, char after) except -1
    cdef int grow(self, Py_ssize_t more) except -1
    cdef void zero_digits(self, Py_ssize_t first) noexcept
    cdef str joined(self)

cdef Text new_text()
