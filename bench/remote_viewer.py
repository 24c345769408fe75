#!/usr/bin/env python3
"""Drags in the served viewer over a slow link, and counts the pictures that arrive."""

import argparse
import base64
import json
import math
import queue
import socket
import statistics
import struct
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parent.parent


class PageSocket:
    """Speaks to the server as its page does."""

    def __init__(self, url: str, port: int | None = None, **headers: str) -> None:
        parts = urlsplit(url)
        self.socket = socket.create_connection(("127.0.0.1", port or parts.port), timeout=60)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._file = self.socket.makefile("rb")
        self._lock = threading.Lock()
        usual = {"Host": parts.netloc, "Upgrade": "websocket", "Connection": "Upgrade"}
        usual |= {
            "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": base64.b64encode(bytes(16)).decode(),
        }
        lines = "".join(f"{name}: {value}\r\n" for name, value in (usual | headers).items())
        self.socket.sendall(f"GET /socket?{parts.query} HTTP/1.1\r\n{lines}\r\n".encode())
        self.status = int(self._file.readline().split()[1])
        while self._file.readline().strip():
            pass

    def send_bytes(self, payload: bytes, opcode: int = 1) -> None:
        size = len(payload)
        length = bytes([0x80 | size]) if size < 126 else struct.pack(">BQ", 0xFF, size)
        with self._lock:
            self.socket.sendall(bytes([0x80 | opcode]) + length + bytes(4) + payload)

    def send(self, kind: str, **fields: object) -> None:
        self.send_bytes(json.dumps({"type": kind, **fields}).encode())

    def receive(self) -> tuple[dict[str, Any], int] | None:
        """The header and the size of the next message, or None if the server has closed."""
        with suppress(ConnectionError):
            while start := self._file.read(2):
                longer = {126: 2, 127: 8}.get(start[1], 0)
                size = int.from_bytes(self._file.read(longer), "big") if longer else start[1]
                payload = self._file.read(size)
                if start[0] & 15 == 9:
                    self.send_bytes(payload, 10)
                elif start[0] & 15 == 2:
                    return json.loads(payload[4 : 4 + int.from_bytes(payload[:4], "little")]), size
        return None

    def close(self) -> None:
        self._file.close()
        self.socket.close()


def _carry(source: socket.socket, target: socket.socket, delay: float, rate: float) -> None:
    """It has room for any amount, so a sender that is too quick builds a queue."""
    pieces: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()

    def deliver() -> None:
        with suppress(OSError):
            while (item := pieces.get())[1]:
                time.sleep(max(item[0] - time.monotonic(), 0))
                target.sendall(item[1])

    target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    threading.Thread(target=deliver, daemon=True).start()
    free = 0.0
    with suppress(OSError):
        while piece := source.recv(8192):
            free = max(free, time.monotonic()) + len(piece) / rate
            pieces.put((free + delay, piece))
    pieces.put((0, b""))


def slow_link(port: int, delay: float, megabits: float) -> int:
    """Takes one connection on the port that it returns. The delay is in each direction."""
    listener = socket.create_server(("127.0.0.1", 0))

    def serve() -> None:
        with (
            listener,
            listener.accept()[0] as near,
            socket.create_connection(("127.0.0.1", port)) as far,
        ):
            threading.Thread(
                target=_carry, args=(far, near, delay, megabits * 125_000), daemon=True
            ).start()
            _carry(near, far, delay, megabits * 125_000)

    threading.Thread(target=serve, daemon=True).start()
    return int(listener.getsockname()[1])


def drag(
    url: str, size: tuple[int, int], delay: float, megabits: float, seconds: float
) -> tuple[float, float, float]:
    """Pictures a second, their median size, and the seconds that a key then takes to show."""
    page = PageSocket(url, slow_link(urlsplit(url).port or 0, delay, megabits))
    arrivals: list[tuple[float, dict[str, Any], int]] = []

    def listen() -> None:
        with suppress(OSError, ValueError):
            while message := page.receive():
                arrivals.append((time.monotonic(), *message))
                page.send("ack")

    threading.Thread(target=listen, daemon=True).start()
    page.send("hello")
    page.send("size", width=size[0], height=size[1], density=1)
    while not any("spp" in header.get("title", "") for _, header, _ in list(arrivals)):
        time.sleep(0.05)
    x, y = size[0] / 4, size[1] / 2
    page.send("button", button=0, down=True, x=x, y=y)
    start = time.monotonic()
    asked = start + 1 + seconds
    has_asked = False
    # It goes on dragging until a new size shows how long a change takes to come through.
    while not (
        answers := [
            at for at, header, _ in list(arrivals) if header.get("size", size)[1] == size[1] + 1
        ]
    ):
        now = time.monotonic()
        page.send("pointer", x=x + 40 * math.sin(3 * now), y=y + 10 * math.cos(3 * now))
        if now > asked and not has_asked:
            page.send("size", width=size[0], height=size[1] + 1, density=1)
            has_asked = True
        time.sleep(1 / 120)
    page.socket.shutdown(socket.SHUT_RDWR)
    page.close()
    sizes = [
        count for at, header, count in arrivals if start + 1 < at < asked and "textures" in header
    ]
    return len(sizes) / seconds, statistics.median(sizes or [0]), answers[0] - asked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", nargs="?", default=ROOT / "scenes/showcase.json")
    parser.add_argument("--program", default=ROOT / "build/lambent")
    parser.add_argument("--delay", type=float, default=0.05, help="seconds in each direction")
    parser.add_argument("--megabits", type=float, default=20)
    options = parser.parse_args()
    command = [options.program, "view", options.scene, "--serve", "0", "--size", "1280x720"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as viewer:
        try:
            url = viewer.stdout.readline().split()[1] if viewer.stdout else ""
            # The panels and the bars leave room for the picture, pixel for pixel.
            rate, size, lag = drag(url, (1620, 774), options.delay, options.megabits, 5)
        finally:
            viewer.terminate()
    print(
        f"{rate:.1f} pictures a second of {size / 1000:.0f} kB; "
        f"a change shows in {1000 * lag:.0f} ms"
    )


if __name__ == "__main__":
    main()
