"""The importer for USD. See io/importer/importer.hpp."""

import os
import resource

from link import Link, ModelError


def serve(link: Link) -> None:
    # These are read when OpenUSD loads. A batch runs many importers side by side.
    os.environ["PXR_WORK_THREAD_LIMIT"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    os.environ["USD_SHADE_MATERIAL_BINDING_API_CHECK"] = "allowMissingAPI"
    try:
        import numpy.ma  # noqa: F401 (NumPy would load it when it can no longer open files.)
        from layers import Layers, variants_of
        from pose import write_pose
    except ImportError as error:
        raise ModelError(f"OpenUSD does not load ({error}); run `lambent install-usd`") from error

    request, data = link.receive()
    pose, _ = link.receive()
    layers = Layers(link, data)
    # From here on nothing can open a file, whatever the layers name.
    resource.setrlimit(resource.RLIMIT_NOFILE, (0, 0))
    stage, warnings = layers.compose(request["variant"])
    if request["animation"] is not None:
        warnings.add("USD has one timeline, so the choice of animation is ignored")
    variants = variants_of(stage)
    while True:
        reply = write_pose(stage, pose["time"], keeps_axes=request["keeps_axes"])
        reply.warnings |= warnings
        described, arrays = reply.finish()
        link.send(described | {"variants": variants}, arrays)
        pose, _ = link.receive()


Link().run(serve, "OpenUSD")
