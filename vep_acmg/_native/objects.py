"""Quicker forms of three things that Python does for every record."""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.cpython.dict import PyDict_Check, PyDict_GetItemWithError
from cython.cimports.cpython.ref import Py_INCREF
from cython.cimports.cpython.tuple import PyTuple_SET_ITEM

Size = cython.typedef(cython.Py_ssize_t)


def set_item(items: tuple[Any, ...], at: Size, item: Any) -> cython.void:
    """Into an empty place of a tuple from `PyTuple_New`."""
    Py_INCREF(item)
    PyTuple_SET_ITEM(items, at, item)


def bare(cls: type) -> Any:
    """An instance whose `__init__` has not run. Cython makes only this form of the call quick."""
    return cls.__new__(cls)  # type: ignore[call-overload]


def cached(memo: Any, key: Any) -> Any:
    """`memo[key]`, which is slow to find what a subclass of dict already has."""
    found = PyDict_GetItemWithError(memo, key) if PyDict_Check(memo) else cython.NULL
    return cython.cast(object, found) if found else memo[key]
