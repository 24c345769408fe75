"""The classic mistakes with device memory and kernel arguments do not compile."""

import os
import re
import subprocess
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().with_name("misuse.cu")


def compile_source(*options):
    flags = ["-std=c++20", "--expt-relaxed-constexpr", f"-I{SOURCE.parents[2] / 'src'}"]
    command = [os.environ["NVCC"], *flags, *options, "-arch=sm_90", "--ptx", "-o", os.devnull]
    return subprocess.run([*command, SOURCE], capture_output=True, text=True, check=False)


class MisuseTest(unittest.TestCase):
    def test_the_right_way_compiles(self):
        result = compile_source()
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_each_mistake_is_refused(self):
        errors = re.split(r"^(?=\S+\(\d+\): error)", compile_source("-DMISUSE").stderr, flags=re.M)
        marks = [
            (number, line.split("// refused: ")[1])
            for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
            if "// refused: " in line
        ]
        self.assertTrue(marks)
        for number, words in marks:
            place = re.compile(rf"misuse\.cu\({number}\)|at line {number} of \S*misuse\.cu")
            with self.subTest(line=number):
                self.assertIn(words, "".join(e for e in errors if place.search(e)), errors)


if __name__ == "__main__":
    unittest.main()
