cdef void set_item(tuple items, Py_ssize_t at, object item) noexcept
cdef object bare(type cls)
cdef object cached(object memo, object key)
