import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import imbalance_explorer as ie
from imbalance_explorer.report import picker

NASTY = "</script><img src=x onerror=console.error(1)>$$x$$"


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    y = rng.random(500) < 0.2
    frame = pd.DataFrame({"ID": [f"person-{i}" for i in range(500)], NASTY: rng.normal(size=500) + y})
    frame["income"] = (rng.normal(size=500) + y + 7654321).astype(object)
    frame.loc[3, "income"] = "secret-word"
    return ie.load(frame.assign(target=np.where(y, NASTY, "no")))


@pytest.fixture(scope="module")
def path(data, tmp_path_factory):
    study = ie.compare([data, "glass"], preset="quick", progress=False)
    return ie.write_report(data, tmp_path_factory.mktemp("report") / "report.html", study=study)


@pytest.fixture(scope="module")
def pool(data):
    return ie.train_pool(data)


def assert_shows(tab, card, where="#picked"):
    for name in picker.SHOWN:
        assert float(tab.page.locator(f"{where} [data-metric={name}]").inner_text()) == pytest.approx(
            card[name], abs=5.01e-4
        )


def test_the_picker_scores_as_python_does(open_tab, path, pool):
    tab = open_tab(path.as_uri())
    tab.page.wait_for_selector("body[data-ready]")
    assert_shows(tab, pool.select().test, "#headline")
    assert_shows(tab, pool.select().in_sample)
    for rule in "FS", "CD", "TB", "PB":
        tab.page.get_by_role("button", name=rule, exact=True).click()
        assert_shows(tab, pool.select(rule).in_sample)

    name = tab.lone_member()
    members = set(pool.select("PB").members) ^ {name}
    tab.page.mouse.click(*tab.place_of(name))
    expect(tab.page.locator("#picked-title")).to_contain_text(f"{len(members)} members")
    assert_shows(tab, pool.select(members).in_sample)
    tab.page.locator("#threshold").fill("0.3")
    assert_shows(tab, pool.select(members, threshold=0.3).in_sample)
    tab.page.locator("#on-test").check()
    assert_shows(tab, pool.select(members, threshold=0.3).test)
    tab.sees(NASTY)
    assert not tab.page.locator("img").count()


def test_it_has_every_section_and_no_feature_value_or_identifier(path):
    text = path.read_text("utf-8")
    sections = [
        "Of 100 positives",
        *(f"<h2>{title}" for title in ("The data", "The Pareto", "Method", "To repeat")),
    ]
    assert [text.index(title) for title in sections] == sorted(text.index(title) for title in sections)
    assert not [secret for secret in ("person-", "secret-word", "765432", "7,654,32") if secret in text]
    assert len(text) < 5_000_000


def test_a_cut_down_file_says_so_and_keeps_its_headline_exact(open_tab, data, pool, tmp_path, monkeypatch):
    monkeypatch.setattr(picker, "MAX_SCORES", 75 * 300)
    tab = open_tab(ie.write_report(data, tmp_path / "report.html").as_uri())
    tab.page.wait_for_selector("body[data-ready]")
    tab.sees("the picker holds 300 of the 500 rows")
    assert_shows(tab, pool.select().test, "#headline")
    estimate = float(tab.page.locator("#picked [data-metric=precision]").inner_text())
    assert estimate == pytest.approx(pool.select().in_sample["precision"], abs=0.08)
