"""KHR_animation_pointer and KHR_meshopt_compression, in whole scenes."""

import numpy as np
from format_support import FORMATS, FormatCase, front_view, linear, needs_formats, picture
from gltf_models import Model, card, matte
from support import main


class PointerTest(FormatCase):
    def test_materials_cameras_and_lights_are_animated(self):
        model = Model().mesh(card()).camera().point_light((0, 0, 2), 1)
        model.animating(
            "/materials/0/pbrMetallicRoughness/baseColorFactor", [[1, 0, 0, 1], [0, 0, 1, 1]]
        )
        model.animating("/materials/0/pbrMetallicRoughness/roughnessFactor", [1, 0])
        model.animating("/materials/0/emissiveFactor", [[0, 0, 0], [0, 1, 0]])
        model.animating("/cameras/0/perspective/yfov", [1, 2])
        model.animating("/extensions/KHR_lights_punctual/lights/0/intensity", [0, 8])
        model.root["extensionsRequired"] = ["KHR_animation_pointer"]
        scene = self.load(model.write(self.folder / "a.gltf"), at=0.25)
        self.assert_warned()
        found = scene.materials[0].properties
        self.assert_close(
            [*found["color"], found["roughness"], *found["emission"]],
            [0.75, 0, 0.25, 0.75, 0, 0.25, 0],
        )
        self.assertAlmostEqual(scene.camera.fov, np.degrees(1.25))
        self.assert_close(scene.point_lights[0].properties["intensity"], 2)
        self.assert_close(self.load("a.gltf").materials[0].properties["color"], 0.5)

    def test_a_texture_slides(self):
        material = matte((1, 1, 1))
        material["pbrMetallicRoughness"]["baseColorTexture"] = {
            "index": 0,
            "extensions": {"KHR_texture_transform": {}},
        }
        model = Model().mesh(card(), material)
        model.root |= {"textures": [{"source": 0}], "images": [{"uri": "t.png"}]}
        self.write("t.png", picture([[(200, 0, 0), (0, 100, 0)]]))
        transform = (
            "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform"
        )
        model.animating(f"{transform}/offset", [[0.25, 0], [0.75, 0]]).write(self.folder / "a.gltf")
        for time, color in ((0, (200, 0, 0)), (1, (0, 100, 0))):
            self.assert_close(
                front_view(self.load("a.gltf", at=time), (1, 1)), linear(color), 0.004
            )

    def test_pointers_that_lead_nowhere_earn_one_warning(self):
        model = Model().mesh(card())
        for pointer in (
            "/materials/5/alphaCutoff",
            "/accessors/0/count",
            "/materials/0/doubleSided",
            "x~",
        ):
            model.animating(pointer, [0, 1])
        self.assertEqual(len(self.load(model.write(self.folder / "a.gltf"), at=1).instances), 1)
        self.assert_warned("first of 4 cases")

    def test_frames_follow_a_colour(self):
        model = (
            Model().mesh(card()).animating("/materials/0/emissiveFactor", [[0, 0, 0], [0, 1, 0]])
        )
        model.camera(ymag=0.5, xmag=0.5).write(self.folder / "a.gltf")
        self.run_lambent(
            "render",
            "a.gltf",
            "--frames",
            "0:2",
            "--fps",
            2,
            "--size",
            "1x1",
            "--spp",
            1,
            "--env",
            "none",
            "-o",
            "f#.npy",
        )
        self.assert_close(
            [np.load(self.folder / f"f{i}.npy")[0, 0, 1] for i in range(3)], [0, 0.5, 1]
        )


class MeshoptTest(FormatCase):
    @needs_formats
    def test_every_codec_and_filter_agrees_with_the_uncompressed_copy(self):
        folder = FORMATS / "gltf/MeshoptCubeTest"
        plain = (
            (folder / "glTF/MeshoptCubeTest.gltf")
            .read_text()
            .replace("KHR_meshopt_compression", "ignored")
        )
        for file in (folder / "glTF").iterdir():
            self.write(file.name, file.read_bytes())
        expected = self.load("plain.gltf", plain, at=0.3)
        found = self.load(folder / "glTF-Meshopt/MeshoptCubeTest.gltf", at=0.3)
        self.assertEqual(len(found.instances), 35)
        for ours, theirs in zip(found.instances, expected.instances, strict=True):
            self.assert_close(ours.transform, theirs.transform, 1e-4)
            np.testing.assert_array_equal(ours.mesh.positions, theirs.mesh.positions)
            self.assert_close(ours.mesh.normals, theirs.mesh.normals, 1.01 / 127)
            self.assert_close(ours.mesh.colors, theirs.mesh.colors, 1.01 / 255)


if __name__ == "__main__":
    main()
