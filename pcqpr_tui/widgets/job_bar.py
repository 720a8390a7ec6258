"""The progress of work in the background."""

from collections.abc import Iterable
from typing import Any

from textual.content import Content

from pcqpr_tui.jobs import Job
from pcqpr_tui.widgets.text import Text, bar, plain, stacked


class JobBar(Text):
    DEFAULT_CSS = "JobBar { display: none; padding: 0 2; }"

    def draw(self, jobs: Iterable[Job[Any]]) -> None:
        self.show_if_any(stacked([_row(job) for job in jobs if job.running]))


def _row(job: Job[Any]) -> Content:
    if job.fraction is None:
        return Content.assemble(("◌ ", "$primary"), plain(f"{job.step}…", "dim"))
    return Content.assemble(
        bar(job.fraction, 16), f" {job.fraction:4.0%}  ", plain(job.step, "dim")
    )
