from fractions import Fraction

import pytest

from exactski import InputError
from exactski.files.seasons import read_season


@pytest.mark.parametrize(
    "content",
    [
        "3\n30\n30\n30\n",
        "\ufeffSessions in March\nlength\r\n\r\n30\r\n3.0\r\n0\r\n# checked\r\n3e1\r\n30,\r\n",
        "Observed season\nlength\n3\n30\n30\n30\n",
        "length,count\n3,1\n30,3\n",
        "Length by count\nCount;Season length\n2;3\n;\n4;30\n2;30\n",
        "days\tprobability\n3\t0,25\n30\t75%\n",
        "length count\n3 1\n30 3\n",
        ",length\n0,3\n1,30\n2,30\n3,30\n",
        "user,days,spent\nann,3,7\nbo,30,8\ncy,30,9\ndi,30,1\n",
        "[3, 30, 30, 30]",
        '{"3": "1/4", "30": 0.75}',
        '[{"length": 3, "count": 1}, {"length": 30, "count": 3}]',
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    (tmp_path / "season").write_bytes(content.encode())
    assert read_season(tmp_path / "season") == {3: Fraction(1, 4), 30: Fraction(3, 4)}


@pytest.mark.parametrize("header", ["year,length", "season,length", "Season,Days", "ID,duration"])
def test_a_column_that_names_the_observations_is_no_count(tmp_path, header):
    (tmp_path / "season").write_text(f"{header}\n2021,3\n2022,30\n")
    assert read_season(tmp_path / "season") == {3: Fraction(1, 2), 30: Fraction(1, 2)}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no season"),
        ("length\n0\n", "no season"),
        ("3\n4.5\n", "line 2: length '4.5'"),
        ("3\n-4\n", "line 2"),
        ("3\nn/a\n4\n", "line 2"),
        ("NaN\n4\n", "line 1"),
        ("length\nabout 3\n4\n", "line 2"),
        ("#REF!\n4\n", "line 1"),
        ("1.000\n", "line 1"),
        ("3,1\n30,3\n", "no header names them"),
        ("length,n\n3,1\n30,3\n", "'n' may hold counts"),
        ("length,days\n3,1\n", "unclear which columns"),
        ("length,count\n3,-1\n", "0 or more"),
        ("length,count\n3,\n", "no count"),
        ('length,count\n3,"1,200"\n4,7\n', "thousands"),
        ("length;count\n3;1.200\n4;7\n", "thousands"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_refused(tmp_path, content, message):
    (tmp_path / "season").write_text(content)
    with pytest.raises(InputError, match=message):
        read_season(tmp_path / "season")
