"""What `cmake --install` and CPack make works somewhere else, with no checkout."""

import json
import math
import os
import re
import shutil
import subprocess
import tarfile
import unittest
from pathlib import Path

from support import COLLADA_TRIANGLE, ROOT, FolderCase, main

BUILD = Path(os.environ.get("LAMBENT_BUILD_DIR", ROOT / "build"))


@unittest.skipUnless((BUILD / "CPackConfig.cmake").exists(), f"there is no build in {BUILD}")
class InstallTest(FolderCase):
    def run_here(self, *command):
        outcome = subprocess.run(
            command,
            cwd=self.folder,
            env={"PATH": os.environ["PATH"]},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(outcome.returncode, 0, outcome.stdout + outcome.stderr)
        return outcome.stdout

    def test_the_archive_needs_only_the_c_library(self):
        self.run_here("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (archive,) = self.folder.glob("lambent-*.tar.gz")
        with tarfile.open(archive) as contents:
            contents.extractall(self.folder / "some place")
        (prefix,) = (self.folder / "some place").iterdir()
        program = prefix / "bin/lambent"

        for each, library in (
            (program, "libtbb"),
            (prefix / "libexec/lambent/lambent-assimp", "libassimp"),
        ):
            needed = dict(re.findall(r"(\S+) => (.*?)(?: \(|$)", self.run_here("ldd", each), re.M))
            self.assertTrue(any(name.startswith(library) for name in needed), needed)
            outside = {name for name, path in needed.items() if not path.startswith(str(prefix))}
            self.assertEqual(outside, {"libc.so.6", "libm.so.6"})
        (self.folder / "a.dae").write_text(COLLADA_TRIANGLE)
        self.assertEqual(
            json.loads(self.run_here(program, "info", "a.dae", "--json"))["triangles"], 1
        )

        scene = ("share/lambent/scenes/showcase.json", "--size", "24x16", "--spp", "2")
        self.run_here(program, "render", prefix / scene[0], *scene[1:], "-o", "archive.exr")
        self.run_lambent("render", ROOT / "scenes/showcase.json", *scene[1:], "-o", "built.exr")
        self.run_lambent("diff", "archive.exr", "built.exr")

    def test_a_program_is_built_on_the_library_after_it_has_moved(self):
        self.run_here("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "second")
        for file in (prefix / "lib/cmake/lambent").iterdir():
            self.assertNotIn(str(ROOT), file.read_text())

        example = prefix / "share/lambent/examples/library"
        self.run_here(
            "cmake", "-S", example, "-B", "made", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}"
        )
        self.run_here("cmake", "--build", "made")
        shutil.copy(ROOT / "assets/knot.glb", self.folder)
        (self.folder / "a.dae").write_text(COLLADA_TRIANGLE)
        self.run_here("made/turntable", "a.dae")
        self.run_here("made/turntable", "knot.glb")

        self.assertIn("depth.Z", self.run_here("exrheader", "view-3.exr"))
        # The example's first view, as a batch places it.
        view = ("--views=1", f"--distance={math.hypot(0.8, 2.2)}", "--size=128x128", "--spp=8")
        view += ("--noise=shared",)
        elevation = f"--elevation={math.degrees(math.atan2(0.8, 2.2))}"
        self.run_lambent(
            "batch", "knot.glb", "--out=b", "--normalize", "--format=exr", elevation, *view
        )
        self.run_lambent(
            "diff", "view-0.exr", *self.folder.glob("b/*/000.exr"), "--threshold=0.002"
        )
        self.run_lambent("diff", "view-0.exr", "view-1.exr", "--threshold=0.02", status=1)


if __name__ == "__main__":
    main()
