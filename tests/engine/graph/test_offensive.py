import pytest

from pcqpr.graph.offensive import is_offensive


@pytest.mark.parametrize(
    "term",
    [
        "sex",
        "Porn",
        "orgasms",
        "molested",
        "have sex",
        "strip clubs",
        "blow-job",
        "shitstorm",
        "wetback",
        "retards",
        "prostitution",
        "balls",
        "pervert",
        "gypsy",
        "midget",
        "crippled",
        "deaf-mutes",
        "Eskimos",
        "sexting",
        "sexbot",
        "fetishize",
        "one-night stands",
    ],
)
def test_offensive(term):
    assert is_offensive(term)


@pytest.mark.parametrize(
    "term",
    [
        "pizza",
        "ball",
        "cocktail",
        "class",
        "Scunthorpe",
        "assassin",
        "spices",
        "comic strip",
        "club",
        "blow",
        "job",
        "as",
        "a",
        "japan",
        "christian",
        "god",
        "love",
        "sextant",
        "congenital",
        "retardant",
        "snigger",
        "shuttlecock",
        "",
    ],
)
def test_harmless(term):
    assert not is_offensive(term)
