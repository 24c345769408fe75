"""Lambent and Mitsuba behind one interface. Both use a box filter, and neither clamps."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol

import drjit as dr
import mitsuba as mi
import numpy as np
from numpy.typing import NDArray

import lambent
from peers import mitsuba_scene
from peers.glb import Glb
from peers.mitsuba_xml import XmlScene

MAX_DEPTH = 64
Size = tuple[int, int]


@dataclass(frozen=True)
class Render:
    color: NDArray[np.float32]
    seconds: float
    compile_seconds: float = 0


class Contestant(Protocol):
    name: ClassVar[str]
    setups: ClassVar[tuple[str, ...]]

    def __init__(self, file: Path, device: str, setup: str) -> None: ...

    def render(self, size: Size, spp: int, seed: int) -> Render: ...


class Lambent:
    name: ClassVar[str] = "Lambent"
    setups: ClassVar[tuple[str, ...]] = ("default",)

    def __init__(self, file: Path, device: str, _setup: str) -> None:
        scene = lambent.load(file)
        depth = None if file.suffix == ".xml" else MAX_DEPTH
        self._renderer = lambent.Renderer(scene, device=device, max_depth=depth, filter="box")

    def render(self, size: Size, spp: int, seed: int) -> Render:
        picture = self._renderer.render(size=size, spp=spp, seed=seed)
        return Render(picture.color, picture.statistics["render_seconds"])


class ConvertedScene:
    """A GLB file, as Mitsuba's plug-ins."""

    def __init__(self, file: Path, sampler: str, roulette_depth: int) -> None:
        self._glb, self._sampler = Glb(file), sampler
        self._scene = mitsuba_scene.load_scene(self._glb, MAX_DEPTH, roulette_depth)

    def prepared(self, size: Size, spp: int) -> tuple[Any, Any]:
        """A scene and its sensor."""
        return self._scene, mitsuba_scene.load_sensor(self._glb, size, self._sampler, spp)


class Mitsuba:
    """Its time is that of its kernels alone, without tracing the program or compiling it."""

    name: ClassVar[str] = "Mitsuba"
    # A sampler, and the depth at which roulette begins; its default is 5. Of its other samplers,
    # `stratified` is slower than `multijitter` and no less noisy, and `orthogonal` takes only
    # squares of primes as counts.
    setups: ClassVar[tuple[str, ...]] = (
        "independent 3",
        "ldsampler 3",
        "independent 5",
        "multijitter 5",
        "independent 8",
        "multijitter 8",
    )

    def __init__(self, file: Path, device: str, setup: str) -> None:
        mi.set_variant("llvm_ad_rgb" if device == "cpu" else "cuda_ad_rgb")
        mi.set_log_level(mi.LogLevel.Error)
        sampler, roulette_depth = setup.split()
        kind = XmlScene if file.suffix == ".xml" else ConvertedScene
        self._scene = kind(file, sampler, int(roulette_depth))

    def render(self, size: Size, spp: int, seed: int) -> Render:
        scene, sensor = self._scene.prepared(size, spp)
        with dr.scoped_set_flag(dr.JitFlag.KernelHistory):
            color = np.array(mi.render(scene, sensor=sensor, seed=seed, spp=spp))[..., :3]
        kernels = dr.kernel_history()
        # In a medium it leaves a few pixels that are not numbers. They count as their row's mean.
        color = np.where(np.isfinite(color), color, np.nanmean(color, axis=1, keepdims=True))
        return Render(
            color,
            sum(kernel["execution_time"] for kernel in kernels) / 1000,
            sum(kernel.get("backend_time", 0) for kernel in kernels) / 1000,
        )


class MitsubaInMedia(Mitsuba):
    """Its roulette ends a path in twenty however bright, so in a cloud it does better late."""

    setups: ClassVar[tuple[str, ...]] = (
        "independent 8",
        "independent 32",
        "multijitter 32",
        "independent 64",
        "independent 128",
        "multijitter 128",
    )


def programs_for(file: Path) -> tuple[type[Contestant], type[Contestant]]:
    has_media = file.suffix == ".xml" and b"<medium" in file.read_bytes()
    return Lambent, MitsubaInMedia if has_media else Mitsuba
