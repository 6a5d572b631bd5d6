"""The app in JupyterLab, in Chromium."""

import tempfile
from pathlib import Path

from benchmarks.from_app import EPOCH, clicks, played
from benchmarks.measure import line, seconds
from tests.browser import Tab, chromium
from tests.jupyter import jupyterlab, run_cell, wait_for_kernel


def notebook():
    for name in "german_credit", "credit_card_default":
        cell = f"import imbalance_explorer as ie\nie.explore({name!r})"
        with chromium() as browser, tempfile.TemporaryDirectory() as folder, jupyterlab(Path(folder), [cell]) as url:
            in_a_cell(Tab(browser, url, width=1500, height=1200, guarded=False), name)


def in_a_cell(tab, name):
    wait_for_kernel(tab)
    spent = seconds(lambda: (run_cell(tab, 0), tab.until(f"{EPOCH} === 0")))
    line(f"`ie.explore` on {name}, imports included", f"{spent:.1f} s")
    line("Play there", played(tab), "300 ms, 15")
    tab.go("Ensembles")
    line("Click to score there", clicks(tab), "100 ms")
