"""From a pool to a decision and a model, in Chromium."""

import io

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import imbalance_explorer as ie
from imbalance_explorer.data.samples import sample_path
from tests.tables import customers, saved

LEARNERS = ["boosted_6", "quantiles", "splines_balanced"]
SETTINGS = "data.source=german_credit&ensembles.learners=" + str(LEARNERS).replace("'", '"')
COSTS = {"miss_cost": "60% * credit_amount", "alarm_cost": "0.08 * credit_amount"}


@pytest.fixture(scope="module")
def pool():
    return ie.train_pool("german_credit", LEARNERS)


def worth(tab):
    return tab.page.locator("#worth")


def test_costs_capacity_and_the_cut_give_pythons_figures(open_app, url, pool):
    tab = open_app(f"{url}?page=decide&{SETTINGS}")
    expect(worth(tab)).to_have_text(pool.select().validation.worth)
    tab.sees("a miss costs as much as")
    tab.sees("Best single column")
    tab.type("A miss costs", "60% * credit_amont")
    tab.sees("Give this cost too")
    tab.type("A false alarm costs", COSTS["alarm_cost"])
    tab.sees('Did you mean "credit_amount"?')
    tab.type("A miss costs", COSTS["miss_cost"])
    expect(worth(tab)).to_have_text(pool.select(**COSTS).validation.worth)
    tab.never_sees("Did you mean")
    tab.sees("Best single cut-off")
    tab.choose("Where to cut", "By review capacity")
    tab.type("Share of rows that", "300 of 2,500")
    expect(worth(tab)).to_have_text(expected := pool.select(**COSTS, flag_rate=0.12).validation.worth)
    tab.page.wait_for_url("**flag_rate=0.12**")
    tab.page.reload()
    expect(worth(tab)).to_have_text(expected)
    tab.page.get_by_role("slider").first.fill("0.25")
    tab.sees("A row is flagged from a probability of 25%")
    tab.go("Ensembles")
    expect(tab.page.get_by_role("columnheader", name="Saving").locator("visible=true")).to_be_visible()


def test_segments_drivers_and_reworded_classes(open_app, url, pool):
    tab, chosen = open_app(f"{url}?page=decide&{SETTINGS}"), pool.select()
    expect(tab.page.locator(".bars span").first).to_have_text(chosen.importance().index[0])
    tab.choose("Results by", "housing")
    value, row = next(chosen.validation.by("housing").iterrows())
    expect(tab.page.get_by_role("row", name=f"{value}").filter(has_text=f"{row['rows']:,}")).to_contain_text(
        f"{row['tpr']:.0%}"
    )
    tab.press("Reword the classes")
    tab.type("Call the class to find", "default")
    expect(worth(tab)).to_have_text(chosen.validation.worth.replace("bad credit", "default"))
    tab.press("Detailed scores")
    tab.sees(f"has a Brier score of {chosen.validation.constant_brier:.3f}")


def test_dated_rows_are_guessed_shown_by_period_and_can_be_declined(open_app, url):
    tab = open_app(f'{url}?page=decide&data.source=flights&ensembles.learners=["quantiles"]')
    tab.sees("Period by period")
    tab.sees("(guessed)")
    tab.go("Data")
    expect(tab.page.locator("#how")).to_contain_text("latest")
    tab.press("Use no time")
    expect(tab.page.locator("#how")).to_contain_text("random")
    tab.page.wait_for_url("**data.no_time=true**")
    tab.choose("Time", "Guess")
    expect(tab.page.locator("#how")).to_contain_text("latest")


def test_weights_are_shown_and_kept_through_a_click_and_one_control_gives_the_papers_pool(open_app, url, pool):
    tab, auto = open_app(f"{url}?page=ensembles&{SETTINGS}"), pool.select()
    name = auto.weights.idxmin()
    rest = pool.select([other for other in auto.members if other != name], weighted=True)
    for chosen, title in (auto, "cross-fitted"), (rest, "picked on these rows"), (auto, "cross-fitted"):
        tab.sees(f"Your ensemble of {len(chosen.members)}: {title}")
        expect(tab.page.locator("[data-metric=g_mean]").first).to_have_text(f"{chosen.validation['g_mean']:.3f}")
        expect(tab.page.locator(f"[data-weight='{chosen.weights.idxmax()}']")).to_have_text(
            f"{chosen.weights.max():.0%}"
        )
        assert tab.value("[...model('picked').data.weight]") == pytest.approx(chosen.weights.tolist())
        tab.page.locator(f"input[value='{name}']").click()
    tab.press("The paper's 70")
    tab.until("model('members').data.name.length == 70")


def test_a_downloaded_model_scores_in_another_visit_and_warns_of_changed_rows(open_app, url, pool, tmp_path):
    rows = pd.read_csv(sample_path("german_credit")).head(200).drop(columns="class")
    tab = open_app(f"{url}?page=decide&{SETTINGS}")
    tab.sees("ie.load(")
    (tmp_path / "model.iem").write_bytes(tab.download("Download the model"))
    (tmp_path / "damaged.iem").write_bytes((tmp_path / "model.iem").read_bytes()[:500])

    other = open_app(f'{url}?page=decide&ensembles.learners=["quantiles"]')
    other.upload("Use a saved model", tmp_path / "damaged.iem")
    expect(other.page.get_by_role("alert").filter(has_text="model")).to_be_visible()
    other.upload("Use a saved model", tmp_path / "model.iem")
    other.sees("Your saved model scores the rows")
    other.upload("Upload new rows", saved(rows, tmp_path / "new.csv"))
    other.sees("200 rows are scored")
    scored = pd.read_csv(io.BytesIO(other.download("Download scores")))
    np.testing.assert_allclose(scored["probability"], pool.select().score_rows(rows)["probability"], atol=1e-6)
    assert all(reason.split(" = ")[0] in rows for reason in scored["reason_1"])
    other.never_sees("may not hold")
    other.upload("Upload new rows", saved(rows.assign(duration=rows["duration"] * 30), tmp_path / "days.csv"))
    other.sees("may not hold")
    other.upload("Upload new rows", saved(rows.assign(housing="tent"), tmp_path / "tents.csv"))
    other.sees("Score anyway")
    other.never_sees("Download scores")
    other.press("Score anyway")
    other.sees("Download scores")


def test_a_guess_about_the_file_can_be_overruled(open_app, url, tmp_path):
    days = np.random.default_rng(0).integers(1, 13, (400, 2))
    frame = customers().drop(columns="sex").assign(joined=[f"{a:02}/{b:02}/2020" for a, b in days])
    frame.loc[0, "joined"] = "02/03/2020"
    tab = open_app(url + "?page=data")
    tab.never_sees("Date order")
    tab.upload("Upload a file", saved(frame[["joined", "age", "spend", "churn"]], tmp_path / "dated.csv"))
    tab.sees("can be read in two ways")
    tab.press("Read it with the")
    tab.never_sees("can be read in two ways")
    for order, day in ("with the day first", "2020-03-02"), ("with the month first", "2020-02-03"):
        tab.page.get_by_role("combobox", name="Date order").click()
        tab.page.get_by_role("menuitem", name=order, exact=True).click()
        expect(tab.page.get_by_role("row").nth(1)).to_contain_text(day)
