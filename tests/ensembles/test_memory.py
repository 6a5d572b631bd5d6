import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest

import imbalance_explorer as ie
from imbalance_explorer.ensembles.members import members_from
from imbalance_explorer.model.training import grow_pool

RNG = np.random.default_rng(0)
WIDE = pd.DataFrame(RNG.choice([f"v{i}" for i in range(32)], (30_000, 30))).assign(target=RNG.random(30_000) < 0.1)


def test_a_pool_that_cannot_fit_is_refused_at_once_and_what_is_suggested_fits(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=0.6e9))

    def start(frame, preset):
        return next(grow_pool(ie.load(frame), members_from(preset), n_jobs=2))

    with pytest.raises(ie.InputError, match=r"0\.6 GB is free.*the default pool") as caught:
        start(WIDE, "paper")
    rows = int(re.search(r"about ([\d,]+) of the 30,000 rows", str(caught.value))[1].replace(",", ""))
    assert 3000 < rows < 30_000
    assert start(WIDE, "default").fraction == start(WIDE[:rows], "paper").fraction == 0


def test_the_fraction_of_work_rises_to_one():
    fractions = [pool.fraction for pool in grow_pool(ie.load("glass"), members_from())]
    assert fractions == sorted(fractions) and fractions[-1] == 1 and len(set(fractions)) == len(members_from()) + 1
