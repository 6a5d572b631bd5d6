"""The one way that functions are compiled: cached on disk, and without the GIL."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import njit


def _digest_of_compiled_sources() -> str:
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    compiled_sources = (text for text in sources if b"jit import" in text or b"from numba" in text)
    return hashlib.sha256(b"".join(compiled_sources)).hexdigest()[:10]


_DIGEST = _digest_of_compiled_sources()
# Callers that are themselves compiled need no wrapper, and wrappers are slow to build.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that Python calls."""
    # Numba's cache watches only the function's own file, so it would run stale code after an edit to a
    # file that the function inlines. The cache files are named after the function, digest included.
    function.__qualname__ += f"_{_DIGEST}"
    return njit(cache=True, nogil=True, **_OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function into its callers, where constant arguments then unroll its loops."""
    return njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
