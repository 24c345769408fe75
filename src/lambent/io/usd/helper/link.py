"""Messages to and from Lambent, as io/importer/messages.hpp frames them."""

import json
import os
import struct
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]

HEADER = struct.Struct("=QQ")


class ModelError(Exception):
    """Something is wrong with the model. The text is for its user."""


class Link:
    def __init__(self) -> None:
        self._input = os.fdopen(0, "rb")
        self._output = os.fdopen(0, "wb", closefd=False)

    def _read(self, count: int) -> bytes:
        data = self._input.read(count)
        if len(data) < count:
            os._exit(0)  # Lambent has gone.
        return data

    def receive(self) -> tuple[Json, bytes]:
        text_size, data_size = HEADER.unpack(self._read(HEADER.size))
        return json.loads(self._read(text_size)), self._read(data_size)

    def send(self, message: Json, data: bytes | bytearray = b"") -> None:
        text = json.dumps(message, ensure_ascii=False, allow_nan=False).encode(errors="replace")
        self._output.write(HEADER.pack(len(text), len(data)) + text)
        self._output.write(data)
        self._output.flush()

    def run(self, serve: Callable[["Link"], None], library: str) -> None:
        """Calls `serve`, and reports whatever that raises."""
        try:
            serve(self)
        except ModelError as error:
            self.send({"error": str(error)})
        except Exception as error:
            # A file can give any attribute any type, and so raise anything anywhere.
            self.send({"error": f"{library} cannot read it: {' '.join(str(error).split())}"})
