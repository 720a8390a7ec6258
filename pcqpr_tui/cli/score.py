"""`pcqpr score`: the metrics of results files, side by side."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from pcqpr_tui.cli import options
from pcqpr_tui.cli.exits import tell
from pcqpr_tui.cli.progress import progress_bars
from pcqpr_tui.printable import printable

if TYPE_CHECKING:
    from pcqpr.experiments.scoring.tables import Table

ResultsArgument = Annotated[
    list[Path],
    Argument(help="From selfplay, or with the two TGCP fields alone.", metavar="RESULTS.jsonl…"),
]


def score(
    files: ResultsArgument,
    as_json: options.JsonOption = False,
    report: Annotated[
        Path | None, Option(help="Write a page with plots and transcripts.", metavar="OUT.html")
    ] = None,
    quick: Annotated[bool, Option("--quick", help="Only metrics that need no model.")] = False,
    judge: Annotated[
        str | None, Option(help="Add this language model's ratings.", metavar="MODEL")
    ] = None,
    api_base: options.ApiBaseOption = None,
) -> None:
    """Score results, and compare each file with the first, case by case."""
    import asyncio

    from pcqpr.experiments.scoring import score_files
    from pcqpr.experiments.scoring.report import check_report_path, write_report
    from pcqpr.experiments.scoring.tables import by_kind, notes_of, tables_of

    if report:
        check_report_path(report)
    with progress_bars() as shown:
        scores = asyncio.run(
            score_files(files, quick=quick, judge=judge, api_base=api_base, report=shown)
        )
    if as_json:
        print(json.dumps([scored.as_row() for scored in scores], indent=2))
    else:
        for group in by_kind(scores):
            for table in tables_of(group):
                _print(table)
    sys.stdout.flush()
    for note in notes_of(scores):
        tell(f"Note: {note}")
    if report:
        write_report(scores, report)


def _print(table: "Table") -> None:
    """Columns that the terminal has no room for go on below, so that no figure is cut."""
    from rich import box
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    console = Console(width=None if sys.stdout.isatty() else 10_000)
    header, *rows = ([printable(cell) for cell in row] for row in (table.header, *table.rows))
    widths = [max(map(cell_len, column)) + 3 for column in zip(header, *rows, strict=True)]
    parts = [[0]]
    for column in range(1, len(widths)):
        if len(parts[-1]) > 1 and sum(widths[i] for i in (*parts[-1], column)) > console.width:
            parts.append([0])
        parts[-1].append(column)
    console.print(Text(printable(table.title), "bold"))
    for part in parts:
        grid = Grid(box=box.SIMPLE_HEAD, pad_edge=False)
        for column in part:
            grid.add_column(Text(header[column]), overflow="fold")
        for row in rows:
            grid.add_row(*(Text(row[column]) for column in part))
        console.print(grid)
