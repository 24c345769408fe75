"""Textures in TIFF and KTX2, and with more than 8 bits. oiiotool writes the TIFF files."""

import io
import json
import struct
import subprocess
import zlib

import numpy as np
from format_support import FORMATS, FormatCase, front_view, linear, needs_formats, picture
from PIL import Image
from support import main

RANDOM = np.random.default_rng(5)


def pfm(values):
    height, width, _ = np.shape(values)
    return f"PF\n{width} {height}\n-1\n".encode() + np.array(values, "<f4")[::-1].tobytes()


def ktx2(level, size, vulkan_format=0, model=166, scheme=0, metadata=b""):
    descriptor = struct.pack("<3I", 44, 0, 2 | 40 << 16) + bytes([model, 1, 2, 0]) + bytes(28)
    pairs = (
        struct.pack("<I", len(metadata)) + metadata.ljust(-len(metadata) // 4 * -4, b"\0")
        if metadata
        else b""
    )
    header = b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack(
        "<9I", vulkan_format, 1, *size, 0, 0, 1, 1, scheme
    )
    index = struct.pack(
        "<4I5Q", 104, 44, 148, len(pairs), 0, 0, 148 + len(pairs), len(level), len(level)
    )
    return header + index + descriptor + pairs + level


def block(*fields):
    """Of UASTC, from pairs of a value and its number of bits."""
    bits = "".join(format(value, f"0{count}b")[::-1][:count] for value, count in fields)
    return int(bits[::-1], 2).to_bytes(16, "little")


class TextureCase(FormatCase):
    def card(self, file, slot="color", **more):
        """A square from -1 to 1, that faces +Z."""
        texture = {"file": str(file), "filter": "nearest"} | more
        material = {"type": "diffuse", slot: texture}
        if slot == "emission":
            material["color"] = [0, 0, 0]
        quad = {
            "type": "quad",
            "corner": [-1, -1, 0],
            "edge_u": [2, 0, 0],
            "edge_v": [0, 2, 0],
            "material": material,
        }
        return self.load("a.json", json.dumps({"version": 1, "shapes": [quad]}))

    def texels(self, file, size):
        """In linear light, as they show when they emit."""
        scene = self.card(file, "emission")
        (instance,) = scene.instances
        instance.move(np.diag([size[0] / size[1], 1, 1, 1]) @ instance.transform)
        return front_view(scene, size, "color", spp=1)

    def converted(self, values, name, *options):
        subprocess.run(
            ["oiiotool", self.write("in.pfm", pfm(values)), *options, "-o", self.folder / name],
            check=True,
        )
        return name


class DeepTextureTest(TextureCase):
    def test_every_layout_of_tiff_gives_the_same_texels(self):
        codes = RANDOM.integers(0, 256, (20, 37, 3))
        for options in (
            ["-d", "uint8", "--compression", "lzw"],
            ["-d", "uint8", "--tile", "16", "16", "--planarconfig", "separate"],
            ["-d", "uint16", "--compression", "zip", "--attrib", "tiff:RowsPerStrip", "7"],
            ["-d", "uint8", "--attrib", "tiff:bigtiff", "1", "--compression", "packbits"],
            ["-d", "uint8", "--flip", "--attrib", "Orientation", "4"],
        ):
            with self.subTest(options):
                self.assert_close(
                    self.texels(self.converted(codes / 255, "a.tif", *options), (37, 20)),
                    linear(codes),
                    0.004,
                )

    def test_palettes_grey_and_alpha(self):
        image = Image.fromarray(RANDOM.integers(0, 256, (4, 4, 3), np.uint8))
        for mode in ("P", "L", "1", "CMYK"):
            image.convert(mode).save(self.folder / "a.tif")
            self.assert_close(
                self.texels("a.tif", (4, 4)), linear(image.convert(mode).convert("RGB")), 0.004
            )
        self.write("a.tif", picture([[(200, 100, 50, 64)]], "TIFF"))
        self.assert_close(self.texels("a.tif", (1, 1)), linear([200, 100, 50]), 0.004)
        alpha = front_view(
            self.card("a.tif", "opacity", channel="alpha"),
            (16, 16),
            "alpha",
            transparent=True,
            spp=64,
        )
        self.assert_close(alpha.mean(), 64 / 255, 0.02)

    def test_a_normal_map_keeps_16_bits(self):
        # These all round to one code of 8 bits.
        tilts = np.array([0.0005, 0.002, 0.004, 0.007])
        values = np.array([[[(1 + tilt) / 2, 0.5, 1] for tilt in tilts]])
        for name, depth in (("a.png", "uint16"), ("a.tif", "uint16"), ("b.tif", "float")):
            normals = front_view(
                self.card(self.converted(values, name, "-d", depth), "normal"), (4, 4), "normal"
            )
            self.assert_close(normals[0, :, 0], tilts, 5e-5)

    def test_a_colour_of_16_bits_is_srgb(self):
        codes = np.array([[[30000, 30100, 700]]])
        name = self.converted(codes / 65535, "a.png", "-d", "uint16")
        self.assert_close(front_view(self.card(name), (1, 1)), linear(codes, 65535), 2e-5)

    def test_floats_emit_above_one_but_reflect_no_more_than_all(self):
        light = [[[4096, 0.25, 2**-10]]]
        for name, depth in (
            ("a.exr", "half"),
            ("a.tif", "float"),
            ("b.tif", "half"),
            ("a.pfm", None),
        ):
            with self.subTest(name):
                file = (
                    self.converted(light, name, "-d", depth)
                    if depth
                    else self.write(name, pfm(light))
                )
                np.testing.assert_allclose(self.texels(file, (1, 1)), light, 1e-6)
                self.assert_close(front_view(self.card(file), (1, 1)), [1, 0.25, 2**-10], 2e-5)
        self.assert_close(
            self.texels(self.write("a.pfm", pfm([[[np.nan, -1, 2]]])), (1, 1)), [0, 0, 2]
        )

    def test_damage_is_named(self):
        whole = picture(RANDOM.integers(0, 256, (64, 64, 3)), "TIFF")
        self.write("a.tif", whole[: len(whole) // 2])
        with self.assertRaisesRegex(ValueError, "a.tif.*truncated"):
            self.card("a.tif")

    @needs_formats
    def test_real_files_agree_with_another_decoder(self):
        for name in ("tahoe-tiny.tif", "flower-rgb-contig-16.tif", "checker.tx"):
            subprocess.run(
                [
                    "oiiotool",
                    FORMATS / "tiff" / name,
                    "--ch",
                    "0,1,2",
                    "-d",
                    "uint8",
                    "-o",
                    self.folder / "a.png",
                ],
                check=True,
            )
            twin = Image.open(io.BytesIO((self.folder / "a.png").read_bytes()))
            self.assert_close(self.texels(FORMATS / "tiff" / name, twin.size), linear(twin), 0.008)


class Ktx2Test(TextureCase):
    def test_plain_texels_with_zlib_an_orientation_and_a_swizzle(self):
        codes = RANDOM.integers(0, 256, (3, 5, 4), np.uint8)
        level = codes.tobytes()
        for file, expected in (
            (ktx2(level, (5, 3), 43, 1), codes[..., :3]),
            (ktx2(zlib.compress(level), (5, 3), 50, 1, 3), codes[..., 2::-1]),
            (ktx2(level, (5, 3), 43, 1, metadata=b"KTXorientation\0ru\0"), codes[::-1, :, :3]),
            (ktx2(level, (5, 3), 43, 1, metadata=b"KTXswizzle\0aag1\0"), codes[..., [3, 3, 1]]),
        ):
            self.assert_close(
                self.texels(self.write("a.ktx2", file), (5, 3)), linear(expected), 0.004
            )

    def test_uastc_blocks_decode_as_the_specification_says(self):
        def decoded(*fields):
            return self.texels(self.write("a.ktx2", ktx2(block(*fields), (4, 4))), (4, 4)).reshape(
                16, 3
            )

        self.assert_close(
            decoded((0x17, 5), (200, 8), (100, 8), (50, 8), (255, 8)), linear([200, 100, 50]), 0.004
        )
        # Mode 15 has luminance, and weights of 4 bits.
        found = decoded(
            (0x05, 7), (0, 23), (0, 8), (255, 8), (0, 16), (0, 3), *((i, 4) for i in range(1, 16))
        )
        weights = np.array([0, 4, 8, 12, 17, 21, 25, 29, 35, 39, 43, 47, 52, 56, 60, 64])
        self.assert_close(found[:, 1], linear((65535 * weights + 32) // 64 >> 8), 0.004)
        # In mode 16, pattern 13 is two rows of the second subset above two of the first.
        found = decoded((0x15, 6), (0, 23), (13, 5), (40, 8), (0, 24), (220, 8))
        self.assert_close(found[:, 0], linear([220] * 8 + [40] * 8), 0.004)
        # In mode 17, only alpha follows the second plane.
        found = decoded(
            (0x25, 6), (0, 23), (10, 8), (250, 8), (0, 16), (0, 1), (1, 1), *[(3, 2), (0, 2)] * 15
        )
        self.assert_close(found[:, 2], linear([10] + [250] * 15), 0.004)
        # Mode 3's trits, in the table of its 12 values: 5 is 232, 10 is 116 and 2 is 69.
        found = decoded(
            (0x03, 5),
            (0, 15),
            (0, 4),
            (1 + 2 * 9, 8),
            (0, 21),
            (1, 2),
            (0, 2),
            (2, 2),
            (0, 2),
            (2, 2),
        )
        self.assert_close(found[0], linear([232, 116, 69]), 0.004)

    def test_what_cannot_be_decoded_is_named(self):
        for file, reason in (
            (ktx2(block((0x45, 7)), (4, 4)), "damaged"),
            (ktx2(bytes(16), (8, 8)), "truncated"),
            (ktx2(bytes(16), (20000, 20000), scheme=2), "truncated"),
            (ktx2(bytes(16), (4, 4), 145, 134), "convert it to PNG"),
        ):
            with self.assertRaisesRegex(ValueError, f"a.ktx2.*{reason}"):
                self.card(self.write("a.ktx2", file))

    @needs_formats
    def test_real_files_agree_with_what_they_were_made_from(self):
        lamp = "gltf/StainedGlassLampHardware/"
        for name, twin, shrink, least_decibels in (
            ("ktx2/rgb-noflip-pow2.ktx2", "ktx2/rgb-64x32.png", 1, 28),
            ("ktx2/rgba-uastc.ktx2", "ktx2/rgba-63x27.png", 1, 45),
            ("ktx2/kota-mipmaps.ktx2", "ktx2/kota.jpg", 1, 35),
            (
                lamp + "StainedGlassLamp_hardware_basecolor.ktx2",
                lamp + "basecolor-reference.png",
                2,
                40,
            ),
        ):
            expected = np.array(Image.open(FORMATS / twin).convert("RGB"), float)
            height, width, _ = expected.shape
            light = self.texels(FORMATS / name, (shrink * width, shrink * height))
            codes = np.interp(light, linear(np.arange(256)), np.arange(256))
            codes = codes.reshape(height, shrink, width, shrink, 3).mean(axis=(1, 3))
            error = ((codes[:: -1 if "uastc" in name else 1] - expected) ** 2).mean()
            self.assertGreater(10 * np.log10(255**2 / error), least_decibels, name)


if __name__ == "__main__":
    main()
