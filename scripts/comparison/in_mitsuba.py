"""Translates a case for Mitsuba 3 and renders it."""

import math
from pathlib import Path
from typing import Any

import mitsuba
import numpy

from comparison import cases
from comparison.cases import Json
from comparison.pictures import Picture, seed_file, write_pfm

mitsuba.set_variant("scalar_rgb")


def version() -> str:
    return f"Mitsuba {mitsuba.__version__}"


def rgb(color: Any) -> Json:
    return {"type": "rgb", "value": [float(channel) for channel in color]}


def looking(origin: Any, target: Any) -> Any:
    return mitsuba.ScalarTransform4f().look_at(list(origin), list(target), [0, 1, 0])


def sensor(camera: Json) -> Json:
    lens: Json = {"type": "perspective"}
    if camera["aperture"] > 0:
        lens = {
            "type": "thinlens",
            "aperture_radius": camera["aperture"] / 2,
            "focus_distance": camera["focus_distance"],
        }
    size = {"width": cases.SIDE, "height": cases.SIDE}
    return lens | {
        "fov": camera["fov"],
        "fov_axis": "y",
        "to_world": looking(camera["look_from"], camera["look_at"]),
        "film": {"type": "hdrfilm", **size, "rfilter": {"type": "box"}},
    }


def medium(interior: Json) -> Json:
    extinction = numpy.add(interior["scattering"], interior["absorption"])
    return {
        "type": "homogeneous",
        # It refuses a colour above 1.
        "sigma_t": rgb(extinction / extinction.max()),
        "scale": float(extinction.max()),
        "albedo": rgb(interior["scattering"] / extinction),
        "phase": {"type": "hg", "g": interior["anisotropy"]},
    }


def specular(material: Json, **parameters: object) -> Json:
    if material["roughness"] == 0:
        return {"type": material["type"], **parameters}
    facets = {"distribution": "ggx", "alpha": material["roughness"] ** 2}
    return {"type": "rough" + material["type"], **facets, **parameters}


def substance(material: Json) -> Json:
    """The members that the material adds to a shape."""
    match material["type"]:
        case "diffuse":
            front = {"type": "diffuse", "reflectance": rgb(material["color"])}
            return {"bsdf": {"type": "twosided", "bsdf": front}}
        case "conductor":
            return {"bsdf": specular(material)}  # By default it reflects everything.
        case "dielectric":
            return {"bsdf": specular(material, int_ior=material["ior"], ext_ior=1.0)}
        case "emissive":
            return {"emitter": {"type": "area", "radiance": rgb(material["emission"])}}
        case "volume":
            return {"bsdf": {"type": "null"}, "interior": medium(material["interior"])}
    raise ValueError(f"no translation for {material}")


def geometry(shape: Json) -> Json:
    if shape["type"] == "sphere":
        return {"type": "sphere", "center": list(shape["center"]), "radius": shape["radius"]}
    # Mitsuba's rectangle runs from -1 to 1.
    u, v = numpy.divide(shape["edge_u"], 2), numpy.divide(shape["edge_v"], 2)
    columns = numpy.column_stack([u, v, numpy.cross(u, v), shape["corner"] + u + v])
    matrix = [*columns.tolist(), [0, 0, 0, 1]]
    return {"type": "rectangle", "to_world": mitsuba.ScalarTransform4f(matrix)}


def far_sphere(sun: Json) -> Json:
    """Mitsuba's directional light has no size, so a sun is a shape."""
    distance = 1e4
    sine = math.sin(math.radians(sun["diameter"] / 2))
    center = numpy.multiply(sun["direction"], -distance / math.hypot(*sun["direction"]))
    radiance = numpy.divide(sun["irradiance"], math.pi * sine**2)
    return {
        "type": "sphere",
        "center": center.tolist(),
        "radius": distance * sine,
        "emitter": {"type": "area", "radiance": rgb(radiance)},
    }


def emitter(light: Json) -> Json:
    match light["type"]:
        case "point":
            position = list(light["position"])
            return {"type": "point", "position": position, "intensity": rgb(light["intensity"])}
        case "spot":
            target = numpy.add(light["position"], light["direction"]).tolist()
            angle = cases.hard_edge_angle(light)
            return {
                "type": "spot",
                "to_world": looking(light["position"], target),
                "intensity": rgb(light["intensity"]),
                "beam_width": angle - 0.001,
                "cutoff_angle": angle + 0.001,
            }
        case "directional":
            irradiance = rgb(light["irradiance"])
            direction = list(light["direction"])
            return {"type": "directional", "direction": direction, "irradiance": irradiance}
        case "sun":
            return far_sphere(light)
    raise ValueError(f"no translation for {light}")


def map_emitter(picture: Picture) -> Json:
    # Mitsuba puts the first and last rows on the poles. With a row added at each pole and between
    # each two, its bilinear filter gives the same function as one with centres at half steps.
    texels = numpy.reshape(picture.values, (picture.height, picture.width, 3))
    doubled = numpy.pad(numpy.repeat(texels, 2, axis=0), ((1, 1), (0, 0), (0, 0)), mode="edge")
    rows = (doubled[:-1] + doubled[1:]) / 2
    return {
        "type": "envmap",
        "bitmap": mitsuba.Bitmap(rows.astype(numpy.float32)),
        "to_world": mitsuba.ScalarTransform4f().rotate([0, 1, 0], 180),
    }


def translate(scene: Json) -> Json:
    parts = [geometry(shape) | substance(shape["material"]) for shape in scene["shapes"]]
    has_medium = any("interior" in part for part in parts)
    parts += map(emitter, scene["lights"])
    if scene["environment"]["type"] == "constant":
        parts.append({"type": "constant", "radiance": rgb(scene["environment"]["color"])})
    elif scene["environment"]["type"] == "map":
        parts.append(map_emitter(cases.environment_map()))
    # Mitsuba counts a path's segments, which are one more than its scattering events.
    integrator = {"type": "volpath" if has_medium else "path", "max_depth": cases.MAX_DEPTH + 1}
    named = {f"part_{index}": part for index, part in enumerate(parts)}
    return {"type": "scene", "integrator": integrator, "sensor": sensor(scene["camera"]), **named}


def render(case: str, folder: Path) -> None:
    scene = mitsuba.load_dict(translate(cases.CASES[case]))
    for seed in cases.SEEDS:
        values = numpy.ravel(mitsuba.render(scene, spp=cases.SAMPLES, seed=seed)).tolist()
        write_pfm(seed_file(folder, seed), Picture(cases.SIDE, cases.SIDE, values))
