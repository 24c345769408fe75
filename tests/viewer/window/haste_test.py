"""Input that comes while the viewer cannot look, as in a slow frame or on a busy machine."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

import layout
from driver import LEFT
from pictures import RED
from window_case import PICTURE, WindowCase


class HasteTest(WindowCase):
    @contextmanager
    def held_up(self) -> Iterator[None]:
        self.viewer.process.send_signal(signal.SIGSTOP)
        yield
        self.viewer.process.send_signal(signal.SIGCONT)

    def test_a_click_counts_where_it_was_made(self) -> None:
        viewer = self.view_balls()
        viewer.do("mousemove", *self.ball(RED).middle)
        with self.held_up():
            self.screen.xdotool("click", LEFT, "mousemove", *PICTURE.at(10, 10))
        viewer.let_frames_pass(10)
        viewer.wait_for("the red ball in the panel", lambda: self.swatch_hue() == RED)

    def test_a_drag_counts_from_where_it_began(self) -> None:
        viewer = self.view_balls()
        before = self.ball(RED)
        viewer.do("mousemove", *PICTURE.middle)
        with self.held_up():
            self.screen.xdotool("mousedown", LEFT, "mousemove_relative", 60, 0)
        viewer.let_frames_pass(3)
        viewer.do("mouseup", LEFT)
        viewer.wait_until_done()
        self.assertGreater(self.ball(RED).height, 1.1 * before.height)

    def test_closing_is_heeded_after_a_long_wait(self) -> None:
        viewer = self.view_balls()
        # A notice that expires would wake the viewer.
        empty = {layout.BACKDROP_COLOR}
        viewer.wait_for("no notice", lambda: self.screen.shot(layout.NOTICES).colors() == empty)
        viewer.wait_until_at_rest()
        with self.held_up():
            viewer.ask_to_close()
            # Longer than the viewer sleeps at a time.
            time.sleep(0.6)
        self.assertEqual(viewer.wait_for_exit(), 0)
