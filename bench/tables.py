"""How the benchmark prints its figures."""

import statistics


def median_and_spread(values: list[float]) -> str:
    """The spread is half the range, as a share of the median."""
    median = statistics.median(values)
    if median == 0:
        return f"0 (most {max(values):g})" if any(values) else "0"
    digits = f"{median:.0f}" if median >= 100 else f"{median:.3g}"
    return f"{digits} ±{(max(values) - min(values)) / 2 / median:.0%}"


def print_table(rows: list[list[str]]) -> None:
    widths = [max(len(cell) for cell in column) for column in zip(*rows, strict=True)]
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        print(
            "|", " | ".join(c.ljust(w) for c, w in zip(row, widths, strict=True)), "|", flush=True
        )
