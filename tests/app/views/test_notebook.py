"""The app in JupyterLab, and inside a served layout."""

import pytest
from bokeh.models import Plot
from playwright.sync_api import expect

import imbalance_explorer as ie
from tests.browser import app_server
from tests.jupyter import jupyterlab, run_cell

EPOCH = "model('curves').data.epoch.at(-1)"


def output(tab, index):
    return tab.page.locator(".jp-CodeCell").nth(index).locator(".jp-OutputArea")


def test_the_app_works_in_jupyterlab(open_tab, tmp_path):
    cells = [
        """import imbalance_explorer as ie
data = ie.load("vehicle")
app = ie.explore(data.X.assign(van=data.y), target="van")
app.train.param.update(speed="slow", epochs=20_000)
app.ensembles.param.update(learners=["logistic_regression", "extra_trees"], samplings=["none", "smote"], rule="FS")
app""",
        "app.train.hidden = 7",
        "app.report('report.html')\nprint('members', sorted(app.estimator().members_))",
        "app",
    ]
    with jupyterlab(tmp_path, cells) as url:
        tab = open_tab(url, width=1400, height=1800)
        run_cell(tab, 0)
        tab.until(f"{EPOCH} === 0")
        tab.press("Play")
        tab.until(f"{EPOCH} > 3")
        tab.until(f"{EPOCH} > {tab.value(EPOCH) + 20}")
        tab.press("Pause")
        expect(output(tab, 0).get_by_role("button", name="Play")).to_be_visible()

        run_cell(tab, 1)
        tab.sees("Hidden units: 7")
        tab.until(f"{EPOCH} === 0")

        tab.go("Ensembles")
        tab.sees("Your ensemble of 4")
        members, clicked = tab.value("model('members').data.name"), tab.lone_member()
        tab.page.mouse.click(*tab.place_of(clicked))
        tab.sees("Your ensemble of 3")
        members.remove(clicked)
        tab.page.locator(f"input[value='{members.pop()}']").click()
        tab.until("model('picked').data.fnr.length === 2")
        run_cell(tab, 2)
        expect(output(tab, 2)).to_contain_text(f"members {sorted(members)}")
        assert "The decision." in (tmp_path / "report.html").read_text("utf-8")

        run_cell(tab, 3)
        expect(output(tab, 0)).to_contain_text("moved to a later output")
        output(tab, 3).locator(f"input[value='{clicked}']").click()
        tab.sees("Your ensemble of 3")
        tab.page.goto("about:blank")  # or it would complain when the server stops


def test_one_page_and_figures_work_after_the_users_own_extension(open_tab, tmp_path):
    cells = [
        "import panel as pn\npn.extension()",
        "import imbalance_explorer as ie\napp = ie.explore('glass', page='train')\napp",
        "app.train.play()\napp.wait();",
        "app.train.metric = 'f1'",
        """import asyncio
await asyncio.sleep(1)
owners = [task.get_coro().cr_frame.f_locals.get("self") for task in asyncio.all_tasks()]
print("tickers", sum("Shell.pump" in repr(getattr(owner, "callback", "")) for owner in owners))""",
        "ie.show(ie.figures.training(ie.synthetic('moons')))",
    ]
    with jupyterlab(tmp_path, cells) as url:
        tab = open_tab(url, width=1400, height=2400)
        with tab.page.expect_console_message(lambda message: "panel.min.js" in message.text):
            run_cell(tab, 0)
        run_cell(tab, 4)
        expect(output(tab, 4)).to_contain_text("tickers 0")
        tab.faults.clear()  # a plain extension asks for its CDN, and the tab has refused it
        run_cell(tab, 1)
        tab.sees("Hidden units")
        for index in 1, 2:
            run_cell(tab, index)
        tab.until("Bokeh.documents.some((d) => d.get_model_by_name('curves')?.data.epoch.at(-1) === 300)")
        expect(output(tab, 1).get_by_role("tab")).to_have_count(0)
        run_cell(tab, 3)
        tab.until("Bokeh.documents.some((d) => [...d.all_models].some((m) => m.text === 'F1'))")
        run_cell(tab, 4)
        expect(output(tab, 4)).to_contain_text("tickers 0")
        run_cell(tab, 5)
        expect(output(tab, 5).get_by_role("heading", name="Weighted cross-entropy")).to_be_visible()
        tab.page.goto("about:blank")


def test_the_app_works_in_a_served_layout(open_tab, tmp_path):
    script = tmp_path / "mine.py"
    script.write_text(
        "import panel as pn\nimport imbalance_explorer as ie\n"
        "pn.Column('# Mine', ie.explore('glass'), sizing_mode='stretch_width').servable()"
    )
    with app_server(script=script) as server:
        tab = open_tab(server.url)
        tab.until(f"{EPOCH} === 0")
        tab.press("Play")
        tab.until(f"{EPOCH} > 20")
        tab.go("Error ratio")
        tab.sees("R from start to end")
        tab.page.goto("about:blank")


def test_the_estimator_is_the_ensemble_that_was_picked():
    app = ie.explore("glass", page="ensembles")
    app.ensembles.param.update(learners=["logistic_regression"], samplings=["none", "smote"], rule="FS")
    dropped, kept = app.wait().ensembles.chosen.members
    app.ensembles.toggle(dropped)
    assert app.estimator().members_ == [kept]


def test_an_unknown_page_is_refused_with_the_known_ones():
    with pytest.raises(ValueError, match="train, error_ratio"):
        ie.explore(page="training")


def test_results_display_as_tables_and_every_figure_draws():
    data, figures = ie.load("glass"), ie.figures
    pool = ie.train_pool(data, ["logistic_regression"], n_jobs=1)
    chosen, study = pool.select("PB"), ie.compare(["glass"], n_jobs=1)
    assert all("<table" in result._repr_html_() for result in (data, pool, chosen, study))
    plots_in = [
        (figures.dataset(data), 0),
        (figures.training(data, "f1", epochs=5), 6),
        (figures.remedies(ie.remedies(data, epochs=5)), 12),
        (figures.rarity(ie.remedies(data, epochs=5), 50, "smote"), 3),
        (figures.gains(chosen.test), 0),
        (figures.drivers(chosen), 0),
        (figures.error_ratio([5]), 7),
        (figures.plane(pool, chosen), 1),
        (figures.rules(pool, chosen), 0),
        (figures.scores(chosen.test), 3),
        (figures.sweep(ie.sweep(data, ratios=[1, 2], seeds=1, epochs=10, n_jobs=1)), 3),
        (figures.comparison(study), 2),
    ]
    for made, count in plots_in:
        assert len(list(ie.show(made).get_root().select({"type": Plot}))) == count


def test_shown_text_stays_text():
    assert ie.show("<img src=x>")[0].html == "&lt;img src=x&gt;"
