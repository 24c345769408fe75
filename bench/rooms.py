"""The benchmark's interiors."""

import os
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("LAMBENT_DATA_DIR", ROOT / "../shared/data"))


@dataclass(frozen=True)
class Room:
    name: str
    width: int
    height: int
    # Millions a second in clay on an H100; docs/performance.md says what made them.
    optix_rays: float | None = None
    own_file: Path | None = None
    """For a scene that is not among the benchmark's."""

    def file(self, data: Path) -> Path:
        return self.own_file or data / f"bench/{self.name}.glb"

    def size(self, shrink: int = 1) -> tuple[int, int]:
        return self.width // shrink, self.height // shrink


ROOMS = (
    Room("bathroom", 1440, 1440, 1001),
    Room("sponza", 1920, 1080, 665),
    Room("staircase", 1080, 1920, 1602),
    Room("staircase2", 1440, 1440, 2469),
    Room("veach-bidir", 1440, 1440),
)
