"""The app and the report in Chromium. The browser shares the two cores with the server."""

import asyncio
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from benchmarks.from_command_line import COMMAND
from benchmarks.measure import line, made_up_table, seconds
from imbalance_explorer.app.state.app import AppState
from tests.browser import MODEL, Tab, app_server, chromium, free_port, running
from tests.visitor import Visitor, a_class, a_queue

EPOCH = "model('curves').data.epoch.at(-1)"
# From the next release of the mouse to the first frame that is drawn after `value` has changed.
STOPWATCH = """(() => { window.lap = new Promise((done) => addEventListener("pointerup", (event) => {
    const before = VALUE
    const stop = () => done(performance.now() - event.timeStamp)
    const look = () => VALUE != before ? requestAnimationFrame(stop) : setTimeout(look, 2)
    look()
}, {once: true, capture: true})) })()"""
# From the request to the moment when every figure and widget is drawn. Playwright's own waits look too seldom.
OPENED = """window.opened = new Promise((done) => {
    const look = () => window.Bokeh?.documents?.[0]?.is_idle ? done(performance.now()) : setTimeout(look, 8)
    look()
})"""


def lap(tab, value, click, event="pointerup"):
    tab.value(STOPWATCH.replace("VALUE", value).replace("pointerup", event))
    click()
    return tab.value("window.lap")


def settled(browser, url):
    tab = Tab(browser, url, guarded=False)
    tab.page.set_default_timeout(900_000)
    tab.page.locator("canvas").first.wait_for(state="attached")
    tab.until("Bokeh.documents[0].is_idle")
    return tab


def opening():
    with chromium() as browser, app_server() as ours, app_server(script="benchmarks/bare_page.py") as bare:
        times = {ours.url: [], bare.url: []}
        for _ in range(12):
            for url, laps in times.items():
                page = browser.new_page(viewport={"width": 1280, "height": 800})  # with an empty cache
                page.add_init_script(OPENED)
                time.sleep(1)
                page.goto(url)
                laps.append(page.evaluate("window.opened") / 1000)
                page.close()
        app, peer = (median(laps[3:]) for laps in times.values())
        line("Opening the app, against a bare page with one plot", f"{app / peer:.2f}× ({app:.2f} s)", "1.3×")


def played(tab):
    tab.until(f"{EPOCH} === 0")
    time.sleep(1.5)
    first = lap(tab, EPOCH, lambda: tab.press("Play"))
    drawn = tab.page.evaluate(
        f"""async () => {{ {MODEL} const seen = new Set(), end = performance.now() + 4000
        while (performance.now() < end) {{ await new Promise(requestAnimationFrame); seen.add({EPOCH}) }}
        return seen.size / 4 }}"""
    )
    return f"first point {first:.0f} ms, {drawn:.0f} updates drawn a second"


def playing():
    with chromium() as browser, tempfile.TemporaryDirectory() as cache:
        with app_server(environment={"NUMBA_CACHE_DIR": cache}) as server:
            tab = settled(browser, server.url)
            line(
                "Play to first point, first run after installing",
                f"{lap(tab, EPOCH, lambda: tab.press('Play')) / 1000:.1f} s",
                "5 s",
            )
        with app_server() as server:
            settled(browser, server.url).page.close()
            for name in "gaussians", "credit_card_default":
                tab = settled(browser, f"{server.url}?data.source={name}")
                line(f"Play on {name}", played(tab), "300 ms, 15")
                tab.page.close()


def arriving():
    with chromium() as browser, app_server() as server:
        for seed in range(2):  # the first visit to a page also imports it, and the same seeds would share its work
            tab, times = settled(browser, f"{server.url}?ensembles.seed={seed}&sweep.seeds={4 - seed}"), {}
            for page, sign in (
                ("Error ratio", "five times as much"),
                ("Compare", "G-mean loss"),
                ("Ensembles", "Your ensemble of"),
                ("Decide", "The fall in ROC AUC"),
                ("Data", "Each feature"),
            ):
                shown = f"[...Bokeh.documents[0].all_models].some((m) => m.data?.html?.includes({sign!r}))"
                times[page] = lap(tab, shown, partial(tab.go, page)) / 1000
                time.sleep(1)
            tab.page.close()
        for page, spent in times.items():
            line(f"From the tab to the results: {page}", f"{spent:.1f} s", "3 s" if page == "Compare" else "")


def clicks(tab):
    tab.page.locator("[data-weight]").first.wait_for(state="attached", timeout=900_000)
    time.sleep(3)
    name, laps = tab.lone_member(), []
    for _ in range(15):
        time.sleep(0.7)
        laps.append(lap(tab, "model('picked').data.fnr.length", lambda: tab.page.mouse.click(*tab.place_of(name))))
    return f"{median(laps):.0f} ms, at worst {max(laps):.0f}"


def clicking():
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        made_up_table(300_000).to_csv(table := Path(folder) / "table.csv", index=False)
        port = free_port()
        with running([COMMAND, "serve", "--no-browser", "--port", port], port):
            for name in "german_credit", "300,000 rows":
                tab = settled(browser, f"http://localhost:{port}/?data.source=german_credit")
                if name != "german_credit":
                    tab.go("Data")
                    spent = seconds(lambda: (tab.upload("Upload a file", table), tab.sees("300,000 rows")))  # noqa: B023
                    line(f"Uploading and reading {table.stat().st_size / 1e6:.0f} MB", f"{spent:.1f} s")
                tab.go("Ensembles")
                line(f"Click to score, {name}", clicks(tab), "100 ms")
                tab.press("Report and settings")
                (report := Path(folder) / "report.html").write_bytes(tab.download("Report of what you ran"))
                tab.page.close()
                tab = Tab(browser, report.as_uri())
                tab.page.wait_for_selector("body[data-ready]")
                line(f"The same in its report of {report.stat().st_size / 1e6:.1f} MB", clicks(tab), "100 ms")
                tab.page.close()


def deciding():
    worth = "[...Bokeh.documents[0].all_models].find((m) => m.data?.html?.includes('that saves')).data.html"
    with chromium() as browser, app_server() as server:
        costs = "ensembles.miss_cost=0.5*LIMIT_BAL&ensembles.alarm_cost=5000"
        tab = Tab(browser, f"{server.url}?page=decide&data.source=credit_card_default&{costs}", guarded=False)
        tab.page.get_by_text("The fall in ROC AUC").wait_for(timeout=900_000)
        laps = []
        for i in range(9):
            tab.field("A false alarm costs").fill(str(6000 + 1000 * i))
            time.sleep(3)
            laps.append(lap(tab, worth, lambda: tab.field("A false alarm costs").press("Enter"), "keydown"))
        line("From a changed cost to its worth, 30,000 rows", f"{median(laps):.0f} ms", "100 ms")


def fairness():
    def visitor(source, seed):
        state = AppState()
        state.data.use(source)
        state.page, state.ensembles.seed = "ensembles", seed
        state.start()
        return state

    def small_pools(seeds):
        return median(seconds(lambda seed=seed: visitor("glass", seed).jobs.wait()) for seed in seeds)

    small_pools([0])  # compiles
    alone, large = small_pools(range(1, 6)), visitor(made_up_table(300_000), 0)
    time.sleep(3)
    beside = small_pools(range(6, 11))
    large.jobs.drain()
    assert large.ensembles.training
    large.close()
    line("A pool on glass beside one on 300,000 rows, against alone", f"{beside / alone:.1f}×", "3×")


def classroom():
    async def visits(url, count):
        for _ in range(count):
            visitor = await Visitor().arrive(url)
            visitor.press("Play")
            await visitor.until(lambda visitor: visitor.frames)
            await visitor.leave()
            await asyncio.sleep(0.5)

    with app_server() as server:
        process, held = psutil.Process(server.pid), []
        for count in 10, 100, 100:
            asyncio.run(visits(server.url, count))
            time.sleep(40)  # Bokeh forgets a closed tab within 32 s
            held.append(f"{process.memory_info().rss / 2**20:.0f} MB and {process.num_threads()} threads")
        line("The server after 10 visits, 100 more, and 100 more", " → ".join(held))
        line(
            "From closing a tab to the next pool in the queue starting", f"{asyncio.run(a_queue(server.url))[1]:.1f} s"
        )
        pupils, _, pressed = asyncio.run(a_class(server.url, 30, frames=40))
    first = max(pupil.frames[0][0] for pupil in pupils) - pressed
    rate = min(39 / (pupil.frames[39][0] - pupil.frames[0][0]) for pupil in pupils)
    line(
        "Thirty press Play while a pool trains: the slowest", f"first point {first:.1f} s, {rate:.1f} updates a second"
    )
