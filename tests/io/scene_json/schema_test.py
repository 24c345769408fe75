"""Checks docs/scene.schema.json against the example scenes and the reader's list of mistakes."""

import json
import re
import unittest
from pathlib import Path

from jsonschema import Draft7Validator

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
SCHEMA = json.loads((ROOT / "docs/scene.schema.json").read_bytes())
VALIDATOR = Draft7Validator(SCHEMA)


class SchemaTest(unittest.TestCase):
    def test_is_a_schema(self) -> None:
        Draft7Validator.check_schema(SCHEMA)

    def test_accepts_the_example_scenes(self) -> None:
        files = sorted(ROOT.glob("scenes/*.json"))
        self.assertTrue(files)
        for file in files:
            with self.subTest(file.name):
                VALIDATOR.validate(json.loads(file.read_bytes()))

    def test_accepts_the_examples_in_the_reference(self) -> None:
        page = (ROOT / "docs/scene-format.md").read_text(encoding="utf-8")
        examples = re.findall(r"```json\n(.*?)```", page, re.DOTALL)
        self.assertTrue(examples)
        for example in examples:
            VALIDATOR.validate(json.loads(example))

    def test_accepts_the_forms_that_no_example_uses(self) -> None:
        opacity = {"file": "a.png", "factor": 0.5, "channel": "alpha", "wrap": ["clamp", "mirror"]}
        emission = {"file": "a.png", "factor": [9, 9, 9], "uv_scale": [1, 2], "uv_offset": [0, 1]}
        matrix = [[1, 0, 0, 5], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
        mesh = {
            "type": "mesh",
            "positions": [[0, 0, 0]],
            "normals": [[0, 0, 1]],
            "uvs": [[0, 0]],
            "triangles": [[0, 0, 0]],
            "transform": {"matrix": matrix},
            "material": {"type": "emissive", "emission": emission, "opacity": opacity},
        }
        VALIDATOR.validate({"version": 1, "shapes": [mesh]})

    def test_accepts_every_layer_and_light(self) -> None:
        VALIDATOR.validate(json.loads((HERE / "layers_and_lights.json").read_bytes()))

    def test_refuses_what_the_reader_refuses(self) -> None:
        text = (HERE / "mistakes.txt").read_text(encoding="utf-8")
        mistakes = re.findall(r"^(.*) => ", text, re.MULTILINE)
        self.assertTrue(mistakes)
        for members in mistakes:
            with self.subTest(members):
                self.assertFalse(VALIDATOR.is_valid(json.loads(f'{{"version": 1, {members}}}')))

    def test_requires_a_known_version(self) -> None:
        self.assertTrue(VALIDATOR.is_valid({"version": 1}))
        self.assertFalse(VALIDATOR.is_valid({"version": 2}))
        self.assertFalse(VALIDATOR.is_valid({}))


if __name__ == "__main__":
    unittest.main()
