"""Sharing the cores between threads, and Dask's worker processes when they really die."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import dask
import pandas as pd
import pytest
from distributed import LocalCluster
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_info

import imbalance_explorer as ie
from imbalance_explorer.parallel import blas_on_one_core, cancellable, checkpoint, on_dask, run_tasks


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_any_thread_can_limit_blas_and_the_last_one_out_restores_it():
    if (before := blas_threads()) == {1}:
        pytest.skip("BLAS has one thread already.")
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
        for first, second in (one, other), (other, one):
            early, late = blas_on_one_core(), blas_on_one_core()
            first.submit(early.__enter__).result()
            second.submit(late.__enter__).result()
            first.submit(early.__exit__, None, None, None).result()
            assert blas_threads() == {1}
            second.submit(late.__exit__, None, None, None).result()
            assert blas_threads() == before


@contextmanager
def two_workers():
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**settings) as cluster, on_dask(cluster.scheduler_address):
        yield


def fatal(spared):
    """A classifier that ends its process without a word, unless `spared()`."""

    class Fatal(LogisticRegression):
        def fit(self, X, y):
            return super().fit(X, y) if spared() else os._exit(1)

    return {"fatal": Fatal(), "forest": "random_forest+smote"}


def test_a_lost_worker_changes_no_score(tmp_path):
    died = tmp_path / "died"
    with two_workers():
        pool = ie.train_pool("german_credit", fatal(lambda: died.exists() or died.touch()))
    assert died.exists() and not pool.failures
    pd.testing.assert_frame_equal(pool.scores, ie.train_pool("german_credit", fatal(lambda: True)).scores)


def test_work_that_kills_every_worker_ends_in_a_message():
    impatient = dask.config.set({"distributed.scheduler.allowed-failures": 0})
    with impatient, pytest.raises(ValueError, match="worker died"), two_workers():
        ie.train_pool("glass", fatal(lambda: False))


def test_a_stop_ends_running_tasks_at_their_next_checkpoint():
    started = threading.Semaphore(0)

    def endless():
        started.release()
        while True:
            checkpoint()

    def quick():
        return started.acquire(timeout=60) and stop.set()

    stop = threading.Event()
    assert list(run_tasks([endless, quick, endless], 2, stop.is_set)) == [None]


def test_a_cancelled_block_never_takes_some_results_for_all():
    stop, totals = threading.Event(), []
    with cancellable(stop.is_set):
        totals.append(len(list(run_tasks([int, stop.set, int], 1))))
    assert totals == []


def test_a_cluster_without_workers_is_said_to_have_none(monkeypatch):
    monkeypatch.setattr("imbalance_explorer.parallel._PATIENCE", 2)
    cluster = LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None)
    with cluster, pytest.raises(ValueError, match="has no workers"), on_dask(cluster.scheduler_address):
        pytest.fail("The work began.")
