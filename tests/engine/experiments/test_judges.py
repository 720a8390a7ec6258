import pytest

from pcqpr.experiments.scoring import memo
from pcqpr.experiments.scoring.judges import ModelJudges
from tests.engine.experiments.samples import PASSAGE, FakeJudges
from tests.fakes import TopicEmbedder


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(memo, "cache_folder", lambda: tmp_path)
    return tmp_path / "judged.sqlite"


def judges(embedder, reader):
    made = ModelJudges()
    made._embedder, made._reader = embedder, reader
    return made


def verdicts(judges, cut=""):
    similar = judges.similarities(f"pizza{cut}", ["lunch", "guitar", "lunch"])
    return similar, [judges.answers(f"{asked} was it?{cut}", PASSAGE) for asked in ("Who", "When")]


def test_what_was_judged_once_needs_no_model_again():
    first = verdicts(judges(TopicEmbedder(), FakeJudges()))
    assert first == verdicts(FakeJudges()) == verdicts(judges(None, None))


def test_a_damaged_file_or_half_an_emoji_changes_nothing(cache):
    cache.write_text("not a database")
    assert verdicts(judges(TopicEmbedder(), FakeJudges()), "\ud83d") == verdicts(FakeJudges())


def test_the_oldest_answers_make_room(monkeypatch):
    monkeypatch.setattr(memo, "MAX_KEPT", 2)
    memo.remembered("judge", ["a", "b", "c"], lambda texts: [b"old"] * len(texts))
    assert memo.remembered("judge", ["a", "b", "c"], lambda _: [b"new"]) == [b"new", b"old", b"old"]


@pytest.mark.real_model
def test_the_real_reader_finds_an_answer_beyond_the_first_window():
    passage = "The rain fell all day on the hills. " * 45 + "Mira kept her bees in an old basket."
    answers = ModelJudges().answers("Where did Mira keep her bees?", passage)
    assert "basket" in max(answers, key=answers.get)
    assert sum(answers.values()) == pytest.approx(1, abs=1e-3)
