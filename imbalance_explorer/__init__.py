"""See what class imbalance does to a classifier, then build a good one.

The public names are listed in `__init__.pyi`. Each loads on first use, which keeps the import instant.
"""

import lazy_loader

_public, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name == "__version__":
        from importlib.metadata import version

        return version("imbalance-explorer")
    return _public(name)
