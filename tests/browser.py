"""Driving the app in Chromium, for the tests and the benchmarks."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[1]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
# Models that have left the page linger in its document, so the newest of a name is the one on show.
MODEL = "const model = (name) => Bokeh.documents.flatMap((d) => [...d.all_models]).findLast((m) => m.name == name);"
PATIENCE = int(os.environ.get("PATIENCE", 90_000))  # milliseconds
expect.set_options(timeout=PATIENCE)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, port, **options):
    """A server process, once it listens. Its output is in `process.log`."""
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("w") as log:
        process = subprocess.Popen([str(part) for part in command], stdout=log, stderr=log, **({"cwd": ROOT} | options))
        process.log = Path(log.name)
        try:
            for _ in range(1200):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert process.poll() is None, process.log.read_text()
                time.sleep(0.1)
            yield process
        finally:
            process.send_signal(signal.SIGTERM)
            process.wait(30)


@contextmanager
def app_server(*arguments, script="apps/explorer.py", environment=None):
    port = free_port()
    command = [sys.executable, "-m", "panel", "serve", script, "--port", port, "--address", "127.0.0.1", *arguments]
    with running(command, port, env=os.environ | (environment or {})) as process:
        process.port, process.url = port, f"http://localhost:{port}/{Path(script).stem}"
        yield process


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser
        browser.close()


def logged_errors(server):
    """The exceptions in a server's log. Panel logs one for each message on its way to a tab that has closed."""
    return [
        line
        for line in re.findall(r"^[\w.]+(?:Error|Exception)\b.*", server.log.read_text(), re.M)
        if "ClosedError" not in line
    ]


class Relay:
    """Passes a port of its own through to a local server's, until the line is cut."""

    def __init__(self):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port, self.target, self.is_cut, self._sockets = self._listener.getsockname()[1], None, False, []
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self.is_cut = True
        for end in self._sockets:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.cut()
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                if self.is_cut:
                    near.close()
                    continue
                self._sockets += (ends := [near, socket.create_connection(("127.0.0.1", self.target))])
                for pair in ends, ends[::-1]:
                    threading.Thread(target=self._pass, args=pair, daemon=True).start()

    @staticmethod
    def _pass(source, sink):
        with suppress(OSError):
            while part := source.recv(65536):
                sink.sendall(part)
            sink.shutdown(socket.SHUT_WR)


class Tab:
    """A page that notes console errors and requests to other hosts in `faults`, and lets no such request out."""

    def __init__(self, browser, url, width=1280, height=800, guarded=True, headers=None):
        self.page, self.faults = browser.new_page(viewport={"width": width, "height": height}), []
        self.page.set_extra_http_headers(headers or {})
        self.page.set_default_timeout(PATIENCE)
        self.page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        self.page.on("pageerror", lambda error: self.faults.append(error.stack or str(error)))
        if guarded:
            own = urlsplit(url).netloc
            self.page.route(lambda to: to.startswith("http") and urlsplit(to).netloc != own, self._refuse)
        self.page.goto(url)

    def _refuse(self, route):
        self.faults.append(f"request to {route.request.url}")
        route.abort()

    def value(self, expression):
        return self.page.evaluate(f"() => {{ {MODEL} return {expression} }}")

    def until(self, condition):
        self.page.wait_for_function(f"() => {{ {MODEL} try {{ return {condition} }} catch {{ return false }} }}")

    def press(self, label):
        self.page.get_by_role("button", name=label).locator("visible=true").first.click()

    def go(self, page):
        self.page.get_by_role("tab", name=page, exact=True).click()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).locator("visible=true").click()
        self.page.get_by_role("menuitem", name=option).click()

    def field(self, label):
        return self.page.get_by_label(label).locator("visible=true").first

    def type(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")

    def tick(self, label, option):
        """Choose in a list of several, and close it."""
        self.choose(label, option)
        self.page.mouse.click(1100, 30)
        expect(self.page.get_by_role("menuitem")).to_have_count(0)

    def never_sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true")).to_have_count(0)

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    def upload(self, label, path):
        chooser = self.page.locator("label", has_text=label).locator("input[type=file]")
        chooser.evaluate("(input) => input.value = ''")  # the widget forgets its last file only after two seconds
        chooser.set_input_files(path)

    def download(self, label):
        with self.page.expect_download() as saved:
            self.press(label)
        return Path(saved.value.path()).read_bytes()

    def place_of(self, member):
        """Where a member's point is on the screen."""
        return self.value(
            f"""(() => {{
                const view = Bokeh.index.find_one(model("plane")), data = model("members").data
                view.el.scrollIntoView({{block: "nearest"}})
                const i = data.name.indexOf({member!r}), box = view.canvas_view.el.getBoundingClientRect()
                const {{x_scale, y_scale}} = view.frame
                return [box.x + x_scale.compute(data.fnr[i]), box.y + y_scale.compute(data.fpr[i])]
            }})()"""
        )

    def lone_member(self):
        """The member whose point is farthest from any other."""
        names, fnr, fpr = (self.value(f"[...model('members').data.{key}]") for key in ("name", "fnr", "fpr"))
        points = [complex(*point) for point in zip(fnr, fpr, strict=True)]
        return max(zip(names, points, strict=True), key=lambda item: sorted(abs(item[1] - p) for p in points)[1])[0]
