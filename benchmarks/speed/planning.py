"""Whole plans, beside the papers' methods and beside prompting."""

from benchmarks.speed.bench import ratio


async def _totals(bench, cases, planner):
    rows = [await bench.play(case, planner=planner) for case in cases]
    return (
        sum(row["seconds"] for row in rows),
        sum(row["prompt_tokens"] + row["completion_tokens"] for row in rows),
        sum(row["achieved"] for row in rows),
    )


async def beside_the_papers(bench):
    for planner, kind in (("pcqpr", "words"), ("pcqpr", "conclusions"), ("predes", "words")):
        cases = getattr(bench, kind)[: bench.few]
        slow, slow_tokens, slow_reached = await _totals(bench, cases, f"{planner}-paper")
        fast, tokens, reached = await _totals(bench, cases, planner)
        yield (
            f"`{planner}-paper` / `{planner}`, {len(cases)} {kind}",
            f"{ratio(slow, fast)}, {slow_tokens / tokens:.1f}x the tokens; "
            f"reached {slow_reached} / {reached}",
        )


async def for_each_success(bench):
    cases = bench.words[: 4 * bench.few]
    slow, _, slow_reached = await _totals(bench, cases, "prompt")
    fast, _, reached = await _totals(bench, cases, "auto")
    each = ratio(slow / slow_reached, fast / reached) if slow_reached and reached else "undefined"
    yield (
        f"Seconds for each success, `prompt` / `auto`, {len(cases)} words",
        f"{each}; reached {slow_reached} / {reached}",
    )
