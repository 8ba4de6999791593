cdef list _entries_in_model(object locus, list[str] keys)
cdef bint _describes(str effect, str changes, str ref, str alt) except -1
cdef list _entries(str ref, str alt, tuple block)
