"""`batch` never replaces or removes a file that is not its own."""

import json
import subprocess

from data_sets import CORNERS, TINY, BatchCase, contents, write_model, write_text
from support import main


class Ownership(BatchCase):
    def setUp(self):
        super().setUp()
        self.model = write_model(self.folder / "a.obj")
        self.out = self.folder / "out"

    def assert_refused_untouched(self, culprit, *options):
        before = contents(self.out)
        self.assertIn(culprit, self.batch("a.obj", *TINY, *options, status=2).stderr)
        self.assertEqual(contents(self.out), before)

    def test_a_manifest_of_the_users(self):
        line = {"model": "a.obj", "caption": "a chair"}
        alike = {"model": "a", "folder": "b", "status": "ok"}
        for text in json.dumps(line) + "\n", "a.obj\n", "[1, 2]", json.dumps(alike):
            with self.subTest(text):
                write_text(self.out / "manifest.jsonl", text)
                self.assert_refused_untouched("manifest.jsonl")

    def test_a_manifest_of_the_users_in_a_batchs_folder(self):
        self.batch("a.obj", *TINY)
        with (self.out / "manifest.jsonl").open("a") as manifest:
            manifest.write('{"caption": "a chair"}\n')
        self.assert_refused_untouched("manifest.jsonl")
        self.assert_refused_untouched("--spp", "--spp", 2)

    def test_a_manifest_that_is_a_link_to_a_file_of_the_users(self):
        notes = write_text(self.folder / "notes.jsonl", '{"caption": "a chair"}\n')
        self.out.mkdir()
        (self.out / "manifest.jsonl").symlink_to(notes)
        self.assert_refused_untouched("manifest.jsonl")

    def test_statistics_take_no_file_that_the_batch_needs(self):
        self.batch("a.obj", *TINY)
        model = self.model.read_bytes()
        side_file = write_text(self.folder / "a.mtl", "newmtl a")
        cameras = self.folder_of("a.obj") / "transforms.json"
        for name in "a.obj", side_file, cameras, "out/manifest.jsonl", "out/batch.json":
            with self.subTest(name):
                self.assert_refused_untouched("--stats", "--stats", name)
        self.assertEqual((self.model.read_bytes(), side_file.read_text()), (model, "newmtl a"))

    def test_a_batch_json_of_the_users(self):
        for text in '{"size": 32}', '{"version": 1, "options": {"size": "32"}}', "", "no JSON":
            with self.subTest(text):
                write_text(self.out / "batch.json", text)
                self.assert_refused_untouched("batch.json")

    def test_the_users_files_outlast_a_model_that_is_made_anew(self):
        self.batch("a.obj", *TINY)
        folder = self.folder_of("a.obj")
        names = ("caption.txt", "000.mask.png", "002.png", "000.exr", ".lambent-notes.tmp")
        theirs = [write_text(place / x, "mine") for x in names for place in (folder, self.out)]
        (folder / ".record").write_bytes(b"")
        write_model(self.model, CORNERS * 2)
        self.assertEqual(self.count_made("a.obj", *TINY), 2)
        self.model.write_text("damaged")
        self.batch("a.obj", *TINY, status=2)
        self.assertEqual({file.read_text() for file in theirs}, {"mine"})

    def test_a_file_in_the_way_fails_its_model(self):
        self.batch("a.obj", *TINY)
        theirs = write_text(self.folder_of("a.obj") / "001.exr", "mine")
        self.batch("a.obj", *TINY, "--format", "exr", status=2)
        self.assertIn("001.exr is in the way", self.line_of("a.obj")["error"])
        self.assertEqual(theirs.read_text(), "mine")
        theirs.unlink()
        self.assertEqual(self.count_made("a.obj", *TINY, "--format", "exr"), 2)

    def test_so_does_a_folder_in_a_pictures_place(self):
        self.batch("a.obj", *TINY)
        picture = self.folder_of("a.obj") / "000.png"
        picture.unlink()
        theirs = write_text(picture / "notes", "mine")
        self.batch("a.obj", write_model(self.folder / "b.obj"), *TINY, status=2)
        self.assertEqual(self.statuses(), {"a.obj": "failed", "b.obj": "ok"})
        self.assertTrue(theirs.exists())

    def test_a_picture_that_has_become_a_link_is_not_written_through(self):
        self.batch("a.obj", *TINY)
        picture = self.folder_of("a.obj") / "000.png"
        theirs = write_text(self.folder / "photo.png", "mine")
        picture.unlink()
        picture.symlink_to(theirs)
        self.assertEqual(self.count_made("a.obj", *TINY), 1)
        self.assertEqual(theirs.read_text(), "mine")

    def test_of_jobs_that_start_at_once_with_other_options_one_gets_the_folder(self):
        for attempt in range(8):
            common = ("a.obj", "--views", 1, "--out", f"race{attempt}")
            jobs = {
                width: self.start_batch(*common, "--size", f"{width}x4", stderr=subprocess.PIPE)
                for width in (4, 5, 6)
            }
            printed = {width: job.communicate()[1] for width, job in jobs.items()}
            self.assertEqual(sorted(job.returncode for job in jobs.values()), [0, 2, 2], printed)
            winner = self.transforms_of("a.obj", f"race{attempt}")["w"]
            self.assertEqual(jobs[winner].returncode, 0)


if __name__ == "__main__":
    main()
