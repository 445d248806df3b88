"""NumPy's arrays as the compiled loops see them."""

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int64_t, uint8_t


cdef inline void* _address(array, Py_ssize_t item_size) except? NULL:
    """It is good for as long as the array lives."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    cdef void* address = view.buf
    cdef Py_ssize_t found = view.itemsize
    PyBuffer_Release(&view)
    if found != item_size:
        raise TypeError(f"an array has items of {found} bytes, not {item_size}")
    return address


cdef inline int64_t* longs(array) except? NULL:
    return <int64_t*> _address(array, 8)


cdef inline int* ints(array) except? NULL:
    return <int*> _address(array, 4)


cdef inline uint8_t* bools(array) except? NULL:
    return <uint8_t*> _address(array, 1)
