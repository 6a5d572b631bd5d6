import subprocess
import sys
import tomllib
from pathlib import Path

import numba
import pytest
from numba.core.caching import CacheImpl

import imbalance_explorer as ie
from imbalance_explorer import jit


def test_a_plain_import_is_light_and_reaches_the_manuals_modules():
    code = "import sys, imbalance_explorer as ie; print('numpy' in sys.modules, ie.parallel.on_dask.__name__)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False", "on_dask"]


def test_the_version_is_the_projects():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    assert ie.__version__ == project["version"]


def test_results_are_of_the_exported_classes():
    data = ie.load("glass")
    pool = ie.train_pool(data, members=["logistic_regression+none"])
    chosen = pool.select()
    assert list(map(type, (data, pool, chosen, chosen.test))) == [ie.Dataset, ie.Pool, ie.Ensemble, ie.Result]


def test_a_misspelt_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="lod"):
        _ = ie.lod


def test_without_a_folder_for_the_cache_a_function_still_compiles(monkeypatch):
    def double(x):
        return 2 * x

    # This locator serves only NUMBA_CACHE_DIR, so with none there is nowhere to write.
    locators = [kind for kind in CacheImpl._locator_classes if "UserProvided" in kind.__name__]
    monkeypatch.setattr(CacheImpl, "_locator_classes", locators)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(jit, "_digest", lambda _: "")
    with pytest.raises(RuntimeError, match="cannot cache"):
        numba.njit(cache=True)(double)
    assert jit.compiled(double)(21) == 42
