"""What the tests of model formats share."""

import io
import unittest
import warnings
import zipfile

import numpy as np
from data_sets import BatchCase
from PIL import Image
from support import DATA, DEVICE

import lambent

FORMATS = DATA / "formats"
needs_formats = unittest.skipUnless(FORMATS.exists(), f"no test models in {FORMATS}")
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
TEXELS = [[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [50, 100, 200]]]


def linear(codes, full=255):
    value = np.array(codes) / full
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def upright(points):
    """From +Z up to +Y up."""
    return np.array(points, float)[..., [0, 2, 1]] * [1, 1, -1]


def picture(texels, kind="PNG", **options):
    file = io.BytesIO()
    Image.fromarray(np.array(texels, np.uint8)).save(file, kind, **options)
    return file.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return file.getvalue()


def world_points(scene):
    """The vertices that faces use, or all of a cloud's."""
    parts = []
    for instance in scene.instances:
        mesh, transform = instance.mesh, instance.transform
        points = (
            mesh.positions[np.unique(mesh.triangles)] if len(mesh.triangles) else mesh.positions
        )
        parts.append(points @ transform[:3, :3].T + transform[:3, 3])
    return np.concatenate(parts)


def distance_between(a, b):
    """Hausdorff's."""
    distances = np.linalg.norm(np.array(a)[:, np.newaxis] - np.array(b)[np.newaxis], axis=2)
    return max(distances.min(0).max(), distances.min(1).max())


def front_view(scene, size, aov="albedo", centre=(0, 0), height=2, **settings):
    """Looks down -Z, without perspective."""
    camera = lambent.Camera((*centre, 50), (*centre, 0), orthographic_height=height)
    options = {"spp": 4, "filter": "box", "device": DEVICE} | settings
    aovs = [] if aov in ("color", "alpha") else [aov]
    return lambent.render(scene, camera=camera, size=size, aov=aovs, **options)[aov]


def quarters(scene):
    """The albedo at the middle of each quarter of the square from -1 to 1."""
    return front_view(scene, (6, 6))[1::3, 1::3]


class FormatCase(BatchCase):
    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def load(self, name, contents=None, **options):
        """Leaves the texts of its warnings in `self.warnings`."""
        path = self.folder / name if contents is None else self.write(name, contents)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            scene = lambent.load(path, **options)
        self.warnings = [str(each.message) for each in caught]
        return scene

    def assert_warned(self, *parts):
        """One warning for each."""
        self.assertEqual(len(self.warnings), len(parts), self.warnings)
        for part in parts:
            self.assertTrue(any(part in warning for warning in self.warnings), self.warnings)

    def assert_refused(self, name, contents, *parts, **options):
        with self.assertRaises(lambent.InputError) as caught:
            self.load(name, contents, **options)
        message = str(caught.exception)
        self.assertNotIn("\n", message)
        for part in (str(name), *parts):
            self.assertIn(part, message)

    def assert_points(self, scene, expected, tolerance=1e-6):
        self.assertLess(
            distance_between(world_points(scene), expected), tolerance, world_points(scene)
        )

    def assert_close(self, found, expected, tolerance=1e-5):
        np.testing.assert_allclose(
            found, np.broadcast_to(expected, np.shape(found)), atol=tolerance, rtol=0
        )
