"""What these tests share. They run on the CPU, or with LAMBENT_REQUIRE_GPU=1 on the GPU."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("LAMBENT_DATA_DIR", ROOT.parent / "shared/data"))
PROGRAM = os.environ.get("LAMBENT_PROGRAM", str(ROOT / "build/lambent"))
DEVICE = "cuda" if os.environ.get("LAMBENT_REQUIRE_GPU") == "1" else "cpu"

COLLADA_TRIANGLE = """<COLLADA version="1.4.1"><library_geometries><geometry id="g"><mesh>
  <source id="p"><float_array id="a" count="9">0 0 0 1 0 0 0 1 0</float_array><technique_common>
  <accessor source="#a" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/>
  </accessor></technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
  </mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="s">
  <node id="n"><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
  <scene><instance_visual_scene url="#s"/></scene></COLLADA>"""

needs_data = unittest.skipUnless(DATA.exists(), f"no test scenes in {DATA}")


class FolderCase(unittest.TestCase):
    """Each test has an empty folder, in which the program runs."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()

    def run_lambent(self, *arguments, status=0, **options):
        outcome = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
            **options,
        )
        self.assertEqual(outcome.returncode, status, outcome.stderr)
        return outcome


def main():
    """If every test is skipped, ctest shows the file as skipped."""
    result = unittest.main(exit=False).result
    if not result.wasSuccessful():
        sys.exit(1)
    sys.exit(77 if len(result.skipped) >= result.testsRun else 0)
