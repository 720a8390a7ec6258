from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pcqpr.errors import InputError
from pcqpr.graph.sources.pairs import read_pairs
from tests.engine.graph.dumps import installed, links_of


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("pairs") / "pairs.csv"

    def read(text):
        path.write_bytes(text.encode())
        return list(read_pairs(path))

    return read


def test_pairs_become_a_custom_graph(tmp_path):
    graph = installed(tmp_path / "course.csv", "Pizza,Café\n")
    assert (graph.name, graph.custom) == ("course.csv", True)
    assert links_of(graph) == {("pizza", "RelatedTo", "café", 1.0)}


@pytest.mark.parametrize(
    "text",
    [
        "tea,cup\nice cream,cone",
        "tea\tcup\nice_cream\tcone\n",
        '\ufeffTea; Cup\r\n\r\n;\r\n"Ice  Cream" ;CONE\r\n',
        "Week 3,,\n\nWord 1,Word 2,\ntea,cup,\nice cream,cone,\n",
        "Drinks, sweets and more\nsource,target\ntea,cup\nsource,target\nice cream,cone",
        "id,word,notes,related word\n1,tea,hot,cup\n2,ice cream,,cone",
        "# mine, all mine\n,tea,cup\n,ice cream,cone",
    ],
)
def test_two_columns_as_people_save_them(read, text):
    assert read(text) == [("tea", "RelatedTo", "cup", 1), ("ice cream", "RelatedTo", "cone", 1)]


@pytest.mark.parametrize(
    ("text", "relation", "weight"),
    [
        ("tea,IsA,drink", "IsA", 1),
        ("tea,drink,is a", "is a", 1),
        ("tea,/r/IsA,drink", "IsA", 1),
        ("word,relation,word\ntea,beats every,drink", "beats every", 1),
        ("tea,drink,2.5", "RelatedTo", 2.5),
        ("tea;drink;2,5", "RelatedTo", 2.5),
        ("this,that,how much\ntea,drink,3", "RelatedTo", 3),
        ("from,to,weight\ntea,drink,", "RelatedTo", 1),
        ("weight,head,tail,relation\n2,tea,drink,IsA", "IsA", 2),
    ],
)
def test_a_further_column_is_a_relation_or_a_weight(read, text, relation, weight):
    assert read(text) == [("tea", relation, "drink", weight)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tea\ncup\n", "two words to a row"),
        ("tea,cup\n\npot\n", "line 3 needs two words"),
        ("tea,cup,pot\nbread,butter,jam", "add a header"),
        ("tea,12\ncup,7", "numbers in column 2"),
        ("tea,\x1b[32mcup", "control character"),
        ("tea,cup,pot,mug", "4 columns"),
        ("from,to\ntea,cup,pot", "line 2 has more columns"),
        ("tea,cup,1\ntea,pot,high\ntea,mug,2", "line 2: the weight .* not 'high'"),
        ("tea,cup,-1", "the weight must be"),
        ('tea,cup\n"pot,lid\nmug,handle', "line 3"),
        ("Well, this is a sentence that goes on for quite a while", "too long"),
    ],
)
def test_what_is_unclear_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_pair_further_down_is_not_taken_for_a_header(read):
    assert [link[0] for link in read("up,down\nstart,end\nhead,tail")] == ["up", "start", "head"]


@given(st.text('abA1.,;\t"#_\0\n ', max_size=40))
def test_any_text_gives_sound_links_or_a_message(read, text):
    with suppress(InputError):
        for start, relation, end, weight in read(text):
            assert start and relation and end and weight >= 0
            assert start == " ".join(start.lower().split())
