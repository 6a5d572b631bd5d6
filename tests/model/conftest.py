import pytest

import imbalance_explorer as ie
from tests.model.loans import QUICK, loans


@pytest.fixture(scope="session")
def loans_pool():
    return ie.train_pool(ie.load(loans(2000), target="outcome", drop="amount"), members=QUICK)


@pytest.fixture(scope="session")
def loans_model(loans_pool):
    return loans_pool.select(QUICK).estimator()
