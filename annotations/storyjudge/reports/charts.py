"""Drawing charts. matplotlib's global state is never touched, so any thread may draw."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, DateLocator
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from storyjudge.formats.files import replacing
from storyjudge.model.colours import DARK_SERIES, LIGHT_SERIES
from storyjudge.model.paths import AnyPath
from storyjudge.model.results import CHART_SUFFIXES, Bars, Chart, Heatmap, Lines
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.text.dates import DAY, to_datetime


@dataclass(frozen=True)
class Colours:
    paper: str
    ink: str
    grid: str
    series: tuple[str, ...]


# Hatches and dashes repeat what the colours say.
LIGHT = Colours("#ffffff", "#1d2430", "#dde1e7", LIGHT_SERIES)
DARK = Colours("#1e2229", "#e4e8ee", "#353b46", DARK_SERIES)
_HATCHES = ("", "//", "..", "xx", "\\\\", "--")
_FIRST_SAFE_DAY, _LAST_SAFE_DAY = -350_000, 1_800_000  # Since 1970: about the years 1000 and 6900.
# For ticks that are years, months, days, hours, minutes or seconds apart; and for one that begins a larger unit.
_TICKS = ("%Y", "%b %Y", "%d %b", "%H:%M", "%H:%M", "%H:%M:%S")
_FIRST_TICKS = ("%Y", "%b %Y", "%d %b", "%d %b", "%H:%M", "%H:%M")
_DASHES = ("-", "--", "-.", ":")


def _text(text: str, width: int = 0) -> str:
    """Between two dollar signs, matplotlib would read a formula."""
    return (textwrap.fill(text, width, max_lines=3, placeholder="…") if width else text).replace("$", r"\$")


def render(
    chart: Chart, form: str, size: tuple[float, float] = (7, 3.8), dpi: float = 150, colours: Colours = LIGHT
) -> bytes:
    """The chart as PNG, SVG or PDF. The size is in inches."""
    canvas = Canvas(size, dpi, facecolor=colours.paper, layout="constrained")
    axes = canvas.add_subplot(facecolor=colours.paper)
    axes.set_title(_text(chart.title), loc="left", color=colours.ink, fontsize=9, fontweight="bold")
    axes.tick_params(colors=colours.ink, labelsize=8, length=0)
    axes.spines[:].set_visible(False)
    axes.set_axisbelow(True)
    if isinstance(chart, Heatmap):
        _heatmap(axes, chart, colours)
    else:
        handles = _bars(axes, chart, colours) if isinstance(chart, Bars) else _lines(axes, chart, colours)
        if len(handles) > 1:
            names = [_text(name, 40) for name in handles]
            canvas.legend(
                list(handles.values()),
                names,
                loc="outside lower center",
                ncols=4,
                frameon=False,
                columnspacing=1,
                handlelength=1.5,
                fontsize=8,
                labelcolor=colours.ink,
            )
    if not isinstance(chart, Bars):
        axes.set_xlabel(_text(chart.axes[0]), color=colours.ink, fontsize=9)
        axes.set_ylabel(_text(chart.axes[1]), color=colours.ink, fontsize=9)
    output = BytesIO()
    canvas.savefig(output, format=form)
    return output.getvalue()


def _bars(axes: Axes, chart: Bars, colours: Colours) -> dict[str, Any]:
    width, handles = 0.8 / len(chart.series), {}
    sideways = len(chart.groups) > 6 or max(map(len, chart.groups), default=0) > 22
    for at, (name, figures) in enumerate(chart.series.items()):
        values, low, high = (
            np.array([getattr(f, part) for f in figures], dtype=float) for part in ("value", "low", "high")
        )
        draw: Any = axes.barh if sideways else axes.bar
        handles[name] = draw(
            np.arange(len(values)) - 0.4 + width * (at + 0.5),
            values,
            width * 0.92,
            color=colours.series[at % len(colours.series)],
            hatch=_HATCHES[at % len(_HATCHES)],
            edgecolor=colours.paper,
            linewidth=0,
            error_kw={"ecolor": colours.ink, "elinewidth": 1, "capsize": 2 if np.isfinite(low).any() else 0},
            **{"xerr" if sideways else "yerr": np.nan_to_num([values - low, high - values])},
        )
    (axes.yaxis if sideways else axes.xaxis).set_ticks(
        range(len(chart.groups)), [_text(g, 34 if sideways else 14) for g in chart.groups]
    )
    axes.grid(axis="x" if sideways else "y", color=colours.grid)
    axes.yaxis.set_inverted(sideways)
    return handles


def _lines(axes: Axes, chart: Lines, colours: Colours) -> dict[str, Any]:
    handles: dict[str, Any] = {}
    for at, (name, (x, y)) in enumerate(chart.series.items()):
        colour, dashes = colours.series[at % len(colours.series)], _DASHES[at % len(_DASHES)]
        (handles[name],) = axes.plot(x, y, color=colour, linestyle=dashes, marker="o" if len(x) < 3 else "")
    for name, (x, y) in chart.bars.items():
        handles[name] = _time_bars(axes, x, y, colours.series[5 if chart.series else 0])
    for name, (x, y) in chart.marks.items():
        (handles[name],) = axes.plot(x, y, "v", color=colours.series[4])
    if isinstance(axes.xaxis.get_major_locator(), DateLocator):
        _label_dates(axes)
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.grid(color=colours.grid)
    return handles


def _time_bars(axes: Axes, x: Sequence[Any], y: Sequence[float], colour: str) -> Any:
    """Lines, which are far quicker to draw than bars, and about as wide as the steps between them."""
    steps = [later - earlier for earlier, later in pairwise(x)]
    share = min(steps) / (x[-1] - x[0] + min(steps)) if steps and min(steps) else 0
    points = 72 * axes.get_figure(root=True).get_figwidth()  # type: ignore[union-attr]
    lines = axes.vlines(x, 0, y, color=colour, linewidth=min(24, max(2, 0.62 * points * share)), zorder=1)
    lines.sticky_edges.y.append(0)
    return lines


def _label_dates(axes: Axes) -> None:
    start, end = axes.get_xlim()
    if start < _FIRST_SAFE_DAY or end > _LAST_SAFE_DAY:
        # matplotlib's ticks reach well past the data, and fail outside the years 1 to 9999.
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.xaxis.set_major_formatter(lambda days, _: to_datetime(days * DAY).date().isoformat())
    else:
        locator = AutoDateLocator(minticks=2, maxticks=6)  # type: ignore[no-untyped-call]
        axes.xaxis.set_major_locator(locator)
        formatter = ConciseDateFormatter(locator, formats=_TICKS, zero_formats=_FIRST_TICKS, show_offset=False)  # type: ignore[no-untyped-call]
        axes.xaxis.set_major_formatter(formatter)


def _heatmap(axes: Axes, chart: Heatmap, colours: Colours) -> None:
    values = np.array(chart.values, dtype=float)
    values /= np.nan_to_num(values).max(axis=1 if chart.by_row else None, keepdims=True).clip(min=1)
    shades = LinearSegmentedColormap.from_list("shades", [colours.grid, colours.series[0]]).with_extremes(
        bad=colours.paper
    )
    axes.pcolormesh(values, cmap=shades, vmin=0, vmax=1, edgecolors=colours.paper, linewidth=1)
    crowded = len(chart.columns) > 6
    axes.set_xticks(
        np.arange(len(chart.columns)) + 0.5, [_text(name, 18) for name in chart.columns], rotation=90 * crowded
    )
    axes.set_yticks(np.arange(len(chart.rows)) + 0.5, [_text(name, 24) for name in chart.rows])
    axes.invert_yaxis()
    for row, cells in enumerate(chart.values):
        for column, value in enumerate(cells):
            if value is not None and (value or not crowded):
                text = f"{value:,}" if isinstance(value, int) else f"{value:.2f}"
                ink = colours.paper if values[row, column] > 0.6 else colours.ink
                axes.text(
                    column + 0.5, row + 0.5, text, ha="center", va="center", color=ink, fontsize=7 if crowded else 10
                )


def natural_size(chart: Chart) -> tuple[float, float]:
    rows = len(chart.rows) if isinstance(chart, Heatmap) else len(chart.groups) if isinstance(chart, Bars) else 0
    return 7, max(3.8, min(12, 0.3 * rows + 1))


def save_chart(chart: Chart, path: AnyPath) -> None:
    path = Path(path)
    if path.suffix.lower() not in CHART_SUFFIXES:
        raise StoryjudgeError(f"A chart's name must end in .png, .svg or .pdf, and {path.name} does not.")
    with replacing(path) as draft:
        draft.write_bytes(render(chart, path.suffix[1:].lower(), natural_size(chart), 200))
