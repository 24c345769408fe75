"""Files that are opened, dropped, changed and broken while the viewer runs."""

from collections.abc import Callable
from pathlib import Path

import layout
from pictures import BLUE, GREEN, RED
from window_case import PICTURE, WindowCase

import scenes


class FilesTest(WindowCase):
    def shows_error(self) -> bool:
        return layout.ERROR_COLOR in self.screen.shot(layout.NOTICES).colors()

    def assert_error_leaves_the_scene(self, name: str, spoil: Callable[[], object]) -> None:
        viewer = self.view_balls()
        before = self.picture()
        self.assertFalse(self.shows_error())
        spoil()
        viewer.wait_for("the error in the window", self.shows_error)
        self.assertRegex(viewer.log(), f"error: .*{name}")
        self.assertEqual(self.finished_picture(), before)
        self.assertEqual(viewer.title(), "balls.json (4 spp, done) - Lambent")

    def test_opening_a_bad_file_shows_its_error(self) -> None:
        self.write("bad.json", {**scenes.balls(), "shapes": [{"type": "teapot"}]})
        self.assert_error_leaves_the_scene(
            "bad.json", lambda: self.viewer.choose_file("ctrl+o", "bad.json")
        )
        self.assertIn("teapot", self.viewer.log())

    def test_a_file_that_turns_bad_shows_its_error_until_it_is_mended(self) -> None:
        file = self.folder / "balls.json"
        self.assert_error_leaves_the_scene(file.name, lambda: file.write_text('{"version": 1,'))
        self.write(file.name, scenes.balls(left=scenes.GREEN_PAINT))
        self.ball(GREEN)
        self.viewer.wait_for("the error to go", lambda: not self.shows_error())

    def test_a_changed_file_is_reloaded_and_the_camera_stays(self) -> None:
        viewer = self.view_balls()
        first = self.ball(BLUE)
        viewer.drag(PICTURE.middle, (40, 25))
        moved = self.finished_picture()
        self.assertNotEqual(self.ball(BLUE), first)

        self.write("balls.json", scenes.balls(left=scenes.GREEN_PAINT))
        self.ball(GREEN)
        self.write("balls.json", scenes.balls())
        self.ball(RED)
        self.assertEqual(self.finished_picture(), moved)

    def write_green_scene(self, name: str) -> Path:
        return self.write(name, {**scenes.balls(left=scenes.GREEN_PAINT), "render": {"spp": 1}})

    def test_opens_another_file(self) -> None:
        viewer = self.view_balls()
        self.write_green_scene("green.json")
        viewer.choose_file("ctrl+o", "green.json")
        viewer.wait_for_title(r"^green\.json \(")
        self.ball(GREEN)

    def test_opens_a_dropped_file(self) -> None:
        viewer = self.view_balls()
        viewer.drop(self.write_green_scene("grüne Kugel.json"))
        viewer.wait_for_title(r"^grüne Kugel\.json \(")
        self.ball(GREEN)
