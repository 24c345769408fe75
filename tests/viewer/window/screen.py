"""An X server with no window manager, whose screen can be read from a file."""

import os
import subprocess
from pathlib import Path

from pictures import Box, Picture, read_xwd
from xclient import XClient


class Screen:
    def __init__(self, folder: Path, size: tuple[int, int]) -> None:
        self._file = folder / "Xvfb_screen0"
        options = ["-screen", "0", f"{size[0]}x{size[1]}x24", "-fbdir", folder, "-displayfd", "1"]
        options += ["-nolisten", "tcp", "-nocursor", "-noreset"]
        # The number goes by the process, so that no other test takes it once it is free again.
        first = 1000 + os.getpid() % 5000 * 10
        log = folder / "Xvfb.log"
        for number in range(first, first + 10):
            self.name = f":{number}"
            with log.open("wb") as errors:
                self._server = subprocess.Popen(
                    ["Xvfb", self.name, *options], stdout=subprocess.PIPE, stderr=errors
                )
            if self._server.stdout.readline():
                break
            self._server.communicate()
        else:
            raise OSError(f"Xvfb does not start: {log.read_text()}")
        self.client = XClient(self.name)

    def close(self) -> None:
        if self._server.returncode is None:
            self.client.close()
            self._server.terminate()
            self._server.communicate()

    def environment(self) -> dict[str, str]:
        return {**environment_without_display(), "DISPLAY": self.name}

    def xdotool(self, *arguments: object, check: bool = True) -> str:
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment(), stdout=subprocess.PIPE, text=True, check=check
        ).stdout

    def shot(self, box: Box) -> Picture:
        return read_xwd(self._file, box)

    def pixel(self, point: tuple[int, int]) -> tuple[int, ...]:
        return self.shot(Box(*point, 1, 1)).pixel(0, 0)


def environment_without_display() -> dict[str, str]:
    return {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
