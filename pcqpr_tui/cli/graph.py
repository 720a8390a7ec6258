"""`pcqpr graph`: the graph of words that subgoals come from."""

from typing import Annotated

import typer

from pcqpr_tui.cli.progress import progress_bars
from pcqpr_tui.printable import printable

app = typer.Typer(help="Install the word graph and look through it.", no_args_is_help=True)


@app.command()
def install(
    source: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="FILE_OR_URL",
            help="A ConceptNet dump, a conceptnet-lite database, or a CSV or TSV of word pairs.",
            show_default="download ConceptNet 5.7",
        ),
    ] = None,
) -> None:
    """Build the index of ConceptNet, or of your own word pairs, in place of the current one."""
    from pcqpr.graph import install as installer

    with progress_bars() as report:
        graph = installer.install(source, report)
    size = f"{graph.term_count:,} terms and {graph.edge_count:,} links"
    print(f"Installed {printable(graph.name)}: {size}.")
    if not graph.custom:
        print(installer.CREDIT)
