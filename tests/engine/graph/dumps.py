"""Small dumps in ConceptNet's format, and the ways that tests install and read them."""

import json

from pcqpr.graph.install import install


def assertion(start, relation, end, weight=1.0, **facts):
    """One line. A term that does not start with a slash or a scheme is English."""
    start, end = (t if t.startswith(("/", "http:")) else f"/c/en/{t}" for t in (start, end))
    sources = [{"contributor": "/s/test/one"}, {"contributor": "/s/test/two"}]
    about = json.dumps({"sources": sources, **facts, "weight": weight}, ensure_ascii=False)
    return f"/a/[/r/{relation}/,{start}/,{end}/]\t/r/{relation}\t{start}\t{end}\t{about}\n"


DUMP = "".join(
    [
        assertion("pizza/n/wn/food", "IsA", "food/n", 2.0),
        assertion("food", "RelatedTo", "pizza", 6.0),
        assertion("pizza", "AtLocation", "pizzeria", 2.828, surfaceText='a "weight": 9 [[pizza]]'),
        assertion("ice_cream", "IsA", "food"),
        assertion("café", "dbpedia/knownFor", "ice_cream", 0.5),
        assertion("pizza/n", "Synonym", "pizza/v"),
        assertion("pizza", "RelatedTo", "gravel", -1.0),
        assertion("/c/it/pizza", "Synonym", "pizza"),
        assertion("food", "Synonym", "/c/enm/fode"),
        assertion("pizza", "ExternalURL", "http://example.org/c/en/pie"),
    ]
).encode()
LINKS = {
    ("pizza", "IsA", "food", 2.0),
    ("pizza", "AtLocation", "pizzeria", 2.828),
    ("ice cream", "IsA", "food", 1.0),
    ("café", "KnownFor", "ice cream", 0.5),
}


def installed(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return install(str(path))


def links_of(graph, term="pizza"):
    """Every link in the term's part of the graph, which must be the whole."""
    terms = [term, *graph.neighbourhood(term, 99)]
    assert len(terms) == graph.term_count
    return {(t, e.relation, e.other, e.weight) for t in terms for e in graph.edges(t) if e.outgoing}
