"""Driving JupyterLab, for the tests and the benchmarks."""

import os
import secrets
import sys
from contextlib import contextmanager

import nbformat

from tests.browser import free_port, running


@contextmanager
def jupyterlab(folder, cells):
    """The address of a notebook with these cells, on a server that keeps all its state in `folder`."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells], metadata=kernel)
    nbformat.write(notebook, folder / "test.ipynb")
    port, token = free_port(), secrets.token_hex()
    places = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    environment = os.environ | {name: str(folder / name) for name in places} | {"JUPYTER_TOKEN": token}
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
        "--ServerApp.port_retries=0",
        "--LabApp.expose_app_in_browser=True",
        # Each of these would call another host.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with running(command, port, cwd=folder, env=environment):
        yield f"http://127.0.0.1:{port}/doc/tree/test.ipynb?token={token}"


def wait_for_kernel(tab):
    tab.until("jupyterapp.shell.currentWidget.sessionContext.session.kernel.status === 'idle'")


def run_cell(tab, index):
    wait_for_kernel(tab)
    tab.value(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {index}")
    tab.value("jupyterapp.commands.execute('notebook:run-cell')")
