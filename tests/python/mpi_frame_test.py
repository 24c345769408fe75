"""`lambent-mpi render`: the bits of one process, and what happens when ranks fail."""

import filecmp
import json
import shutil
import signal
import subprocess
import unittest

from data_sets import CORNERS, write_model
from ranks import HOST, JobCase, needs_mpi, ranks
from support import DEVICE, PROGRAM, ROOT, main

AOVS = "albedo,normal,depth,position,uv,object_id,material_id,variance,samples"
SHOWCASE = ("render", ROOT / "scenes/showcase.json", "--device", DEVICE, "--threads", 1)
EVERYTHING = (*SHOWCASE, "--transparent", "--aov", AOVS, "--noise-threshold", 0.08)
CORNELL = ("render", ROOT / "scenes/cornell.json", "--device", DEVICE, "--threads", 1)
# A second or two of work.
LONG = (*CORNELL, "--size", "64x63", "--spp", 401 if DEVICE == "cpu" else 400_001)


@needs_mpi
class Frames(JobCase):
    def assert_same(self, a, b):
        self.assertTrue(filecmp.cmp(self.folder / a, self.folder / b, shallow=False), (a, b))

    def test_any_number_of_ranks_gives_the_bits_of_one_process(self):
        command = (*EVERYTHING, "--size", "67x41", "--spp", 53)
        self.run_lambent(*command, "-o", "alone.exr", "--stats", "alone.json")
        for count in (1, 2, 3):
            printed = self.run_job(ranks(count, *command, "-o", "a.exr", "--stats", "a.json"))
            self.assertEqual(printed.count("lambent: rendered:"), 1, printed)
            self.assert_same("a.exr", "alone.exr")
            ours, theirs = (
                json.loads((self.folder / name).read_text()) for name in ("a.json", "alone.json")
            )
            self.assertEqual(ours["samples"], theirs["samples"])
            self.assertEqual(ours["device"].endswith(f"and {count - 1} more"), count > 1)

    def test_each_rank_trains_the_same_guiding_field(self):
        scene = ROOT / "scenes/door-ajar.json"
        command = ("render", scene, "--device", DEVICE, "--threads", 1, "--size", "12x8")
        self.run_lambent(*command, "-o", "alone.exr", "--stats", "alone.json")
        self.assertGreater(json.loads((self.folder / "alone.json").read_text())["photons"], 0)
        self.run_job(ranks(2, *command, "-o", "a.exr"))
        self.assert_same("a.exr", "alone.exr")

    def test_all_ranks_go_on_with_the_choices_of_an_old_checkpoint(self) -> None:
        stored = ROOT / "tests/python/release_0_2"
        command = ("render", stored / "hidden.gltf", "--device", DEVICE, "--size", "8x8")
        for name in "alone", "shared":
            (self.folder / name).write_bytes((stored / "hidden.checkpoint").read_bytes())
        self.run_lambent(*command, "--checkpoint", "alone", "-o", "alone.exr")
        self.run_job(ranks(2, *command, "--checkpoint", "shared", "-o", "a.exr"))
        self.assert_same("a.exr", "alone.exr")

    def test_ranks_may_outnumber_rows_and_pixels(self):
        for size in ("9x2", "2x1"):
            command = (*EVERYTHING, "--size", size, "--spp", 37)
            self.run_lambent(*command, "-o", "alone.exr")
            self.run_job(ranks(3, *command, "-o", "a.exr"))
            self.assert_same("a.exr", "alone.exr")

    def test_checkpoints_go_between_four_ranks_and_one(self):
        command = (*EVERYTHING, "--size", "37x29")
        self.run_lambent(*command, "--spp", 70, "-o", "alone.exr")
        saving = (*command, "--checkpoint", "c", "-o", "a.exr")
        self.run_job(ranks(4, *saving, "--spp", 19))
        self.assertIn("at 19 spp", self.run_job(ranks(1, *saving, "--spp", 41)))
        self.assertIn("at 41 spp", self.run_job(ranks(4, *saving, "--spp", 70)))
        self.assert_same("a.exr", "alone.exr")

    def test_after_a_killed_rank_the_same_command_resumes(self):
        self.run_lambent(*LONG, "-o", "alone.exr")
        for victim in (0, 2):
            name = f"c{victim}"
            command = ranks(3, *LONG, "--checkpoint", name, "--checkpoint-every", 0, "-o", "a.exr")
            job = self.start_job(command)
            self.wait_for(job, (self.folder / name).exists)
            self.signal_ranks(job, [victim])
            self.assertIn("resuming from", self.run_job(command))
            self.assert_same("a.exr", "alone.exr")

    def test_sigterm_to_all_saves_and_progress_is_told_once(self):
        command = (*CORNELL, "--size", "64x64", "--time", 8, "--checkpoint", "c", "-o", "a.png")
        job = self.start_job(ranks(2, *command))
        self.assertRegex(job.stdout.readline(), r"^lambent: progress: +\d+%")
        self.signal_ranks(job, [0, 1], signal.SIGTERM)
        self.assertEqual(job.returncode, 128 + signal.SIGTERM)
        self.assertTrue((self.folder / "c").exists() and (self.folder / "a.png").exists())

    def test_ranks_take_the_frames_of_an_animation_in_turn(self):
        command = (*CORNELL, "--size", "8x8", "--spp", 2, "--frames")
        self.run_lambent(*command, "3:7", "-o", "alone.#.pfm")
        self.assertIn("5 of 5 frames", self.run_job(ranks(2, *command, "3:7", "-o", "a.#.pfm")))
        for frame in range(3, 8):
            self.assert_same(f"a.{frame}.pfm", f"alone.{frame}.pfm")
        self.assertIn("1 of 1 frames", self.run_job(ranks(3, *command, "3", "-o", "b.#.pfm")))

    def test_a_film_of_more_than_2_to_the_31_bytes_is_gathered(self):
        if shutil.disk_usage(self.folder).free < 2**31:
            self.skipTest("the disk is too full")
        # Each pixel's sums take 32 bytes, and each has a colour of its own.
        sky = {"type": "gradient", "bottom": [1, 0, 0.3], "top": [0, 1, 0.6]}
        camera = {"look_from": [0, 0, 0], "look_at": [1, 0.3, 0], "up": [0, 1, 1], "fov": 120}
        scene = {"version": 1, "camera": camera, "environment": sky}
        (self.folder / "sky.json").write_text(json.dumps(scene))
        command = ("render", "sky.json", "--device", DEVICE, "--size", "8200x8200", "--spp", 1)
        command += ("--filter", "box", "--max-depth", 0)
        self.run_job(ranks(2, *command, "--threads", 1, "-o", "a.pfm"), timeout=600)
        self.run_lambent(*command, "-o", "alone.pfm")
        self.assert_same("a.pfm", "alone.pfm")

    @unittest.skipIf(DEVICE == "cpu", "it needs a GPU")
    def test_a_gpu_named_twice_gives_the_bits_of_one(self):
        command = (*EVERYTHING, "--size", "641x479", "--spp", 501)
        self.run_lambent(*command, "-o", "alone.exr")
        for device in ("cuda:0,0", "cuda:0,0,0", "cuda:all"):
            self.run_lambent(*command, "--device", device, "-o", "a.exr")
            self.assert_same("a.exr", "alone.exr")


@needs_mpi
class Failures(JobCase):
    COMMAND = ("render", "m.obj", "--device", DEVICE, "--size", "16x16", "--spp", 2)

    def error_of(self, *groups, status=2):
        printed = self.run_job(*groups, status=status, timeout=30)
        errors = [line for line in printed.splitlines() if line.startswith("lambent: error:")]
        self.assertEqual(len(errors), 1, printed)
        self.assertFalse(list(self.folder.rglob("*.png")))
        return errors[0]

    def setUp(self):
        super().setUp()
        write_model(self.folder / "m.obj")
        self.other = self.folder / "other"
        self.other.mkdir()

    def test_a_rank_that_cannot_load_the_scene_is_named(self):
        here, there = ranks(2, *self.COMMAND), ranks(1, *self.COMMAND, folder=self.other)
        self.assertRegex(self.error_of(here, there), f"rank 2 on {HOST}: .*m.obj")
        self.assertRegex(self.error_of(there, here), f"rank 0 on {HOST}: .*m.obj")

    def test_a_rank_that_sees_another_file_is_named(self):
        write_model(self.other / "m.obj", CORNERS * 1.001)
        error = self.error_of(ranks(1, *self.COMMAND), ranks(1, *self.COMMAND, folder=self.other))
        self.assertRegex(error, f"rank 1 on {HOST} sees other files.*shapes")

    def test_a_failure_after_the_start_stops_all(self):
        error = self.error_of(ranks(3, *self.COMMAND, "--memory-limit", "1K"), status=3)
        self.assertIn("memory limit", error)

    def test_ranks_that_would_make_other_frames_are_named(self):
        frames = (*self.COMMAND, "--frames", "0:3")
        for theirs, name in (
            (self.COMMAND, "--frames"),
            ((*frames, "--fps", 30), "--fps"),
            ((*frames, "--spp", 3), "spp"),
        ):
            error = self.error_of(ranks(1, *frames), ranks(1, *theirs))
            self.assertRegex(error, f'rank 1 on {HOST} sees other.*"{name}"')

    def test_frames_need_a_shared_folder(self):
        write_model(self.other / "m.obj")
        frames = (*self.COMMAND, "--frames", "0:3")
        error = self.error_of(ranks(1, *frames), ranks(1, *frames, folder=self.other))
        self.assertRegex(error, f"rank 1 on {HOST}: .*share the output")

    def test_a_failure_ends_an_animation_at_once(self):
        frames = (*self.COMMAND, "--frames", "0:3", "--spp", 2**30)
        error = self.error_of(
            ranks(1, *frames), ranks(1, *frames, "--memory-limit", "1K"), status=3
        )
        self.assertRegex(error, f"rank 1 on {HOST}: .*memory limit")

    def test_a_mistake_is_told_once(self):
        self.assertIn("--spp", self.error_of(ranks(3, *self.COMMAND, "--sp", 3)))
        self.assertIn("another command", self.error_of(ranks(1, *self.COMMAND), ranks(1, "--help")))
        self.assertEqual(self.run_job(ranks(3, "--help")).count("Usage: lambent-mpi"), 1)

    def test_the_plain_program_does_not_link_mpi(self):
        self.assertNotIn(b"mpi", subprocess.check_output(["ldd", PROGRAM]))


if __name__ == "__main__":
    main()
