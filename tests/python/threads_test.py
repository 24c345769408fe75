"""The GIL, Ctrl-C, several threads, and the ends of processes."""

import os
import signal
import subprocess
import sys
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from numpy.testing import assert_array_equal
from support import DEVICE, main

import lambent

SMALL = {"device": DEVICE, "size": (16, 12), "spp": 2, "threads": 1}
PRELUDE = f"""
import os, signal, threading, time, lambent
scene = lambent.Scene()
scene.set_environment(1)
scene.add_sphere((0, 0, 0), 1)
renderer = lambent.Renderer(scene, device={DEVICE!r}, size=(64, 64), spp=1)
renderer.render()
"""


def ball():
    scene = lambent.Scene()
    scene.set_environment(1)
    scene.add_sphere((0, 0, 0), 1)
    return scene


class Threads(unittest.TestCase):
    def run_python(self, code):
        outcome = subprocess.run(
            [sys.executable, "-c", PRELUDE + code],
            capture_output=True,
            text=True,
            timeout=60,
            check=False,
        )
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        return outcome.stdout

    def test_ctrl_c_from_another_thread_stops_a_picture(self):
        """That thread can run only if the GIL is released."""
        previous = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, previous)
        renderer = lambent.Renderer(ball(), **SMALL)
        before = renderer.render().color
        for render in renderer.render, renderer.render_on_device:
            threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
            start = time.monotonic()
            self.assertRaises(KeyboardInterrupt, render, time=30)
            self.assertLess(time.monotonic() - start, 5)
            assert_array_equal(renderer.render().color, before)

    def test_ctrl_c_does_not_wait_for_the_picture_of_another_thread(self):
        printed = self.run_python("""
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=renderer.render, kwargs={"time": 600}, daemon=True).start()
time.sleep(0.2)
threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    while True:
        renderer.render()
except KeyboardInterrupt:
    print("stopped", flush=True)
    os._exit(0)
""")
        self.assertEqual(printed, "stopped\n")

    def test_python_can_exit_while_a_daemon_thread_renders(self):
        printed = self.run_python("""
class SlowEnd:
    def __del__(self, sleep=time.sleep):
        sleep(0.1)
signal.last = SlowEnd()
threading.Thread(target=renderer.render, kwargs={"time": 600}, daemon=True).start()
time.sleep(0.1)
print("done")
""")
        self.assertEqual(printed, "done\n")

    @unittest.skipIf(DEVICE == "cuda", "CUDA does not survive a fork")
    def test_a_forked_child_can_make_a_renderer(self):
        printed = self.run_python("""
import tempfile
def work():
    with tempfile.TemporaryDirectory() as folder:
        lambent.render(scene, device="cpu", size=(64, 64), spp=1).save(folder + "/a.exr")
work()
if os.fork() == 0:
    signal.alarm(10)
    work()
    os._exit(0)
print(os.wait()[1])
""")
        self.assertEqual(printed, "0\n")

    def test_threads_may_share_a_renderer(self):
        renderer = lambent.Renderer(ball(), **SMALL)

        def render(seed):
            return renderer.render(seed=seed, size=(8 + seed, 8)).color.tobytes()

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(render, range(16))), list(map(render, range(16))))

    def test_a_scene_may_be_edited_while_it_is_rendered(self):
        scene = ball()
        renderers = [lambent.Renderer(scene, **SMALL) for _ in range(2)]
        with ThreadPoolExecutor(2) as pool:
            pictures = [pool.submit(renderer.render) for renderer in renderers * 15]
            for i, picture in enumerate(pictures):
                scene.add_sphere((i / 10, 1, 0), 0.2)
                scene.materials[0].update(color=i / 30)
                picture.result()
        for renderer in renderers:
            assert_array_equal(renderer.render().color, lambent.render(scene, **SMALL).color)


if __name__ == "__main__":
    main()
