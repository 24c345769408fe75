"""`--model-up z` gives what the same model gives when its file has +Y up."""

import json

import numpy as np
from data_sets import CORNERS, QUICK, TINY, BatchCase, read_pfm, write_model, write_text
from support import main


class ModelUpTest(BatchCase):
    def setUp(self):
        super().setUp()
        write_model(self.folder / "y/a.obj")
        write_model(self.folder / "z/a.obj", CORNERS[:, [0, 2, 1]] * [1, -1, 1])

    def test_info_has_the_upright_bounds(self):
        upright = json.loads(self.run_lambent("info", "y/a.obj", "--json").stdout)
        turned = json.loads(self.run_lambent("info", "z/a.obj", "--json", "--model-up=z").stdout)
        self.assertEqual(turned["bounds"], upright["bounds"])

    def test_a_batch_turns_its_models_and_remembers_it(self):
        options = (*TINY, "--format", "pfm", "--noise", "shared")
        self.batch("y", *options, out="upright")
        self.batch("z", *options, "--model-up", "z")
        np.testing.assert_allclose(
            read_pfm(self.folder_of("z/a.obj") / "001.pfm"),
            read_pfm(self.folder_of("y/a.obj", "upright") / "001.pfm"),
            atol=1e-5,
        )
        self.assertIn("--model-up", self.batch("z", *options, status=2).stderr)
        # It is not the default, which leaves each format its own axis.
        self.assertIn(
            "--model-up",
            self.batch("y", *options, "--model-up", "y", out="upright", status=2).stderr,
        )

    def test_a_checkpoint_is_for_one_way_up(self):
        render = ("render", "z/a.obj", *QUICK, "--size", "8x6", "--checkpoint", "saved")
        self.run_lambent(*render, "--model-up", "z")
        self.run_lambent(*render, "--model-up", "z")
        self.assertIn("saved", self.run_lambent(*render, status=2).stderr)

    def test_mistakes_are_named(self):
        self.assertIn("axis", self.run_lambent("info", "y/a.obj", "--model-up=x", status=2).stderr)
        write_text(self.folder / "a.json", '{"version": 1, "models": [{"file": "z/a.obj"}]}')
        self.assertIn('"model_up"', self.run_lambent("info", "a.json", "--model-up=z").stderr)


if __name__ == "__main__":
    main()
