"""A result that can be saved."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Self

from storyjudge.model.results import CHART_SUFFIXES, Chart, Result
from storyjudge.reports.text import save_table


class Report(Result):
    @classmethod
    def of(cls, result: Result) -> Self:
        """Every result passes here, so neither the window nor a report gets a chart that says nothing."""
        return replace(cls(**vars(result)), charts=[chart for chart in result.charts if chart.says_something])

    def save(self, path: str | PathLike[str], key: str | None = None) -> None:
        """Save a table (.csv, .md, .tex) or a chart (.png, .svg, .pdf)."""
        if Path(path).suffix.lower() in CHART_SUFFIXES:
            from storyjudge.reports.charts import save_chart

            save_chart(self.chart(key), path)
        else:
            table = self.table(key)
            # In a paper, the caption must say what was measured and what the brackets are.
            caption = " ".join(filter(None, [f"{self.title}: {table.title.lower()}.", table.note, *self.notes[-1:]]))
            save_table(replace(table, title=caption), path)


def chart_image(chart: Chart, size: tuple[float, float], dpi: float, *, dark: bool) -> bytes:
    """As PNG, for a screen. The size is in inches."""
    from storyjudge.reports.charts import DARK, LIGHT, render

    return render(chart, "png", size, dpi, DARK if dark else LIGHT)
