"""`pcqpr tune`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pcqpr.models.local.sources import BASE_MODEL
from pcqpr_tui.cli.progress import progress_bars
from pcqpr_tui.printable import printable


def tune(
    dialogues: Annotated[
        list[Path], Argument(help='JSONL files with one {"utterances": [...]} on each line.')
    ],
    out: Annotated[Path, Option(help="A new folder for the adapter.", metavar="FOLDER")],
    model: Annotated[str, Option(help="The local model to start from.", metavar="NAME")] = (
        f"local/{BASE_MODEL}"
    ),
    ratings: Annotated[
        Path | None, Option(help="Rated lines to learn from, and to fit a critic.", metavar="FILE")
    ] = None,
    epochs: Annotated[int, Option(min=1, max=100, help="Passes over the data.")] = 2,
    rank: Annotated[int, Option(min=1, max=256, help="Of the LoRA adapter.")] = 12,
    seed: Annotated[int, Option(min=0, help="Makes a run repeatable.")] = 1,
) -> None:
    """Teach a local model to write toward a subgoal."""
    from pcqpr.tuning import train

    with progress_bars() as report:
        result = train.tune(
            dialogues,
            out,
            model=model,
            ratings=ratings,
            epochs=epochs,
            rank=rank,
            seed=seed,
            report=report,
        )
    losses = " → ".join(f"{x:.3f}" for x in (result.loss_before, *result.loss_after_each_epoch))
    print(f"Held-out loss on {result.held_out_rows} of {result.rows} rows: {losses}")
    if result.critic_auc is not None:
        print(f"Held-out AUC of the critic: {result.critic_auc:.3f}")
    print(printable(f"Use it with --model local/{out}"))
