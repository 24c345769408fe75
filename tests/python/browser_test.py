"""The served viewer in Chromium. Places are those of a page of 1280 by 800."""

import json

import numpy as np
from aov_support import FRONT, matte, sphere
from browser import Browser, ServerCase, needs_chromium, wait_for
from PIL import Image
from support import DEVICE, main

SCENE = {"version": 1, "camera": FRONT, "environment": {"type": "constant", "color": 1}}
SCENE |= {"shapes": [sphere((1, 0, 0), 0.5, name="ball", material=matte([0.8, 0.05, 0.05]))]}
PICTURE = np.s_[275:515, 230:710]
BALL = (555, 375)
COLOR_TEXT = (1160, 352)
SEARCH, FIRST_OBJECT, MATERIAL_LIST = (1100, 41), (1050, 86), (1100, 300)
FILE_MENU, ADD_MENU, RECIPE_MENU = (24, 10), (104, 10), (202, 10)


def menu_row(menu, index):
    return menu[0] + 10, 38 + 20 * index


@needs_chromium
class BrowserTest(ServerCase):
    def setUp(self):
        super().setUp()
        (self.folder / "a.json").write_text(json.dumps(SCENE))
        self.serve("a.json", "--size", "480x240", "--spp", 2, "--max-depth", 2)
        self.page = Browser((1280, 800), self.folder / "downloads")
        self.addCleanup(self.page.close)

    def wait_for_title(self, part):
        wait_for(part, lambda: part in self.page.title())

    def wait_for_picture_of(self, scene, *options):
        """Exactly."""
        self.run_lambent("render", scene, "--device", DEVICE, "-o", "headless.png", *options)
        expected = np.array(Image.open(self.folder / "headless.png"))
        wait_for("the exact picture", lambda: np.array_equal(self.page.screen()[PICTURE], expected))

    def save(self, name):
        self.page.press("ctrl", "shift", "s")
        wait_for("the dialog", lambda: self.page.screen()[10, 600, 0] < 24)
        self.page.type(name)
        self.wait_for_title(f"{name} (")
        return json.loads((self.folder / name).read_text())

    def test_load_orbit_edit_reconnect_and_save(self):
        page = self.page
        page.open(self.url[:-1])
        self.assertIn("token", page.run("return document.body.innerText"))
        page.open(self.url)
        self.wait_for_picture_of("a.json", "--size", "480x240", "--spp", 2, "--max-depth", 2)

        page.click(BALL)
        wait_for("its colour", lambda: page.screen()[352, 1258, 0] > 200)
        page.click(COLOR_TEXT)
        page.press("ctrl", "a")
        page.type("00FF00")
        self.wait_for_title("a.json*")
        # The handle of the y axis.
        page.drag((553, 345), (553, 335), (553, 325))
        page.drag((300, 300), (310, 300), (320, 300))
        page.click(ADD_MENU, menu_row(ADD_MENU, 4))

        page.open("about:blank")
        page.open(self.url)
        self.wait_for_title("a.json* (2 spp, done)")
        page.press("esc")
        saved = self.save("b.json")
        self.assertEqual(saved["edits"]["materials"][0]["color"], [0, 1, 0])
        # 20 pixels of 240, in a view that is 2.91 high there.
        np.testing.assert_allclose(saved["edits"]["objects"][0]["center"], [1, 0.243, 0], atol=0.01)
        self.assertLess(saved["camera"]["look_from"][0], -0.5)
        self.assertEqual([shape["name"] for shape in saved["shapes"]], ["floor"])
        self.wait_for_picture_of("b.json")

    def test_an_object_is_found_given_another_material_and_hidden(self):
        shapes = [*SCENE["shapes"], sphere((-1, 0, 0), 0.5, name="egg", material=matte([0, 0, 1]))]
        (self.folder / "a.json").write_text(json.dumps(SCENE | {"shapes": shapes}))
        page = self.page
        page.open(self.url)
        self.wait_for_picture_of("a.json", "--size", "480x240", "--spp", 2, "--max-depth", 2)
        page.click(SEARCH)
        page.type("egg")
        page.click(FIRST_OBJECT)
        wait_for("its colour", lambda: page.screen()[352, 1258, 2] > 200)
        page.click(MATERIAL_LIST, (MATERIAL_LIST[0], 350))
        wait_for("the other colour", lambda: page.screen()[352, 1258, 0] > 200)
        page.click((1250, FIRST_OBJECT[1]))
        wait_for("it to go", lambda: page.screen()[395, 388].min() > 150)
        (edit,) = self.save("b.json")["edits"]["objects"]
        self.assertEqual(
            edit,
            {"index": 1, "name": "egg", "presence": "hidden", "material": "shapes[0].material"},
        )

    def test_a_dropped_model_opens_and_its_picture_is_downloaded(self):
        page = self.page
        page.open(self.url)
        self.wait_for_title("done")
        page.click(FILE_MENU, menu_row(FILE_MENU, 6), (260, menu_row(FILE_MENU, 6)[1]))
        download = self.folder / "downloads/a.png"
        wait_for("the download", download.exists)
        wait_for(
            "its pixels",
            lambda: np.array_equal(page.screen()[PICTURE], np.array(Image.open(download))),
        )

        page.click(RECIPE_MENU, menu_row(RECIPE_MENU, 0))
        wait_for("a sheet of views", lambda: page.screen()[660:690, 30:100].std() > 5)

        model = b"mtllib b.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
        page.drop({"b.mtl": b"newmtl a\nKd 0 0 1\n", "<b> é.obj": model})
        self.wait_for_title("<b> é.obj (")
        self.assertEqual(len(list(self.folder.glob("lambent-uploads/*/*"))), 2)


if __name__ == "__main__":
    main()
