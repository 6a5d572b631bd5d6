"""The manual's examples run, and its links lead somewhere."""

import json
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from imbalance_explorer.app.state import settings
from imbalance_explorer.app.state.app import AppState
from imbalance_explorer.cli import main
from imbalance_explorer.workflow.settings_file import from_json

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
OWN_FILE = "loans.xlsx"  # stands for the reader's data


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page].read_text("utf-8"), re.M | re.S)


# A notebook's cells need a notebook, and have their own tests.
EXAMPLES = {
    page: code
    for page in PAGES
    if page != "notebooks.md" and (code := [block for block in blocks(page, "python") if OWN_FILE not in block])
}
COMMANDS = [
    line
    for page in PAGES
    for line in "".join(blocks(page, "sh")).splitlines()
    if line.startswith("imbalance-explorer ")
]
TRAINING = {line.split()[-1]: line for line in COMMANDS if line.split()[1] == "train"}  # by the model file written


@pytest.fixture(autouse=True)
def like_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "sample_data", "examples":
        Path(name).symlink_to(ROOT / name)


@pytest.mark.parametrize("page", EXAMPLES)
def test_a_page_s_python_runs_from_top_to_bottom(page):
    exec(compile("\n".join(EXAMPLES[page]), page, "exec"), {})  # any exception fails it


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command_runs(line):
    _, name, *arguments = shlex.split(line, comments=True)
    if name == "serve" or OWN_FILE in line or "--scheduler" in line:  # these can only have their options checked
        assert main.commands[name].make_context(name, arguments).params
    else:
        if arguments[0] in TRAINING:
            CliRunner().invoke(main, shlex.split(TRAINING[arguments[0]])[1:], catch_exceptions=False)
        result = CliRunner().invoke(main, [name, *arguments], catch_exceptions=False)
        assert result.exit_code == 0, result.stderr


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page].read_text("utf-8")):
        target = PAGES[page].parent / (file or page)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_reference_names_every_option_and_setting():
    text, state = "".join(PAGES[page].read_text("utf-8") for page in ("commands.md", "settings.md")), AppState()
    options = {p.opts[0] for command in main.commands.values() for p in command.params if p.opts[0].startswith("-")}
    saved = {name for section in settings.settings_of(state).values() for name in section}
    assert {name for name in options | saved if f"`{name}`" not in text} == set()
    (example,) = blocks("settings.md", "json")
    settings.apply(from_json(example.encode()), state)
    state.close()
    assert state.ensembles.rule == json.loads(example)["ensembles"]["rule"]


def test_ci_ends_with_the_readme_s_test_command():
    assert (ROOT / ".ci/run").read_text().splitlines()[-1] + "\n" in blocks("README.md", "sh")
