cimport cython
from vep_acmg._native.info_types cimport Key

@cython.final
cdef class Keys:
    cdef list names
    cdef bytearray memory
    cdef Key* by_initial[256]
    cdef Key* of_item(self, const char* start, const char* end) noexcept

cdef str long_text(const char* start, const char* end)
cdef int add_value(dict[str, str] info, str name, str value) except -1
