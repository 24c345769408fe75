"""Walks a stage at one time. Matrices are USD's: they multiply rows from the right."""

from collections.abc import Hashable

import numpy as np
from cameras_and_lights import add_camera, add_light
from layers import UNAVAILABLE
from link import ModelError
from meshes import MeshWriter
from pxr import Usd, UsdGeom, UsdLux, UsdShade, UsdSkel
from reply import Array, Reply
from shapes import SHAPES
from skins import Skins

MOST_INSTANCES = 1 << 24
DEEPEST = 1024
Z_UP_TO_Y_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])

# A point instancer's prototypes often lie under an `over`, which keeps them from being drawn twice.
CHILDREN = Usd.TraverseInstanceProxies(
    Usd.PrimIsActive & Usd.PrimIsLoaded & Usd.PrimHasDefiningSpecifier
)


def root_matrix(stage: Usd.Stage, *, keeps_axes: bool) -> Array:
    metres = UsdGeom.GetStageMetersPerUnit(stage)
    scale = np.diag([metres if 0 < metres < np.inf else 1] * 3 + [1])
    turns = UsdGeom.GetStageUpAxis(stage) == "Z" and not keeps_axes
    return scale @ Z_UP_TO_Y_UP if turns else scale


def inherited_by(instance: Usd.Prim, time: Usd.TimeCode) -> Hashable:
    """All that its prototype takes from it, but for its place."""
    bindings, skeleton = UsdShade.MaterialBindingAPI(instance), UsdSkel.BindingAPI(instance)
    bound = (bindings.ComputeBoundMaterial(purpose)[0] for purpose in ("full", "preview"))
    primvars = UsdGeom.PrimvarsAPI(instance).FindInheritablePrimvars()
    return (
        *(each.GetPath() for each in bound),
        *((each.GetName(), str(each.Get(time))) for each in primvars),
        skeleton.GetInheritedSkeleton().GetPath(),
        skeleton.GetInheritedAnimationSource().GetPath(),
    )


def has_lost_clips(prim: Usd.Prim) -> bool:
    return any(
        "templateAssetPath" in clips or UNAVAILABLE.search(str(clips.get("assetPaths")))
        for clips in (prim.GetMetadata("clips") or {}).values()
    )


class Walk:
    """Carries all the places of a prim down to its children, so instancers may nest."""

    def __init__(self, stage: Usd.Stage, time: Usd.TimeCode, root: Array, reply: Reply) -> None:
        self._stage = stage
        self._time = time
        self._root = root
        self._reply = reply
        self._skins = Skins(time)
        self._meshes = MeshWriter(time, reply)
        self._instance_count = 0
        self._pending: list[tuple[Usd.Prim, Array, int]] = []
        # Instances that look alike are walked once: the first of them, all places and its depth.
        self._alike: dict[Hashable, tuple[Usd.Prim, list[Array], int]] = {}

    def run(self) -> None:
        self._push_children(self._stage.GetPseudoRoot(), self._root[np.newaxis], 0)
        while self._pending:
            self._visit(*self._pending.pop())
            while self._alike and not self._pending:
                first, places, depth = self._alike.pop(next(iter(self._alike)))
                self._check_count(sum(map(len, places)))
                self._push_children(first, np.concatenate(places), depth)

    def _push_children(self, prim: Usd.Prim, places: Array, depth: int) -> None:
        for child in reversed(prim.GetFilteredChildren(CHILDREN)):
            if child.GetSpecifier().displayName != "Class":
                self._pending.append((child, places, depth + 1))

    def _is_hidden(self, prim: Usd.Prim) -> bool:
        imageable = UsdGeom.Imageable(prim)
        return bool(imageable) and (
            imageable.GetVisibilityAttr().Get(self._time) == "invisible"
            or imageable.GetPurposeAttr().Get() in ("guide", "proxy")
        )

    def _visit(self, prim: Usd.Prim, places: Array, depth: int) -> None:
        kind = prim.GetTypeName()
        if kind in ("Material", "GeomSubset") or self._is_hidden(prim):
            return
        if depth > DEEPEST:
            raise ModelError(f"prims are nested more than {DEEPEST} deep, or instance themselves")
        if has_lost_clips(prim):
            self._reply.warnings.add(
                "value clips that are missing or named by a template are ignored"
            )
        if xformable := UsdGeom.Xformable(prim):
            parents = self._root[np.newaxis] if xformable.GetResetXformStack() else places
            places = np.array(xformable.GetLocalTransformation(self._time)) @ parents
        if kind == "PointInstancer":
            self._push_prototypes(UsdGeom.PointInstancer(prim), places, depth)
            return
        if kind == "SkelRoot":
            self._skins.add_root(prim)
        elif kind in ("Mesh", "Points") or kind in SHAPES:
            self._add_shape(prim, places)
        elif kind == "Camera":
            add_camera(prim, places[0], self._time, self._reply)
        elif prim.HasAPI(UsdLux.LightAPI):
            for place in places:
                add_light(prim, place, self._time, self._reply)
        elif prim.IsA(UsdGeom.Gprim):
            self._reply.warnings.add(f"prims of the type {kind} are skipped")
        if prim.IsInstance():
            key = (prim.GetPrototype().GetPath(), inherited_by(prim, self._time))
            self._alike.setdefault(key, (prim, [], depth))[1].append(places)
        else:
            self._push_children(prim, places, depth)

    def _check_count(self, more: int) -> None:
        if self._instance_count + more > MOST_INSTANCES:
            count = self._instance_count + more
            raise ModelError(f"{count} instances are past the limit of {MOST_INSTANCES}")

    def _push_prototypes(
        self, instancer: UsdGeom.PointInstancer, places: Array, depth: int
    ) -> None:
        indices = np.array(instancer.GetProtoIndicesAttr().Get(self._time) or [], dtype=np.int64)
        self._check_count(len(indices) * len(places))
        if len(indices) == 0:
            return
        points = np.array(
            instancer.ComputeInstanceTransformsAtTime(
                self._time, self._time, instancer.ExcludeProtoXform, instancer.IgnoreMask
            )
        )
        if len(points) != len(indices):
            raise ModelError(f"the arrays of the instancer {instancer.GetPath()} do not agree")
        colors = UsdGeom.PrimvarsAPI(instancer).GetPrimvar("displayColor")
        if colors and colors.GetInterpolation() != "constant":
            self._reply.warnings.add("an instancer's colours for each instance are ignored")
        if mask := instancer.ComputeMaskAtTime(self._time):
            indices = np.where(np.array(mask), indices, -1)
        for index, path in enumerate(instancer.GetPrototypesRel().GetForwardedTargets()):
            own = points[indices == index]
            if len(own) > 0 and (prototype := self._stage.GetPrimAtPath(path)):
                all_places = (own[np.newaxis] @ places[:, np.newaxis]).reshape(-1, 4, 4)
                self._pending.append((prototype, all_places, depth + 1))

    def _add_shape(self, prim: Usd.Prim, places: Array) -> None:
        mesh = self._meshes.index_for(prim, self._skins.deformer_of(prim))
        if mesh is None:
            return
        self._check_count(len(places))
        self._instance_count += len(places)
        transforms = self._reply.store(places[:, :, :3], np.float64)
        *parents, name = [path.name for path in prim.GetPath().GetPrefixes()[-17:]]
        self._reply.add(
            "instances", {"name": name, "parents": parents, "mesh": mesh, "transforms": transforms}
        )


def write_pose(stage: Usd.Stage, seconds: float | None, *, keeps_axes: bool) -> Reply:
    """Without a time it is the stage's start, since animated values need have no default."""
    rate = stage.GetTimeCodesPerSecond()
    if not 0 < rate < np.inf:
        raise ModelError("timeCodesPerSecond must be above 0")
    start = stage.GetStartTimeCode()
    reply = Reply((stage.GetEndTimeCode() - start) / rate)
    time = Usd.TimeCode(start + (seconds or 0) * rate)
    Walk(stage, time, root_matrix(stage, keeps_axes=keeps_axes), reply).run()
    return reply
