from typer.testing import CliRunner

from pcqpr_tui.cli.commands import app
from tests.engine.graph.dumps import DUMP


def install(path):
    return CliRunner().invoke(app, ["graph", "install", "--from", str(path)])


def test_conceptnet_gets_its_credit(tmp_path):
    (tmp_path / "dump.csv").write_bytes(DUMP)
    result = install(tmp_path / "dump.csv")
    assert result.stdout.startswith("Installed ConceptNet: 5 terms and 4 links.\n")
    assert "CC BY-SA 4.0" in result.stdout


def test_own_pairs_are_named_after_their_file(tmp_path):
    (tmp_path / "[bold]mine.csv").write_text("tea,cup\ntea,pot")
    result = install(tmp_path / "[bold]mine.csv")
    assert result.stdout == "Installed [bold]mine.csv: 3 terms and 2 links.\n"
