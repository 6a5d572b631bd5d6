"""Every way to install gives an app that starts, with its samples."""

import ast
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import packages_distributions
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.browser import ROOT, free_port, running

PACKAGE = "imbalance_explorer"
WHERE = f"""
import {PACKAGE}.data.samples as samples
print(samples.__file__, *map(samples.sample_path, samples.SAMPLES), sep="\\n")
"""


def output_of(*command, cwd):
    return subprocess.check_output(command, cwd=cwd, text=True)


def contents(folder):
    return {path.relative_to(folder) for path in folder.rglob("*.*") if "__pycache__" not in path.parts}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A repository of the files as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in PACKAGE, "sample_data":
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md", ".gitignore":
        shutil.copy(ROOT / name, folder)
    git = "git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"
    for step in ["init"], ["add", "."], ["commit", "-m", "Copy"]:
        output_of(*git, *step, cwd=folder)
    return folder


@pytest.mark.parametrize("way", ["wheel", "git", "plain", "editable"])
def test_an_installation_serves_with_its_samples(way, checkout, tmp_path):
    # The new environment borrows this one's libraries, so nothing is downloaded.
    venv.create(environment := tmp_path / "environment", symlinks=True)
    scripts, libraries = (
        Path(sysconfig.get_path(key, "venv", {"base": environment})) for key in ("scripts", "purelib")
    )
    (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = scripts / "python"

    source = {"git": [f"git+{checkout.as_uri()}"], "plain": [checkout], "editable": ["-e", checkout]}.get(way)
    if way == "wheel":  # by way of the source archive, which must then be complete too
        output_of(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, cwd=checkout)
        source = tmp_path.glob("*.whl")
    options = "--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"
    output_of(python, "-m", "pip", "install", *options, *source, cwd=tmp_path)

    home, cwd = checkout if way == "editable" else libraries, checkout if way == "plain" else tmp_path
    assert contents(home / PACKAGE) >= contents(checkout / PACKAGE)  # the styles, scripts and templates too
    # A command ignores the current folder, as -P does. Plain `python` looks there first.
    for flags, expected in (["-P"], home), ([], checkout if way == "plain" else home):
        found = output_of(python, *flags, "-c", WHERE, cwd=cwd).splitlines()
        assert all(Path(path).is_relative_to(expected) for path in found), found

    port = free_port()
    with running(
        [scripts / "imbalance-explorer", "serve", "glass", "--no-browser", "--port", port], port, cwd=cwd
    ) as app:
        assert b"<title>Imbalance Explorer</title>" in urlopen(f"http://127.0.0.1:{port}").read()
        assert "Traceback" not in app.log.read_text()


def test_every_import_is_a_declared_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    imported = set()
    for path in (ROOT / PACKAGE).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    providers = packages_distributions()
    undeclared = {
        name
        for name in imported - sys.stdlib_module_names - {PACKAGE}
        if declared.isdisjoint(provider.lower().replace("_", "-") for provider in providers[name])
    }
    assert undeclared == {"distributed"}  # the `dask` extra, imported only when a scheduler is named
