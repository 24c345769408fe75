"""Walter et al.'s rough glass (2007) in Cycles's shader nodes. Runs inside Blender.

Cycles's Glass node takes the Fresnel term of the surface's normal, not that of each facet. This
shader draws one visible GGX facet at each hit, and is smooth glass about that facet's normal.

One difference is left. Cycles tilts any closure's normal that would reflect the ray into the
surface, so those few facets refract in a slightly wrong direction.
"""

import math
from typing import Any

from comparison.cycles_graph import add_node


class RoughGlass:
    def __init__(self, tree: Any, roughness: float, ior: float) -> None:
        self.tree, self.alpha, self.ior = tree, roughness**2, ior
        self.geometry = add_node(tree, "NewGeometry")
        # Both point to the side that the ray came from.
        self.normal, self.view = self.geometry["Normal"], self.geometry["Incoming"]

    def scalar(self, operation: str, *inputs: Any) -> Any:
        return add_node(self.tree, "Math", *inputs, operation=operation)[0]

    def vector(self, operation: str, *inputs: Any) -> Any:
        outputs = add_node(self.tree, "VectorMath", *inputs, operation=operation)
        return outputs["Value" if operation in ("DOT_PRODUCT", "LENGTH") else "Vector"]

    def scaled(self, vector: Any, factor: Any) -> Any:
        return self.vector("SCALE", vector, None, None, factor)

    def height(self, vector: Any) -> Any:
        return self.vector("DOT_PRODUCT", vector, self.normal)

    def stretched(self, vector: Any) -> Any:
        """With the part that lies along the surface multiplied by alpha."""
        upright = self.vector("PROJECT", vector, self.normal)
        level = self.vector("SUBTRACT", vector, upright)
        return self.vector("ADD", upright, self.scaled(level, self.alpha))

    def visible_facet(self) -> Any:
        """By Dupuy and Benyoub's spherical caps (2023). The random numbers hash the position."""
        noise = add_node(self.tree, "TexWhiteNoise", self.geometry["Position"])["Color"]
        uniform = add_node(self.tree, "SeparateXYZ", noise)
        view = self.vector("NORMALIZE", self.stretched(self.view))
        cap_depth = self.scalar("ADD", 1, self.height(view))
        cosine = self.scalar("SUBTRACT", 1, self.scalar("MULTIPLY", uniform[0], cap_depth))
        tangent = self.vector("CROSS_PRODUCT", self.normal, self.view)
        tilted = self.rotated(self.normal, tangent, self.scalar("ARCCOSINE", cosine))
        on_cap = self.rotated(tilted, self.normal, self.scalar("MULTIPLY", uniform[1], math.tau))
        return self.vector("NORMALIZE", self.stretched(self.vector("ADD", on_cap, view)))

    def rotated(self, vector: Any, axis: Any, angle: Any) -> Any:
        return add_node(self.tree, "VectorRotate", vector, (0, 0, 0), axis, angle)[0]

    def unmasked(self, direction: Any) -> Any:
        """Smith's G1, which is 0 below the surface."""
        cosine = self.scalar("MAXIMUM", self.height(direction), 0)
        total = self.scalar("ADD", cosine, self.vector("LENGTH", self.stretched(direction)))
        return self.scalar("DIVIDE", self.scalar("MULTIPLY", 2, cosine), total)

    def shader(self) -> Any:
        facet = self.visible_facet()
        ray = self.scaled(self.view, -1)
        # The Fresnel and Refraction nodes invert the index on a back face, but vector maths cannot.
        back = self.geometry["Backfacing"]
        ratio = self.scalar("MULTIPLY_ADD", back, self.ior - 1 / self.ior, 1 / self.ior)
        reflected = self.vector("REFLECT", ray, facet)
        refracted = self.vector("REFRACT", ray, facet, None, ratio)
        reflection = self.sharp("BsdfGlossy", facet, self.unmasked(reflected))
        through = self.unmasked(self.scaled(refracted, -1))
        refraction = self.sharp("BsdfRefraction", facet, through, None, self.ior)
        fresnel = add_node(self.tree, "Fresnel", self.ior, facet)[0]
        return add_node(self.tree, "MixShader", fresnel, refraction, reflection)[0]

    def sharp(self, kind: str, normal: Any, *inputs: Any) -> Any:
        closure = add_node(self.tree, kind, *inputs, distribution="SHARP")[0]
        self.tree.links.new(normal, closure.node.inputs["Normal"])
        return closure
