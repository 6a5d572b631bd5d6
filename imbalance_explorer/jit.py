"""The one way that functions are compiled: cached on disk where that is possible, and without the GIL."""

import hashlib
import inspect
import re
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import njit

unsigned = np.uint64  # as an index, it spares Numba's test for a negative one
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


@cache
def _digest(module: str) -> str:
    """Of a module's source and of all the project's modules that it imports."""
    source = inspect.getsource(sys.modules[module])
    imported = re.findall(r"^from (imbalance_explorer\.[\w.]+) import", source, re.MULTILINE)
    return hashlib.sha256("".join([source, *map(_digest, imported)]).encode()).hexdigest()[:10]


def compiled(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls."""
    # Numba's cache watches only the function's own file, so it would run stale code after an edit to a
    # file that the function inlines. The cache files are named after the function, digest included.
    function.__qualname__ += f"_{_digest(function.__module__)}"
    try:
        return njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # Numba has found no folder that it may write to
        return njit(nogil=True, **_OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function into its callers, where constant arguments then unroll its loops."""
    return njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
