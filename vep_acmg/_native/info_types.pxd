cdef struct Key:
    const char* text
    Py_ssize_t size
    Py_ssize_t index
    Key* next
