"""The picture refines, rests when it is done, and starts again only when it must."""

import json

import layout
from driver import LEFT
from pictures import RED, Box
from window_case import PICTURE, QUICK, SMALL, WindowCase

import scenes


class ProgressTest(WindowCase):
    def test_noise_falls_as_samples_accumulate(self) -> None:
        # The picture fills the window, so that even a GPU is seen while there is noise.
        scene = self.write("checks.json", scenes.fine_checks())
        viewer = self.start(scene, "--spp", 1_000_000, "--sampler", "random", "--tonemap", "srgb")
        patch = Box(*layout.picture_area().middle, 100, 100)

        def noise_after(samples: int) -> float:
            viewer.wait_for(f"{samples} samples", lambda: viewer.samples() >= samples)
            viewer.let_frames_pass(1)
            return self.screen.shot(patch).noise()

        early = noise_after(1)
        viewer.let_frames_pass(1)
        late = noise_after(4 * viewer.samples())
        self.assertGreater(late, 0)
        self.assertLess(late, 0.7 * early)
        self.assertRegex(viewer.title(), r"^checks\.json \(\d+ of 1000000 spp\) - Lambent$")

    def test_rests_at_the_target(self) -> None:
        viewer = self.view_balls()
        viewer.wait_until_at_rest()
        self.assertEqual(viewer.title(), "balls.json (4 spp, done) - Lambent")

    def test_a_drag_changes_the_view_and_starts_again(self) -> None:
        # With a limit in time, no device is done before it has been seen at work.
        viewer = self.view_balls((*SMALL, "--time", "1"))
        before = self.ball(RED)
        viewer.do("mousemove", *PICTURE.middle)
        viewer.do("mousedown", LEFT)
        self.screen.xdotool("mousemove_relative", 60, 0)
        viewer.wait_for("a new start", lambda: "done" not in viewer.title())
        viewer.do("mouseup", LEFT)
        viewer.wait_until_done()
        after = self.ball(RED)
        # The eye goes round to the left, which brings that ball nearer.
        self.assertGreater(after.height, 1.1 * before.height)

    def test_exposure_changes_without_a_new_start(self) -> None:
        viewer = self.view_balls((*QUICK, "--stats", "stats.json"))
        viewer.save_picture("before.exr")
        statistics = json.loads((self.folder / "stats.json").read_bytes())
        (self.folder / "stats.json").unlink()
        before = self.finished_picture().brightness()

        viewer.click(layout.RENDER_TAB)
        viewer.fill(layout.EXPOSURE, "2")
        self.assertGreater(self.finished_picture().brightness(), before + 20)

        # A second render would not take the same time to the last digit.
        viewer.save_picture("after.exr")
        self.assertEqual(json.loads((self.folder / "stats.json").read_bytes()), statistics)
        self.assert_same_pixels("after.exr", "before.exr")
