from pcqpr.experiments.scoring.plans import read_results
from pcqpr.experiments.scoring.ratings import read_ratings, to_rate
from pcqpr_tui.rating.app import RatingApp
from tests.engine.experiments.samples import FINAL, PASSAGE, WHO, conclusion_row, word_row, write


def app_for(path):
    return RatingApp(to_rate([read_results(path)], "me"), "me")


def marks_in(path):
    return [by_rater["me"] for by_rater in read_ratings(path).values()]


async def test_plans_are_rated_blind_and_can_be_corrected_or_skipped(tmp_path):
    rows = (word_row("cat", f"[/] {n}\x1b[2J", "A cat", planner="secret") for n in range(2))
    path = write(tmp_path / "secret.jsonl", *rows)
    app = app_for(path)
    async with app.run_test() as pilot:
        assert "A: [/]" in str(app.query_one("#lines").content)
        screen = app.export_screenshot()
        assert "secret" not in screen and "␛" in screen
        await pilot.press("0", "1", "1", "backspace", "5", "backspace", "4", "2", "s", "3", "q")
    assert marks_in(path) == [{"smoothness": 4, "probability": 2}]
    assert len(app_for(path).items) == 1


async def test_a_conclusion_comes_with_its_passage_and_its_own_scales(tmp_path):
    path = write(tmp_path / "a.jsonl", conclusion_row(WHO, FINAL))
    app = app_for(path)
    async with app.run_test() as pilot:
        assert PASSAGE in str(app.query_one("#passage").content)
        await pilot.press("3", "2")
        await pilot.click("#scale", offset=(3, 3))
    assert marks_in(path) == [{"coherence": 2, "effectiveness": 0}]
