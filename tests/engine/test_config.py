from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pcqpr.config import KEYS, Config, load_config, set_in_config
from pcqpr.core.errors import InputError
from pcqpr.core.settings import Settings


@pytest.fixture
def file(home):
    home.mkdir()
    return home / "config.toml"


rewrites_the_file = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def test_no_file_gives_the_defaults():
    assert load_config() == Config()


def test_a_setting_that_is_on_or_off_takes_true_or_false(file):
    file.write_text("corrections = false\nthink_ahead = true")
    assert load_config().settings == Settings(corrections=False, think_ahead=True)


def test_keys_are_settings_and_the_theme(file):
    file.write_bytes(b'\xef\xbb\xbfmodel = "ollama/x"\r\nthink = 2\r\ntheme = "paper"\r\n')
    assert load_config() == Config(Settings(model="ollama/x", think=2.0), "paper")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('modle = "x"', "unknown key 'modle'; did you mean 'model'"),
        ("max-turns = 3", "did you mean 'max_turns'"),
        ('max_turns = "many"', "max_turns should be a valid integer"),
        ("max_turns = 0", "max_turns must be from 1"),
        ('effort = "hi"', "effort should be 'low', 'normal' or 'high'"),
        ("think = true", "think cannot be true or false"),
        ('planner = "predez"', "did you mean 'predes'"),
        ('api_base = "me:sk-secret@localhost"', "must be an address"),
        ("theme = 3", "theme should be a valid string"),
        ("model = ollama/x", "not valid TOML.*line 1"),
        ("model = “x”", "column 9.*: a left double quotation mark"),
        ("seed =\xa01", "no-break space"),
        ('api_key = "sk-secret"', "keys belong in the environment"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(file, text, cause):
    file.write_text(text, "utf-8")
    with pytest.raises(InputError, match=f"config.toml: .*{cause}") as caught:
        load_config()
    assert "sk-secret" not in str(caught.value)


@rewrites_the_file
@given(st.sampled_from(KEYS), st.data())
def test_a_key_with_any_one_letter_missing_names_the_right_one(file, key, data):
    at = data.draw(st.integers(0, len(key) - 1))
    file.write_text(f"{key[:at]}{key[at + 1 :]} = 1")
    with pytest.raises(InputError, match=f"did you mean '{key}'"):
        load_config()


@rewrites_the_file
@given(
    st.sampled_from(KEYS),
    st.sampled_from(["1", "-1", "1.5", "nan", "true", "[]", "{}", '""', "2020-01-01"]) | st.text(),
)
def test_any_value_is_taken_or_refused_but_never_a_crash(file, key, value):
    file.write_bytes(f"{key} = {value}".encode())
    with suppress(InputError):
        assert load_config().settings.max_turns >= 1


def test_the_theme_is_remembered_without_a_file():
    set_in_config("theme", 'odd "name"')
    assert load_config().theme == 'odd "name"'


def test_remembering_the_theme_keeps_the_rest_as_written(file):
    text = '# mine\ntheme = "dusk"  # for evenings\n\nseed   = 3\n'
    file.write_text(text)
    set_in_config("theme", "paper")
    assert file.read_text() == text.replace("dusk", "paper")
    assert list(file.parent.iterdir()) == [file]


def test_a_damaged_config_is_not_rewritten(file):
    file.write_text("seed = ")
    with pytest.raises(InputError):
        set_in_config("theme", "paper")
    assert file.read_text() == "seed = "
