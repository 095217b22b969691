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
RECIPE = "\n".join(cell.source for cell in CELLS if "own-csv" in pages.tags(cell))
GAINS = [1.2, 2.4, -0.3, 4.0]
SEMICOLONS = {"sep": ";", "decimal": ","}


@pytest.fixture
def run(tmp_path):
    """The recipe, with nothing changed but the lines that a reader is told to."""

    def run_recipe(content, **layout):
        file = tmp_path / "my data.csv"
        file.write_text(content, "utf-8", newline="")
        given = {"file": file, "column": "gain"} | (
            {"layout": layout} if layout else {}
        )
        source, changes = re.subn(rf"(?m)^({'|'.join(given)}) = .*$", "", RECIPE)
        assert changes == len(given)
        names = given | {"brc": brc, "pd": pd, "textwrap": textwrap}
        exec(source, names)
        return names["values"].tolist(), names["result"]

    return run_recipe


WITH_COMMAS = {
    "clean": "id,gain\n1,1.2\n2,2.4\n3,-0.3\n4,4\n",
    "one column": "gain\n1.2\n2.4\n-0.3\n4",
    "row names": '"","gain"\n"1",1.2\n"2",2.4\n"3",-0.3\n"4",4\n',
    "quoted text": 'note,gain\n"a; b, c",1.2\n"d\ne",2.4\n,-0.3\nf,4\n',
    "byte-order mark": "\ufeffgain,id\r\n1.2,1\r\n2.4,2\r\n-0.3,3\r\n4,4\r\n",
    "stray spaces": "id, gain \n1, 1.2\n2, 2.4 \n3, -0.3\n4, 4\n",
    "trailing commas": "id,gain,\n1,1.2,\n2,2.4,\n3,-0.3,\n4,4,\n",
    "empty lines": "\nid,gain\n1,1.2\n2,2.4\n\n3,-0.3\n4,4\n\n",
}
WITH_SEMICOLONS = {
    "two columns": "id;gain\n1;1,2\n2;2,4\n3;-0,3\n4;4,0\n",
    "one column": "gain\n1,2\n2,4\n-0,3\n4,0\n",
    "a whole number first": "gain\n4\n1,2\n2,4\n-0,3\n",
    "commas everywhere": "a;gain;b\n1,5;1,2;1,1\n2,5;2,4;1\n1;-0,3;2\n1;4;3,3\n",
    "a comma in a name": "mass, kg;gain\n1;1,2\n2;2,4\n3;-0,3\n4;4\n",
    "byte-order mark": "\ufeffgain;id\r\n1,2;1\r\n2,4;2\r\n-0,3;3\r\n4;4\r\n",
    "trailing semicolons": "id;gain;\n1;1,2;\n2;2,4;\n3;-0,3;\n4;4;\n",
}


@pytest.mark.parametrize("content", WITH_COMMAS.values(), ids=WITH_COMMAS)
def test_a_file_ends_in_the_sentence_for_its_numbers(run, capsys, content):
    values, result = run(content)
    assert values == GAINS
    assert result.pvalue == pytest.approx(stats.ttest_1samp(GAINS, 0).pvalue)
    assert brc.t_test(GAINS).sentence() in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize("content", WITH_SEMICOLONS.values(), ids=WITH_SEMICOLONS)
def test_decimal_commas_get_a_message_whose_advice_works(run, content):
    with pytest.raises(ValueError, match='give sep=";" and decimal=","'):
        run(content)
    assert sorted(run(content, **SEMICOLONS)[0]) == sorted(GAINS)


@pytest.mark.parametrize(
    ("content", "layout"),
    [
        ("id,gain\n1,1.2\n2,\n3,2.4\n4,NA\n5,4\n", {}),
        ("id;gain\n1;1,2\n2; \n3;2,4\n4;#N/A\n5;4\n", SEMICOLONS),
    ],
)
def test_missing_values_are_dropped_and_counted(run, content, layout):
    values, result = run(content, **layout)
    np.testing.assert_array_equal(values, [1.2, np.nan, 2.4, np.nan, 4])
    assert "n = 3; 2 dropped as missing" in result.sentence()


@pytest.mark.parametrize(
    ("content", "layout", "cause"),
    [
        ("id,gain\n1,980\n2,1,250\n3,7\n", {}, "does not fit the header.*line 3"),
        ("gain,age\n1,1.2,30\n2,2.4,41\n", {}, "does not fit the header.*line 2"),
        ("id,Gain\n1,1.2\n2,2.4\n", {}, r"first line names \['id', 'Gain'\]"),
        ('id,gain\n1,"1,2"\n2,"2,4"\n', {}, "'1,2'"),
        ("id;gain\n1;1,2\n2;2,4\n", {"sep": ";"}, "'1,2'"),
        ("id;gain\n1;1.250\n2;2.375\n", SEMICOLONS, r"'1\.250'"),
        ("gain\n1.2 kg\n2.4 kg\n", {}, r"'1\.2 kg'"),
        ("gain\n1.2\nn.a.\n4\n", {}, r"'n\.a\.'"),
        ("id,gain\n1,NA\n2,\n", {}, "after dropping 2"),
    ],
)
def test_a_doubtful_file_gets_a_message_that_names_the_cause(
    run, content, layout, cause
):
    with pytest.raises((TypeError, ValueError), match=cause):
        run(content, **layout)
