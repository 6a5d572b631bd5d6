"""Updates drawn each second on the Train page with two and with six remedies, in each view. Six must reach 15.

python -m benchmarks.six_panels
"""

import json
import re

from tests.browser import Tab, app_server, chromium

SIX = ["cross_entropy", "weighted_cross_entropy", "undersampling", "smote", "adasyn", "moved_threshold"]
SOURCES = {"decisions": "pictures", "price": "ranking", "rarity": "rarity_points"}  # what each view's frames change
# The screen's refreshes, over four seconds, that had new data to show.
COUNT = """(async () => {
    const source = model("SOURCE"), seen = new Set(), end = performance.now() + 4000
    while (performance.now() < end) { await new Promise(requestAnimationFrame); seen.add(source.data) }
    return seen.size / 4
})()"""

if __name__ == "__main__":
    print("| View | Two remedies | Six |\n|---|---|---|")
    with app_server() as server, chromium() as browser:
        for view, source in SOURCES.items():
            rates = []
            for remedies in SIX[:2], SIX:
                tab = Tab(
                    browser, f"{server.url}?train.speed=slow&train.view={view}&train.losses={json.dumps(remedies)}"
                )
                tab.until(f"model('{source}') && Bokeh.documents[0].is_idle")
                tab.press("Play")
                tab.sees(re.compile("Epoch [1-9]"))
                rates.append(tab.value(COUNT.replace("SOURCE", source)))
                tab.page.close()
            print(f"| {view} | {rates[0]:.0f} | {rates[1]:.0f} |", flush=True)
