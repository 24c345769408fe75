"""The mouse and the keys move the camera."""

from collections.abc import Callable

from driver import MIDDLE, RIGHT, WHEEL_DOWN, WHEEL_UP
from pictures import BLUE, RED, Box
from window_case import PICTURE, WindowCase


class NavigationTest(WindowCase):
    def setUp(self) -> None:
        super().setUp()
        self.view_balls()

    def both_balls(self) -> Box:
        """From the left of the red one to the right of the blue one."""
        self.viewer.wait_until_done()
        red, blue = self.ball(RED), self.ball(BLUE)
        return red._replace(width=blue.x + blue.width - red.x)

    def test_the_wheel_zooms_in_and_out(self) -> None:
        first = self.both_balls()
        self.viewer.do("mousemove", *PICTURE.middle)
        self.viewer.do("click", "--repeat", 2, "--delay", 1, WHEEL_UP)
        near = self.both_balls()
        self.assertGreater(near.width, 1.2 * first.width)
        self.assertAlmostEqual(near.middle[0], first.middle[0], delta=3)
        self.viewer.do("click", "--repeat", 2, "--delay", 1, WHEEL_DOWN)
        self.assertAlmostEqual(self.both_balls().width, first.width, delta=3)

    def assert_moved(self, before: Box, by: tuple[int, int]) -> None:
        after = self.both_balls()
        self.assertAlmostEqual(after.middle[0] - before.middle[0], by[0], delta=6)
        self.assertAlmostEqual(after.middle[1] - before.middle[1], by[1], delta=6)
        self.assertAlmostEqual(after.width, before.width, delta=6)

    def test_the_scene_follows_a_pan(self) -> None:
        before = self.both_balls()
        self.viewer.drag(PICTURE.middle, (50, -30), MIDDLE)
        self.assert_moved(before, (50, -30))

        before = self.both_balls()
        self.viewer.do("keydown", "shift")
        self.viewer.drag(PICTURE.middle, (-40, 40))
        self.viewer.do("keyup", "shift")
        self.assert_moved(before, (-40, 40))

    def test_a_key_brings_back_the_first_view(self) -> None:
        first = self.picture()
        self.viewer.drag(PICTURE.middle, (40, 10), RIGHT)
        self.assertNotEqual(self.finished_picture(), first)
        self.viewer.press("0")
        self.assertEqual(self.finished_picture(), first)

    def fly_until(self, key: str, has_arrived: Callable[[Box], bool]) -> None:
        # In short hops, so that a slow test does not fly past the balls.
        def hop() -> bool:
            self.viewer.do("keydown", key, frames=2)
            self.viewer.do("keyup", key)
            return has_arrived(self.both_balls())

        self.viewer.press("0")
        self.viewer.wait_for(f"{key} to move the camera", hop)

    def test_wasd_flies(self) -> None:
        first = self.both_balls()
        self.fly_until("w", lambda now: now.width > first.width + 6)
        self.fly_until("s", lambda now: now.width < first.width - 6)
        self.fly_until("a", lambda now: now.middle[0] > first.middle[0] + 6)
        self.fly_until("d", lambda now: now.middle[0] < first.middle[0] - 6)
