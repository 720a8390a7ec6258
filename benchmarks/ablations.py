"""The default planners, each less one part. Name one as `--planner benchmarks.ablations:NAME`."""

from dataclasses import replace

from pcqpr.goals.conclusion.searching import Pcqpr
from pcqpr.goals.word.auto import Auto
from pcqpr.search.leads import Allowance


class BestLine(Auto):
    """Five leads, of which two stay on topic, take about the tokens that the search does."""

    method = replace(Auto.method, allowance=Allowance.best_of(5))


class Unreflecting(Auto):
    method = replace(Auto.method, reflects=False)


class BestQuestion(Pcqpr):
    reason = "the best of four questions, with no search"

    def allowance(self, turn):
        return Allowance.best_of(4)
