"""`render --frames`."""

import ctypes
import json
import os
import signal
import subprocess
import time

import numpy as np
from data_sets import (
    CORNERS,
    FACES,
    QUICK,
    ProgramCase,
    contents,
    limit_file_size,
    read_pfm,
    write_model,
)
from support import DEVICE, main

import lambent

CAMERA = ("--look-from", "2,2,8", "--look-at", "2,0.5,0")
SLIDE = (0, "translation", [[0, 0, 0], [3, -1, 0]])
PLY = """ply
format ascii 1.0
element vertex 3
property float x
property float y
property float z
element face 1
property list uchar int vertex_indices
end_header
0 2 0
1 2 0
0 3 0
3 0 1 2
"""


def write_animation(folder, motion=SLIDE, has_camera=False):
    """One second, in which `motion` takes a node from one value to another."""
    node, path, values = motion
    arrays = [CORNERS[FACES].reshape(-1, 3), CORNERS[FACES].reshape(-1, 3)[:, :2], [[0], [1]]]
    arrays += [values, CORNERS[FACES].reshape(-1, 3) * [0, 1, 0]]
    data, views, accessors = b"", [], []
    for i, array in enumerate(np.array(x, "<f4") for x in arrays):
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": array.nbytes})
        kind = ("SCALAR", "VEC2", "VEC3")[array.shape[1] - 1]
        accessors.append({"bufferView": i, "componentType": 5126, "type": kind})
        accessors[i] |= {"count": len(array), "min": array.min(0).tolist()}
        accessors[i] |= {"max": array.max(0).tolist()}
        data += array.tobytes()
    attributes = {"POSITION": 0, "TEXCOORD_0": 1}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1] if has_camera else [0]}],
        "nodes": [
            {"mesh": 0},
            {"camera": 0, "translation": [1, 0.5, 6]},
        ],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}}],
        "meshes": [
            {
                "primitives": [
                    {"attributes": attributes, "material": 0, "targets": [{"POSITION": 4}]}
                ]
            },
        ],
        "materials": [
            {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}},
        ],
        "textures": [{"source": 0}],
        "images": [{"uri": "paint.ppm"}],
        "animations": [
            {
                "samplers": [{"input": 2, "output": 3}],
                "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
            }
        ],
        "buffers": [{"uri": "a.bin", "byteLength": len(data)}],
        "bufferViews": views,
        "accessors": accessors,
    }
    (folder / "a.gltf").write_text(json.dumps(document))
    (folder / "a.bin").write_bytes(data)


def watching(folder):
    """A stream of inotify's events, which name each file that is opened or closed there."""
    libc, open_or_close = ctypes.CDLL(None), 0x30
    descriptor = libc.inotify_init1(os.O_NONBLOCK)
    libc.inotify_add_watch(descriptor, os.fsencode(folder), open_or_close)
    return os.fdopen(descriptor, "rb")


class Frames(ProgramCase):
    def setUp(self):
        super().setUp()
        write_animation(self.folder)
        (self.folder / "paint.ppm").write_bytes(b"P6\n2 1\n255\n" + bytes([255, 9, 9, 9, 9, 255]))
        self.out = self.folder / "out"
        self.out.mkdir()

    def render(self, *arguments, scene="a.gltf", **options):
        return self.run_lambent("render", scene, *QUICK, "--size", "24x16", *arguments, **options)

    def assert_frames_equal_poses(self, *options):
        options += ("--aov", "depth,object_id")
        self.render("--frames", "0:3", "--fps", 2, "-o", "out/#.pfm", *options)
        for frame in range(4):
            self.render("--at", frame / 2, "-o", "one.pfm", *options)
            for end in ("pfm", "depth.pfm", "object_id.pfm", "ids.json"):
                wanted = (self.folder / f"one.{end}").read_bytes()
                self.assertEqual((self.out / f"{frame}.{end}").read_bytes(), wanted, (frame, end))
        self.assertEqual(len({(self.out / f"{i}.pfm").read_bytes() for i in range(4)}), 3)

    def test_frames_equal_poses_from_a_given_camera(self):
        for motion in (SLIDE, (0, "weights", [[0], [1]])):
            with self.subTest(motion[1]):
                write_animation(self.folder, motion)
                self.assert_frames_equal_poses(*CAMERA)

    def test_python_poses_a_model_that_it_has_read_once(self):
        def bits(scene):
            camera = lambent.Camera((2, 2, 8), (2, 0.5, 0))
            picture = lambent.render(scene, camera=camera, size=(24, 16), spp=2, device=DEVICE)
            return picture.color.tobytes()

        times = 0, 0.5, 1
        wanted = [bits(lambent.load(self.folder / "a.gltf", at=at)) for at in times]
        self.assertEqual(len(set(wanted)), 3)
        poses = lambent.load_poses(self.folder / "a.gltf", times)
        first = next(poses)
        for name in "a.gltf", "a.bin", "paint.ppm":
            (self.folder / name).write_text("no longer readable")
        self.assertEqual([bits(scene) for scene in (first, *poses)], wanted)

    def test_frames_equal_poses_when_only_the_camera_moves(self):
        write_animation(self.folder, (1, "translation", [[1, 0.5, 6], [0, 1, 4]]), has_camera=True)
        self.assert_frames_equal_poses()

    def test_ranges_fit_together_and_the_camera_holds_the_whole_motion(self):
        options = ("--fps", 4, "--shadow-catcher", "--aov", "depth")
        self.render("--frames", "0:4", "-o", "out/#.pfm", *options)
        (self.folder / "parts").mkdir()
        for frames in ("3:4", "2", "0:1"):
            self.render("--frames", frames, "-o", "parts/#.pfm", *options)
        self.assertEqual(contents(self.folder / "parts"), contents(self.out))
        columns = [np.nonzero(read_pfm(self.out / f"{i}.depth.pfm"))[1] for i in range(5)]
        self.assertTrue((np.diff([each.mean() for each in columns]) > 0.5).all())
        self.assertTrue(columns[0].min() > 0 and columns[-1].max() < 23)

    def test_at_is_the_time_of_frame_0(self):
        self.render("--frames", 6, "--at", 0.25, "-o", "late#.pfm")
        self.render("--frames", 12, "-o", "plain#.pfm")
        late, plain = (read_pfm(self.folder / name) for name in ("late6.pfm", "plain12.pfm"))
        np.testing.assert_array_equal(late, plain)

    def test_names(self):
        outputs = ("-o", "out/a#b##.png", "-o", "out/c.d.exr", "--stats", "out/stats.json")
        self.render("--frames", "99:100", *outputs)
        names = "a#b99.png a#b100.png c.d.0099.exr c.d.0100.exr stats.0099.json stats.0100.json"
        self.assertEqual(set(contents(self.out)), set(names.split()))
        self.render("--frames", 7)
        self.assertTrue((self.folder / "a.0007.png").exists())

    def test_files_are_not_read_again_for_each_frame(self):
        write_model(self.folder / "b.obj")
        (self.folder / "c.ply").write_text(PLY)
        (self.folder / "sky.pfm").write_bytes(b"PF\n2 1\n-1\n" + np.ones(6, "<f4").tobytes())
        scene = {
            "version": 1,
            "environment": {"type": "map", "file": "sky.pfm"},
            "materials": {"paint": {"type": "pbr", "color": {"file": "paint.ppm"}}},
            "models": [
                {"file": "a.gltf"},
                {"file": "b.obj", "material": "paint"},
                {"file": "c.ply"},
            ],
        }
        (self.folder / "scene.json").write_text(json.dumps(scene))

        def openings(frames):
            with watching(self.folder) as events:
                self.render("--frames", frames, "-o", "out/#.pfm", scene="scene.json")
                seen = events.read()
            return {
                file.name: seen.count(os.fsencode(file.name)) for file in self.folder.glob("*.*")
            }

        once = openings("0")
        self.assertEqual(len(once), 7)
        # Two events for each opening; some files are measured first.
        self.assertTrue(all(2 <= events <= 6 for events in once.values()), once)
        self.assertEqual(openings("0:5"), once)

    def test_a_signal_leaves_whole_frames_without_a_gap(self):
        options = ("--size", "24x16", "--spp", 8, "--frames", "0:1000000", "-o", "out/#.pfm")
        process = self.start("render", "a.gltf", *QUICK, *options, stderr=subprocess.DEVNULL)
        while process.poll() is None and not (self.out / "1.pfm").exists():
            time.sleep(0.001)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), 128 + signal.SIGINT)
        files = contents(self.out)
        self.assertEqual(set(files), {f"{i}.pfm" for i in range(len(files))})
        self.render("--frames", len(files) - 1, "--spp", 8, "-o", "out/#.pfm")
        self.assertEqual(contents(self.out), files)

    def test_a_full_disk_ends_it(self):
        full = {"preexec_fn": limit_file_size(1000), "restore_signals": False}
        outcome = self.render("--frames", "0:1000000", "-o", "out/#.pfm", status=3, **full)
        self.assertIn("cannot write out/0.pfm", outcome.stderr)
        self.assertEqual(contents(self.out), {})

    def test_a_still_model_is_warned_of(self):
        write_model(self.folder / "b.obj")
        self.assertIn("no animation", self.render("--frames", "0:1", scene="b.obj").stderr)
        self.assertNotIn("warning", self.render("--frames", "0:1").stderr)

    def test_mistakes(self):
        before = contents(self.folder)
        for arguments, words in [
            *(((f"--frames={x}",), "FIRST:LAST") for x in ("3:2", "1:", "-1:2", "1-5", "1:9:2")),
            (("--fps", 30), "no --frames"),
            (("--fps", 0, "--frames", 1), "--fps"),
            (("--frames", 1, "--checkpoint", "c"), "one picture"),
            (("--frames", 1, "-o", "lost/#.png"), "does not exist"),
        ]:
            with self.subTest(arguments):
                self.assertIn(words, self.render(*arguments, status=2).stderr)
        self.assertEqual(contents(self.folder), before)


if __name__ == "__main__":
    main()
