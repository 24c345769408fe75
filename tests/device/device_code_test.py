"""Reads the PTX that the build kept, and what ptxas makes of it."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
NVCC = Path(os.environ["NVCC"])
PTX_FILES = sorted(Path(os.environ["LAMBENT_PTX_DIR"]).glob("*.ptx"))

ALLOWED = {"render_init": {"curand_init"}, "cub_calls": {"a warp operation on some lanes"}}

BAD_KERNEL = """
#include <curand_kernel.h>
struct Shape { __device__ virtual int sides() const = 0; };
__global__ void bad(Shape* shape, int** out, curandStatePhilox4_32_10_t* state) {
  *out = static_cast<int*>(malloc(shape->sides()));
  curand_init(1, threadIdx.x, 0, state);
  **out = __shfl_sync(0xffff, **out, 0);
}
"""


def inlined_names(ptx):
    """-lineinfo lists them as numbers in a section of strings."""
    section = ptx.partition(".debug_str")[2]
    rows = re.findall(r"^\s*\.b8 ([\d,]+)", section, re.M)
    return "".join(chr(int(code)) for row in rows for code in row.split(","))


def has_partial_warp_operation(ptx):
    """A mask must be -1, or a register that was last set to that."""
    last_set_to = {}
    for line in ptx.splitlines():
        if found := re.search(r"(?:(?:shfl|vote|match|redux)\.sync.*,|warp\.sync)\s*(\S+);", line):
            if last_set_to.get(found[1], found[1]) != "-1":
                return True
        elif found := re.match(r"\s*[a-z]\S*\s+(%r\d+), (.*);", line):
            last_set_to[found[1]] = found[2]
    return "activemask" in ptx


def faults_in(ptx):
    found = {
        "an indirect call": re.search(r"\.callprototype|\.calltargets", ptx),
        "allocation": re.search(r"\.extern \.func[^;]*\b(malloc|free)\b|\balloca\.", ptx),
        "curand_init": "curand_init" in inlined_names(ptx),
        "a warp operation on some lanes": has_partial_warp_operation(ptx),
    }
    return {fault for fault, is_there in found.items() if is_there}


def resources(ptx_file):
    """By the megakernel's set of features."""
    command = [NVCC, "--cubin", "-arch=sm_90", "--resource-usage", "-o", os.devnull, ptx_file]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    pattern = (
        r"entry function '\w*megakernelILj(\d+)E.*?"
        r"(\d+) bytes stack frame, (\d+) bytes spill stores.*?Used (\d+) registers"
    )
    return {
        f"{int(features):#06x}": {
            "stack": int(stack),
            "spills": int(spills),
            "registers": int(registers),
        }
        for features, stack, spills, registers in re.findall(pattern, log, re.S)
    }


class DeviceCodeTest(unittest.TestCase):
    def test_every_kernel_was_kept(self):
        sources = (HERE.parents[1] / "src").rglob("*.cu")
        self.assertEqual({file.name.split(".")[0] for file in PTX_FILES}, {s.stem for s in sources})

    def test_no_kernel_has_a_fault(self):
        for file in PTX_FILES:
            with self.subTest(file.name):
                expected = ALLOWED.get(file.name.split(".")[0], set())
                self.assertEqual(faults_in(file.read_text()), expected)

    def test_each_fault_is_found_in_a_bad_kernel(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "bad.cu").write_text(BAD_KERNEL)
            subprocess.run(
                [NVCC, "-arch=sm_90", "-lineinfo", "--ptx", "bad.cu"], cwd=folder, check=True
            )
            self.assertEqual(len(faults_in(Path(folder, "bad.ptx").read_text())), 4)

    def test_the_megakernel_keeps_to_its_budget(self):
        files = [
            f
            for f in PTX_FILES
            if f.name.startswith("megakernel") and ".target sm_90" in f.read_text()
        ]
        if not files:
            self.skipTest("the budget is for sm_90")
        used = resources(files[0])
        budget = json.loads((HERE / "kernel_budget.json").read_text())
        self.assertEqual(used.keys(), budget.keys(), used)
        for features, amounts in used.items():
            for name, amount in amounts.items():
                with self.subTest(features=features, resource=name):
                    self.assertLessEqual(amount, budget[features][name])


if __name__ == "__main__":
    unittest.main()
