"""The served viewer, and Chromium under the WebDriver protocol."""

import base64
import io
import json
import re
import shutil
import subprocess
import time
import unittest
import urllib.request

import numpy as np
from PIL import Image
from support import DEVICE, PROGRAM, FolderCase

needs_chromium = unittest.skipUnless(shutil.which("chromedriver"), "no chromedriver")
KEYS = {"ctrl": "\ue009", "shift": "\ue008", "enter": "\ue007", "esc": "\ue00c", "delete": "\ue017"}
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def wait_for(what, condition, seconds=60):
    end = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > end:
            raise AssertionError(f"waited in vain for {what}")
        time.sleep(0.05)
    return result


class Browser:
    def __init__(self, size, downloads):
        self._driver = subprocess.Popen(
            ["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True
        )
        lines = (re.search(r"successfully on port (\d+)", line) for line in self._driver.stdout)
        self._url = f"http://127.0.0.1:{next(filter(None, lines))[1]}/session"
        flags = [
            "--headless",
            "--no-sandbox",
            "--disable-dev-shm-usage",
            "--enable-unsafe-swiftshader",
            "--no-proxy-server",
        ]
        options = {"args": flags, "prefs": {"download.default_directory": str(downloads)}}
        session = self.call("", capabilities={"alwaysMatch": {"goog:chromeOptions": options}})
        self._url += "/" + session["sessionId"]
        self._metrics = {
            "width": size[0],
            "height": size[1],
            "deviceScaleFactor": 1,
            "mobile": False,
        }

    def call(self, path, method="POST", **fields):
        body = json.dumps(fields).encode() if method == "POST" else None
        with _DIRECT.open(
            urllib.request.Request(self._url + path, body, method=method), timeout=120
        ) as reply:
            return json.load(reply)["value"]

    def close(self):
        self.call("", "DELETE")
        self._driver.terminate()
        self._driver.communicate()

    def open(self, url):
        self.call(
            "/goog/cdp/execute", cmd="Emulation.setDeviceMetricsOverride", params=self._metrics
        )
        self.call("/url", url=url)

    def run(self, script, *arguments):
        return self.call("/execute/sync", script=script, args=arguments)

    def title(self):
        return self.call("/title", "GET")

    def screen(self):
        file = io.BytesIO(base64.b64decode(self.call("/screenshot", "GET")))
        return np.array(Image.open(file).convert("RGB"))

    def _act(self, kind, actions):
        self.call("/actions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def drag(self, *places):
        start, *rest = ({"type": "pointerMove", "x": int(x), "y": int(y)} for x, y in places)
        self._act(
            "pointer",
            [
                start,
                {"type": "pointerDown", "button": 0},
                *rest,
                {"type": "pointerUp", "button": 0},
            ],
        )

    def click(self, *places):
        for place in places:
            self.drag(place)
            time.sleep(0.35)  # Or it would be a double click.

    def press(self, *keys):
        values = [KEYS.get(key, key) for key in keys]
        downs = [{"type": "keyDown", "value": value} for value in values]
        self._act("key", downs + [{"type": "keyUp", "value": value} for value in values[::-1]])

    def type(self, text):
        self._act(
            "key", [{"type": kind, "value": each} for each in text for kind in ("keyDown", "keyUp")]
        )
        self.press("enter")

    def drop(self, files):
        script = """const dataTransfer = new DataTransfer();
            for (const [name, bytes] of arguments[0])
                dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
            dispatchEvent(new DragEvent("drop", {dataTransfer}));"""
        self.run(script, [[name, list(contents)] for name, contents in files.items()])


class ServerCase(FolderCase):
    def serve(self, *arguments):
        command = [PROGRAM, "view", *map(str, arguments), "--device", DEVICE, "--serve", "0"]
        self.server = subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.PIPE, text=True, env={}
        )
        self.addCleanup(self.server.communicate)
        self.addCleanup(self.server.kill)
        self.url = self.server.stdout.readline().split()[1]
