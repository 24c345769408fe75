"""The parts of a window manager and of other programs that xdotool cannot play, through Xlib."""

import ctypes
from ctypes import POINTER, byref, c_char_p, c_int, c_long, c_uint, c_ulong, c_void_p
from functools import cache

SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33
SUBSTRUCTURE_NOTIFY_MASK = 1 << 19

_SIGNATURES = {
    "XOpenDisplay": (c_void_p, c_char_p),
    "XCloseDisplay": (c_int, c_void_p),
    "XDefaultRootWindow": (c_ulong, c_void_p),
    "XCreateSimpleWindow": (c_ulong, c_void_p, c_ulong, *[c_int] * 5, c_ulong, c_ulong),
    "XInternAtom": (c_ulong, c_void_p, c_char_p, c_int),
    "XSelectInput": (c_int, c_void_p, c_ulong, c_long),
    "XSync": (c_int, c_void_p, c_int),
    "XSendEvent": (c_int, c_void_p, c_ulong, c_int, c_long, c_void_p),
    "XCheckTypedEvent": (c_int, c_void_p, c_int, c_void_p),
    "XChangeProperty": (c_int, c_void_p, *[c_ulong] * 3, c_int, c_int, c_void_p, c_int),
    "XGetWindowProperty": (c_int, c_void_p, *[c_ulong] * 4, c_int, c_ulong, *[c_void_p] * 5),
    "XSetSelectionOwner": (c_int, c_void_p, *[c_ulong] * 3),
    "XConvertSelection": (c_int, c_void_p, *[c_ulong] * 5),
    "XFree": (c_int, c_void_p),
    "XSetErrorHandler": (c_void_p, c_void_p),
}

# Xlib's own handler would end the tests when a window has gone.
_ignore_error = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)(lambda _display, _error: 0)


@cache
def _xlib() -> ctypes.CDLL:
    library = ctypes.CDLL("libX11.so.6")
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    library.XSetErrorHandler(_ignore_error)
    return library


class Event(ctypes.Structure):
    """An XEvent. The events used here go on with fields that each take the room of a long."""

    _fields_ = (
        ("type", c_int),
        ("serial", c_ulong),
        ("send_event", c_int),
        ("display", c_void_p),
        ("fields", c_ulong * 20),
    )


class XClient:
    def __init__(self, display: str) -> None:
        self._x = _xlib()
        self._display = self._x.XOpenDisplay(display.encode())
        if not self._display:
            raise OSError(f"cannot open {display}")
        self.root = self._x.XDefaultRootWindow(self._display)
        self.window = self._x.XCreateSimpleWindow(self._display, self.root, 0, 0, 1, 1, 0, 0, 0)
        # Answers to pings go to the root.
        self._x.XSelectInput(self._display, self.root, SUBSTRUCTURE_NOTIFY_MASK)

    def close(self) -> None:
        self._x.XCloseDisplay(self._display)

    def atom(self, name: str) -> int:
        return self._x.XInternAtom(self._display, name.encode(), False)

    def text(self, window: int, name: str) -> str:
        """A property of the window; empty if it has none."""
        size, data = c_ulong(), POINTER(ctypes.c_char)()
        results = map(byref, (c_ulong(), c_uint(), size, c_ulong(), data))
        self._x.XGetWindowProperty(self._display, window, self.atom(name), 0, 9999, 0, 0, *results)
        if not data:
            return ""
        text = data[: size.value].decode()
        self._x.XFree(data)
        return text

    def set(self, window: int, name: str, kind: str, value: str | list[int]) -> None:
        is_text = isinstance(value, str)
        data = value.encode() if is_text else (c_long * len(value))(*value)
        atoms = self.atom(name), self.atom(kind)
        bits = 8 if is_text else 32
        self._x.XChangeProperty(self._display, window, *atoms, bits, 0, data, len(data))
        self._x.XSync(self._display, False)

    def send(self, window: int, kind: int, *fields: int) -> None:
        event = Event(type=kind, fields=(window, *fields))
        self._x.XSendEvent(self._display, window, False, 0, byref(event))
        self._x.XSync(self._display, False)

    def message(self, window: int, name: str, *data: int) -> None:
        self.send(window, CLIENT_MESSAGE, self.atom(name), 32, *data)

    def take(self, kind: int) -> list[int] | None:
        """The fields of the next event of this kind, if one has come."""
        event = Event()
        has_come = self._x.XCheckTypedEvent(self._display, kind, byref(event))
        return list(event.fields) if has_come else None

    def take_message(self, name: str) -> list[int] | None:
        """The data of the next such message, if one has come. Drops the other messages."""
        while fields := self.take(CLIENT_MESSAGE):
            if fields[1] == self.atom(name):
                return fields[3:8]
        return None

    def own(self, selection: str) -> None:
        self._x.XSetSelectionOwner(self._display, self.atom(selection), self.window, 0)

    def ask_for(self, selection: str) -> None:
        """Has the owner put it in the property of the same name on our window."""
        name, form = self.atom(selection), self.atom("UTF8_STRING")
        self._x.XConvertSelection(self._display, name, form, name, self.window, 0)
        self._x.XSync(self._display, False)
