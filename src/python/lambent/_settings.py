from collections.abc import Iterable, Mapping
from typing import Literal, TypedDict

import numpy as np


class Settings(TypedDict, total=False):
    """The command line's options of the same names. None leaves one as the scene has it."""

    size: tuple[int, int] | None
    """Width and height."""
    spp: int | None
    time: float | None
    max_depth: int | None
    seed: int | None
    sampler: Literal["sobol", "random"] | None
    filter: Literal["box", "tent", "gaussian"] | None
    light_picking: Literal["auto", "tree", "power"] | None
    guiding: Literal["auto", "on", "off"] | None
    clay: bool | None
    transparent: bool | None
    exposure: float | None
    tonemap: Literal["auto", "agx", "neutral", "srgb"] | None
    denoise: bool | None
    noise_threshold: float | None
    clamp: float | None
    shadow_catcher: bool | None
    ground_height: float | None
    aov: Iterable[str] | None
    build_effort: Literal["auto", "quick", "thorough"] | None
    cutaway: bool | None
    world_up: Literal["y", "z"] | None


def as_typed(settings: Mapping[str, object]) -> dict[str, str]:
    """As on a command line, so that one parser checks them for both."""

    def text(name: str, value: object) -> str:
        if isinstance(value, np.ndarray):
            value = value.tolist()
        if isinstance(value, bool | np.bool_):
            return str(bool(value)).lower()
        if isinstance(value, Iterable) and not isinstance(value, str):
            return ("x" if name == "size" else ",").join(map(str, value)) or "none"
        return str(value)

    return {name: text(name, value) for name, value in settings.items() if value is not None}
