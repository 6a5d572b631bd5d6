import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import imbalance_explorer as ie
from imbalance_explorer.report import picker

NASTY = "</script><img src=x onerror=console.error(1)>$$x$$"
A4 = {"width": 688, "height": 1016}  # in pixels, within the margins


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


@pytest.fixture
def opened(open_tab):
    def ready(path, **settings):
        tab = open_tab(path.as_uri(), **settings)
        tab.page.wait_for_selector("body[data-ready]")
        return tab

    return ready


def assert_shows(tab, card, where="#picked"):
    for name in picker.SHOWN:
        shown = float(tab.page.locator(f"{where} [data-metric={name}]").inner_text())
        assert shown == pytest.approx(card[name], abs=5.01e-4)


def test_one_ensemble_has_one_name_and_one_figure(opened, path, pool):
    tab, auto = opened(path), pool.select()
    expect(tab.page.locator("#worth")).to_have_text(auto.test.worth)
    assert_shows(tab, auto.test, "#headline")
    assert_shows(tab, auto.test)
    assert tab.page.locator("[data-choice]").all_inner_texts()[:2] == ["Auto", "Best member"]
    assert not tab.page.get_by_text("Your pick").count()
    tab.sees(NASTY)
    assert not tab.page.locator("img").count()


@pytest.mark.parametrize("rule, label", [("auto", "Auto"), ("PB", "PB")])
def test_the_picker_weighs_and_scores_as_python_does(opened, path, pool, rule, label):
    tab, start = opened(path), pool.select(rule)
    tab.page.get_by_role("button", name=label, exact=True).click()
    tab.page.locator("#on-test").uncheck()
    assert_shows(tab, start.validation)
    name = next(name for name in pool.table.index if name not in start.members)
    tab.page.locator(f"input[value='{name}']").click()
    tab.page.locator("#threshold").fill("0.3")
    edited = pool.select([*start.members, name], threshold=0.3, weighted=rule == "auto")
    assert_shows(tab, edited.in_sample)
    tab.sees("picked on these rows")
    expect(tab.page.locator(f"[data-weight='{name}']")).to_have_text(f"{edited.weights[name]:.0%}")
    tab.page.locator("#on-test").check()
    assert_shows(tab, edited.test)


def test_members_at_one_point_can_be_told_apart(opened, tmp_path):
    tab = opened(ie.write_report("glass", tmp_path / "report.html"))
    names, *rates = (tab.value(f"[...model('members').data.{key}]") for key in ("name", "fnr", "fpr"))
    places = list(zip(*rates, strict=True))
    count = tab.value("model('picked').data.name.length")
    tab.page.mouse.click(*tab.place_of(names[places.index(max(places, key=places.count))]))
    box = tab.page.get_by_role("group", name="Members at this point").get_by_role("checkbox").last
    box.click()
    tab.sees(f"Your edit: {count + (1 if box.is_checked() else -1)} members")
    tab.sees("Training curves")  # a sample's report has the lessons too


def test_it_has_every_section_and_no_row_s_value_or_identifier(path):
    text = path.read_text("utf-8")
    titles = (
        "What it is worth",
        "What drives",
        "Where it",
        "Caveats",
        "The Pareto",
        "The ensemble",
        "The data",
        "Method",
        "To repeat",
    )
    places = [text.index(f"<h2>{title}") for title in titles]
    assert places == sorted(places) and "<h2>Training" not in text and "<h2>The error" not in text
    assert not re.findall(r"person-|secret-word|7,?654,?32\d\.\d{3}", text)
    assert len(text) < 5_000_000


def test_the_summary_fits_one_sheet_and_a_phone(opened, tmp_path):
    costs = {"miss_cost": "600 * credit_amount", "alarm_cost": "80 * credit_amount"}
    path = ie.write_report("german_credit", tmp_path / "report.html", **costs)
    tab = opened(path, **A4)
    tab.sees("Best single cut-off")
    tab.page.emulate_media(media="print")
    assert tab.page.locator("#summary").evaluate("(page) => page.getBoundingClientRect().bottom") < 0.9 * A4["height"]
    assert tab.value("[...document.querySelectorAll('#summary .scroll')].every((t) => t.scrollWidth <= t.clientWidth)")
    phone = opened(path, width=390)
    assert phone.value("document.documentElement.scrollWidth") <= 390
    assert phone.value(
        "[...document.querySelectorAll('.confusion th')].every((th) => th.scrollWidth <= th.clientWidth)"
    )


def test_a_cut_down_file_says_so_and_keeps_its_headline_exact(opened, data, pool, tmp_path, monkeypatch):
    monkeypatch.setattr(picker, "MAX_SCORES", len(pool.table) * 300)
    tab = opened(ie.write_report(data, tmp_path / "report.html"))
    tab.sees("the picker holds 300 of the 500 rows")
    assert_shows(tab, pool.select().test)
    tab.page.locator("#on-test").uncheck()
    tab.page.locator("#threshold").fill("0.2")
    estimate = float(tab.page.locator("#picked [data-metric=precision]").inner_text())
    assert estimate == pytest.approx(pool.select(threshold=0.2).in_sample["precision"], abs=0.08)
