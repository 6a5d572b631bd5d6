"""The thesis's experiments: error ratio, ratio sweeps, method comparison and rank tests."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, ["comparison", "error_ratio"])
