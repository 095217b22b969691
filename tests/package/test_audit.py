"""The audit against audit_reference.csv, whose values owe nothing to the package.

They were computed to 30 digits, and are stored to ten.
"""

import csv
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from brc import audit

PAPERS = {"bernardo-rueda-2002": "BR", "frosini-2004": "F"}
TEXT = Path(__file__).with_name("audit_reference.csv").read_text(encoding="utf-8")
REFERENCE = list(csv.DictReader(TEXT.splitlines()))


@pytest.fixture(scope="module")
def rows():
    return audit.rows()


@pytest.mark.parametrize(
    ("index", "expected"),
    list(enumerate(REFERENCE)),
    ids=[expected["quantity"] for expected in REFERENCE],
)
def test_each_number_has_its_text_value_and_verdict(rows, index, expected):
    row = rows[index]
    place = expected["where"].replace("2.3 (last table)", "last table")
    assert row.paper == PAPERS[expected["paper"]]
    assert row.where == f"{row.paper} {place}"
    assert row.printed == expected["printed"]
    assert row.verdict == expected["verdict"]
    # A search finds a smooth minimum to only half the digits of the function.
    tolerance = 1e-7 if row.quantity == "best t" else 1e-9
    assert row.recomputed == pytest.approx(float(expected["recomputed"]), rel=tolerance)


def test_the_counts(rows):
    counts = Counter(row.verdict for row in rows)
    assert counts == {"agrees": 154, "last digit": 11, "erratum": 10}


def test_no_two_numbers_share_a_description(rows):
    assert len({row.description for row in rows}) == len(rows)


@pytest.mark.parametrize(
    ("printed", "recomputed", "verdict"),
    [
        ("0.35", 0.3549, "agrees"),
        ("0.35", 0.3551, "last digit"),
        ("0.35", 0.3351, "last digit"),
        ("0.35", 0.3349, "erratum"),
        ("0.35", 0.3651, "erratum"),
        ("0.8", 0.823, "agrees"),
        ("0.80", 0.823, "erratum"),
        ("0.100", 0.0994, "last digit"),
        ("12", 12.6, "last digit"),
        ("150", 146.0, "agrees"),
        ("150", 144.0, "last digit"),
        ("150", 134.0, "erratum"),
    ],
)
def test_the_verdict_follows_its_rule(rows, printed, recomputed, verdict):
    assert replace(rows[0], printed=printed, recomputed=recomputed).verdict == verdict


def test_a_rows_keys_find_its_number_alone(rows):
    for row in rows:
        assert audit.printed(row.where, row.quantity, **row.inputs) == [row.printed]


def test_quoting_computes_nothing(monkeypatch):
    monkeypatch.setattr(audit, "QUANTITIES", {})
    assert len(audit.printed("F Table 2")) == 112


def test_changing_a_result_does_not_change_the_data():
    audit.printed("BR 3.1").clear()
    audit.rows()[0].inputs.clear()
    assert audit.printed("BR 3.1", delta=2.5) == ["12"]


@pytest.mark.parametrize(
    ("arguments", "inputs", "message"),
    [
        (["Table 2"], {}, "where must be one of .*'F Table 2'.* got 'Table 2'"),
        (["F 1.2", "J"], {}, "quantity must be one of .* got 'J'"),
        (["F Table 2"], {"tau": 1}, "'tau'; the inputs are .'b', 'n', 'pi0', 'prior'"),
        (["F Table 2"], {"b": 0.3}, "b must be one of 0.02, 0.1, 0.2, 0.4, got 0.3"),
        (["F Table 2"], {"n": [1, 5]}, "n must be one of"),
        (["BR 4.2", "best t"], {"t": 0.5}, "no input is called 't'"),
    ],
)
def test_a_request_that_matches_nothing_says_what_would(arguments, inputs, message):
    with pytest.raises(ValueError, match=message):
        audit.printed(*arguments, **inputs)
