"""Bindings to Ruby sources."""

import pytest

CONSTANT_SOURCE = r"""
    module Shop
      module Names
        A = 'a'.freeze
        B = :b
        ALL = [A, B].freeze
      end
      class Order < ApplicationRecord
        SYMBOLS = %i[a b].map(&:to_s).freeze
        SET = Set[*Shop::Names::ALL]
        HASH = { a: 1, "b" => 2 }.freeze
        FEWER = (%w[a b c] - ["c"]).to_set
        TEXTS = ['it\'s\n', "#{Names::A}\t", :"b c"]
        enum status: { a: 0, b: 5 }, _prefix: true
        enum :kind, [:a, :b], default: :a
        enum :size, { a: "small", b: "large" }, suffix: true
        enum :level, HASH
        enumerize :role, in: %w[a b], default: :a
        validates :status, presence: true
        def self.all_states
          %w[a b]
        end
      end
    end
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "Shop::Names"}, ["a", "b"]),
        ({"symbol": "Names.ALL"}, ["a", "b"]),
        ({"symbol": "Order::SYMBOLS"}, ["a", "b"]),
        ({"symbol": "SET"}, ["a", "b"]),
        ({"symbol": "HASH", "take": "keys"}, ["a", "b"]),
        ({"symbol": "FEWER"}, ["a", "b"]),
        ({"symbol": "Order.status"}, ["a", "b"]),
        ({"symbol": "kind"}, ["a", "b"]),
        ({"symbol": "size"}, ["a", "b"]),
        ({"symbol": "level"}, ["a", "b"]),
        ({"symbol": "role"}, ["a", "b"]),
        ({"symbol": "Order.all_states"}, ["a", "b"]),
        ({"symbol": "status"}, [0, 5]),
        ({"symbol": "TEXTS"}, ["it's\\n", "a\t", "b c"]),
    ],
    ids=str,
)
def test_constant_and_rails_enum_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.rb", CONSTANT_SOURCE, selector, expected_values)


MUTATION_SOURCE = """
    class Order
      SHIFTED = %w[a]
      PUSHED = %w[a]
      KEYED = { a: 1 }
      REOPENED = %w[a]
      KNOWN = %w[e].freeze
      SHIFTED << "b"
      KEYED[:b] = 2
      ALIASED = %w[a]
      other = ALIASED
      other << "b"
      def manage
        PUSHED.push "b"
        valid = %w[a b]
        reset = %w[a]
        each { reset = [] }
        case params[:action]&.to_s
        when "a", :b then run
        when *KNOWN then run
        else run
        end
        case params[:action]
        in "c" | "d" then run
        in other then run
        end
        run unless %w[f].include?(params[:action]) || params[:action] == "g" || params[:action].in?(%w[h])
        run if @mode == "a" || params[:other] == "no"
      end
    end
    class Order
      REOPENED.concat(more)
    end
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"within": "manage", "symbol": "valid"}, ["a", "b"]),
        ({"within": "Order.manage", "tested": "params[:action]"}, ["a", "b", "c", "d", "e", "f", "g", "h"]),
        ({"tested": "@mode"}, ["a"]),
    ],
    ids=str,
)
def test_local_variable_and_compared_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.rb", MUTATION_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "ALIASED"}, "modifies it"),
        ({"symbol": "SHIFTED"}, "modifies it"),
        ({"symbol": "PUSHED"}, "modifies it"),
        ({"symbol": "KEYED", "take": "keys"}, "modifies it"),
        ({"symbol": "Order.REOPENED"}, "modifies it"),
        ({"within": "manage", "symbol": "reset"}, "more than once"),
    ],
    ids=str,
)
def test_mutated_collections_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("s.rb", MUTATION_SOURCE, selector, expected_message)


BLOCK_CALL_SOURCE = """
    class Order < ApplicationRecord
      enum :status, %w[a b].index_by(&:itself)
      enum :size, %w[a b].index_by(&:upcase)
    end
    TAPPED = %w[a]
    TAPPED.tap { |list| list << 'b' }
"""


def test_rails_enum_indexed_by_itself(assert_binding_values):
    assert_binding_values("s.rb", BLOCK_CALL_SOURCE, {"symbol": "Order.status"}, ["a", "b"])


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "Order.size"}, "computed"),
        ({"symbol": "TAPPED"}, "modifies it"),
    ],
    ids=str,
)
def test_computed_index_and_tapped_list_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("s.rb", BLOCK_CALL_SOURCE, selector, expected_message)
