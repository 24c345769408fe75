"""UsdSkel: blend shapes, and then linear blend skinning."""

from dataclasses import dataclass

import numpy as np
from pxr import Sdf, Usd, UsdGeom, UsdSkel, Vt
from reply import Array


@dataclass
class Deformer:
    """What a skeleton does to one prim, in that prim's own space."""

    skeleton: UsdSkel.SkeletonQuery
    skinning: UsdSkel.SkinningQuery
    time: Usd.TimeCode

    def morphed(self, positions: Array) -> Array:
        animation = self.skeleton.GetAnimQuery()
        if not animation or not self.skinning.HasBlendShapes():
            return positions
        given = animation.ComputeBlendShapeWeights(self.time) or []
        by_name = dict(zip(animation.GetBlendShapeOrder(), given, strict=False))
        weights = [by_name.get(name, 0) for name in self.skinning.GetBlendShapeOrder()]
        shapes = UsdSkel.BlendShapeQuery(UsdSkel.BindingAPI(self.skinning.GetPrim()))
        points = Vt.Vec3fArray.FromNumpy(positions)
        shapes.ComputeDeformedPoints(
            *shapes.ComputeSubShapeWeights(weights),
            shapes.ComputeBlendShapePointIndices(),
            shapes.ComputeSubShapePointOffsets(),
            points,
        )
        return np.array(points)

    def vertex_matrices(self, count: int) -> Array | None:
        """One for each vertex, or none if the prim has no joints."""
        if not self.skinning.HasJointInfluences():
            return None
        transforms = self.skeleton.ComputeSkinningTransforms(self.time)
        influences = self.skinning.ComputeVaryingJointInfluences(count)
        if not transforms or not influences:
            return None
        if mapper := self.skinning.GetJointMapper():
            transforms = mapper.RemapTransforms(transforms)
        bind = np.array(self.skinning.GetGeomBindTransform(self.time))
        joints = bind @ np.array(transforms) @ self._from_skeleton()
        indices, weights = (np.array(each).reshape(count, -1) for each in influences)
        matrices = np.zeros((count, 4, 4))
        for slot in range(indices.shape[1]):
            chosen = joints[np.clip(indices[:, slot], 0, len(joints) - 1)]
            matrices += weights[:, slot, np.newaxis, np.newaxis] * chosen
        totals = weights.sum(axis=1)[:, np.newaxis, np.newaxis]
        return np.where(totals > 0, matrices / np.where(totals > 0, totals, 1), np.eye(4))

    def _from_skeleton(self) -> Array:
        """Skinned points are in the skeleton's space, whatever the prim's own transform is."""
        to_world = UsdGeom.XformCache(self.time).GetLocalToWorldTransform
        own = to_world(self.skinning.GetPrim())
        return np.array(to_world(self.skeleton.GetPrim()) * own.GetInverse())


class Skins:
    def __init__(self, time: Usd.TimeCode) -> None:
        self._time = time
        self._cache = UsdSkel.Cache()
        self._deformers: dict[Sdf.Path, Deformer] = {}

    def add_root(self, prim: Usd.Prim) -> None:
        root, within = UsdSkel.Root(prim), Usd.TraverseInstanceProxies()
        self._cache.Populate(root, within)
        for binding in self._cache.ComputeSkelBindings(root, within):
            if skeleton := self._cache.GetSkelQuery(binding.GetSkeleton()):
                for target in binding.GetSkinningTargets():
                    path = target.GetPrim().GetPath()
                    self._deformers[path] = Deformer(skeleton, target, self._time)

    def deformer_of(self, prim: Usd.Prim) -> Deformer | None:
        return self._deformers.get(prim.GetPath())
