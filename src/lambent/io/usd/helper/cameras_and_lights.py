"""Cameras and UsdLux lights. Both face along their -Z."""

import numpy as np
from link import Json
from pxr import Gf, Usd, UsdGeom, UsdLux
from reply import Array, Reply, finite


def add_camera(prim: Usd.Prim, place: Array, time: Usd.TimeCode, reply: Reply) -> None:
    lens = UsdGeom.Camera(prim).GetCamera(time)
    camera: Json = {
        "name": prim.GetName(),
        "position": finite(place[3, :3]),
        "direction": finite(-place[2, :3]),
        "up": finite(place[1, :3]),
        "aspect_ratio": finite(lens.aspectRatio),
    }
    if lens.projection == Gf.Camera.Orthographic:
        height = lens.verticalAperture * Gf.Camera.APERTURE_UNIT * np.linalg.norm(place[1, :3])
        camera["orthographic_height"] = finite(height)
    else:
        camera["fov"] = finite(lens.GetFieldOfView(Gf.Camera.FOVVertical))
    reply.add("cameras", camera)


def add_light(prim: Usd.Prim, place: Array, time: Usd.TimeCode, reply: Reply) -> None:
    """A light's intensity is its radiance. If it is normalized, that is spread over its size."""

    def get(name: str) -> Array:
        # Before USD 21.02 these had no prefix.
        current, old = prim.GetAttribute(f"inputs:{name}"), prim.GetAttribute(name)
        is_old = old and not (current and current.HasAuthoredValue())
        return np.array((old if is_old else current).Get(time), dtype=np.float64)

    kind = prim.GetTypeName()
    if kind not in ("DiskLight", "DistantLight", "RectLight", "SphereLight"):
        reply.warnings.add(f"lights of the type {kind} are ignored")
        return
    strength = get("color") * get("intensity") * np.exp2(get("exposure"))
    if get("enableColorTemperature"):
        strength *= np.array(UsdLux.BlackbodyTemperatureAsRgb(float(get("colorTemperature"))))
    light: Json = {"name": prim.GetName(), "direction": finite(-place[2, :3])}
    if kind == "DistantLight":
        light["diameter"] = finite(get("angle"))
        if not get("normalize") and get("angle") > 0:
            strength *= np.pi * np.sin(np.radians(min(float(get("angle")), 180) / 2)) ** 2
        reply.add("lights", light | {"strength": finite(strength)})
        return

    # What is seen of it from the front, as a share of its surface if it is normalized.
    area = get("width") * get("height") if kind == "RectLight" else np.pi * get("radius") ** 2
    area *= np.linalg.norm(np.cross(place[0, :3], place[1, :3]))
    if get("normalize"):
        metres = UsdGeom.GetStageMetersPerUnit(prim.GetStage())
        area = np.array(metres**2 / (4 if kind == "SphereLight" else 1))
    if kind != "SphereLight":
        reply.warnings.add("area lights are drawn as wide spot lights")
        light |= {"inner_angle": 0, "outer_angle": 90}
    if prim.HasAPI(UsdLux.ShapingAPI) and get("shaping:cone:angle") < 90:
        angle = get("shaping:cone:angle")
        inner = angle * (1 - get("shaping:cone:softness"))
        light |= {"inner_angle": finite(inner), "outer_angle": finite(angle)}
    reply.add(
        "lights", light | {"position": finite(place[3, :3]), "strength": finite(strength * area)}
    )
