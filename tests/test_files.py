import gzip

import pytest

from pyscore._files import find_separator, read_text, split_cells, write_text
from pyscore.errors import PyscoreError

TEXT = "größe,µg\nSão Paulo,€5\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_text_is_the_same_however_it_is_saved(tmp_path, encoding, line_end, pack):
    path = tmp_path / "a"
    path.write_bytes(pack(TEXT.replace("\n", line_end).encode(encoding)))
    assert read_text(path) == TEXT


@pytest.mark.parametrize("content", [None, gzip.compress(b"a,b\n" * 99)[:20], bytes(range(256)) + bytes(9)])
def test_an_unreadable_file_is_named(tmp_path, content):
    if content:
        (tmp_path / "broken").write_bytes(content)
    with pytest.raises(PyscoreError, match="broken"):
        read_text(tmp_path / "broken")


@pytest.mark.parametrize("name", ["a.txt", "a.txt.gz"])
def test_writing_replaces_the_file_and_leaves_nothing_else(tmp_path, name):
    write_text(tmp_path / name, "old")
    write_text(tmp_path / name, TEXT)
    assert read_text(tmp_path / name) == TEXT
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_writing_keeps_the_mode_and_goes_through_a_link(tmp_path, mode):
    (tmp_path / "a").touch()
    (tmp_path / "a").chmod(mode)
    (tmp_path / "link").symlink_to("a")
    write_text(tmp_path / "link", TEXT)
    assert (read_text(tmp_path / "a"), (tmp_path / "a").stat().st_mode & 0o777) == (TEXT, mode)


def test_a_failed_write_is_named_and_leaves_nothing(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(PyscoreError, match=r"Cannot write .*folder"):
        write_text(tmp_path / "folder", TEXT)
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " ", "   ", ", "])
def test_cells_are_found_under_any_separator(separator):
    text = 'from@to\n\na@"b c"\nd@e\n'.replace("@", separator)
    rows = split_cells(text.splitlines(keepends=True), find_separator(text))
    assert list(rows) == [(1, ["from", "to"]), (3, ["a", "b c"]), (4, ["d", "e"])]
