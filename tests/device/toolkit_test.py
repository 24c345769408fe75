"""CMake refuses a CUDA Toolkit that Lambent does not support, and says what to do."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class ToolkitTest(unittest.TestCase):
    def test_older_and_newer_ones_are_refused(self):
        for release in ("11.8", "14.0"):
            with self.subTest(release), tempfile.TemporaryDirectory() as folder:
                nvcc = Path(folder, "nvcc")
                nvcc.write_text(
                    f"#!/bin/sh\necho 'Cuda compilation tools, release {release}, V0'\n"
                )
                nvcc.chmod(0o755)
                command = [os.environ["CMAKE"], "-S", ROOT, "-B", folder, f"-DLAMBENT_NVCC={nvcc}"]
                result = subprocess.run(command, capture_output=True, text=True, check=False)
                self.assertNotEqual(result.returncode, 0)
                words = " ".join(result.stderr.split())
                self.assertIn(f"is CUDA {release}, and Lambent needs CUDA 12 or 13", words)
                self.assertIn("-DLAMBENT_CUDA=OFF", words)


if __name__ == "__main__":
    unittest.main()
