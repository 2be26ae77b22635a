"""Chromium and Firefox, both driven over WebDriver BiDi on loopback. They open only files."""
import base64
import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import time
import urllib.request

import websocket

TIMEOUT_S = 120
CHROMIUM_FLAGS = ("--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                  "--disable-sync", "--disable-background-networking",
                  "--disable-component-update", "--disable-dev-shm-usage")
FIREFOX_PREFERENCES = {"dom.w3c_touch_events.enabled": 1, "fission.autostart": False,
                       "dom.ipc.processPrelaunch.enabled": False, "network.dns.disabled": True,
                       "network.proxy.type": 0}
KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008", "Escape": "\ue00c", "End": "\ue010",
        "Home": "\ue011", "Left": "\ue012", "Up": "\ue013", "Right": "\ue014", "Down": "\ue015"}


def find_program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not on PATH; `make test-packages` installs it"
    return found


def wait_for(condition):
    deadline = time.monotonic() + TIMEOUT_S
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class Browser:
    def __init__(self, engine, folder):
        self.folder = folder
        self.numbers = itertools.count()
        self.console = []
        self.process = None
        try:
            getattr(self, f"start_{engine}")()
            self.call("session.subscribe", events=["log.entryAdded"])
            self.context = self.call("browsingContext.create", type="tab")["context"]
        except BaseException:
            self.stop()
            raise

    def launch(self, command, announcement):
        """Returns the port that the program says it listens on."""
        log = self.folder / "log"
        # Not the zone of any report here, so that a time on the browser's clock would show.
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "TZ": "Asia/Kolkata"}
        with log.open("w") as output:
            self.process = subprocess.Popen(command, stdout=output, stderr=output, env=environment,
                                            start_new_session=True)
        return wait_for(lambda: re.search(announcement, log.read_text()))[1]

    def connect(self, url):
        self.socket = websocket.create_connection(url, TIMEOUT_S, suppress_origin=True,
                                                  http_no_proxy=["127.0.0.1", "localhost"],
                                                  skip_utf8_validation=True)

    def start_chromium(self):
        port = self.launch([find_program("chromedriver"), "--port=0"],
                           r"started successfully on port (\d+)")
        flags = [*CHROMIUM_FLAGS, f"--user-data-dir={self.folder}/profile"]
        options = {"binary": find_program("chromium", "chromium-browser"),
                   "args": flags + (["--no-sandbox"] if os.geteuid() == 0 else [])}
        wanted = {"alwaysMatch": {"webSocketUrl": True, "goog:chromeOptions": options}}
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{port}/session",
                         json.dumps({"capabilities": wanted}).encode(), TIMEOUT_S) as reply:
            self.connect(json.load(reply)["value"]["capabilities"]["webSocketUrl"])

    def start_firefox(self):
        (self.folder / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in FIREFOX_PREFERENCES.items()))
        port = self.launch([find_program("firefox-esr", "firefox"), "--headless", "--no-remote",
                            "--profile", self.folder, "--remote-debugging-port", "0"],
                           r"listening on ws://127\.0\.0\.1:(\d+)")
        self.connect(f"ws://127.0.0.1:{port}/session")
        self.call("session.new", capabilities={})

    def stop(self):
        if self.process is not None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def call(self, method, **parameters):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (reply := json.loads(self.socket.recv())).get("id") != number:
            if reply.get("method") == "log.entryAdded":
                self.console.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def in_tab(self, method, **parameters):
        return self.call(method, context=self.context, **parameters)

    def evaluate(self, expression):
        result = self.call("script.evaluate", expression=expression, awaitPromise=True,
                           target={"context": self.context})
        assert result["type"] == "success", result["exceptionDetails"]["text"]
        return result["result"].get("value")

    def run(self, function, *arguments):
        """Calls a JavaScript function. Arguments and the result are JSON."""
        call = f"await ({function})(...{json.dumps(arguments)})"
        return json.loads(self.evaluate(f"(async () => JSON.stringify({call} ?? null))()"))

    def settle(self):
        self.run("async () => { for (const _ of [1, 2]) await new Promise(requestAnimationFrame) }")

    def open(self, url, width=1280, height=1000):
        assert url.startswith("file:")
        self.in_tab("browsingContext.navigate", url="about:blank", wait="complete")
        self.in_tab("browsingContext.setViewport", viewport={"width": width, "height": height})
        self.in_tab("browsingContext.navigate", url=url, wait="complete")
        self.settle()
        return self

    def texts(self, selector):
        """Of the elements that can be seen."""
        return self.run("(s) => [...document.querySelectorAll(s)]"
                        ".filter((e) => e.checkVisibility()).map((e) => e.textContent)", selector)

    def box(self, selector, index=0):
        return self.run("(s, i) => document.querySelectorAll(s)[i].getBoundingClientRect()",
                        selector, index)

    def reveal(self, selector, index=0):
        """Scrolls to an element, and returns its box."""
        self.run("(s, i) => document.querySelectorAll(s)[i].scrollIntoView({block: 'center'})",
                 selector, index)
        self.settle()
        return self.box(selector, index)

    def perform(self, *sources):
        self.in_tab("input.performActions", actions=list(sources))
        self.settle()

    def hover(self, spot):
        """By way of a corner, since a pointer that is there already would not move."""
        for place in ((1, 1), spot):
            self.perform(pointer("mouse", [move(place)]))

    def press(self, spot, times=1, kind="mouse"):
        self.perform(pointer(kind, [move(spot), *[DOWN, UP] * times]))

    def click(self, selector, index=0, times=1):
        box = self.reveal(selector, index)
        self.press((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), times)

    def drag(self, *paths, kind="mouse"):
        """Each path is a start and an end, of a pointer of its own."""
        self.perform(*(pointer(kind, [move(start), DOWN, move(between(start, end)), move(end), UP],
                               number) for number, (start, end) in enumerate(paths)))

    def type(self, *keys):
        """Each is the name of a key, or text."""
        values = "".join(KEYS.get(key, key) for key in keys)
        self.perform({"type": "key", "id": "keys", "actions": [
            {"type": kind, "value": value} for value in values for kind in ("keyDown", "keyUp")]})

    def screenshot(self, **options):
        return base64.b64decode(self.in_tab("browsingContext.captureScreenshot", **options)["data"])

    def print(self):
        return base64.b64decode(self.in_tab("browsingContext.print", background=True,
                                            shrinkToFit=False)["data"])


DOWN = {"type": "pointerDown", "button": 0}
UP = {"type": "pointerUp", "button": 0}


def move(spot):
    return {"type": "pointerMove", "x": round(spot[0]), "y": round(spot[1]), "duration": 0}


def between(start, end):
    return [(a + b) / 2 for a, b in zip(start, end)]


def pointer(kind, actions, number=0):
    return {"type": "pointer", "id": f"{kind}{number}", "parameters": {"pointerType": kind},
            "actions": actions}
