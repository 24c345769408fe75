"""What the tests share: a folder, a screen and a viewer for each.

LAMBENT_PROGRAM names `lambent`. LAMBENT_VIEWER_OPTIONS, such as "--device cuda", is added to each
`view` and `render`.
"""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import layout
from driver import Viewer
from pictures import GREEN, RED, Box, Picture, hue
from screen import Screen

import scenes

PROGRAM = Path(os.environ.get("LAMBENT_PROGRAM", "")).absolute()
OPTIONS = shlex.split(os.environ.get("LAMBENT_VIEWER_OPTIONS", ""))

# So wide that it is shown one pixel for one, and so low that notices do not cover it.
SIZE = (480, 240)
PICTURE = layout.picture(SIZE)
SMALL = ("--size", f"{SIZE[0]}x{SIZE[1]}")
QUICK = (*SMALL, "--spp", "4")


class WindowCase(unittest.TestCase):
    screen_size = layout.WINDOW

    def setUp(self) -> None:
        self.assertTrue(PROGRAM.is_file(), "LAMBENT_PROGRAM must name the program")
        if not PROGRAM.resolve().with_name("lambent-viewer").exists():
            self.skipTest("the viewer is not built")
        for tool in ("Xvfb", "xdotool"):
            if not shutil.which(tool):
                self.skipTest(f"{tool} is not installed")
        self.folder = Path(tempfile.mkdtemp(prefix="lambent-window-")).resolve()
        self.addCleanup(shutil.rmtree, self.folder)
        self.screen = Screen(self.folder, self.screen_size)
        self.addCleanup(self.screen.close)

    def write(self, name: str, scene: dict) -> Path:
        path = self.folder / name
        path.write_text(json.dumps(scene), encoding="utf-8")
        return path

    def start(self, *arguments: object) -> Viewer:
        command = [str(PROGRAM), "view", *map(str, arguments), *OPTIONS]
        self.viewer = Viewer(command, self.screen, self.folder)
        self.addCleanup(self.viewer.kill)
        self.viewer.wait_for_window()
        return self.viewer

    def view_balls(self, options: tuple[str, ...] = QUICK, name: str = "balls.json") -> Viewer:
        self.start(self.write(name, scenes.balls()), *options).wait_until_done()
        return self.viewer

    def run_in_folder(self, *command: object, **keywords: object) -> None:
        result = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=120, **keywords
        )
        self.assertEqual(result.returncode, 0, f"{command}\n{result.stdout}{result.stderr}")

    def assert_same_pixels(self, file: str, reference: str) -> None:
        self.run_in_folder(PROGRAM, "diff", file, reference)

    def picture(self) -> Picture:
        return self.screen.shot(PICTURE)

    def finished_picture(self) -> Picture:
        self.viewer.wait_until_done()
        return self.picture()

    def ball(self, channel: int, within: Box = PICTURE) -> Box:
        """Waits for a ball of this hue, and returns its place in the window."""
        found = self.viewer.wait_for("a ball", lambda: self.screen.shot(within).find(channel))
        return Box(*within.at(found.x, found.y), found.width, found.height)

    def swatch_hue(self, scale: int = 1) -> int | None:
        x, y = layout.COLOR_SWATCH
        return hue(self.screen.pixel((x * scale, y * scale)))

    def select_ball(self, channel: int, within: Box = PICTURE, scale: int = 1) -> None:
        self.viewer.click(self.ball(channel, within).middle)
        self.viewer.wait_for("its colour in the panel", lambda: self.swatch_hue(scale) == channel)

    def paint_red_ball_green(self) -> None:
        self.select_ball(RED)
        self.viewer.fill(layout.COLOR_TEXT, "30E030")
        self.ball(GREEN)
