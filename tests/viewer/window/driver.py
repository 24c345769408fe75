"""A running viewer, and what a user does to it."""

import os
import re
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import layout
from screen import Screen
from xclient import SELECTION_NOTIFY, SELECTION_REQUEST

T = TypeVar("T")
Point = tuple[int, int]

# Only a test that fails waits this long.
PATIENCE_SECONDS = 30
LEFT, MIDDLE, RIGHT, WHEEL_UP, WHEEL_DOWN = range(1, 6)


class Viewer:
    def __init__(self, command: list[str], screen: Screen, folder: Path) -> None:
        self.screen = screen
        self.window = 0
        self._x = screen.client
        self._log = folder / "viewer.log"
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                command, cwd=folder, env=screen.environment(), stdout=log, stderr=log
            )

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def log(self) -> str:
        return self._log.read_text(encoding="utf-8")

    def title(self) -> str:
        return self._x.text(self.window, "_NET_WM_NAME") if self.window else ""

    def samples(self) -> int:
        found = re.search(r"\((\d+) ", self.title())
        return int(found[1]) if found else 0

    def size(self) -> Point:
        found = re.search(r"(\d+)x(\d+)", self.screen.xdotool("getwindowgeometry", self.window))
        return int(found[1]), int(found[2])

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def wait_for(self, what: str, condition: Callable[[], T | None]) -> T:
        """Returns the first true value of `condition`."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        pause = 0.002
        while True:
            status = self.process.poll()
            if value := condition():
                return value
            if status is not None or time.monotonic() > deadline:
                raise AssertionError(
                    f"waited in vain for {what}\n"
                    f"title: {self.title()}\nexit status: {status}\n{self.log()}"
                )
            time.sleep(pause)
            pause = min(1.3 * pause, 0.1)

    def wait_for_window(self) -> None:
        search = ("search", "--onlyvisible", "--name", "Lambent$")
        found = self.wait_for("the window", lambda: self.screen.xdotool(*search, check=False))
        self.window = int(found)

    def wait_for_title(self, pattern: str) -> None:
        self.wait_for(f"a title with {pattern}", lambda: re.search(pattern, self.title()))

    def wait_for_log(self, words: str) -> None:
        self.wait_for(f"the words {words}", lambda: words in self.log())

    def wait_for_exit(self) -> int:
        self.wait_for("the end", lambda: self.process.poll() is not None)
        return self.process.returncode

    def wait_until_done(self) -> None:
        """Returns when the finished picture of all that was done so far is on the screen."""
        self.let_frames_pass(1)
        self.wait_for_title(r"spp, done\)")
        self.let_frames_pass(1)

    def wait_until_at_rest(self) -> None:
        def rests_for_a_second() -> bool:
            before = self.cpu_seconds()
            time.sleep(1)
            return self.cpu_seconds() - before <= 0.03

        self.wait_for("a second with next to no work", rests_for_a_second)

    def let_frames_pass(self, count: int) -> None:
        """The viewer reads its events, pings among them, once before each frame."""
        for _ in range(count + 1):
            self._x.message(self.window, "WM_PROTOCOLS", self._x.atom("_NET_WM_PING"))
            self.wait_for("an answer to a ping", lambda: self._x.take_message("WM_PROTOCOLS"))

    def do(self, *arguments: object, frames: int = 1) -> None:
        """Runs xdotool. The viewer looks at the mouse once a frame, so each step gets its own."""
        self.screen.xdotool(*arguments)
        self.let_frames_pass(frames)

    def press(self, keys: str) -> None:
        # A frame takes one key down or up.
        self.do("key", keys, frames=2 * len(keys.split("+")))

    def click(self, point: Point) -> None:
        self.do("mousemove", *point)
        self.do("mousedown", LEFT)
        self.do("mouseup", LEFT, frames=2)

    def drag(self, start: Point, by: Point, button: int = LEFT) -> None:
        self.do("mousemove", *start)
        self.do("mousedown", button)
        self.do("mousemove", start[0] + by[0], start[1] + by[1])
        self.do("mouseup", button)

    def enter(self, text: str) -> None:
        """Replaces the text of the field that has the keyboard."""
        self.press("ctrl+a")
        self.screen.xdotool("type", "--delay", 1, "--", text)
        self.press("Return")

    def fill(self, field: Point, text: str) -> None:
        # With Ctrl, a click makes a text field of a slider too.
        self.do("keydown", "ctrl")
        self.click(field)
        self.do("keyup", "ctrl")
        self.enter(text)

    def has_dialog(self) -> bool:
        return self.screen.pixel(layout.MENU_BAR) != layout.MENU_BAR_COLOR

    def choose_file(self, keys: str, name: str) -> None:
        self.press(keys)
        self.wait_for("the file dialog", self.has_dialog)
        self.enter(name)
        self.wait_for("the dialog to close", lambda: not self.has_dialog())

    def save(self, keys: str, name: str) -> None:
        self.choose_file(keys, name)
        saved = re.compile(f"saved .*{re.escape(name)}")
        self.wait_for(f"{name} to be saved", lambda: saved.search(self.log()))

    def save_picture(self, name: str) -> None:
        self.save("ctrl+p", name)

    def clipboard(self) -> str:
        self._x.ask_for("CLIPBOARD")
        self.wait_for("the clipboard", lambda: self._x.take(SELECTION_NOTIFY))
        return self._x.text(self._x.window, "CLIPBOARD")

    def ask_to_close(self) -> None:
        """As the button in the title bar does."""
        self._x.message(self.window, "WM_PROTOCOLS", self._x.atom("WM_DELETE_WINDOW"))

    def set_minimised(self, is_minimised: bool) -> None:
        """As a window manager does, by the ICCCM."""
        self._x.set(self.window, "WM_STATE", "WM_STATE", [3 if is_minimised else 1, 0])
        self.do("windowunmap" if is_minimised else "windowmap", self.window)

    def drop(self, file: Path) -> None:
        """As a file manager does, by XDND version 5."""
        x, source = self._x, self._x.window
        x.own("XdndSelection")
        x.message(self.window, "XdndEnter", source, 5 << 24, x.atom("text/uri-list"))
        across, down = layout.picture_area().middle
        place, action = across << 16 | down, x.atom("XdndActionCopy")
        x.message(self.window, "XdndPosition", source, 0, place, 0, action)
        self.wait_for("XdndStatus", lambda: x.take_message("XdndStatus"))
        x.message(self.window, "XdndDrop", source)
        request = self.wait_for("a request for the file", lambda: x.take(SELECTION_REQUEST))
        requestor, selection, target, _, moment = request[1:6]
        x.set(requestor, "XdndSelection", "text/uri-list", file.as_uri() + "\r\n")
        x.send(requestor, SELECTION_NOTIFY, selection, target, x.atom("XdndSelection"), moment)
        self.wait_for("XdndFinished", lambda: x.take_message("XdndFinished"))
