"""Starting with no scene, and with no display."""

import subprocess

from driver import PATIENCE_SECONDS
from screen import environment_without_display
from window_case import OPTIONS, PICTURE, PROGRAM, SMALL, WindowCase

import scenes


class StartingTest(WindowCase):
    def test_no_scene_opens_the_example(self) -> None:
        viewer = self.start(*SMALL, "--spp", 1)
        viewer.wait_until_done()
        self.assertEqual(viewer.title(), "showcase.json (1 spp, done) - Lambent")
        self.assertGreater(len(self.screen.shot(PICTURE).colors()), 1000)

    def assert_points_to_render(self, environment: dict[str, str]) -> None:
        result = subprocess.run(
            [PROGRAM, "view", self.write("balls.json", scenes.balls()), *OPTIONS],
            env=environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        self.assertEqual(result.returncode, 3, result.stderr)
        self.assertIn("no display", result.stderr)
        self.assertIn("lambent render", result.stderr)

    def test_no_display_points_to_render(self) -> None:
        self.assert_points_to_render(environment_without_display())

    def test_a_display_with_no_server_points_to_render(self) -> None:
        self.screen.close()
        self.assert_points_to_render(self.screen.environment())
