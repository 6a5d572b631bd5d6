"""The app never loses work, in Chromium."""

import io
from contextlib import closing

import pandas as pd
import pytest
from playwright.sync_api import expect

from imbalance_explorer.data.samples import sample_path
from tests.browser import Relay, app_server, logged_errors
from tests.tables import customers, saved

SMALL = 'ensembles.learners=["logistic_regression"]&ensembles.samplings=["none","smote","undersampling"]'


def with_own_file(tab, tmp_path):
    tab.upload("Upload a file", saved(customers(), tmp_path / "good.csv"))
    tab.sees("The first rows of good.csv")
    tab.choose("Target column", "churn")
    tab.sees('Target: "churn"')
    tab.tick("Columns to drop", "age")
    tab.sees("400 rows, 4 features")
    return tab


def test_a_file_with_one_class_leaves_the_good_table_and_its_choices(open_app, url, tmp_path):
    tab = with_own_file(open_app(url + "?page=data"), tmp_path)
    tab.upload("Upload a file", saved(customers(300).assign(churn="no"), tmp_path / "bad.csv"))
    tab.sees('"churn" has only one class')
    tab.sees("The first rows of good.csv")
    tab.sees("400 rows, 4 features")
    tab.press("Open “bad.csv” with another target")
    tab.sees("The first rows of bad.csv")
    tab.upload("Upload a file", tmp_path / "good.csv")
    tab.sees('400 rows, 4 features. Target: "churn"')


def test_a_file_that_asks_a_question_can_be_given_up(open_app, url, tmp_path):
    tab = with_own_file(open_app(url + "?page=data"), tmp_path)
    kinds = pd.DataFrame({"size": range(0, 900, 3), "class": ["CYT", "NUC", "MIT"] * 100}).assign(
        w=customers(300)["spend"]
    )
    tab.upload("Upload a file", saved(kinds[["size", "w", "class"]], tmp_path / "kinds.csv"))
    tab.sees("has 3 values")
    tab.press("Go back to “good.csv”")
    tab.sees('400 rows, 4 features. Target: "churn"')
    tab.upload("Upload a file", tmp_path / "kinds.csv")
    tab.sees("has 3 values")
    tab.tick("Positive class", "MIT (100)")  # with no need to name the target first
    tab.sees("Positive: 100 “MIT”")


def test_choices_come_back_with_their_table(open_app, url, tmp_path):
    tab = with_own_file(open_app(url + "?page=data"), tmp_path)
    tab.choose("Groups", "region")
    tab.sees('Groups: "region"')
    tab.choose("Dataset", "Glass")
    tab.sees("214 rows, 9 features")
    tab.choose("Dataset", "Your own file")
    tab.sees('400 rows, 3 features. Target: "churn"')
    tab.sees('Groups: "region"')


def test_a_link_s_choices_do_not_refuse_another_file(open_app, url, tmp_path):
    tab = with_own_file(open_app(url + "?page=data"), tmp_path)
    tab.page.wait_for_url("**data.drop=**")
    tab.page.reload()
    tab.sees("Upload your file")
    tab.until("Bokeh.documents[0].is_idle")
    tab.upload("Upload a file", sample_path("glass"))
    tab.sees("214 rows, 9 features")
    tab.sees('"age", so the choices about that are set aside')


def test_a_dropped_column_can_become_the_target(open_app, url, tmp_path):
    tab = with_own_file(open_app(url + "?page=data"), tmp_path)
    tab.tick("Columns to drop", "sex")
    tab.sees("400 rows, 3 features")
    tab.choose("Target column", "sex")
    tab.sees('400 rows, 4 features. Target: "sex"')


def test_new_rows_survive_a_change_while_they_are_scored_and_errors_do_not(open_app, url, tmp_path):
    rows = pd.read_csv(sample_path("glass")).head(20)
    tab = open_app(f"{url}?page=decide&data.source=glass&{SMALL}")
    tab.sees("ie.load(")
    tab.upload("Upload new rows", saved(rows.drop(columns="Na"), tmp_path / "short.csv"))
    tab.sees("lack these columns")
    tab.upload("Upload new rows", saved(rows, tmp_path / "new.csv"))
    tab.page.get_by_role("slider").first.press("Home")
    tab.sees("100% of the")
    tab.sees("20 rows are scored")
    tab.never_sees("lack these columns")
    assert set(pd.read_csv(io.BytesIO(tab.download("Download scores")))["label"]) == {"positive"}


def test_hand_picked_members_outlive_their_sampling(open_app, url):
    picks = 'ensembles.picks=["logistic_regression%2Bsmote","logistic_regression%2Bnone"]'
    tab = open_app(f"{url}?page=ensembles&data.source=glass&{SMALL}&{picks}")
    tab.sees("Your ensemble of 2")
    tab.press("Learners and samplings")
    tab.page.get_by_label("SMOTE", exact=True).click()
    tab.sees("Kept because you picked them, though no longer ticked: Logistic regression + SMOTE")
    tab.sees("Your ensemble of 2")


@pytest.fixture
def relay():
    with closing(Relay()) as line:
        yield line


def test_a_short_drop_keeps_the_upload_and_the_pool_and_a_lost_session_offers_a_reload(open_app, relay, tmp_path):
    origin = f"--allow-websocket-origin=localhost:{relay.port}"
    with app_server(origin) as server:
        relay.target = server.port
        tab = with_own_file(open_app(f"http://localhost:{relay.port}/explorer?page=data&{SMALL}"), tmp_path)
        tab.go("Ensembles")
        tab.sees("Your ensemble of")
        tab.page.get_by_label("Show test scores").click()  # a new pool would switch this off
        tab.sees("TEST scores")
        relay.cut()
        tab.sees("The connection to the server is lost")
        with tab.page.expect_navigation(url="**resume=**"):
            relay.is_cut = False
        tab.sees("TEST scores")
        expect(tab.page.locator("#dataset")).to_have_text("good.csv")
        tab.until("Bokeh.documents[0].is_idle && !location.search.includes('resume')")
        tab.press("FS")
        tab.sees("Your ensemble of 3")
        tab.go("Train")
        tab.press("Play")
        tab.until("model('curves').data.epoch.at(-1) > 5 && !location.search.includes('page=')")
        assert logged_errors(server) == []
        relay.cut()
    with app_server(origin) as server:
        relay.target, relay.is_cut = server.port, False
        tab.sees("The server no longer has this session")
        tab.press("Reload")
        tab.sees("Upload your file")
        assert "ensembles.rule=FS" in tab.page.url
        tab.page.goto("about:blank")
    tab.faults[:] = [fault for fault in tab.faults if not any(word in fault for word in ("ERR_", "not connected"))]
