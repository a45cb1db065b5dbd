"""Text under labels and in columns."""

from lifeplus.cli.layout import columns, labelled


def test_columns_line_up_and_an_empty_one_is_left_out():
    rows = [("", "7", "[red]a", "x"), ("", "1,000", ":smile:", "")]
    assert columns(rows, right_aligned=2) == ["    7  [red]a   x", "1,000  :smile:"]


def test_a_long_code_stays_whole_and_widens_only_its_own_row():
    code, sample = "xs99_" + "abc" * 500, "soup:" + "9" * 200
    long, short = columns([(code, sample), ("xs4_33", "soup:1")])
    assert (long, short.split(), len(short) < 60) == (f"{code}  {sample}", ["xs4_33", "soup:1"], True)


def test_only_the_first_line_has_the_label():
    assert labelled("Read", "one", "two\x1b") == "Read    one\n        two "
