"""Small models, and readers of what the program writes that share no code with it."""

import json
import resource
import struct
import subprocess
import zlib

import numpy as np
from support import DEVICE, PROGRAM, FolderCase

# No symmetry, so that a mirrored or turned camera shows.
CORNERS = np.array([[0, 0, 0], [2, 0.25, 0.125], [0.25, 1.5, -0.25], [0.5, 0.25, 1.25]])
FACES = np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
QUICK = ("--device", DEVICE, "--spp", 1, "--env", "1,0.8,0.6")


def write_text(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def write_model(path, corners=CORNERS):
    lines = [f"v {x} {y} {z}\n" for x, y, z in corners]
    return write_text(path, "".join(lines + [f"f {a} {b} {c}\n" for a, b, c in FACES + 1]))


def read_pfm(path):
    kind, size, scale, data = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    values = np.frombuffer(data, "<f4" if float(scale) < 0 else ">f4")
    return values.reshape((height, width, 3) if kind == b"PF" else (height, width))[::-1]


def read_grey_png(path):
    """The codes of a 16-bit file."""
    data, stream, at = path.read_bytes(), b"", 8
    width, height, bits, color_type = struct.unpack_from(">IIBB", data, 16)
    assert (bits, color_type) == (16, 0)
    while at < len(data):
        length, name = struct.unpack_from(">I4s", data, at)
        stream += data[at + 8 : at + 8 + length] if name == b"IDAT" else b""
        at += length + 12
    rows = np.frombuffer(zlib.decompress(stream), np.uint8).reshape(height, -1).tolist()
    plain = [[0] * (2 * width + 2)]
    for kind, *row in rows:
        above, line = plain[-1], [0, 0]
        for i, byte in enumerate(row):
            a, b, c = line[i], above[i + 2], above[i]
            paeth = min((a, b, c), key=lambda x, guess=a + b - c: abs(guess - x))
            line.append((byte + (0, a, b, (a + b) // 2, paeth)[kind]) % 256)
        plain.append(line)
    pairs = np.array(plain)[1:, 2:]
    return pairs[:, 0::2] * 256 + pairs[:, 1::2]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def limit_file_size(size):
    """For `preexec_fn`: as on a full disk, no file grows past this."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class ProgramCase(FolderCase):
    def start(self, *arguments, **options):
        command = [PROGRAM, *map(str, arguments)]
        process = subprocess.Popen(command, cwd=self.folder, **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process


class BatchCase(ProgramCase):
    def batch(self, *arguments, out="out", **options):
        return self.run_lambent("batch", *QUICK, "--out", out, *arguments, **options)

    def manifest(self, out="out"):
        lines = (self.folder / out / "manifest.jsonl").read_bytes().splitlines()
        return [json.loads(line.decode()) for line in lines]

    def folder_of(self, model, out="out"):
        (line,) = (x for x in self.manifest(out) if x["model"] == str(self.folder / model))
        return self.folder / out / line["folder"]

    def transforms_of(self, model, out="out"):
        return json.loads((self.folder_of(model, out) / "transforms.json").read_text())
