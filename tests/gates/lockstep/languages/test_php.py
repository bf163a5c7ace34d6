"""Bindings to PHP sources."""

import pytest

ENUM_SOURCE = r"""
    <?php
    namespace App\Models;
    enum Backed: string { case X = 'a'; #[Label('no')] case Y = "b"; const FIRST = [self::X]; }
    enum Counted: int { case Low = 1; case High = -2; }
    enum Pure { case Open; case OnHold; }
    final class Names { const A = 'a'; public const B = 'b'; private const C = 'no';
        const ALL = [self::A, Names::B]; }
    class Library extends Enum { private const A = 'a', B = 'b'; }
    class Child extends Base { const A = 'a'; }
    class Order {
        public static array $states = array('a', 'b');
        protected $labels = ['a' => 'First', 'b' => 'Second'];
        public static function values(): array { return array_column(Backed::cases(), 'value'); }
    }
    const SPREAD = [...Names::ALL, 'c' . 'd', Backed::X->value];
    define('DEFINED', array_keys(['a' => 1] + ['b' => 2]));
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "Backed"}, ["a", "b"]),
        ({"symbol": "App\\Models\\Backed"}, ["a", "b"]),
        ({"symbol": "Names"}, ["a", "b"]),
        ({"symbol": "Names::ALL"}, ["a", "b"]),
        ({"symbol": "Library"}, ["a", "b"]),
        ({"symbol": "DEFINED"}, ["a", "b"]),
        ({"symbol": "Order::$states"}, ["a", "b"]),
        ({"symbol": "Order.labels", "take": "keys"}, ["a", "b"]),
        ({"symbol": "Order.values"}, ["a", "b"]),
        ({"symbol": "Backed::FIRST"}, ["a"]),
        ({"symbol": "Counted"}, [1, -2]),
        ({"symbol": "Pure"}, ["Open", "OnHold"]),
        ({"symbol": "SPREAD"}, ["a", "b", "cd"]),
    ],
    ids=str,
)
def test_enum_and_constant_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.php", ENUM_SOURCE, selector, expected_values)


def test_subclass_constants_are_unreadable(assert_binding_error):
    assert_binding_error("s.php", ENUM_SOURCE, {"symbol": "Child"}, "another file")


MUTATION_SOURCE = """
    <?php
    $global = ['a'];
    class Order {
        const KNOWN = ['e' => true];
        static $appended = ['a'];
        private $pushed = ['a'];
        function manage($action) {
            global $global;
            $global = [];
            self::$appended[] = 'b';
            array_push($this->pushed, 'b');
            $valid = ['a', 'b'];
            $copy = $valid;
            $copy[] = 'c';
            switch (strtolower($action)) { case 'c': break; default: }
            $number = match ($action) { 'd', 'f' => 1, default => 2 };
            if (!in_array($action, $valid, true) || isset(self::KNOWN[$action]) || $action === 'g') {}
            return $this->mode == 'a';
        }
    }
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"within": "manage", "symbol": "$valid"}, ["a", "b"]),
        ({"within": "manage", "tested": "$action"}, ["a", "b", "c", "d", "e", "f", "g"]),
        ({"within": "Order::manage", "tested": "action"}, ["a", "b", "c", "d", "e", "f", "g"]),
        ({"tested": "$this->mode"}, ["a"]),
    ],
    ids=str,
)
def test_local_variable_and_compared_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.php", MUTATION_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "appended"}, "modifies it"),
        ({"symbol": "pushed"}, "modifies it"),
        ({"symbol": "$global"}, "modifies it"),
    ],
    ids=str,
)
def test_mutated_collections_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("s.php", MUTATION_SOURCE, selector, expected_message)


SERIALIZER_SOURCE = """<?php
    enum Plain: string { case A = 'a'; function jsonSerialize(): string { return $this->value; } }
    enum Custom: string { case A = 'a'; function jsonSerialize(): string { return $this->label(); } }
"""


def test_json_serialize_that_returns_the_backing_value(assert_binding_values):
    assert_binding_values("s.php", SERIALIZER_SOURCE, {"symbol": "Plain"}, ["a"])


def test_custom_json_serialize_is_unreadable(assert_binding_error):
    assert_binding_error("s.php", SERIALIZER_SOURCE, {"symbol": "Custom"}, "custom serializer")
