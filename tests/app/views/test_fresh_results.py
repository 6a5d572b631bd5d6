"""What the app shows belongs to the present settings, and nothing is a dead end, in Chromium."""

import numpy as np
import pytest
from playwright.sync_api import expect

import imbalance_explorer as ie
from tests.data.checks.tables import people
from tests.tables import customers, saved

SMALL = 'data.source=glass&ensembles.learners=["logistic_regression"]'


def test_a_comparison_stopped_at_once_shows_no_earlier_winner(open_app, url):
    tab = open_app(url + '?page=compare&study=comparison&comparison.datasets=["glass","ionosphere"]')
    tab.sees("this has 2 datasets")
    tab.choose("Protocol", "Chapter 4")
    tab.sees("Press Run to compare")
    tab.press("Run")
    tab.press("Stop")
    tab.sees("Stopped before any dataset was finished")
    tab.never_sees("this has 2 datasets")
    expect(tab.page.locator("canvas").locator("visible=true")).to_have_count(0)


def test_a_slider_takes_the_same_value_again_after_back(open_app, url):
    tab = open_app(url)
    hidden = tab.page.get_by_role("slider", name="Hidden units")
    for _ in range(2):
        hidden.press("End")
        tab.page.wait_for_url("**train.hidden=64")
        tab.page.go_back()
        tab.sees("Hidden units: 4")


def test_members_at_one_point_are_listed_to_choose_from(open_app, url):
    tab = open_app(
        url
        + "?page=ensembles&data.source=glass&ensembles.preset=paper&ensembles.rule=FS&ensembles.samplings=[%22none%22]"
    )
    tab.sees("Your ensemble of")
    names, *rates = (tab.value(f"[...model('members').data.{key}]") for key in ("name", "fnr", "fpr"))
    places = list(zip(*rates, strict=True))
    crowded = max(places, key=places.count)
    assert places.count(crowded) > 1
    tab.page.mouse.click(*tab.place_of(names[places.index(crowded)]))
    boxes = tab.page.get_by_role("group", name="Members at this point").get_by_role("checkbox")
    expect(boxes.first).to_be_checked()
    assert boxes.count() >= places.count(crowded)
    for taken in 1, 2:
        boxes.nth(taken - 1).click()
        tab.sees(f"Your ensemble of {len(names) - taken}:")


@pytest.mark.parametrize("has_clipboard", [True, False])
def test_the_copied_script_prints_the_figure_on_screen(open_app, url, capsys, has_clipboard):
    tab = open_app(f"{url}?page=decide&{SMALL}")
    tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.sees("Validation G-mean")
    tab.field("Show test scores").click()
    tab.sees("Test G-mean")
    tab.page.evaluate("window.clipboard = navigator.clipboard")
    if not has_clipboard:  # as on a shared address without HTTPS
        tab.page.evaluate("Object.defineProperty(navigator, 'clipboard', {value: undefined})")
    tab.press("Detailed scores")
    tab.press("Copy as Python")
    tab.sees("Copied.")
    exec(tab.page.evaluate("clipboard.readText()"), {})
    printed = capsys.readouterr().out
    expect(tab.page.locator("[data-metric=g_mean]").first).to_have_text(printed.removeprefix("Test G-mean: ")[:5])


def test_the_script_for_a_data_frame_runs_beside_it():
    my_customers = customers()
    app = ie.explore(my_customers, page="ensembles", target="churn")
    app.ensembles.learners = ["logistic_regression"]
    exec(app.wait().ensembles.script(), names := {"my_customers": my_customers})
    assert dict(names["chosen"].test) == dict(app.ensembles.chosen.test)


def test_a_good_settings_file_takes_back_the_error_of_a_bad_one(open_app, url, tmp_path):
    (tmp_path / "bad.json").write_text('{"version": 1, "train": {"hidden": 0}}')
    (tmp_path / "good.json").write_text('{"version": 1}')
    tab = open_app(url)
    tab.press("Report and settings")
    tab.upload("Load settings", tmp_path / "bad.json")
    tab.sees("train.hidden must be")
    tab.upload("Load settings", tmp_path / "good.json")
    tab.sees("Loaded good.json")
    tab.never_sees("train.hidden must be")


def test_the_sweep_names_what_it_cannot_reach_says_which_way_is_better_and_stops(open_app, url):
    tab = open_app(
        url + "?page=compare&data.source=glass&sweep.source=current&sweep.ratios=1,1000&sweep.formula=5*FN%2BFP"
    )
    tab.sees("gives 1 : 1,000, so that is left out")
    titles = tab.value("[...Bokeh.documents[0].all_models].filter((m) => m.type == 'Title').map((m) => m.text)")
    assert "1 : 1" in titles and "1 : 1000" not in titles and any("lower is better" in title for title in titles)
    tab = open_app(url + "?page=compare&data.source=credit_card_default&sweep.source=current&sweep.seeds=20")
    tab.press("Stop")
    tab.sees("The sweep was stopped")
    tab.press("Run")
    tab.sees("Sweeping…")


def test_a_field_takes_typing_after_enter_and_says_what_it_allows(open_app, url):
    tab = open_app(f"{url}?page=decide&{SMALL}&ensembles.tuning=max_fpr")
    tab.sees("so their FPR can exceed it")
    cap = tab.field("Highest FPR allowed")
    for text, link in ("0.2", "0.2"), ("3%", "0.03"), ("7", None), ("many", None), ("0,1", "0.1"):
        cap.press("Control+a")
        cap.press_sequentially(text)
        cap.press("Enter")
        if link:
            tab.page.wait_for_url(f"**max_fpr={link}")
        else:
            tab.sees("Give a number from 0 to 1. It is still 0.03.")
    tab.never_sees("Give a number")


def test_the_gravest_finding_comes_first_and_the_alike_are_merged(open_app, url, tmp_path):
    frame = customers().drop(columns="sex")
    constants = {f"constant_{i}": 1 for i in range(62)}
    leak = (frame["churn"] == "yes") + np.random.default_rng(0).normal(0, 0.01, len(frame))
    frame = frame.assign(**constants, refund=leak).pipe(lambda f: f.assign(churn=f.pop("churn")))
    tab = open_app(url + "?page=data")
    tab.upload("Upload a file", saved(frame, tmp_path / "wide.csv"))
    tab.sees("61 more are alike")
    notes = tab.page.locator(".note").locator("visible=true")
    expect(notes.first).to_contain_text("refund")
    assert notes.count() < 6
    expect(tab.page.locator("#how")).to_contain_text('without "refund"')
    tab.press("Keep it")
    expect(tab.page.locator("#how")).to_contain_text("may be a leak")
    tab.press("Keep them")
    tab.sees("400 rows, 67 features")
    tab.press("Leave it out")
    tab.sees("400 rows, 66 features")


def test_a_widget_ends_on_the_second_of_two_quick_changes(open_app, url):
    tab = open_app(url)
    shown = tab.page.get_by_role("slider", name="Hidden units").evaluate(
        """(slider) => new Promise((done) => {
            const model = [...Bokeh.documents[0].all_models].find((m) => m.label == "Hidden units")
            const change = (value) => model.setv({value}, {sync: false})
            const drawn = new MutationObserver(() => { drawn.disconnect(); change(9) })
            drawn.observe(slider, {attributes: true})
            change(7)
            setTimeout(() => done([model.value, slider.value]), 1500)
        })"""
    )
    assert shown == [9, "9"]


def test_the_first_click_on_a_page_that_was_just_built_counts(open_app, url):
    tab = open_app(url + "?page=data")
    tab.go("Train")
    tab.press("Play")
    tab.until("model('curves').data.epoch.at(-1) > 5")


def test_a_choice_that_stays_shows_the_new_tables_label(open_app, url, tmp_path):
    tab = open_app(url + "?page=data&data.source=glass")
    tab.sees("positive (29)")
    table = people("patient", 100)
    table["class"] = table.pop("target").map({True: "positive", False: "negative"})
    tab.upload("Upload a file", saved(table, tmp_path / "visits.csv"))
    tab.sees(f"positive ({(table['class'] == 'positive').sum()})")
    expect(tab.page.get_by_role("combobox", name="Groups")).to_have_text("patient (guessed)")
