"""Selecting, editing and undoing, and the question about edits that would be lost."""

from collections.abc import Callable

import layout
from driver import LEFT
from pictures import BLUE, GREEN, RED
from window_case import PICTURE, WindowCase


class EditingTest(WindowCase):
    def test_a_click_selects_what_is_under_it(self) -> None:
        viewer = self.view_balls()
        plain = self.picture()
        blue = self.ball(BLUE)  # Before there is a handle of that hue.
        self.select_ball(RED)
        viewer.click(blue.middle)
        viewer.wait_for("its colour in the panel", lambda: self.swatch_hue() == BLUE)
        self.assertNotEqual(self.finished_picture(), plain, "the selection is not marked")
        viewer.click(PICTURE.at(10, 10))
        viewer.wait_for("the mark to go", lambda: self.picture() == plain)
        viewer.wait_for("an empty panel", lambda: self.swatch_hue() is None)

    def test_a_material_edit_shows_and_is_undone_and_redone(self) -> None:
        viewer = self.view_balls()
        original = self.picture()
        self.paint_red_ball_green()
        viewer.press("Escape")
        edited = self.finished_picture()
        self.assertIsNone(edited.find(RED))
        self.assertIn("balls.json* ", viewer.title())

        viewer.press("ctrl+z")
        self.assertEqual(self.finished_picture(), original)
        self.assertIn("balls.json ", viewer.title())
        viewer.press("ctrl+shift+z")
        self.assertEqual(self.finished_picture(), edited)
        self.assertIn("balls.json* ", viewer.title())


class QuittingTest(WindowCase):
    def check_asks(self, leave: Callable[[], object]) -> None:
        viewer = self.view_balls()
        on_disk = (self.folder / "balls.json").read_bytes()
        self.paint_red_ball_green()
        leave()
        viewer.wait_for("the question", viewer.has_dialog)
        viewer.click(layout.CANCEL)
        viewer.wait_for("the question to go", lambda: not viewer.has_dialog())
        self.assertIsNotNone(self.finished_picture().find(GREEN))
        self.assertIn("balls.json* ", viewer.title())

        leave()
        viewer.wait_for("the question", viewer.has_dialog)
        viewer.do("mousemove", *layout.DISCARD)
        viewer.do("mousedown", LEFT)
        self.screen.xdotool("mouseup", LEFT)
        self.assertEqual(viewer.wait_for_exit(), 0)
        self.assertEqual((self.folder / "balls.json").read_bytes(), on_disk)

    def test_closing_asks_about_edits(self) -> None:
        self.check_asks(lambda: self.viewer.ask_to_close())

    def test_the_shortcut_asks_about_edits(self) -> None:
        self.check_asks(lambda: self.viewer.press("ctrl+q"))

    def test_a_moved_camera_is_not_asked_about(self) -> None:
        viewer = self.view_balls()
        viewer.drag(PICTURE.middle, (30, 0))
        viewer.ask_to_close()
        self.assertEqual(viewer.wait_for_exit(), 0)
