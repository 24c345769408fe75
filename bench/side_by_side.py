#!/usr/bin/env python3
"""Renders the same scenes in Lambent and Mitsuba 3 on one device, and compares speed and error."""

import argparse
import multiprocessing
import re
import statistics
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from peers.contestants import Lambent, Mitsuba, programs_for
from peers.errors import score
from peers.standings import Entry, Standing
from peers.trial import Conditions, run_trial
from rooms import DATA, ROOMS, Room
from tables import print_table

import lambent


def compete(rooms: list[Room], options: argparse.Namespace) -> list[Standing]:
    programs = {room: programs_for(room.file(options.data)) for room in rooms}
    count = sum(len(program.setups) for room in rooms for program in programs[room])
    context = multiprocessing.get_context("spawn")
    standings = []
    with context.Manager() as manager, ProcessPoolExecutor(count, context) as pool:
        turns = manager.Barrier(count), manager.Lock()
        conditions = Conditions(options.data, options.device, options.shrink, options.runs, *turns)
        jobs = {
            (room, program): [
                pool.submit(run_trial, program, setup, room, conditions) for setup in program.setups
            ]
            for room in rooms
            for program in programs[room]
        }
        for room in rooms:
            (ours, our_picture), (theirs, their_picture) = (
                score([job.result() for job in jobs[room, program]]) for program in programs[room]
            )
            if options.out:
                np.save(options.out / room.name, np.hstack([our_picture, their_picture], dtype="f"))
            brightness = float(their_picture.mean() / our_picture.mean())
            standings.append(Standing(room, ours[0], theirs, brightness))
    return standings


def report(standings: list[Standing], shrink: int) -> None:
    def row(room: Room, program: str, entry: Entry) -> list[str]:
        width, height = room.size(shrink)
        speed = width * height / entry.seconds_per_spp / 1e6
        errors = [error for _, error in entry.errors]
        figures = (speed, *errors, entry.steady_error, entry.compile_seconds)
        return [room.name, program, entry.setup, *(f"{figure:.3g}" for figure in figures)]

    errors = (f"error at {spp}" for spp, _ in standings[0].ours.errors)
    rows = [["scene", "program", "set-up", "Msamples/s", *errors, "trimmed", "compile s"]]
    for standing in standings:
        rows.append(row(standing.room, Lambent.name, standing.ours))
        rows += (row(standing.room, Mitsuba.name, entry) for entry in standing.theirs)
    print_table(rows)
    print()

    ratios = [
        (s.room.name, s.speed_ratio(), s.equal_error_ratio(), s.brightness) for s in standings
    ]
    means = [statistics.geometric_mean(column) for column in list(zip(*ratios, strict=True))[1:]]
    rows = [["scene", "samples a second", "time to equal error", "Mitsuba's brightness"]]
    for name, *figures in [*ratios, ("geometric mean", *means)]:
        rows.append([str(name), *(f"{figure:.3f}x" for figure in figures)])
    print_table(rows)


def room_of(file: Path) -> Room:
    """With the size that the file states."""
    picture = lambent.render(lambent.load(file), spp=1, max_depth=0, device="cpu")
    height, width, _ = picture.color.shape
    name = file.resolve().parent.name if file.stem == "scene" else file.stem
    return Room(name, width, height, own_file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*", help="XML scenes (default: the interiors)")
    parser.add_argument("--data", type=Path, default=DATA, help="the folder that holds bench/")
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="the scenes whose names match this")
    parser.add_argument("--shrink", type=int, default=1, help="divides each side of the frames")
    parser.add_argument("--out", type=Path, help="a folder for the plot and converged pictures")
    options = parser.parse_args()
    given = [room_of(file) for file in options.files]
    rooms = [room for room in given or ROOMS if re.search(options.only, room.name)]
    if not rooms or not all(room.file(options.data).is_file() for room in rooms):
        parser.error(f"the scenes are not in {options.data}/bench")
    if options.out:
        options.out.mkdir(parents=True, exist_ok=True)

    standings = compete(rooms, options)
    report(standings, options.shrink)
    if options.out:
        from peers.plot import plot_errors

        plot_errors(standings, options.out / "error-against-time.png")


if __name__ == "__main__":
    main()
