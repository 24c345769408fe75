"""Which models `batch` takes, what it writes, and what it does with bad ones."""

import ctypes
import json
import os
import subprocess

from data_sets import CORNERS, QUICK, TINY, BatchCase, contents, products, write_model, write_text
from gltf_models import Model, box, card, lamp, matte
from support import main


def obey_permissions():
    """For `preexec_fn`: takes from root the power to read everything."""
    drop_from_bounding_set, override, read_and_search = 24, 1, 2
    for capability in override, read_and_search:
        ctypes.CDLL(None).prctl(drop_from_bounding_set, capability, 0, 0, 0)


class Batch(BatchCase):
    def test_writes_pictures_aovs_and_records(self):
        write_model(self.folder / "a.obj")
        options = ("--aov", "depth", "--aov", "object_id", "--format", "png", "--format", "exr")
        self.assertEqual(self.batch("a.obj", *TINY, *options).stdout, "")
        ends = ("png", "exr", "depth.png", "object_id.png")
        pictures = {f"00{view}.{end}" for view in (0, 1) for end in ends}
        files = products(self.folder_of("a.obj"))
        self.assertEqual(set(files), pictures | {"transforms.json", "ids.json"})
        self.assertEqual(len(json.loads(files["ids.json"])["object_id"]), 2)
        frame = self.transforms_of("a.obj")["frames"][1]
        self.assertEqual(frame["file_path"], "001.png")
        self.assertEqual(frame["object_id_file_path"], "001.object_id.png")

    def test_statistics_say_where_the_time_went(self):
        write_model(self.folder / "a.obj")

        def statistics():
            self.batch("a.obj", *TINY, "--stats", "stats.json")
            return json.loads((self.folder / "stats.json").read_text())

        made = statistics()
        self.assertEqual((made["models"], made["pictures"]), (1, 2))
        for stage in "start", "loading", "building", "tracing", "developing", "waiting", "encoding":
            self.assertTrue(0 < made[f"{stage}_seconds"] < made["seconds"], stage)
        self.assertEqual(made["denoising_seconds"], 0)
        again = statistics()
        self.assertEqual((again["models"], again["pictures"], again["tracing_seconds"]), (0, 0, 0))

    def test_a_folder_gives_each_of_its_models_once(self):
        write_model(self.folder / "set/deep/er/a.obj")
        for name in ("._a.obj", "notes.txt", "meta.json", "folder.obj/a.mtl"):
            write_text(self.folder / "set" / name, "not a model")
        (self.folder / "set/loop").symlink_to(".")
        outcome = self.batch("set", "./set/loop/deep/../deep/er/a.obj", "set/deep/", *TINY)
        self.assertEqual(self.statuses(), {"set/deep/er/a.obj": "ok"})
        self.assertIn("of 1 models", outcome.stderr)

    def test_linked_folders_are_followed_once_and_without_loops(self):
        write_model(self.folder / "set/own/a.obj")
        write_model(self.folder / "disk/b.obj")
        write_model(self.folder / "unrelated.obj")
        links = {"set/far": "../disk", "set/twin": "../disk", "set/alias": "own"}
        loops = {"disk/back": "../set", "disk/up": "..", "set/own/self": ".", "set/root": "/"}
        for link, target in (links | loops).items():
            (self.folder / link).symlink_to(target)
        self.batch("set", *TINY)
        self.assertEqual(self.statuses(), {"set/own/a.obj": "ok", "set/far/b.obj": "ok"})

    def test_what_cannot_be_read_has_a_line_and_a_count(self):
        write_model(self.folder / "set/a.obj")
        others = ["set/b.blend", "set/c.MAX", "set/d.obj.gz"]
        for name in others:
            write_text(self.folder / name, "?")
        (self.folder / "set/v1.2").symlink_to("/nowhere/at/all")
        for _ in range(2):
            self.assertIn("4 skipped", self.batch("set", *TINY).stderr)
            skipped = dict.fromkeys([*others, "set/v1.2"], "skipped")
            self.assertEqual(self.statuses(), {"set/a.obj": "ok", **skipped})
        self.assertIn(".blend", self.line_of("set/b.blend")["error"])

    def test_a_folder_that_cannot_be_searched_is_a_failure_until_it_can(self):
        write_model(self.folder / "set/a.obj")
        locked = write_model(self.folder / "set/locked/b.obj").parent
        locked.chmod(0)
        self.addCleanup(locked.chmod, 0o700)
        outcome = self.batch("set", *TINY, status=2, preexec_fn=obey_permissions)
        self.assertIn("1 of the folders could not be read", outcome.stderr)
        self.assertEqual(self.statuses(), {"set/a.obj": "ok", "set/locked": "failed"})
        locked.chmod(0o700)
        self.batch("set", *TINY)
        self.assertEqual(self.statuses(), {"set/a.obj": "ok", "set/locked/b.obj": "ok"})

    def test_views_that_are_of_no_use_earn_a_warning(self):
        models = {
            "sound": (Model().mesh(box()), None),
            "white": (Model().mesh(box(), matte((1, 1, 1))), None),
            "dark": (Model().mesh(box(), matte((0.03, 0.03, 0.03))), None),
            "flat": (Model().mesh(card()), "views 1, 3 are empty"),
            "black": (Model().mesh(box(), matte((0, 0, 0))), "views 0, 1, 2, 3 are black"),
            "glaring": (Model().mesh(box(), lamp(1000)), "views 0, 1, 2, 3 are blown out"),
        }
        for name, (model, _) in models.items():
            model.write(self.folder / f"set/{name}.gltf")
        for out, options in ("a", ()), ("a", ()), ("b", ("--transparent",)):
            usual = ("--size", "32x32", "--views", 4, "--spp", 8, *QUICK[:2])
            self.run_lambent("batch", "set", "--out", out, *usual, *options)
            for name, (_, expected) in models.items():
                warnings = self.line_of(f"set/{name}.gltf", out).get("warnings", [])
                found = [warning.split(":")[0] for warning in warnings]
                self.assertEqual(found, [expected] if expected else [], name)

    def test_lists_as_people_save_them(self):
        names = ("lists/a.obj", "lists/b é.obj", "lists/#c.obj", "more/d.obj")
        for name in names:
            write_model(self.folder / name)
        text = '\ufeff# chairs\r\n a.obj\t\r\n\r\n"b é.obj"\r\n#c.obj\r\na.obj\r\n../more'
        (self.folder / "lists/all.TXT").write_bytes(text.encode())
        self.batch("lists/all.TXT", *TINY)
        self.assertEqual(self.statuses(), dict.fromkeys(names, "ok"))
        self.batch("-", *TINY, out="piped", input="\n".join(names))
        self.assertEqual(contents(self.folder / "piped"), contents(self.folder / "out"))
        (self.folder / "wide.txt").write_bytes(text.encode("utf-16"))
        self.assertIn("UTF-8", self.batch("wide.txt", status=2).stderr)

    def test_awkward_names_stay_text(self):
        names = ["007", "1e5", "null", 'a"b\\c', "two\nlines", "{}", "-x", "..", "椅" * 80]
        legacy = ("стул" * 60).encode("cp1251")
        for name in [*names, os.fsdecode(legacy)]:
            write_model(self.folder / "set" / f"{name}.obj")
        self.batch("set", *TINY)
        self.assertEqual(list(self.statuses().values()), ["ok"] * (len(names) + 1))
        self.assertLess({f"set/{name}.obj" for name in names}, set(self.statuses()))
        for line in self.manifest():
            self.assertTrue((self.folder / "out" / line["folder"] / "001.png").exists())
            self.assertFalse(line["folder"].startswith("."))

    def test_bad_models_are_recorded_and_change_nothing_for_the_rest(self):
        bad = {"cut.glb": "glTF\2\0\0", "empty.obj": "", "text.ply": "ply\n", "a.fbx": "?"}
        for name, text in bad.items():
            write_text(self.folder / name, text)
        write_model(self.folder / "a.obj")
        write_model(self.folder / "b.obj", CORNERS * [2, 1, 1])
        outcome = self.batch("misspelt", "a.obj", *bad, "b.obj", *TINY, status=2)
        failed = dict.fromkeys([*bad, "misspelt"], "failed")
        self.assertEqual(self.statuses(), {"a.obj": "ok", "b.obj": "ok", **failed})
        self.assertIn("misspelt: there is no such file or folder", outcome.stderr)
        for line in self.manifest():
            self.assertEqual((self.folder / "out" / line["folder"]).exists(), "error" not in line)
            self.assertIn(line.get("error", line["model"]), outcome.stderr)
        self.batch("b.obj", *TINY, out="alone")
        alone = contents(self.folder_of("b.obj", "alone"))
        self.assertEqual(contents(self.folder_of("b.obj")), alone)

        write_model(self.folder / "empty.obj")
        self.batch("a.obj", "empty.obj", *TINY)
        self.assertEqual(self.statuses()["empty.obj"], "ok")
        self.assertEqual(len(self.manifest()), 7)

    def test_a_model_that_one_camera_cannot_face_fails_alone(self):
        # So far along X, the second camera's step from the middle rounds to nothing.
        write_model(self.folder / "far.obj", CORNERS * [0, 1, 1] + [1e9, 0, 0])
        write_model(self.folder / "a.obj", CORNERS - (CORNERS.min(0) + CORNERS.max(0)) / 2)
        options = ("--size", "4x4", "--views", 4, "--elevation", 0, "--distance", 1e-9)
        self.batch("far.obj", "a.obj", *options, status=2)
        self.assertEqual(self.statuses(), {"far.obj": "failed", "a.obj": "ok"})

    def test_warnings_stay_in_the_manifest(self):
        model = write_model(self.folder / "a.obj")
        model.write_text("mtllib lost.mtl\n" + model.read_text())
        for _ in range(2):
            self.batch("a.obj", *TINY)
            self.assertIn("lost.mtl", self.manifest()[0]["warnings"][0])

    def test_one_scenes_light_and_settings_do_not_reach_the_next(self):
        scene = {
            "version": 1,
            "environment": {"type": "gradient", "bottom": 1, "top": [0.5, 0.7, 1]},
            "render": {"clay": True, "transparent": True},
            "shapes": [{"type": "sphere", "center": [0, 0, 0], "radius": 1}],
        }
        write_text(self.folder / "own.json", json.dumps(scene))
        write_model(self.folder / "a.obj")
        write_model(self.folder / "b.obj")
        options = ("--out", "out", "--noise", "shared", *TINY, *QUICK[:4])
        self.run_lambent("batch", "a.obj", "own.json", "b.obj", *options)
        self.assertEqual(products(self.folder_of("a.obj")), products(self.folder_of("b.obj")))

    def test_mistakes_are_found_before_anything_is_written(self):
        write_model(self.folder / "a.obj")
        (self.folder / "empty").mkdir()
        for arguments, words in [
            (("a.obj", "--views", 0), "--views"),
            (("a.obj", "--format", "gif"), "--format"),
            (("a.obj", "--aov", "dept"), "depth"),
            (("a.obj", "--layout", "sphere", "--elevation", 5), "--elevation"),
            (("a.obj", "--transforms-up", "z"), "no --transforms"),
            (("a.obj", "--look-from", "1,2,3"), "--look-from"),
            (("lost.txt",), "lost.txt"),
            (("empty",), "no models"),
        ]:
            with self.subTest(words):
                self.assertIn(words, self.batch(*arguments, status=2).stderr)
                self.assertFalse((self.folder / "out").exists())
        self.assertIn("--out", self.run_lambent("batch", "a.obj", *QUICK, status=2).stderr)
        self.assertIn("cannot make", self.batch("a.obj", out="a.obj/out", status=2).stderr)

    def test_memory_is_flat(self):
        def peak_kilobytes(models):
            for i in range(models):
                write_model(self.folder / f"set{models}/{i}.obj")
            options = ("--size", "128x128", "--views", 1, "--format", "pfm", "--threads", 2)
            arguments = (f"set{models}", "--out", "out", *QUICK, *options, "--aov", "position")
            process = self.start("batch", *arguments, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            self.assertEqual(status, 0)
            return usage.ru_maxrss

        # Each picture has 400 kB. A child's peak starts from its parent's size, so a leak must
        # pass that too.
        self.assertLess(peak_kilobytes(150) - peak_kilobytes(10), 15_000)


if __name__ == "__main__":
    main()
