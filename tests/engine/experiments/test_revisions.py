import json

import pytest

import pcqpr
from pcqpr.core.errors import InputError
from pcqpr.core.progress import quiet
from pcqpr.core.settings import LIGHT_MODEL, Settings
from pcqpr.experiments.running.revisions import revisions_of
from pcqpr.goals.word.goal import WordGoal
from pcqpr.goals.word.retrieval.fitting import fit_corpus
from pcqpr.graph.install import install
from pcqpr.models.local.sources import BASE_MODEL, PINNED
from tests.corpora import EMBEDDER, dialogues, saved_corpus
from tests.fakes import scripted_toolkit

CASES = [("How was your morning?", "aquarium"), ("Hello there", "beach")]


def rows_in(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def graph_of(pairs, path):
    path.write_text(pairs)
    return install(str(path))


def test_shipped_models_are_known_by_their_pinned_revisions():
    found = revisions_of(Settings(model=LIGHT_MODEL), WordGoal("cat"), None)
    assert found["model"].startswith(f"{PINNED[BASE_MODEL].revision} with adapter ")
    assert found["embedding_model"] == PINNED[Settings().embedding_model].revision
    assert found["graph"] == "none"
    assert (
        " with adapter "
        in revisions_of(Settings(model="local/granite"), WordGoal("cat"), None)["model"]
    )
    assert "model" not in revisions_of(Settings(model="openai/gpt-4o"), WordGoal("cat"), None)


def test_a_run_goes_on_with_the_same_graph_and_no_other(tmp_path):
    out = tmp_path / "out.jsonl"

    def run(name, pairs, limit):
        tools = scripted_toolkit(graph=pairs and graph_of(pairs, tmp_path / f"{name}.csv"))
        return pcqpr.selfplay(CASES, out, tools=tools, planner="none", max_turns=1, limit=limit)

    run("first", "cat,dog\nsun,moon\n", 1)
    for name, pairs in (("other", "cat,sun\ndog,moon\n"), ("gone", None)):
        with pytest.raises(InputError, match="begun with another graph"):
            run(name, pairs, 2)
    assert len(rows_in(out)) == 1
    assert run("same again", "cat,dog\nsun,moon\n", 2).finished == 2


def test_rows_that_name_no_revisions_still_resume(tmp_path):
    out, options = tmp_path / "out.jsonl", {"tools": scripted_toolkit(), "planner": "none"}
    pcqpr.selfplay(CASES, out, limit=1, **options)
    (row,) = rows_in(out)
    del row["revisions"], row["settings"]["corpus"]
    out.write_text(json.dumps(row) + "\n")
    assert pcqpr.selfplay(CASES, out, **options).resumed == 1


def test_a_corpus_may_move_but_not_change_and_needs_no_model(tmp_path):
    out, folder = tmp_path / "out.jsonl", saved_corpus(tmp_path / "corpus")
    options = {"tools": scripted_toolkit(), "planner": "pmi", "embedding_model": EMBEDDER.name}
    pcqpr.selfplay(CASES, out, limit=1, corpus=folder, **options)
    fit_corpus(dialogues()[1:], EMBEDDER, None, 1, quiet).corpus.save(tmp_path / "other")
    with pytest.raises(InputError, match="begun with another corpus"):
        pcqpr.selfplay(CASES, out, corpus=tmp_path / "other", **options)
    assert pcqpr.selfplay(CASES, out, corpus=folder.rename(tmp_path / "b"), **options).achieved == 2
    assert {row["model"] for row in rows_in(out)} == {"none"}
