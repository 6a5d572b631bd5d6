"""The served app, driven in Chromium. Every test also fails on a console error or a request to another host."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import imbalance_explorer as ie
from imbalance_explorer.data.samples import sample_path

EPOCHS = "model('curves').data.epoch"
NASTY = "<img src=x onerror=console.error(1)> ![](http://127.0.0.1:9/x) $$x$$"
POOL = '?page=ensembles&data.source=german_credit&ensembles.preset=paper&ensembles.samplings=["none","undersampling"]'


def g_mean(tab):
    return tab.page.locator("[data-metric=g_mean]").first


def test_play_shows_cross_entropy_missing_the_minority_that_the_weighted_loss_finds(open_app, url):
    tab, other = open_app(url), open_app(url)
    tab.sees("Bayes boundary, equal priors")
    tab.press("Play")
    tab.until(f"{EPOCHS}.length > 5 && {EPOCHS}.at(-1) < 300")
    tab.until(f"{EPOCHS}.at(-1) == 300")
    plain, weighted = (tab.value(f"model('curves').data.tpr_{i}_validation.at(-1)") for i in (0, 1))
    assert plain < 0.3 and weighted > 0.65
    assert other.value(f"[...{EPOCHS}]") == [0]


def test_step_pause_and_reset(open_app, url):
    tab = open_app(url + "?train.speed=slow")
    for epoch in 1, 2:
        tab.press("Step")
        tab.until(f"{EPOCHS}.at(-1) == {epoch}")
    tab.press("Play")
    tab.until(f"{EPOCHS}.at(-1) > 5")
    tab.press("Pause")
    tab.sees("Play")
    tab.press("Reset")
    tab.until(f"{EPOCHS}.length == 1")


def test_a_changed_setting_starts_afresh_with_none_of_the_old_points(open_app, url):
    tab = open_app(url + "?train.speed=slow&train.epochs=5000")
    tab.press("Play")
    tab.until(f"{EPOCHS}.length > 20")
    tab.page.get_by_role("slider").first.press("End")
    tab.sees("Training: 19 positive, 1,905 negative")
    tab.sees("Validation: 48 positive, 952 negative")
    tab.until(f"{EPOCHS}.length > 3 && model('curves').data.error_ratio_0_training[0] < 0.02")
    epochs = tab.value(f"[...{EPOCHS}]")
    assert epochs[0] == 0 and epochs == sorted(set(epochs))


def test_a_click_right_after_a_change_loses_neither(open_app, url):
    tab = open_app(url)
    tab.page.get_by_role("button", name="Play").evaluate(
        """(play) => {
            [...Bokeh.documents[0].all_models].find((m) => m.label == "Your own loss").value = "TPR+TNR"
            play.click()
        }"""
    )
    tab.until("model('curves').data.tpr_2_validation.length > 3")


def test_a_typed_formula_joins_and_a_bad_one_is_pointed_at(open_app, url):
    tab = open_app(url + "?data.source=glass")
    tab.sees("Positive validation rows")
    box = tab.page.get_by_label("Your own loss")
    box.fill("sqrt(TPR*TRN)")
    box.press("Enter")
    tab.sees("Unknown name TRN")
    box.fill("5*FN+FP")
    box.press("Enter")
    expect(tab.page.get_by_role("heading", name="5*FN+FP")).to_be_visible()
    tab.press("Play")
    tab.until("model('curves').data.tpr_2_validation.at(-1) > 0.6")


def test_the_error_ratio_figures_are_drawn_on_arrival(open_app, url):
    tab = open_app(url)
    tab.go("Error ratio")
    tab.sees(f"0.25 → {ie.error_ratio(minority=50).iloc[-1]:.2g} with 50")
    tab.sees("five times as much")
    tab.choose("Optimiser", "Adam")
    tab.until("[...Bokeh.documents[0].all_models].some((m) => m.text == '3.3  Plain cross-entropy, Adam')")


def test_clicking_a_point_adds_it_and_the_scores_are_pythons(open_app, url):
    pool = ie.train_pool("german_credit", "paper", samplings=["none", "undersampling"])
    tab, front = open_app(url + POOL), pool.select("PB")
    tab.sees(f"Your ensemble of {len(pool.select().members)}")
    tab.press("PB")
    expect(g_mean(tab)).to_have_text(f"{front.validation['g_mean']:.3f}")

    name = tab.lone_member()
    edited = pool.select(set(front.members) ^ {name})
    tab.page.mouse.click(*tab.place_of(name))
    tab.sees(f"Your ensemble of {len(edited.members)}: picked on these rows")
    expect(g_mean(tab)).to_have_text(f"{edited.validation['g_mean']:.3f}")
    assert tab.value("model('own').data.fnr[0]") == pytest.approx(edited.validation["fnr"])

    box = tab.page.locator(f"input[value='{name}']")
    box.focus()
    tab.page.keyboard.press("Space")
    tab.sees(f"Your ensemble of {len(front.members)}:")
    expect(box).to_be_checked(checked=name in front.members)

    assert not tab.page.get_by_text("TEST scores:").count()
    tab.page.get_by_label("Show test scores").click()
    tab.sees("TEST scores")
    expect(g_mean(tab)).to_have_text(f"{front.test['g_mean']:.3f}")


def test_an_empty_tb_says_so_and_the_threshold_can_be_moved(open_app, url):
    tab = open_app(url + POOL + "&ensembles.rule=TB&ensembles.t=0.1")
    tab.sees("The smallest t that works is")
    tab.press("FS")
    tab.sees("Your ensemble of 28")
    tab.go("Decide")
    tab.page.get_by_role("slider").first.press("Home")
    tab.sees("Of 750 flagged")


def test_cancel_keeps_the_finished_members(open_app, url):
    tab = open_app(url + "?page=ensembles&data.source=credit_card_default")
    tab.sees("Auto so far")
    tab.press("Cancel")
    tab.sees("Your ensemble of")
    tab.sees("Train the pool")
    tab.sees(f"""Only {tab.value("model('members').data.name.length")} of""")


def test_new_rows_come_back_scored_as_the_copied_script_scores_them(open_app, url, tmp_path):
    rows = pd.read_csv(sample_path("german_credit")).head(20).drop(columns="class").assign(note="=1+1")
    rows.drop(columns="age").to_csv(tmp_path / "short.csv", index=False)
    rows.to_csv(tmp_path / "new.csv", index=False)
    tab = open_app(url + POOL)
    tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.go("Decide")
    tab.sees("ie.load(")
    tab.upload("Upload new rows", tmp_path / "short.csv")
    tab.sees('lack these columns of the training data: "age"')
    tab.upload("Upload new rows", tmp_path / "new.csv")
    tab.sees("20 rows are scored")
    scored = pd.read_csv(io.BytesIO(tab.download("Download scores")))
    tab.press("Copy as Python")
    exec(tab.page.evaluate("navigator.clipboard.readText()"), names := {})
    np.testing.assert_allclose(scored["probability"], names["model"].predict_proba(rows.iloc[:, :-1])[:, 1], atol=1e-6)
    assert set(scored["note"]) == {"'=1+1"}


def test_the_compare_page_sweeps_and_compares(open_app, url):
    tab = open_app(url + "?page=compare&sweep.source=abalone_19&sweep.loss=adjusted_g_mean&sweep.seeds=2")
    tab.sees("Adjusted G-mean loss")
    tab.until("[...Bokeh.documents[0].all_models].filter((m) => m.text == '1 : 100').length == 3")
    tab.press("Methods")
    tab.sees("Over 6 datasets")
    runs = pd.read_csv(io.BytesIO(tab.download("Every run as CSV")))
    assert len(runs) == 6 * 8 * 3
    tab.choose("Metric", "F1")
    tab.sees("Press Run")


def test_an_upload_is_read_questioned_and_kept_as_text_on_every_page(open_app, url, tmp_path):
    rng = np.random.default_rng(0)
    label = np.where(rng.random(300) < 0.2, NASTY, rng.choice(["a", "b"], 300))
    frame = pd.DataFrame({"ID": range(300), "kind": label, NASTY: rng.normal(size=300), "w": rng.normal(size=300)})
    frame.assign(leak=(label == NASTY) + rng.normal(0, 0.01, 300)).to_csv(tmp_path / "<b>.csv", sep=";", index=False)
    (tmp_path / "empty.csv").touch()
    tab = open_app(url + '?page=data&ensembles.learners=["logistic_regression"]')
    tab.upload("Upload a file", tmp_path / "<b>.csv")
    tab.sees("Which column is the target?")
    tab.choose("Target column", "kind")
    tab.sees("has 3 values")
    tab.choose("Positive class", "<img")
    tab.page.mouse.click(900, 30)  # closes the menu
    expect(tab.page.locator("#dataset")).to_have_text("<b>.csv")
    tab.sees('Column "ID" identifies the rows')
    tab.sees('Leaks: "leak" (left out)')
    tab.sees("300 rows, 2 features")
    tab.sees(NASTY)

    tab.upload("Upload a file", tmp_path / "empty.csv")
    tab.sees("is empty")
    tab.sees("300 rows, 2 features")
    tab.go("Train")
    tab.until(f"[...Bokeh.documents[0].all_models].some((m) => m.type == 'PlainText' && m.text == {NASTY!r})")
    tab.go("Decide")
    tab.sees("ie.load(")
    assert not tab.page.locator("img[src=x]").count()


def test_the_address_bar_and_a_settings_file_restore_the_view(open_app, url, tmp_path):
    tab = open_app(url)
    tab.page.get_by_label("G-mean loss", exact=True).click()
    tab.go("Data")
    tab.choose("Dataset", "Moons")
    tab.page.wait_for_url("**data.source=moons**")
    tab.page.reload()
    expect(tab.page.locator("#dataset")).to_have_text("Moons")
    tab.press("Report and settings")
    (tmp_path / "saved.json").write_bytes(saved := tab.download("Save settings"))
    assert json.loads(saved)["train"]["losses"][-1] == "g_mean"

    fresh = open_app(url)
    fresh.press("Report and settings")
    fresh.upload("Load settings", tmp_path / "saved.json")
    expect(fresh.page.locator("#dataset")).to_have_text("Moons")
    fresh.go("Train")
    expect(fresh.page.get_by_role("heading", name="G-mean loss")).to_be_visible()


def test_back_and_forward_move_the_app_with_the_address(open_app, url):
    tab = open_app(url)
    tab.go("Data")
    tab.page.wait_for_url("**page=data")
    tab.choose("Dataset", "Moons")
    tab.page.wait_for_url("**moons**")
    for move, dataset, sign in (
        (tab.page.go_back, "Two Gaussians", "Findings"),
        (tab.page.go_back, "Two Gaussians", "Press Play"),
        (tab.page.go_forward, "Two Gaussians", "Findings"),
        (tab.page.go_forward, "Moons", "Findings"),
    ):
        move()
        tab.sees(sign)
        expect(tab.page.locator("#dataset")).to_have_text(dataset)


def test_an_oversized_upload_is_refused_in_words(open_app, url, tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(700_000_000)
    tab = open_app(url + "?page=data")
    tab.upload("Upload a file", tmp_path / "big.csv")
    tab.sees("could not be uploaded. The limit is 600 MB")
    tab.faults[:] = [fault for fault in tab.faults if "exceeds" not in fault]  # the widget also logs its refusal


def test_a_link_cannot_name_a_path(open_app, url):
    tab = open_app(f"{url}?data.source={sample_path('glass')}")
    tab.sees("The link was not followed")
    expect(tab.page.locator("#dataset")).to_have_text("Two Gaussians")


def test_the_report_holds_the_users_own_selection(open_app, url):
    tab = open_app(url + POOL + '&ensembles.rule=FS&ensembles.picks=["adaboost%2Bnone","bagging%2Bundersampling"]')
    tab.sees("Your ensemble of 2")
    tab.press("Report and settings")
    report = tab.download("Report of what you ran").decode()
    assert "Members: AdaBoost (50%); Bagging + undersampling (50%)." in report
    assert "<h2>Remedies side by side" not in report


def test_the_figures_text_follows_the_switch_to_dark_mode(open_app, url):
    tab = open_app(url)
    ink = "parseInt([...Bokeh.documents[0].all_models].findLast((m) => m.type == 'Title').text_color.slice(1, 3), 16)"
    tab.until(f"{ink} < 80")
    tab.page.get_by_label("Toggle theme").click()
    tab.until(f"{ink} > 180")
    tab.go("Error ratio")
    tab.sees("five times as much")
    assert tab.value(ink) > 180
