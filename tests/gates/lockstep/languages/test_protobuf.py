"""Enums in Protocol Buffers files."""

import pytest

SOURCE = """
    syntax = "proto3";
    package shop.v1;
    // enum State { COMMENTED = 0; }
    message Order {
      enum State {
        option allow_alias = true;
        option (limit) = 3;
        STATE_UNSPECIFIED = 0;
        OPEN = 1 [(label) = "}", (rank) = 7];
        OPENED = 1;
        /* GONE = 3; */
        ON_HOLD = 0x10;
        reserved 2, "OLD";
      }
      State state = 1;
    }
    message Job { enum State { QUEUED = 0; } }
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "Order.State"}, ["OPEN", "ON_HOLD"]),
        ({"symbol": "Order.State"}, ["STATE_UNSPECIFIED", "OPEN", "ON_HOLD"]),
        ({"symbol": "shop.v1.Order.State", "case": "kebab"}, ["open", "on-hold"]),
        ({"symbol": "Order.State"}, [1, 16]),
        ({"symbol": "Job.State"}, ["QUEUED"]),
    ],
    ids=str,
)
def test_enum_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.proto", SOURCE, selector, expected_values)


@pytest.mark.parametrize(("symbol", "expected_message"), [("State", "more than once"), ("Order", "not found")])
def test_ambiguous_and_missing_enums_are_reported(assert_binding_error, symbol, expected_message):
    assert_binding_error("s.proto", SOURCE, {"symbol": symbol}, expected_message)
