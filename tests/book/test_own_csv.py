"""Chapter 11's recipe for a reader's own file, run from the notebook's tagged cells."""

import re
import textwrap

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import brc
from tools import pages

CELLS = pages.read(pages.BOOK / "11-your-data.ipynb").cells
*RECIPE, LAST_CELL = [cell.source for cell in CELLS if "own-csv" in pages.tags(cell)]
GAINS = [1.2, 2.4, -0.3, 4.0]
NAN = float("nan")


@pytest.fixture
def notebook():
    names = {"brc": brc, "pd": pd, "textwrap": textwrap}
    exec("\n".join(RECIPE), names)
    return names


@pytest.fixture
def save(tmp_path):
    def write(content):
        path = tmp_path / "my data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(path)

    return write


@pytest.fixture
def run(notebook, save):
    """The last cell, with nothing changed but the names of the file and the column."""

    def run_cell(content, column="gain"):
        source = LAST_CELL
        for name in ["file", "column"]:
            source, changes = re.subn(rf"(?m)^{name} = .*$", "", source)
            assert changes == 1
        notebook.update(file=save(content), column=column)
        exec(source, notebook)
        return notebook["values"].to_numpy(), notebook["result"]

    return run_cell


SAME_AS_CLEAN = {
    "clean": "id,gain\n1,1.2\n2,2.4\n3,-0.3\n4,4\n",
    "one column": "gain\n1.2\n2.4\n-0.3\n4",
    "semicolons": "id;gain\n1;1,2\n2;2,4\n3;-0,3\n4;4,0\n",
    "decimal commas in one column": "gain\n1,2\n2,4\n-0,3\n4,0\n",
    "some whole numbers": "gain\n1,2\n2,4\n-0,3\n4\n",
    "commas in every column": "a;gain;b\n1,5;1,2;1,1\n2,5;2,4;1\n1;-0,3;2\n1;4;3,3\n",
    "semicolons and points": "id;gain\n1;1.2\n2;2.4\n3;-0.3\n4;4\n",
    "comma in a name": "mass, kg;gain\n1;1,2\n2;2,4\n3;-0,3\n4;4\n",
    "tabs": "id\tgain\n1\t1,2\n2\t2,4\n3\t-0,3\n4\t4\n",
    "quoted commas": 'id,gain\n1,"1,2"\n2,"2,4"\n3,"-0,3"\n4,4\n',
    "quoted in one column": '"gain"\n"1,2"\n"2,4"\n"-0,3"\n"4"\n',
    "row names": '"","gain"\n"1",1.2\n"2",2.4\n"3",-0.3\n"4",4\n',
    "quoted text": 'note,gain\n"a; b, c",1.2\n"d\ne",2.4\n,-0.3\nf,4\n',
    "byte-order mark": "\ufeffgain;id\r\n1,2;1\r\n2,4;2\r\n-0,3;3\r\n4;4\r\n",
    "mark before a quote": '\ufeff"gain","id"\n1.2,1\n2.4,2\n-0.3,3\n4,4\n',
    "Windows encoding": "né;gain\nÅsa;1,2\nb;2,4\nc;-0,3\nd;4\n".encode("cp1252"),
    "stray spaces": " id ; gain \n1 ; 1,2 \n2;  2,4\n3;-0,3\xa0\n4; 4\n",
    "spaces after commas": 'id, "gain"\n1, 1.2\n2, 2.4 \n3, -0.3\n4, 4\n',
    "trailing commas": "id,gain\n1,1.2,\n2,2.4,\n3,-0.3,\n4,4,\n",
    "trailing in one column": "gain\n1.2,\n2.4,\n-0.3,\n4,\n",
    "trailing semicolons": "id;gain;\n1;1,2;\n2;2,4;\n3;-0,3;\n4;4;\n",
    "trailing in the header": "id,gain,\n1,1.2\n2,2.4\n3,-0.3\n4,4\n",
    "empty lines around": "\nid;gain\n1;1,2\n2;2,4\n3;-0,3\n4;4\n;\n \n\n",
    "exponents": "gain\n1,2E+00\n+24e-1\n-,3\n4\n",
}


@pytest.mark.parametrize("content", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_a_file_gives_the_result_of_its_numbers(run, capsys, content):
    values, result = run(content)
    assert values.tolist() == GAINS
    assert result.pvalue == pytest.approx(stats.ttest_1samp(GAINS, 0).pvalue)
    assert brc.t_test(GAINS).sentence() in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    "content",
    [
        "id,gain\n1,1.2\n2,\n3,2.4\n4,NA\n5,4\n",
        "id;gain\n1;1,2\n2; \n3;2,4\n4;#N/A\n5;4\n",
        "gain\n1,2\n\n2,4\nNA\n4\n",
        'gain\n1.2\n""\n2.4\nnan\n4\n',
    ],
)
def test_missing_values_are_dropped_and_counted(run, content):
    values, result = run(content)
    np.testing.assert_array_equal(values, [1.2, NAN, 2.4, NAN, 4])
    assert "n = 3; 2 dropped as missing" in result.sentence()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("id,gain\n1,1.250\n2,2.375\n", [1.25, 2.375]),
        ("gain\n1,250\n0,375\n", [1.25, 0.375]),
        ("id;gain\n1;1 250,5\n2;12\u202f375\n", [1250.5, 12375]),
        ("id;gain\n1;1'250.5\n2;980\n", [1250.5, 980]),
    ],
)
def test_three_digits_are_read_where_the_file_settles_them(run, content, expected):
    assert run(content)[0].tolist() == expected


AMBIGUOUS = [
    ("id;gain\n1;1.250\n2;980\n", ",", [1250, 980]),
    ("id;gain\n1;1.250\n2;2375\n", ".", [1.25, 2375]),
    ("id;gain\n1;1.250,5\n2;1.000.000\n", ",", [1250.5, 1e6]),
    ("gain\n1,250\n2,375\n", ",", [1.25, 2.375]),
    ("gain\n1,250\n2,375\n", ".", [1250, 2375]),
    ("gain\n1.250\n2.375\n", ",", [1250, 2375]),
    ('id,gain\n1,"1,250"\n2,980\n', ".", [1250, 980]),
    ('id,gain\n1,"1,250.5"\n2,980.5\n', ".", [1250.5, 980.5]),
]


@pytest.mark.parametrize(("content", "decimal", "expected"), AMBIGUOUS)
def test_a_possible_thousands_separator_is_queried_and_then_obeyed(
    run, notebook, save, content, decimal, expected
):
    with pytest.raises(ValueError, match=r"thousands separators.*decimal="):
        run(content)
    table = notebook["read_numbers"](save(content), ["gain"], decimal=decimal)
    assert table["gain"].tolist() == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,gain\n1,1,2\n2,2,4\n", "Line 2 has too many.*decimal mark"),
        ("gain,\n1,2\n2,4\n", "Line 2 has too many.*decimal mark"),
        ("id,gain\n1,980\n2,1,250\n3,7\n", "Line 3 has too many.*thousands"),
        ("id,gain,note\n1,980,\n2,1,250,\n3,7,\n", "Line 3 has too many.*thousands"),
        ("id,gain,age\n1,1.2,30\n2.4,41\n3,4,52\n", "Line 3 has too many or too few"),
        ("gain,age\n1,1.2,30\n2,2.4,41\n", "Line 2 has too many"),
        ("gain\n1,2\n2.4\n4\n", "decimal marks"),
        ("gain\n1,2\nn.a.\n4\n", "'n.a.' is not a number"),
        ("id;gain\n1;1,2 kg\n2;2,4 kg\n", "'1,2 kg' is not a number"),
        ("id;gain\n1;1 2\n2;4\n", "'1 2' is not a number"),
        ("gain\n1.2\n-\n4\n", "'-' is not a number"),
        ("gain\n1.2\ninf\n4\n", "'inf' is not a number"),
        ("id;Gain\n1;1,2\n2;2,4\n", "must name each of.*Gain"),
        ("gain,gain\n1,2\n3,4\n", "must name each of.*once"),
        ("gain\n1,2\n2,4\n".encode("utf-16"), "UTF-8"),
        ("id;gain\n", "at least 2 observations, got 0"),
        ("id;gain\n1;NA\n2;\n", "after dropping 2"),
    ],
)
def test_a_doubtful_file_gets_a_message_that_names_the_cause(run, content, cause):
    with pytest.raises(ValueError, match=cause):
        run(content)


def test_a_stated_decimal_mark_does_not_swallow_the_other(notebook, save):
    with pytest.raises(ValueError, match="'1,5' is not a number"):
        notebook["read_numbers"](save("gain\n1,5\n2,5\n"), ["gain"], decimal=".")


def test_the_only_column_may_have_a_comma_in_its_name(run):
    assert run("Größe, cm\n1,2\n2,4\n", "Größe, cm")[0].tolist() == [1.2, 2.4]


def test_pairs_stay_together(notebook, save):
    file = save("before;after\n1,5;2,5\n;9,9\n2,0;2,25\n3,5;5\n")
    table = notebook["read_numbers"](file, ["after", "before"])
    result = brc.paired_t_test(table["after"], table["before"], nan_policy="omit")
    assert result.estimate() == pytest.approx((1 + 0.25 + 1.5) / 3)


@pytest.mark.parametrize(("sep", "decimal"), [(",", "."), (";", ","), ("\t", ",")])
@pytest.mark.parametrize("columns", [["gain"], ["a", "gain", "b"]])
def test_what_pandas_writes_is_read_back(run, sep, decimal, columns):
    rng = np.random.default_rng(11)
    numbers = rng.normal(size=(200, len(columns))) * 10.0 ** rng.integers(
        -9, 9, (200, 1)
    )
    table = pd.DataFrame(numbers, columns=columns)
    values, _ = run(table.to_csv(sep=sep, decimal=decimal, index=False))
    assert values.tolist() == table["gain"].tolist()
