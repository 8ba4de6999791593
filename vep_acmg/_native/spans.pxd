cdef struct Span:
    const char* start
    const char* end

cdef Span span_of(str text) except *
cdef const char* find(const char* start, const char* end, char byte) noexcept
cdef Py_ssize_t count(const char* start, const char* end, char byte) noexcept
cdef str decode(const char* start, const char* end)
cdef char* copy(char* target, const char* start, const char* end) noexcept
cdef bint is_dot(const char* start, const char* end) noexcept
