"""Compares Lambent's pictures with those of Mitsuba 3 and Cycles, and fails if they disagree."""

import argparse
import sys
from pathlib import Path

from comparison import renderers
from comparison.agreement import compare
from comparison.cases import CASES
from comparison.contact_sheet import write_contact_sheet


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/compare_renderers", description=__doc__)
    parser.add_argument(
        "--program",
        type=Path,
        default=renderers.PACKAGE.parent / "run",
        help="a Lambent executable (default: build this checkout's)",
    )
    parser.add_argument("--device", default="cpu", help="where Lambent renders (default: cpu)")
    parser.add_argument("--case", action="append", choices=CASES, help="may be repeated (all)")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    if not arguments.program.is_file():
        raise SystemExit(f"--program: there is no file {arguments.program}")
    print("| Scene             | Against | Mean    | Noise ratio | Outliers | Verdict |")
    print("|---|---|--:|--:|--:|---|")
    verdicts, columns = [], []
    for case in arguments.case or CASES:
        lambent = renderers.by_lambent(case, arguments.program.resolve(), arguments.device)
        others = {"Mitsuba": renderers.by_mitsuba(case), "Cycles": renderers.by_cycles(case)}
        columns.append([each.mean for each in (lambent, *others.values())])
        for renderer, reference in others.items():
            agreement = compare(lambent, reference)
            verdicts.append("agrees" if agreement.holds() else "DISAGREES")
            print(
                f"| {case:17} | {renderer:7} | {agreement.mean_error:+7.2%} "
                f"| {agreement.noise_ratio:11.2f} | {agreement.outliers:8.2%} | {verdicts[-1]} |",
                flush=True,
            )
    sheet = renderers.WORK / "contact_sheet.png"
    write_contact_sheet(sheet, columns)
    print(f"\nLambent above Mitsuba above Cycles: {sheet}")
    return 1 if "DISAGREES" in verdicts else 0


if __name__ == "__main__":
    sys.exit(main())
