"""Every text file of a user's is decoded by `read_text`."""

import pytest

from holdem_env import HoldemError
from holdem_env.files import read_text
from tests.formats.support import sample

SHORT = ["AA,KK # é", "# café\nstacks = 5\n", "name = 'Jörg'", "AA\u2013TT", "€1", "AA\xa0KK", ""]
LATE = "stacks = 5\n" * 30_000 + "# Jörg\n"  # beyond the bytes that chardet looks at by default


@pytest.fixture
def read(tmp_path):
    def read(data, **options):
        (tmp_path / "file").write_bytes(data)
        return read_text(tmp_path / "file", 10**6, **options)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_one_accent_or_sign_reads_as_it_was_saved(encoding, read):
    for text in (*SHORT, LATE, "+AGE- ~{ab~}", *["A♠K♠", "Иван"] * (encoding != "cp1252")):
        assert read(text.replace("\n", "\r\n").encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_cut_inside_its_last_character_loses_only_that(encoding, read):
    for text in (*SHORT, LATE, "A♠K♠"):
        assert read(f"{text}€".encode(encoding)[:-1]) == f"{text}\ufffd"


@pytest.mark.parametrize("sign", ["€", "£", "\xa0", "é"])
def test_a_history_in_windows_1252_needs_no_words_to_be_told(sign, read):
    text = sample("irregular/site-text.txt").replace("$", sign)
    assert read(text.encode("cp1252"), salvage=True) == text


def test_the_zeros_of_a_crash_are_refused_unless_the_rest_is_to_be_salvaged(read):
    data = b"Ann wins $5\n" * 20 + bytes(4096)
    with pytest.raises(HoldemError, match="not a text file"):
        read(data)
    assert read(data, salvage=True).rstrip("\0") == "Ann wins $5\n" * 20
