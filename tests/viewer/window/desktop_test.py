"""The window is resized and minimised, and opens on a dense screen."""

import layout
from pictures import BLUE, GREEN, RED, Box
from window_case import WindowCase

import scenes


class DesktopCase(WindowCase):
    def assert_picture_fills(self, area: Box) -> None:
        self.viewer.wait_until_done()
        shot = self.screen.shot(area)
        for x in (0, area.width - 1):
            for y in (0, area.height - 1):
                self.assertGreater(min(shot.pixel(x, y)), 128, f"no sky at {x}, {y}")
        upper = area._replace(height=area.height * 3 // 4)
        red, blue = self.ball(RED, upper), self.ball(BLUE, upper)
        slack = area.height / 40
        self.assertAlmostEqual((red.middle[0] + blue.middle[0]) / 2, area.middle[0], delta=slack)
        self.assertAlmostEqual(red.middle[1], area.middle[1], delta=slack)
        # Round, and of the size that the field of view gives.
        self.assertAlmostEqual(red.height, 0.276 * area.height, delta=slack)
        self.assertAlmostEqual(red.width, 0.284 * area.height, delta=slack)


class ResizingTest(DesktopCase):
    screen_size = (1500, 900)

    def resize(self, size: tuple[int, int]) -> None:
        self.viewer.do("windowsize", self.viewer.window, *size, frames=3)
        self.assertEqual(self.viewer.size(), size)

    def test_the_picture_fills_each_new_size(self) -> None:
        self.view_balls(("--spp", "1"))
        self.assert_picture_fills(layout.picture_area())
        for size in ((1500, 900), (951, 533)):
            with self.subTest(size):
                self.resize(size)
                self.assert_picture_fills(layout.picture_area(size))

    def test_survives_tiny_sizes(self) -> None:
        # A tiling window manager does not heed the least size that a window asks for.
        self.view_balls(("--spp", "1"))
        for size in ((341, 55), (200, 120), (1, 1), (1000, 2), (2, 700), (1000, 600)):
            self.resize(size)
            self.viewer.wait_until_done()
        self.assert_picture_fills(layout.picture_area(size))

    def test_comes_back_from_being_minimised(self) -> None:
        viewer = self.view_balls(("--spp", "1"))
        viewer.set_minimised(True)
        self.assertIsNone(self.screen.shot(layout.picture_area()).find(RED))
        viewer.set_minimised(False)
        self.assert_picture_fills(layout.picture_area())

    def test_goes_on_working_while_minimised(self) -> None:
        viewer = self.start(self.write("balls.json", {**scenes.balls(), "render": {"spp": 1}}))
        viewer.wait_until_done()
        viewer.set_minimised(True)
        self.write("balls.json", {**scenes.balls(left=scenes.GREEN_PAINT), "render": {"spp": 2}})
        viewer.wait_for_title("2 spp, done")
        viewer.set_minimised(False)
        self.ball(GREEN, layout.picture_area())


class DenseScreenTest(DesktopCase):
    screen_size = (2 * layout.WINDOW[0], 2 * layout.WINDOW[1])

    def test_all_is_twice_as_large_at_192_dots_per_inch(self) -> None:
        client = self.screen.client
        client.set(client.root, "RESOURCE_MANAGER", "STRING", "Xft.dpi:\t192\n")
        viewer = self.view_balls(("--spp", "1"))
        self.assertEqual(viewer.size(), self.screen_size)
        area = layout.picture_area(self.screen_size, scale=2)
        self.assert_picture_fills(area)
        self.select_ball(BLUE, area, scale=2)
        self.select_ball(RED, area, scale=2)
