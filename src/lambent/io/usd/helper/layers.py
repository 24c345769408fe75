"""Composes a stage from layers that Lambent has found and read.

Each becomes an anonymous layer in memory, and every path in it is rewritten to name another such
layer. So OpenUSD never looks for a file itself.
"""

import os
import re
from functools import partial

from link import Link, ModelError
from pxr import Sdf, Tf, Usd, UsdUtils

LAYER_EXTENSIONS = (".usd", ".usda", ".usdc", ".usdz")
# What paths are rewritten to if they name a layer that cannot be had, or no layer at all.
UNAVAILABLE = re.compile(r"lambent-unavailable-(\d+)")
ASSET = re.compile(r"lambent-asset-(\d+)-([0-9a-f]*)")


def asset_in(path: str) -> tuple[int, str]:
    """The number of the file that gave an asset's path, and the path as it was given."""
    match = ASSET.fullmatch(path)
    return (int(match[1]), bytes.fromhex(match[2]).decode()) if match else (0, path)


def reason_in(error: Exception) -> str:
    """OpenUSD's messages name its own source files, and ours for the layer."""
    text = " ".join(str(error).split())
    text = re.sub(r"Error in '\S+' at line \d+ in file \S+ : ", "", text)
    return re.sub(r"@?/proc/self/fd/\d+@?", "the layer", text).strip("' ")


def layer_of(data: bytes) -> Sdf.Layer:
    data = data.removeprefix(b"\xef\xbb\xbf")
    if not data.startswith((b"#usda", b"PXR-USDC")):
        raise ModelError('this is not USD: it starts with neither "#usda" nor "PXR-USDC"')
    layer = Sdf.Layer.CreateAnonymous(".usda" if data.startswith(b"#") else ".usdc")
    # OpenUSD reads binary layers only from files. This one has no name and is on no disk.
    with os.fdopen(os.memfd_create("layer"), "wb") as memory:
        memory.write(data)
        memory.flush()
        try:
            layer.Import(f"/proc/self/fd/{memory.fileno()}")
        except Tf.ErrorException as error:
            raise ModelError(f"OpenUSD cannot read it: {reason_in(error)}") from error
    return layer


class Layers:
    """A model's root layer, and all that any of its variants may need."""

    def __init__(self, link: Link, root: bytes) -> None:
        self._link = link
        self._layers = {0: layer_of(root)}
        self._damaged: dict[int, str] = {}
        self._problems: list[str] = []
        self._pending = [0]
        while self._pending:
            number = self._pending.pop()
            layer = self._layers[number]
            arcs = set(layer.GetCompositionAssetDependencies())
            offsets = list(layer.subLayerOffsets)  # Rewriting a sublayer's path clears its offset.
            UsdUtils.ModifyAssetPaths(layer, partial(self._rewritten, number, arcs))
            for index, offset in enumerate(offsets[: len(layer.subLayerPaths)]):
                layer.subLayerOffsets[index] = offset
        # The schemas' own files must be read while files can still be opened.
        stage = Usd.Stage.CreateInMemory()
        stage.DefinePrim("/any", "Mesh").GetAttributes()

    def _rewritten(self, referrer: int, arcs: set[str], path: str) -> str:
        if path.lower().endswith(LAYER_EXTENSIONS):
            return self._fetch(referrer, path)
        if path in arcs:
            return self._unavailable(f'"{path}" is not USD, and so cannot be composed')
        return f"lambent-asset-{referrer}-{path.encode().hex()}" if path else path

    def _unavailable(self, problem: str) -> str:
        self._problems.append(problem)
        return f"/lambent-unavailable-{len(self._problems) - 1}.usda"

    def _fetch(self, referrer: int, path: str) -> str:
        self._link.send({"fetch": path, "from": referrer})
        answer, data = self._link.receive()
        if "error" in answer:
            return self._unavailable(answer["error"])
        number = answer["file"]
        if number not in self._layers and number not in self._damaged:
            try:
                self._layers[number] = layer_of(data)
                self._pending.append(number)
            except ModelError as error:
                self._damaged[number] = str(error)
        if number in self._damaged:
            return self._unavailable(f'"{path}": {self._damaged[number]}')
        return str(self._layers[number].identifier)

    def compose(self, variant: str | None) -> tuple[Usd.Stage, set[str]]:
        """Returns warnings too. A layer that is missing is an error only if the stage needs it."""
        stage = Usd.Stage.Open(self._layers[0])
        warnings = set() if variant is None else select_variant(stage, variant)
        for error in map(str, stage.GetCompositionErrors()):
            match = UNAVAILABLE.search(error)
            problem = self._problems[int(match[1])] if match else None
            if problem is None:
                warnings.add("some references lead to no prim, or form a cycle, and are skipped")
            elif '.mtlx"' in problem:
                warnings.add("MaterialX files are ignored")
            else:
                raise ModelError(problem)
            if problem is None and "Could not open" in error:
                raise ModelError("a layer is named by an expression, which is not followed")
        return stage, warnings


def variants_of(stage: Usd.Stage) -> list[str]:
    """Each as "set=variant"."""
    known: set[str] = set()
    for prim in stage.Traverse():
        for name in prim.GetVariantSets().GetNames() if prim.HasVariantSets() else ():
            known.update(f"{name}={each}" for each in prim.GetVariantSet(name).GetVariantNames())
    return sorted(known)


def select_variant(stage: Usd.Stage, choice: str) -> set[str]:
    """Selects "variant" in every set that has it, or "set=variant". Returns warnings."""
    wanted_set, _, wanted = choice.rpartition("=")
    known = variants_of(stage)
    chosen = [
        (prim.GetPath(), name)
        for prim in stage.Traverse()
        for name in prim.GetVariantSets().GetNames()
        if wanted in prim.GetVariantSet(name).GetVariantNames() and wanted_set in ("", name)
    ]
    if not known:
        return {f'there are no variants, so "{choice}" is ignored'}
    if not chosen:
        raise ModelError(f'unknown variant "{choice}"; there are {", ".join(known)}')
    stage.SetEditTarget(stage.GetSessionLayer())
    for path, name in chosen:
        # An earlier selection may have removed it.
        if prim := stage.GetPrimAtPath(path):
            prim.GetVariantSet(name).SetVariantSelection(wanted)
    return set()
