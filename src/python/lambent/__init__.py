"""Lambent, a physically based path tracer for CUDA and the CPU.

>>> picture = lambent.render(lambent.load("a.glb"), size=(512, 512), spp=64)
>>> picture.color.shape
(512, 512, 3)
"""

from ._batch import BatchSummary, batch
from ._camera import Camera
from ._dataset import Dataset, Sample
from ._dlpack import DeviceArray, to_numpy
from ._errors import Error, InputError, LambentWarning, MachineError
from ._native import version as __version__
from ._parts import Instance, Light, Material, Mesh, Model, Sphere, Volume
from ._picture import Picture
from ._renderer import Renderer, render
from ._scene import Normalization, Scene, load, load_poses
from ._settings import Settings
from ._viewer import Viewer, view
from ._views import PointLight, RectLight, Sun, View

__all__ = [
    "BatchSummary",
    "Camera",
    "Dataset",
    "DeviceArray",
    "Error",
    "InputError",
    "Instance",
    "LambentWarning",
    "Light",
    "MachineError",
    "Material",
    "Mesh",
    "Model",
    "Normalization",
    "Picture",
    "PointLight",
    "RectLight",
    "Renderer",
    "Sample",
    "Scene",
    "Settings",
    "Sphere",
    "Sun",
    "View",
    "Viewer",
    "Volume",
    "__version__",
    "batch",
    "load",
    "load_poses",
    "render",
    "to_numpy",
    "view",
]

# Pickles and tracebacks must not name private modules.
for _class in (
    *(BatchSummary, Camera, Normalization, PointLight, RectLight, Sample, Sun, View),
    *(Error, InputError, LambentWarning, MachineError),
):
    _class.__module__ = __name__
