"""Files that may not be redistributed, and so live in ../shared beside the checkout."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def shared_file(relative: str) -> Path:
    """Return the path of a file such as "data/wild/pc1.arff", or skip the test if it is absent."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"../shared/{relative} is absent: it may not be redistributed with the project")
    return path
