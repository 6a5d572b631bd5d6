"""Every page on a laptop and on a phone, light and dark, in Chromium."""

import pytest
from playwright.sync_api import expect

from imbalance_explorer.app.state.app import PAGES

SETTINGS = 'data.source=glass&ensembles.learners=["logistic_regression"]&sweep.source=current&sweep.seeds=1'
READY = {
    "train": "Positive validation rows",
    "error_ratio": "five times as much",
    "compare": "Validated on",
    "data": "Each feature, by class",
    "ensembles": "The rules side by side",
    "decide": "The fall in ROC AUC",
}
# The texts whose contrast with what lies behind them is under WCAG AA's 4.5.
DIM_TEXTS = """() => {
    const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true})
    const paint = (colour, alpha = 1) => Object.assign(pen, {fillStyle: colour, globalAlpha: alpha}).fillRect(0,0,1,1)
    const light = () => [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => {
        const part = pen.getImageData(0, 0, 1, 1).data[i] / 255
        return sum + weight * (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4)
    }, 0.05)
    const all = (root) => [...(root?.querySelectorAll("*") ?? [])].flatMap((e) => [e, ...all(e.shadowRoot)])
    return all(document.body).flatMap((element) => {
        const text = [...element.childNodes].filter((n) => n.nodeType == 3).map((n) => n.data).join("").trim()
        if (!/\\w/.test(text) || !element.checkVisibility({opacityProperty: true, visibilityProperty: true})) return []
        if (element.closest(":disabled, .Mui-disabled, svg")) return []
        const styles = []
        for (let e = element; e; e = e.parentElement ?? e.getRootNode().host) styles.unshift(getComputedStyle(e))
        for (const colour of ["white", ...styles.map((style) => style.backgroundColor)]) paint(colour)
        const behind = light()
        paint(styles.at(-1).color, styles.reduce((alpha, style) => alpha * style.opacity, 1))
        const ratio = Math.max(light() / behind, behind / light())
        return ratio < 4.5 ? [`${text}: ${ratio.toFixed(1)}`] : []
    })
}"""
TOO_WIDE = "(main) => Math.max(...[main, main.querySelector('.main-scroll')].map((e) => e.scrollWidth - e.clientWidth))"


@pytest.mark.parametrize("width, theme", [(1280, "default"), (1280, "dark"), (390, "default")])
def test_every_page_can_be_read_and_nothing_scrolls_sideways(open_app, url, width, theme):
    tab = open_app(f"{url}?theme={theme}&{SETTINGS}", width=width)
    for page, label in PAGES.items():
        expect(tab.page.get_by_role("tab", name=label)).to_be_in_viewport(ratio=1)
        tab.go(label)
        tab.sees(READY[page])
        tab.page.wait_for_timeout(500)  # for colours that fade in
        assert (page, tab.page.evaluate(DIM_TEXTS), tab.page.locator("main").evaluate(TOO_WIDE)) == (page, [], 0)


def test_on_a_phone_play_is_in_reach_and_the_controls_open_and_close(open_app, url):
    tab = open_app(url, width=390)
    tab.press("Play")
    tab.until("model('curves').data.epoch.at(-1) > 5")
    tab.press("Open drawer")
    tab.page.get_by_role("slider", name="Hidden units").press("End")
    tab.page.wait_for_url("**train.hidden=64")
    tab.page.get_by_text("Close the controls").click()
    tab.never_sees("Hidden units")
    tab.go("Data")
    tab.sees("Findings")
    tab.press("Open drawer")
    tab.choose("Dataset", "Glass")
    for control in "Time (when", "Report and settings":
        tab.sees(control)


def test_the_theme_outlives_a_reload(open_app, url):
    tab = open_app(url + "?page=ensembles&" + SETTINGS)
    for theme in "dark", "light":
        tab.page.get_by_label("Toggle theme").click()
        tab.page.mouse.move(0, 0)  # or its tooltip may be caught fading in
        for _ in "before", "after":
            tab.sees(READY["ensembles"])
            tab.page.locator(f".mui-{theme} > header").wait_for()
            tab.page.wait_for_timeout(500)
            assert tab.page.evaluate(DIM_TEXTS) == []
            tab.page.reload()
            tab.until("Bokeh.documents[0].is_idle")
