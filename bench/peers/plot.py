"""Error against time, with a panel for each interior."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter

from peers.standings import Standing


def plot_errors(standings: list[Standing], file: Path) -> None:
    figure = Figure(figsize=(2.6 * len(standings), 3), layout="constrained")
    panels = figure.subplots(1, len(standings), squeeze=False)[0]
    for panel, standing in zip(panels, standings, strict=True):
        panel.loglog(*standing.ours.curve(), "o-", color="#d55e00", label="Lambent")
        panel.loglog(*standing.best().curve(), "s-", color="#0072b2", label="Mitsuba 3")
        panel.set_title(f"{standing.room.name}: {standing.equal_error_ratio():.1f}x")
        panel.set_xlabel("seconds")
        panel.grid(alpha=0.3)
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_major_locator(LogLocator(subs=(1, 3)))
            axis.set_major_formatter(FormatStrFormatter("%g"))
            axis.set_minor_formatter(NullFormatter())
    panels[0].set_ylabel("relative MSE")
    figure.legend(handles=panels[0].lines, loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(file, dpi=100)
