"""The package, as pip builds it from the last commit. Each test compiles all of Lambent."""

import os
import shutil
import subprocess
import sys
import unittest

from support import COLLADA_TRIANGLE, ROOT, FolderCase, main

URL = f"git+{ROOT.as_uri()}"
PROGRAM = """
import lambent
picture = lambent.render(lambent.load("knot.glb"), size=(24, 16), spp=2, device="cpu")
picture.save("python.exr")
print(*{line.split()[-1] for line in open("/proc/self/maps") if "OpenEXR" in line})
"""


@unittest.skipUnless(os.environ.get("LAMBENT_TEST_WHEEL") == "1", "set LAMBENT_TEST_WHEEL=1")
class WheelTest(FolderCase):
    def setUp(self):
        super().setUp()
        shutil.copy(ROOT / "assets/knot.glb", self.folder)
        self.run_here(sys.executable, "-m", "venv", "venv")

    def run_here(self, *command):
        environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        outcome = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False
        )
        self.assertEqual(outcome.returncode, 0, outcome.stdout + outcome.stderr)
        return outcome.stdout

    def check_installation(self):
        libraries = self.run_here("venv/bin/python", "-c", PROGRAM)
        self.assertTrue(libraries.startswith(str(self.folder / "venv")), libraries)
        self.assertTrue(list(self.folder.glob("venv/lib/*/site-packages/lambent/py.typed")))
        options = ("knot.glb", "--size", "24x16", "--spp", "2", "--device", "cpu")
        self.run_here("venv/bin/lambent", "render", *options, "-o", "program.exr")
        self.run_lambent("render", *options, "-o", "built.exr")
        self.run_lambent("diff", "python.exr", "built.exr")
        self.run_lambent("diff", "program.exr", "built.exr")

        (self.folder / "a.dae").write_text(COLLADA_TRIANGLE)
        (self.folder / "a.usda").write_text('#usda 1.0\ndef Cube "a" {}\n')
        self.run_here("venv/bin/lambent", "install-usd")
        for name in ("a.dae", "a.usda"):
            self.run_here("venv/bin/lambent", "info", name)
            self.run_here("venv/bin/python", "-c", f"import lambent; lambent.load('{name}')")

        self.run_here("venv/bin/lambent", "install-denoiser")
        self.run_here("venv/bin/lambent", "render", *options, "--denoise")
        self.run_here("venv/bin/python", "-c", PROGRAM.replace("spp=2", "spp=2, denoise=True"))

    def test_pip_installs_from_a_git_url(self):
        self.run_here("venv/bin/pip", "install", URL)
        self.check_installation()

    def test_pip_installs_the_wheel(self):
        self.run_here("venv/bin/pip", "wheel", "--no-deps", URL)
        self.run_here("venv/bin/pip", "install", *self.folder.glob("lambent-*.whl"))
        self.check_installation()


if __name__ == "__main__":
    main()
