"""Folders that are named by stem or by SHA-256 never get the pictures of another model."""

import hashlib
import os
import shutil
import signal
import time

from data_sets import CORNERS, TINY, BatchCase, contents, products, write_model
from support import main

STEM = (*TINY, "--name-by", "stem")
SHA = (*TINY, "--name-by", "sha256")


class NamedCase(BatchCase):
    def folders(self, out="out"):
        return {path.name for path in (self.folder / out).iterdir() if path.is_dir()}

    def check_moving(self, options):
        write_model(self.folder / "old/set/x/a.obj")
        write_model(self.folder / "old/set/y/b.obj", 2 * CORNERS)
        self.batch("old/set", *options)
        shutil.copytree(self.folder / "old", self.folder / "new")
        shutil.rmtree(self.folder / "old")
        self.assertEqual(self.count_made("new/set", *options), 0)
        self.assertEqual(self.statuses(), {"new/set/x/a.obj": "ok", "new/set/y/b.obj": "ok"})
        for lost in ".names", "manifest.jsonl", "batch.json":
            (self.folder / "out" / lost).unlink()
            self.assertEqual(self.count_made("new/set", *options), 0)


class Stems(NamedCase):
    def assert_clash(self, *arguments):
        printed = self.batch(*arguments, *STEM, status=2).stderr
        for words in "x/a.obj", "y/a.obj", "--name-by":
            self.assertIn(words, printed)

    def test_name_the_folders_and_decide_the_seeds(self):
        write_model(self.folder / "set/deep/a.b.obj")
        (self.folder / "set/deep/a.b.blend").touch()
        self.batch("set", *STEM)
        self.assertEqual(self.folders(), {"a.b"})
        self.assertEqual(
            self.statuses(), {"set/deep/a.b.obj": "ok", "set/deep/a.b.blend": "skipped"}
        )
        self.batch("set/deep", *STEM, out="other")
        self.assertEqual(products(self.folder / "out/a.b"), products(self.folder / "other/a.b"))
        self.assertIn("--name-by", self.batch("set", *TINY, status=2).stderr)

    def test_clash_before_any_rendering_in_any_shard(self):
        for name in "first.obj", "x/a.obj", "y/a.obj":
            write_model(self.folder / "set" / name)
        self.assert_clash("set", "--shard", "0/3")
        self.assertEqual(self.folders(), set())
        self.assertEqual(self.count_made("set", *TINY), 6)

    def test_clash_with_the_pictures_of_an_earlier_run(self):
        write_model(self.folder / "set/x/a.obj")
        self.batch("set", *STEM)
        before = contents(self.folder / "out/a")
        shutil.rmtree(self.folder / "set/x")
        write_model(self.folder / "set/y/a.obj", 2 * CORNERS)
        self.assert_clash("set")
        (self.folder / "out/.names").unlink()
        self.assert_clash("set")
        self.assertEqual(contents(self.folder / "out/a"), before)
        shutil.rmtree(self.folder / "out/a")
        self.assertEqual(self.count_made("set", *STEM), 2)

    def test_clash_with_a_job_that_has_no_picture_yet(self):
        for name in "x/a.obj", "y/a.obj":
            write_model(self.folder / name)
        slow = ("--spp", 10_000_000, "--threads", 1)
        process = self.start_batch("x", *STEM, *slow)
        self.wait_until((self.folder / "out/manifest.jsonl").exists, process)
        self.assert_clash("y", *slow)

    def test_that_are_unfit_give_way_to_ids(self):
        stems = "..", ".", ".hidden", ".lock", "batch.json", "manifest.jsonl", "tars", "a\nb"
        for stem in *stems, os.fsdecode(b"\xff"), os.fsdecode(b"\xfe"):
            write_model(self.folder / "set" / f"{stem}.obj")
        self.assertEqual(self.count_made("set", *STEM), 20)
        self.assertEqual(self.folders(), {line["folder"] for line in self.manifest()})
        for name in self.folders():
            self.assertRegex(name, r"^[^.\n].*-[0-9a-f]{16}$")
        self.assertEqual(self.count_made("set", *STEM), 0)

    def test_survive_a_move(self):
        self.check_moving(STEM)


class Hashes(NamedCase):
    def sha(self, name):
        return hashlib.sha256((self.folder / name).read_bytes()).hexdigest()

    def test_a_changed_model_leaves_its_old_folder(self):
        write_model(self.folder / "a.obj")
        self.batch("a.obj", *SHA)
        self.assertEqual(self.folders(), {self.sha("a.obj")})
        (self.folder / "a.obj").touch()
        self.assertEqual(self.count_made("a.obj", *SHA), 0)
        write_model(self.folder / "a.obj", 2 * CORNERS)
        self.assertEqual(self.count_made("a.obj", *SHA), 2)
        self.assertEqual(self.folders(), {self.sha("a.obj")})
        self.assertEqual([line["folder"] for line in self.manifest()], [self.sha("a.obj")])

    def test_a_finished_model_is_not_read_again(self):
        model = self.folder / "a.obj"
        write_model(model)
        self.batch("a.obj", *SHA)
        # Linux notes every read of a file whose modification time is yet to come.
        os.utime(model, (0, time.time() + 3600))
        self.batch("a.obj", *SHA)
        before = model.stat().st_atime_ns
        if before == 0:
            self.skipTest("this file system does not note reads")
        self.assertEqual(self.count_made("a.obj", *SHA), 0)
        self.assertEqual(model.stat().st_atime_ns, before)

    def test_a_missing_model_fails_and_keeps_its_pictures(self):
        write_model(self.folder / "a.obj")
        self.batch("a.obj", *SHA)
        (self.folder / "a.obj").rename(self.folder / "away")
        self.batch("a.obj", "never.obj", *SHA, status=2)
        self.assertEqual(self.statuses(), {"a.obj": "failed", "never.obj": "failed"})
        (self.folder / "away").rename(self.folder / "a.obj")
        self.assertEqual(self.count_made("a.obj", *SHA), 0)

    def test_a_copy_is_skipped_until_the_first_changes(self):
        for name in "ab":
            write_model(self.folder / f"set/{name}.obj")
        for made in 2, 0:
            self.assertEqual(self.count_made("set", *SHA), made)
            self.assertEqual(self.statuses(), {"set/a.obj": "ok", "set/b.obj": "skipped"})
        self.assertRegex(self.line_of("set/b.obj")["error"], "set/a.obj.*--name-by")
        write_model(self.folder / "set/a.obj", 2 * CORNERS)
        self.assertEqual(self.count_made("set/b.obj", "set/a.obj", *SHA), 2)
        self.assertEqual(self.statuses(), {"set/a.obj": "ok", "set/b.obj": "ok"})
        self.assertEqual(self.folders(), {self.sha("set/a.obj"), self.sha("set/b.obj")})

    def test_jobs_that_run_at_once_agree_on_the_first(self):
        for i in range(12):
            write_model(self.folder / f"set/{i:02}.obj", (1 + i // 3) * CORNERS)
        jobs = [self.start_batch("set", *SHA, "--shard", f"{i}/3") for i in range(3)]
        self.assertEqual([job.wait() for job in jobs], [0, 0, 0])
        self.assertEqual(sorted(self.statuses().values()), ["ok"] * 4 + ["skipped"] * 8)
        self.assertEqual(len(self.folders()), 4)

    def test_neither_a_picture_nor_a_signal_waits_for_the_hashing(self):
        write_model(self.folder / "set/a.obj")
        for i in range(50):
            with (self.folder / f"set/b{i}.glb").open("wb") as sparse:
                sparse.truncate(2**31 + i)
        process = self.start_batch("set", *SHA)
        done = self.folder / "out" / self.sha("set/a.obj") / "transforms.json"
        self.wait_until(done.exists, process)
        start = time.monotonic()
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(), 128 + signal.SIGTERM)
        self.assertLess(time.monotonic() - start, 2)
        self.assertLess(len(self.manifest()), 50)

    def test_survive_a_move(self):
        self.check_moving(SHA)


if __name__ == "__main__":
    main()
