"""The viewer, in a notebook or a browser."""

import atexit
import html
import os
import pathlib
from typing import Any

from . import _native
from ._errors import InputError
from ._options import Path, typed_options
from ._scene import Scene, native_scene

_SECONDS_BETWEEN_SIGNALS = 0.1


class Viewer:
    """It runs until it is closed or the user quits it. A notebook shows it as a cell's result."""

    def __init__(self, served: _native.ServedViewer, height: int) -> None:
        self._served: _native.ServedViewer | None = served
        self._height = height
        self.url = served.url()
        """With the token that lets a browser in."""
        self.tunnel = served.tunnel_command()
        """The `ssh` line by which another machine reaches that address."""
        atexit.register(self.close)

    def wait(self) -> None:
        """Returns when the user has quit it."""
        while self._served is not None and not self._served.wait(_SECONDS_BETWEEN_SIGNALS):
            pass
        self.close()

    def close(self) -> None:
        """Edits that are not saved are lost."""
        atexit.unregister(self.close)
        self._served = None

    def __enter__(self) -> "Viewer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<lambent.Viewer at {self.url}>"

    def _repr_html_(self) -> str:
        url, tunnel = html.escape(self.url), html.escape(self.tunnel)
        advice = f" If Python runs on another machine, first run <code>{tunnel}</code>" * bool(
            tunnel
        )
        return (
            f'<iframe src="{url}" allow="clipboard-write" '
            f'style="width: 100%; height: {self._height}px; border: 0"></iframe>'
            f'<p><a href="{url}" target="_blank" rel="noreferrer">Open it in a tab.</a>{advice}</p>'
        )


def view(scene: Scene | Path, *, port: int = 0, height: int = 600, **options: Any) -> Viewer:
    """Starts `lambent view --serve`, whose options are keywords here, and returns at once.

    A `Scene` is copied, and what is edited of it cannot be saved. `height` is that in a notebook.
    """
    typed = typed_options([], {"serve": port, **options})
    if isinstance(scene, Scene):
        return Viewer(_native.start_viewer(typed, native_scene(scene)), int(height))
    if not pathlib.Path(scene).is_file():
        raise InputError(f"{os.fspath(scene)}: there is no such file")
    return Viewer(_native.start_viewer([("file", os.fsencode(scene)), *typed], None), int(height))
