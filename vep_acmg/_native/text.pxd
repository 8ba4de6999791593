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

@cython.final
cdef class Recent:
    cdef list texts, made
    cdef Py_ssize_t place_of(self, const char* text, Py_ssize_t size) noexcept
    cdef object get(self, const char* text, Py_ssize_t size, object default)
    cdef object keep(self, bytes text, object made)

cdef Text new_text()
cdef void put(tuple items, Py_ssize_t at, object item) noexcept
cdef object bare(type cls)
cdef object cached(object memo, object key)
