"""Lambent, a physically based path tracer for CUDA and the CPU.

>>> picture = lambent.render(lambent.load("a.glb"), size=(512, 512), spp=64)
>>> picture.color.shape
(512, 512, 3)
"""

from ._camera import Camera
from ._errors import Error, InputError, LambentWarning, MachineError
from ._native import version as __version__
from ._parts import Instance, Material, Mesh
from ._picture import Picture
from ._renderer import DeviceArray, Renderer, render
from ._scene import Scene, load
from ._settings import Settings

__all__ = [
    "Camera",
    "DeviceArray",
    "Error",
    "InputError",
    "Instance",
    "LambentWarning",
    "MachineError",
    "Material",
    "Mesh",
    "Picture",
    "Renderer",
    "Scene",
    "Settings",
    "__version__",
    "load",
    "render",
]

# Pickles and tracebacks must not name private modules.
for _class in (Camera, Error, InputError, LambentWarning, MachineError):
    _class.__module__ = __name__
