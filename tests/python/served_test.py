"""The served viewer, by its protocol. browser_test.py drives its page."""

import http.client
import json
import signal
import socket
import subprocess
import sys
from urllib.parse import urlsplit

from aov_support import STILL_LIFE
from browser import ServerCase
from support import DEVICE, ROOT, main

import lambent

sys.path.append(str(ROOT / "bench"))
from remote_viewer import PageSocket, drag


def request(url, method="GET", body=None, **headers):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.hostname, parts.port, timeout=60)
    try:
        connection.request(method, f"{parts.path}?{parts.query}", body, headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()
    finally:
        connection.close()


class SocketCase(ServerCase):
    def connect(self, url=None, **headers):
        page = PageSocket(url or self.url, **headers)
        self.addCleanup(page.close)
        return page

    def wait_for_title(self, page, part):
        while part not in page.receive()[0].get("title", ""):
            page.send("ack")
        page.send("ack")


class ServedTest(SocketCase):
    def setUp(self):
        super().setUp()
        (self.folder / "a.json").write_text(json.dumps({"version": 1} | STILL_LIFE))
        self.serve("a.json", "--size", "160x120", "--spp", 2)

    def test_it_listens_on_the_loopback_address_alone_and_says_how_to_reach_it(self):
        port = urlsplit(self.url).port
        self.assertRegex(self.url, r"^http://127\.0\.0\.1:\d+/\?token=[0-9a-f]{32}$")
        self.assertIn(f"ssh -N -L {port}:127.0.0.1:{port} ", self.server.stdout.readline())
        with self.assertRaises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.2", port)).close()
        self.assertIn(
            "port 0", self.run_lambent("view", "a.json", "--serve", port, status=3).stderr
        )
        self.server.send_signal(signal.SIGINT)
        self.assertEqual(self.server.wait(60), 130)

    def test_a_signal_that_is_not_followed_up_costs_no_edit_later(self):
        page = self.connect()
        page.send("hello")
        self.wait_for_title(page, "done")
        page.send("size", width=1280, height=800, density=1)
        for x, y in (104, 10), (114, 38):
            for down in True, False:
                page.send("button", button=0, down=down, x=x, y=y)
        self.wait_for_title(page, "a.json*")
        for wait in 7, 2:
            self.server.send_signal(signal.SIGINT)
            with self.assertRaises(subprocess.TimeoutExpired):
                self.server.wait(wait)
        self.server.send_signal(signal.SIGINT)
        self.assertEqual(self.server.wait(60), 130)

    def test_every_request_needs_the_token_our_host_and_our_origin(self):
        status, page = request(self.url, Host="localhost:1234", Origin="http://localhost:1234")
        self.assertEqual(status, 200)
        self.assertNotRegex(page, r"https?://|\ssrc=")
        for url in (self.url[:-1], self.url + "0", self.url.split("?")[0]):
            self.assertEqual(request(url)[0], 403)
            self.assertEqual(
                request(url.replace("/?", "/upload?drop=1&name=a&"), "POST", b"a")[0], 403
            )
            self.assertEqual(self.connect(url).status, 403)
        for headers in (
            {"Host": "example.com"},
            {"Host": "127.0.0.1.example.com"},
            {"Origin": "http://example.com"},
            {"Origin": "http://127.0.0.1:1"},
            {"Origin": "null"},
        ):
            self.assertEqual(request(self.url, **headers)[0], 403)
            self.assertEqual(self.connect(**headers).status, 403)
        self.assertFalse((self.folder / "lambent-uploads").exists())

    def test_a_bad_message_closes_only_its_connection(self):
        for message in (
            b"{",
            b"[]",
            b'{"type": "key", "place": 9999}',
            b'{"type": "size", "width": 1e9}',
            b'{"type": "drop", "drop": ".."}',
            b'{"type": "blur"}' + b" " * 70_000,
        ):
            page = self.connect()
            page.send("hello")
            page.send_bytes(message)
            while page.receive():
                pass
        good, bad = self.connect(), self.connect()
        good.send("hello")
        bad.send_bytes(b"\0", 2)
        self.assertIsNone(bad.receive())
        self.wait_for_title(good, "done")

    def test_an_upload_stays_in_its_folder_and_replaces_nothing(self):
        def upload(query):
            return request(self.url.replace("/?", f"/upload?{query}&"), "POST", query.encode())[0]

        self.assertEqual(upload("drop=1&name=a/b%20c.txt"), 200)
        for query in (
            "drop=1&name=a/b c.txt".replace(" ", "+"),
            "drop=1&name=../../a.txt",
            f"drop=1&name={self.folder}/a.txt",
            "drop=..&name=a.txt",
            "drop=1",
        ):
            self.assertEqual(upload(query), 400, query)
        self.assertEqual(
            [path.read_text() for path in self.folder.rglob("*.txt")], ["drop=1&name=a/b%20c.txt"]
        )

    def test_a_slow_link_drops_pictures_and_queues_none(self):
        rate, _, lag = drag(self.url, (800, 600), delay=0.05, megabits=1, seconds=3)
        self.assertGreater(rate, 0.5)
        self.assertLess(lag, 1.5)


class NotebookTest(SocketCase):
    def test_two_viewers_run_beside_python(self):
        scene = lambent.Scene()
        scene.add_sphere((0, 0, 0), 1)
        options = {"size": (16, 16), "spp": 1, "device": DEVICE}
        with (
            lambent.view(scene, **options) as first,
            lambent.view(ROOT / "assets/knot.glb", **options) as second,
        ):
            self.assertIn(f'<iframe src="{first.url}"', first._repr_html_())
            for viewer, title in (
                (first, "scene (1 spp, done)"),
                (second, "knot.glb (1 spp, done)"),
            ):
                page = self.connect(viewer.url)
                page.send("hello")
                self.wait_for_title(page, title)
        with self.assertRaises(ConnectionRefusedError):
            request(first.url)
        with self.assertRaisesRegex(lambent.InputError, "no such file"):
            lambent.view(self.folder / "gone.glb")


if __name__ == "__main__":
    main()
