"""Where things are in a window of the first size, at 96 dots per inch."""

from pictures import Box

WINDOW = (1280, 800)

RENDER_TAB = (1175, 192)

# The selection tab. All objects start with their position; the material is that of a sphere.
POSITION_Y = (1175, 244)
COLOR_TEXT = (1160, 352)
COLOR_SWATCH = (1258, 352)

# The render tab.
EXPOSURE = (1175, 530)
PANEL_LABELS = (1000, 450)
# When it is scrolled to its end.
SHOW = (1170, 558)
SHOW_NORMAL = (1130, 623)

# The question about unsaved edits.
CANCEL = (586, 423)
DISCARD = (682, 423)

# Empty, and so of the plain colour unless a dialog dims it.
MENU_BAR = (600, 10)
MENU_BAR_COLOR = (28, 28, 28)
BACKDROP_COLOR = (19, 19, 19)
ERROR_COLOR = (245, 107, 97)
NOTICES = Box(100, 560, 740, 200)


def picture_area(window: tuple[int, int] = WINDOW, scale: int = 1) -> Box:
    """What the bars and the panels leave."""
    return Box(0, 22 * scale, window[0] - 340 * scale, window[1] - 54 * scale)


def picture(size: tuple[int, int]) -> Box:
    """The place of a picture that is shown one pixel for one."""
    area = picture_area()
    return Box((area.width - size[0]) // 2, area.y + (area.height - size[1]) // 2, *size)
