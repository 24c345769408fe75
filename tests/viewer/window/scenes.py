"""Scenes that render quickly and are easy to measure."""

import colorsys

RED_PAINT = (0.8, 0.05, 0.05)
GREEN_PAINT = (0.05, 0.8, 0.05)


def _scene(shapes: list[dict], sky: float) -> dict:
    return {
        "version": 1,
        "camera": {"look_from": [0, 0, 6], "look_at": [0, 0, 0], "fov": 40},
        "environment": {"type": "constant", "color": [sky] * 3},
        "shapes": shapes,
    }


def _quad(x: float, y: float, width: float, height: float, material: dict) -> dict:
    edges = {"edge_u": [width, 0, 0], "edge_v": [0, height, 0]}
    return {"type": "quad", "corner": [x, y, 0], **edges, "material": material}


def _paint(color: object) -> dict:
    return {"type": "diffuse", "color": color}


def balls(left: tuple[float, ...] = RED_PAINT) -> dict:
    """A red ball on the left, a dark box in the middle and a blue ball on the right, in grey."""
    ball = {"type": "sphere", "radius": 0.6}
    shapes = [
        {**ball, "center": [-1.5, 0, 0], "material": _paint(left)},
        {"type": "box", "size": 0.6, "material": _paint(0.1)},
        {**ball, "center": [1.5, 0, 0], "material": _paint([0.05, 0.05, 0.8])},
    ]
    return _scene(shapes, sky=0.5)


def fine_checks() -> dict:
    """Checks far smaller than a pixel fill the view, so all that is not even grey is noise."""
    return _scene([_quad(-5, -5, 10, 10, _paint({"checker": [0, 0.9], "uv_scale": 30011}))], sky=1)


def color_chart() -> dict:
    """Lamps of many hues, pure, pale and white, over 18 stops, on black."""
    tints = [colorsys.hsv_to_rgb(i / 6, 1, 1) for i in range(6)]
    tints += [colorsys.hsv_to_rgb(i / 5 + 0.08, 0.6, 1) for i in range(5)] + [(1, 1, 1)]
    shapes = []
    for row, tint in enumerate(tints):
        for column in range(25):
            lamp = {"type": "emissive", "emission": [c * 2 ** (0.75 * column - 11) for c in tint]}
            shapes.append(_quad(column * 0.34 - 4.25, row * 0.34 - 2.04, 0.33, 0.33, lamp))
    return _scene(shapes, sky=0)
