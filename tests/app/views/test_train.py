"""The Train page in Chromium."""

import pytest
from playwright.sync_api import expect

import imbalance_explorer as ie

OPENING = ie.synthetic("gaussians", 3000, 20, 1.5)
EPOCH = "model('curves').data.epoch.at(-1)"
SMOTE = '?train.speed=full&train.losses=["cross_entropy","smote"]'


def played(tab):
    tab.until("model('curves')")
    tab.press("Play")
    tab.until(f"{EPOCH} == 300")
    return tab


def slow_down(tab, times):
    tab.page.context.new_cdp_session(tab.page).send("Emulation.setCPUThrottlingRate", {"rate": times})


def place(tab, across, up):
    """Where these shares of the first surface's sides are on the screen."""
    return tab.value(
        f"""(() => {{
            const view = Bokeh.index.find_one(model("surface_0")), box = view.canvas_view.el.getBoundingClientRect()
            const frame = view.frame.bbox
            return [box.x + frame.left + {across} * frame.width, box.y + frame.bottom - {up} * frame.height]
        }})()"""
    )


def figure(tab, name, panel=0):
    return tab.page.locator(f"[data-figure='{name}']").locator("visible=true").nth(panel)


def test_play_comes_back_after_each_run_at_full_speed_in_a_slow_browser(open_app, url):
    tab = played(open_app(url + "?train.speed=full"))
    slow_down(tab, 4)
    for _ in range(12):
        tab.value("(model('curves').data.epoch.fill(0), 0)")
        tab.press("Play")
        tab.until(f"{EPOCH} == 300")
        expect(tab.page.get_by_role("button", name="Play")).to_be_visible()


def test_a_browser_that_has_fallen_behind_is_sent_only_the_latest_frame(open_app, url):
    tab = open_app(url + "?train.speed=slow&train.epochs=20000")
    tab.until("model('curves')")
    tab.press("Play")
    tab.until(f"{EPOCH} > 0")
    frames = tab.value(
        """new Promise((done) => {
            let frames = 0
            model("pictures").properties.data.change.connect(() => frames++)
            for (const end = performance.now() + 4000; performance.now() < end; );
            const buttons = Bokeh.index.find_one([...Bokeh.documents[0].all_models].find((m) => m.data?.playing))
            buttons.shadow_el.querySelector("button").click()
            buttons.model.data.properties.playing.change.connect(() => done(frames))
        })"""
    )
    assert frames <= 4  # the server has made up to a hundred meanwhile


def test_step_stops_at_the_last_epoch(open_app, url):
    tab = open_app(url + "?train.epochs=2")
    tab.sees("Epoch 0 of 2")
    tab.page.get_by_role("button", name="Step").evaluate("(step) => { for (let i = 0; i < 5; i++) step.click() }")
    expect(tab.page.get_by_role("button", name="Step")).to_be_disabled()
    tab.until(f"{EPOCH} == 2")
    tab.sees("Epoch 2 of 2")


def test_the_ratio_slider_takes_the_same_value_again_on_other_data(open_app, url):
    tab = open_app(url)
    for shape in "Moons", "Noisy labels":
        tab.sees("Training: 95 positive")
        tab.page.get_by_role("slider").first.press("End")
        tab.sees("Training: 19 positive")
        tab.go("Data")
        tab.choose("Dataset", shape)
        expect(tab.page.locator("#dataset")).to_have_text(shape)
        tab.go("Train")


def test_remedies_are_ticked_in_both_lists_and_show_their_work(open_app, url):
    tab = open_app(url)
    tab.page.get_by_label("Undersampling").click()
    tab.until("model('removed_2').data.x.length == 1810")
    tab.press("More remedies")
    tab.page.get_by_label("SMOTE + Tomek links").click()
    tab.until("model('made_up_3').data.x.length > 1000")
    tab.sees("Made up")
    tab.page.get_by_label("Weighted cross-entropy").click()
    expect(tab.page.get_by_role("heading", name="Weighted cross-entropy")).to_have_count(0)
    tab.until("model('removed_1').data.x.length == 1810")


def test_the_threshold_moves_the_boundary_and_the_matrices_without_training(open_app, url):
    tab = played(open_app(url + SMOTE))
    flagged = "model('pictures').data[0][0].filter((level) => level >= 128).length"
    before = tab.value(flagged)
    tab.page.get_by_role("slider").nth(1).press("Home")
    tpr = ie.remedies(OPENING, "none", threshold=0.01).table["tpr"].item()
    expect(tab.page.get_by_title("Found (TP)").first).to_have_text(str(round(48 * tpr)))
    tab.until(f"{flagged} > 2 * {before}")
    assert tab.value("model('curves').data.tpr_0_validation.at(-1)") == pytest.approx(tpr)
    tab.sees("Epoch 300 of 300")


def test_the_price_is_python_s_raw_and_recalibrated(open_app, url):
    tab = open_app(url + SMOTE)
    tab.press("Price")
    for recalibrate in False, True:
        brier = ie.remedies(OPENING, "smote", recalibrate=recalibrate).table["brier"].item()
        expect(figure(tab, "Brier score", 1)).to_have_text(f"{brier:.3f}")
        tab.page.get_by_label("Recalibrate").click()
    tab.sees("True probability")


def test_rarity_leaves_roc_alone_raises_accuracy_and_sinks_precision(open_app, url):
    tab = played(open_app(url + "?train.speed=full&train.threshold=0.15"))
    tab.press("Rarity")

    def figures():
        return [float(figure(tab, name).inner_text().strip("%")) for name in ("ROC AUC", "Accuracy", "Precision")]

    auc, accuracy, precision = figures()
    tab.page.get_by_role("slider").locator("visible=true").last.press("End")
    tab.sees("flagging none: 99.9%")
    rare = figures()
    assert rare[0] == auc and rare[1] > accuracy + 10 and rare[2] < precision / 20
    assert sum(path.get_attribute("d").count("M") for path in tab.page.locator("path[data-kind]").all()) == 1000


def test_points_are_added_and_erased_by_hand_and_survive_a_reload(open_app, url):
    tab = open_app(url + SMOTE)
    tab.until("model('surface_0')")
    tab.page.mouse.click(*place(tab, 0.5, 0.5))  # no pen is in hand yet
    tab.press("Edit points")
    tab.sees("Click or drag")
    tab.page.mouse.click(*place(tab, 0.105, 0.105))
    tab.sees("Training: 96 positive, 1,905 negative")
    tab.until("[...model('made_up_1').data.x].filter((x) => x < -2.6).length > 2")
    tab.press("Erase negatives")
    expect(tab.page.get_by_role("button", name="Erase negatives")).to_have_attribute("aria-pressed", "true")
    tab.page.mouse.move(*place(tab, 0.3, 0.5))
    tab.page.mouse.down()
    tab.page.mouse.move(*place(tab, 0.7, 0.5), steps=15)
    tab.page.mouse.up()
    tab.until("model('negative_0').data.x.length < 1600 && /o\\d{4}/.test(location.search)")
    left = tab.value("model('negative_0').data.x.length")
    tab.press("Undo")
    tab.sees("Training: 96 positive, 1,905 negative")
    tab.until("!/o\\d{4}/.test(location.search)")
    tab.page.go_back()
    tab.until("/o\\d{4}/.test(location.search)")
    tab.page.reload()
    tab.sees(f"Training: 96 positive, {left:,} negative")
    tab.sees("Validation: 48 positive, 952 negative")


def test_two_quick_clicks_add_two_points(open_app, url):
    tab = open_app(url)
    tab.until("model('surface_0')")
    tab.press("Edit points")
    tab.sees("Click or drag")
    tab.page.mouse.dblclick(*place(tab, 0.2, 0.2))
    tab.sees("Training: 97 positive")


def test_real_data_gets_a_surface_over_any_two_features(open_app, url):
    tab = played(open_app(url + "?data.source=german_credit&train.speed=full"))
    tab.press("Two features")
    labels = "['below', 'left'].map((side) => model('surface_0')[side][0].axis_label.text).join()"
    tab.until(f"{labels} == 'checking_status,duration'")
    tab.choose("Up", "credit_amount")
    tab.until(f"{labels} == 'checking_status,credit_amount'")
    tab.choose("Across", "credit_amount")
    tab.until(f"{labels} == 'credit_amount,checking_status'")
    tab.press("Two features")
    tab.sees("Positive validation rows")
    tab.sees("Epoch 300 of 300")


def test_a_run_that_ends_with_one_class_says_so_and_why(open_app, url):
    tab = played(open_app(url + "?train.formula=TPR&train.speed=full"))
    tab.sees('TPR calls every training row "positive". That answer already gives the formula its best value.')


def test_a_lesson_asks_first_and_then_answers_from_the_run(open_app, url):
    tab = open_app(url + "?data.source=glass&train.speed=full")
    tab.press("Lessons")
    tab.sees("Lesson 1 of 8")
    expect(tab.page.locator("#dataset")).to_have_text("Two Gaussians")
    tab.press("Half or more")
    found = round(48 * ie.remedies(OPENING, "none").table["tpr"].item())
    tab.sees(f"Not quite: the run says “Fewer than half”. It finds {found} of 48")
    tab.press("Next")
    tab.until("location.search.includes('lesson=2')")
    other = open_app(tab.page.url)
    other.press("far more false alarms")
    other.sees("Right: ")
    other.press("Leave")
    other.sees("Press Play.")
