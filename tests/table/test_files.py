import bz2
import gzip
import json
import lzma
import random

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from pyscore.errors import PyscoreError, PyscoreWarning
from pyscore.table import Table
from tests import DATA

INPUTS = DATA / "inputs"
CLEAN = "dose,site,n\n1.5,Köln,1200\n-0.25,Rome,7\n1000.5,Köln,7\n"
R_TABLE = '"dose" "site" "n"\n"1" 1.5 "Köln" 1200\n"2" -0.25 "Rome" 7\n"3" 1000.5 "Köln" 7\n'
SAVED = {
    "clean": CLEAN,
    "no last line end": CLEAN.strip(),
    **{f"separator {s!r}": CLEAN.replace(",", s) for s in ("\t", ";", "|", " ", "    ", " , ")},
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'dose,site,n\n"1,5",Köln,1200\n"-0,25",Rome,7\n"1000,5",Köln,7\n',
    "thousands": CLEAN.replace("1200", '"1,200"').replace("1000.5", '"1,000.5"'),
    "European thousands": "dose;site;n\n1,5;Köln;1.200\n-0,25;Rome;7\n1.000,5;Köln;7\n",
    "typographic minus": CLEAN.replace("-", "−"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "title": "Trial results\n\n" + CLEAN,
    "title with a separator": "Trial results, May\n" + CLEAN,
    "padded title": "Trial results,,\n,,\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators on some rows": CLEAN.replace("7\n", "7,, \n", 1),
    "empty quoted cells": CLEAN + '"","",""\n',
    "padding before quotes": CLEAN.replace(",Köln", ', "Köln"'),
    "comment as wide as the table": "// Source: Smith, Jones, 2019\n" + CLEAN,
    "R's comment as wide as the table": "# Source: Smith, Jones, May\n" + CLEAN,
    "pages of comments": "".join(f"# Gauge {n}: see the notes\n#\n" for n in range(40)) + CLEAN,
    "row commented out": CLEAN.replace("-0.25", "//3,Oslo,7\n-0.25"),
    "header by spaces": CLEAN.replace(",", "\t").replace("\t", " ", 2),
    "write.table": R_TABLE,
    "write.csv": '"",' + R_TABLE.replace(" ", ","),
}


@pytest.fixture
def save(tmp_path):
    def save(text):
        (tmp_path / "data.txt").write_text(text, "utf-8")
        return tmp_path / "data.txt"

    return save


def assert_clean(path):
    dataset = Table(path).prepare()
    assert dataset.names == ("dose", "site", "n")
    assert dataset.levels == (None, ("Köln", "Rome"), ("7", "1200"))
    assert dataset.codes.tolist() == [[0, 1, 0], [1, 0, 0]]
    assert dataset.values[0].tolist() == [1.5, -0.25, 1000.5]
    assert dataset.dropped == 0


@pytest.mark.parametrize("form", SAVED)
def test_untidy_text_reads_as_the_clean_file(save, form):
    assert_clean(save(SAVED[form]))


@pytest.mark.parametrize("writer", ["write_parquet", "write_ipc", "write_excel"])
def test_binary_formats_are_known_by_their_content(tmp_path, writer):
    getattr(pl.read_csv(CLEAN.encode()), writer)(tmp_path / "data.xlsx")
    assert_clean((tmp_path / "data.xlsx").rename(tmp_path / "data"))
    (tmp_path / "cut").write_bytes((tmp_path / "data").read_bytes()[:60])
    with pytest.raises(PyscoreError, match="cut"):
        Table(tmp_path / "cut").prepare()


def test_the_largest_sheet_is_read(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("Cover").write(0, 0, "Exported in May")
        book.add_worksheet("Empty")
        pl.read_csv(CLEAN.encode()).write_excel(book, "Trial", position="C3")
    with pytest.warns(PyscoreWarning, match="'Trial', and not 'Cover'"):
        assert_clean(tmp_path / "a.xlsx")


def test_a_hidden_sheet_is_not_read(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        pl.read_csv(CLEAN.encode()).write_excel(book, "Trial")
        pl.DataFrame(np.eye(9)).write_excel(book, "Lookup").get_worksheet_by_name("Lookup").hide()
    assert_clean(tmp_path / "a.xlsx")


@pytest.mark.parametrize("write", ["to_parquet", "to_feather"])
def test_a_frame_that_pandas_saved_reads_as_the_frame(tmp_path, write):
    frame = pd.DataFrame(
        {
            "x": [0.5, 1.5, 2.5] * 4,
            "stage": pd.Categorical(["late", "early", "late"] * 4, ["none", "early", "late"]),
            "code": pd.Categorical(range(12)),
        },
        pd.Index(range(0, 36, 3), name="id").astype(float),
    )
    getattr(frame, write)(tmp_path / "a")
    saved, expected = Table(tmp_path / "a").prepare(), Table(frame).prepare()
    assert (saved.names, saved.levels) == (expected.names, expected.levels)
    assert saved.codes.tolist() == expected.codes.tolist()


def test_a_large_file_reads_as_its_small_parts_do(save):
    rows = '1.5,"two\nlines",7\n-nan,b,8,,\n,,\n2.5, "c, d",7\n'
    small, large = (Table(save("x,t,n\n" + rows * n), missing="em").prepare() for n in (1, 60_000))
    assert large.levels == small.levels == (None, ("b", "c, d", "two\nlines"), ("7", "8"))
    np.testing.assert_array_equal(large.codes, np.tile(small.codes, 60_000))
    np.testing.assert_array_equal(large.values[0], np.tile([1.5, np.nan, 2.5], 60_000))


@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize("inside", ["{s}{s}", "", "  ", '""""', "// not a comment", "a{s}b{s}c{s}{s}{s}"])
@pytest.mark.parametrize("row_end", ["", "{s}"])
def test_the_lines_of_a_quoted_cell_are_kept(save, separator, inside, row_end):
    cell = f"top\n{inside}\nend".format(s=separator)
    rows = [["x", "note", "n"], *[["1.5", "plain", "7"]] * 50, ["2.5", f'"{cell}"', "8"], ["3.5", '5"', "7"]]
    lines = [separator.join(row) + row_end.format(s=separator) for row in rows]
    lines[45:45] = ['// a lone quote, "', separator * 2]
    dataset = Table(save("\n".join(lines))).prepare()
    assert dataset.levels[1:] == (('5"', "plain", cell.replace('""', '"')), ("7", "8"))
    assert dataset.rows == 52


@pytest.mark.parametrize("library", [gzip, bz2, lzma])
def test_a_compressed_file_from_windows(tmp_path, library):
    (tmp_path / "a.gz").write_bytes(library.compress(CLEAN.replace("\n", "\r\n").encode("cp1252")))
    assert_clean(tmp_path / "a.gz")


def test_a_frame_that_pandas_saved_and_read_back_loses_its_row_labels(tmp_path):
    pd.DataFrame({"a": [0.5, 1.5]}).to_csv(tmp_path / "a.csv")
    assert Table(pd.read_csv(tmp_path / "a.csv")).names == Table(tmp_path / "a.csv").names == ("a",)


@pytest.mark.parametrize("marker", ["", "NA", "NaN", "*", "?", "-nan", "-NaN", " NA ", "-99", "-99.0"])
def test_missing_values_below_the_first_rows(save, marker):
    path = save("a,b\n" + "1.5,2\n" * 50 + f"{marker},3\n2.5,{marker}\n")
    dataset = Table(path, missing="available", missing_values=-99).prepare()
    assert np.flatnonzero(np.isnan(dataset.values[0])).tolist() == [50]
    assert (dataset.levels[1], dataset.codes[0, -3:].tolist()) == (("2", "3"), [0, 1, 2])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("1.5,2\n3,4\n", "Line 1 holds values"),
        ("1.5,yes\n3,no\n2,yes\n", "Line 1 holds values"),
        ("a,b,c\n1,.5,.2\n.5,1,.3\n.2,.3,1\n", "like a covariance"),
        pytest.param('a,b\n1,x\n2,"y\n' + "1,x\n" * 400_000, "Line 3 opens a quote", id="long quote"),
        ("a,b,c\n" + "1,2,3\n" * 50 + "1,2\n", "Line 52 has 2 cells"),
        ("a,b,c\n" + "1,2,3\n" * 50 + "1,2,3,4\n", "Line 52 has 4 cells"),
        ("a,b,c\n1,2\n1,2,3\n1,2,3\n", "Line 2 has 2 cells"),
        ("a,b\n1,x\n2,y\na,b\n1,x\n", "Line 4 repeats"),
        ('a,b\n1,x\n2,"y\n1,x\n', "Line 3 opens a quote"),
        ("a,b\n" + "1.5,2\n2.5,3\n" * 25 + "oops,2\n", "'a'.*'oops' in row 51"),
        ("a\tb\n1,234\t1\n5,678\t2\n", "'1,234'.*decimals or thousands"),
        ("a;b\n799;1\n1.071;2\nNA;2\n12.500;1\n", "'1.071'.*decimals or thousands"),
        ("a,b\n1.5,2,3\n2.5,3,4\n", "Line 2 has 3 cells"),
        ("a,,c\n1,2,3\n4,5,6\n", "'column 2' has values but no name"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(save, text, message):
    with pytest.raises(PyscoreError, match=message):
        Table(save(text)).prepare()


@pytest.mark.parametrize(
    "rows", ["799,0.5\n1.071,1\n", "799,1\n1.071,1\n" * 30 + "2.5,1\n", "0,1\n1.071,1\n"]
)
def test_a_point_marks_decimals_unless_all_speaks_for_thousands(save, rows):
    assert Table(save("a,b\n" + rows)).prepare("continuous").values[0][1] == 1.071


def test_stored_numbers_are_never_ambiguous(tmp_path):
    columns = {"a": [799, 1.071, None], "b": [1, 2, 3]}
    pl.DataFrame(columns, strict=False).write_excel(tmp_path / "a.xlsx")
    for data in (columns, tmp_path / "a.xlsx"):
        assert Table(data, missing="available").prepare().values[0][:2].tolist() == [799, 1.071]


def test_a_row_behind_a_hash_is_not_kept_in_silence(save):
    with pytest.warns(PyscoreWarning, match="'#f' and 'f'"):
        Table(save("sex,n\n" + "f,1\nm,2\n" * 5 + "#f,2\nm,1\n")).prepare()


def test_a_single_column(save):
    assert Table(save("dose\n1.5\n2.5\n")).prepare().values[0].tolist() == [1.5, 2.5]


@pytest.mark.filterwarnings("ignore::pyscore.errors.PyscoreWarning")
def test_any_text_gives_a_table_or_a_message(save):
    """Sound tables with a slip or two, since text that is random throughout is refused at its header."""
    slips = ["", "a", "1", "7", "2.5", "NA", ",", ";", "\t", " ", '"', "\n", "é"]
    columns = {"x": ["1.5", "-2", "3e2", "0.25"], "kind": ["a", "b", "é"], "count": ["0", "1", "2", "NA"]}
    read = refused = 0
    for seed in range(300):
        generator = random.Random(seed)
        rows = [list(columns), *([generator.choice(cells) for cells in columns.values()] for _ in range(12))]
        text = "\n".join(map(generator.choice(",;\t ").join, rows))
        for _ in range(generator.randint(1, 2)):
            at = generator.randrange(len(text))
            text = text[:at] + generator.choice(slips) + text[at + generator.randint(0, 1) :]
        try:
            table = Table(save(text))
            assert repr(table)
            assert 0 < table.prepare().rows < len(text.splitlines())
            read += 1
        except PyscoreError:
            refused += 1
    assert read >= 100 and refused >= 30, (read, refused)


CASES = [json.loads(line) for line in (INPUTS / "expected.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.filterwarnings("ignore:Dropped 4 of 30 rows")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["data"])
def test_the_awkward_inputs(case):
    table = Table(INPUTS / case["data"])
    reading = "continuous" if case["score"] == "SemBic" else "discrete"
    if "error_names" in case:
        with pytest.raises(PyscoreError) as refusal:
            table.prepare(reading)
        assert all(f"'{name}'" in str(refusal.value) for name in case["error_names"])
    else:
        assert {case["node"], *case["parents"]} <= set(table.prepare(reading).names)


@pytest.mark.parametrize("name", ["semicolons_decimal_commas", "row_labels"])
def test_awkward_inputs_hold_the_plain_numbers(name):
    plain = np.loadtxt(INPUTS / "odd_names.csv", delimiter=",", skiprows=1, encoding="utf-8")
    np.testing.assert_array_equal(Table(INPUTS / f"{name}.csv").prepare().values, plain.T)
