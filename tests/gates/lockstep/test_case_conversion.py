"""The `case` key of a binding."""

import pytest

MIXED_CASE_SOURCE = 'X = ["onHold", "HTTPError", "TOP_10", "v2Beta", "ÉtéChaud", 1]'


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "X", "case": "snake"}, ["on_hold", "http_error", "top_10", "v2_beta", "été_chaud", 1]),
        ({"symbol": "X", "case": "screaming-kebab"}, ["ON-HOLD", "HTTP-ERROR", "TOP-10", "V2-BETA", "ÉTÉ-CHAUD", 1]),
        ({"symbol": "X", "case": "camel"}, ["onHold", "httpError", "top10", "v2Beta", "étéChaud", 1]),
        ({"symbol": "X", "case": "pascal"}, ["OnHold", "HttpError", "Top10", "V2Beta", "ÉtéChaud", 1]),
    ],
    ids=str,
)
def test_case_converts_strings_only(assert_binding_values, selector, expected_values):
    assert_binding_values("s.py", MIXED_CASE_SOURCE, selector, expected_values)
