"""Bindings to JavaScript and TypeScript sources."""

import pytest

COLLECTION_SOURCE = r"""
    const A = 'a', PREFIX = 'x';
    export const LIST = [A, /* 'c', */ `b`];
    const FROZEN = Object.freeze({A, B: 'b'});
    const SET = new Set([...LIST, 'c']);
    const MAP = new Map([['a', 1], ['b', 2]]);
    const KEYS = Object.keys({...FROZEN, ['c']: 1, d() {}});
    const JOINED = LIST.concat(['c'], 'd');
    const TEXTS = [`${PREFIX}1`, PREFIX + '2', 'it\'s', "\u00e9\x41\u{1F600}\uD83D\uDE01"];
    const NUMBERS = [1, -2, 0x10, 1_000, 1.5, 1e3, 1 << 3, 0, true, null];
    const CONFIG = {order: {states: LIST}, keys: LIST};
    const NAMED_KEYS = CONFIG.keys;
    const Anonymous = class { static STATES = ['a', 'b'] };
    class Order { static STATES = [FROZEN.A, FROZEN['B']]; static #OWN = LIST; constructor() { this.kinds = LIST } }
    function local() { const LIST = ['c']; LIST.push; }
    function all() { return ['a', 'b']; }
    const CODES = {200: 'a', [2 * 202]: 'b'};
    exports.OLD = ['a', 'b'];
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "LIST"}, ["a", "b"]),
        ({"symbol": "FROZEN"}, ["a", "b"]),
        ({"symbol": "FROZEN", "take": "keys"}, ["A", "B"]),
        ({"symbol": "FROZEN", "take": "names", "case": "lower"}, ["a", "b"]),
        ({"symbol": "SET"}, ["a", "b", "c"]),
        ({"symbol": "MAP"}, [1, 2]),
        ({"symbol": "MAP", "take": "keys"}, ["a", "b"]),
        ({"symbol": "KEYS"}, ["A", "B", "c", "d"]),
        ({"symbol": "JOINED"}, ["a", "b", "c", "d"]),
        ({"symbol": "TEXTS"}, ["x1", "x2", "it's", "éA😀😁"]),
        ({"symbol": "NUMBERS"}, [1, -2, 16, 1000, 1.5, 8, 0, True]),
        ({"symbol": "CONFIG.order.states"}, ["a", "b"]),
        ({"symbol": "NAMED_KEYS"}, ["a", "b"]),
        ({"symbol": "Anonymous.STATES"}, ["a", "b"]),
        ({"symbol": "Order.STATES"}, ["a", "b"]),
        ({"symbol": "Order.#OWN"}, ["a", "b"]),
        ({"symbol": "Order.kinds"}, ["a", "b"]),
        ({"symbol": "all"}, ["a", "b"]),
        ({"symbol": "OLD"}, ["a", "b"]),
        ({"symbol": "CODES", "take": "keys"}, ["200", "404"]),
        ({"symbol": "CODES", "take": "names"}, [200, 404]),
    ],
    ids=str,
)
def test_collection_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.mjs", COLLECTION_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "CONFIG.order.gone"}, "no member gone"),
        ({"symbol": "STATES"}, "more than once"),
        ({"symbol": "local"}, "returns no value"),
    ],
    ids=str,
)
def test_missing_ambiguous_and_computed_symbols_are_reported(assert_binding_error, selector, expected_message):
    assert_binding_error("s.mjs", COLLECTION_SOURCE, selector, expected_message)


EXPORT_SOURCE = "const A = ['a'];\nmodule.exports = {A, B: ['b'], C: ['c']};\nmodule.exports.C.push('d');"


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "A"}, ["a"]),
        ({"symbol": "B"}, ["b"]),
    ],
    ids=str,
)
def test_exported_object_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.cjs", EXPORT_SOURCE, selector, expected_values)


def test_mutated_export_is_unreadable(assert_binding_error):
    assert_binding_error("s.cjs", EXPORT_SOURCE, {"symbol": "C"}, "modifies it")


MUTATION_SOURCE = """
    import {IMPORTED} from './other.js';
    const PUSHED = ['a']; function later() { PUSHED.push('b') }
    const SORTED = ['a']; SORTED.sort().push('b');
    let REPLACED = ['a']; REPLACED = ['b'];
    let SWAPPED = ['a']; [SWAPPED] = load();
    const INDEXED = ['a']; INDEXED[1] = 'b';
    const EMPTIED = ['a']; EMPTIED.length = 0;
    const GROWN = {a: 1}; GROWN.b = 2;
    const DYNAMIC = {a: 1}; for (const key of more) DYNAMIC[key] = 2;
    const ASSIGNED = {a: 1}; Object.assign(ASSIGNED, more);
    const DELETED = {a: 1}; delete DELETED.a;
    const ADDED = new Set(['a']); ADDED?.add('b');
    const ALIASED = ['a']; const other = ALIASED; other.push('b');
    const APPLIED = ['a']; Array.prototype.push.apply(APPLIED, more);
    const NESTED = {inner: ['a'], calm: ['a', 'b']}; NESTED.inner.push('b');
    const HANDED = ['a']; function fill(count, list) { list.push(count) } fill(1, HANDED);
    const SAFE = {A: 'a', B: 'b'}, FIRST = SAFE.A; fill(SAFE); use(SAFE[FIRST]);
    const DERIVED = [...PUSHED];
    const SPREAD = ['a', ...IMPORTED];
    const MAPPED = ['a'].map(f);
    const CHOSEN = debug ? ['a'] : ['b'];
    const CYCLE = [...CYCLE];
    class Order { static STATES = ['a']; static more() { this.STATES.push('b') } }
    const READ = ['a', 'b']; READ.includes(x); [...READ].push('c'); use(READ.length); READ.slice().pop();
    function shadow(READ) { READ.push('c') }
    const handlers = {add() {}, delete: remove}; handlers.add(); handlers.delete(1);
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "NESTED.calm"}, ["a", "b"]),
        ({"symbol": "READ"}, ["a", "b"]),
        ({"symbol": "SAFE"}, ["a", "b"]),
        ({"symbol": "FIRST"}, ["a"]),
        ({"symbol": "handlers", "take": "keys"}, ["add", "delete"]),
    ],
    ids=str,
)
def test_read_only_uses_are_not_mutations(assert_binding_values, selector, expected_values):
    assert_binding_values("s.js", MUTATION_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "PUSHED"}, "modifies it"),
        ({"symbol": "SORTED"}, "modifies it"),
        ({"symbol": "REPLACED"}, "modifies it"),
        ({"symbol": "SWAPPED"}, "modifies it"),
        ({"symbol": "INDEXED"}, "modifies it"),
        ({"symbol": "EMPTIED"}, "modifies it"),
        ({"symbol": "GROWN"}, "modifies it"),
        ({"symbol": "DYNAMIC"}, "modifies it"),
        ({"symbol": "ASSIGNED"}, "modifies it"),
        ({"symbol": "DELETED"}, "modifies it"),
        ({"symbol": "HANDED"}, "modifies it"),
        ({"symbol": "ADDED"}, "modifies it"),
        ({"symbol": "ALIASED"}, "modifies it"),
        ({"symbol": "APPLIED"}, "modifies it"),
        ({"symbol": "NESTED.inner"}, "modifies it"),
        ({"symbol": "DERIVED"}, "modifies it"),
        ({"symbol": "Order.STATES"}, "modifies it"),
        ({"symbol": "SPREAD"}, "no initializer"),
        ({"symbol": "MAPPED"}, "computed"),
        ({"symbol": "CHOSEN"}, "computed"),
        ({"symbol": "CYCLE"}, "circular definition"),
        ({"symbol": "handlers"}, "cannot read"),
    ],
    ids=str,
)
def test_mutated_and_computed_collections_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("s.js", MUTATION_SOURCE, selector, expected_message)


TYPESCRIPT_SOURCE = """
    export enum Text { A = 'a', B = 'b' }
    const enum Counted { A, B, C = 5, D, E = D * 2 }
    export const LIST = ['a', 'b'] as const satisfies readonly string[];
    export const Obj = {A: 'a', B: 'b'} as const;
    export type Obj = (typeof Obj)[keyof typeof Obj];
    type Union = | 'a' | ('b') | null | undefined;
    type Wider = Union | Text.A | 'c' | -1;
    type Open = 'a' | string;
    type FromList = (typeof LIST)[number];
    type Keys = keyof typeof Obj;
    type Spelt = `${Text}`;
    type Fewer = Exclude<Union, 'b'>;
    interface Order { status?: 'a' | 'b'; tags: Union[] }
    type Bill = { status: Order['status'] };
    class Dto { kind: 'a' | 'b' = 'a' }
    namespace Api { export enum Inner { A = 'a' } }
    export const Zod = z.enum(['a', 'b']).optional().describe('x');
    export type Zod = z.infer<typeof Zod>;
    const Shape = z.object({kind: z.union([z.literal('a'), z.literal('b')]), other: z.nativeEnum(Text)});
    const Narrowed = Zod.exclude(['a']);
    enum Merged { A } enum Merged { B = 1 }
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "Text"}, ["a", "b"]),
        ({"symbol": "LIST"}, ["a", "b"]),
        ({"symbol": "Obj"}, ["a", "b"]),
        ({"symbol": "Union"}, ["a", "b"]),
        ({"symbol": "FromList"}, ["a", "b"]),
        ({"symbol": "Spelt"}, ["a", "b"]),
        ({"symbol": "Order.status"}, ["a", "b"]),
        ({"symbol": "Order.tags"}, ["a", "b"]),
        ({"symbol": "Bill.status"}, ["a", "b"]),
        ({"symbol": "Dto.kind"}, ["a", "b"]),
        ({"symbol": "Zod"}, ["a", "b"]),
        ({"symbol": "Shape.kind"}, ["a", "b"]),
        ({"symbol": "Shape.other"}, ["a", "b"]),
        ({"symbol": "Counted"}, [0, 1, 5, 6, 12]),
        ({"symbol": "Counted", "take": "names"}, ["A", "B", "C", "D", "E"]),
        ({"symbol": "Wider"}, ["a", "b", "c", -1]),
        ({"symbol": "Keys"}, ["A", "B"]),
        ({"symbol": "Fewer"}, ["a"]),
        ({"symbol": "Api.Inner"}, ["a"]),
        ({"symbol": "Inner"}, ["a"]),
        ({"symbol": "Narrowed"}, ["b"]),
    ],
    ids=str,
)
def test_typescript_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.ts", TYPESCRIPT_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "Open"}, "cannot read"),
        ({"symbol": "Merged"}, "more than once"),
    ],
    ids=str,
)
def test_open_union_and_merged_enum_are_reported(assert_binding_error, selector, expected_message):
    assert_binding_error("s.ts", TYPESCRIPT_SOURCE, selector, expected_message)


COMPARISON_SOURCE = """
    import {Kind} from './kind.js';
    const KNOWN = new Set(['c']), TABLE = {d: 1};
    class Service {
      manage({action}, other) {
        if (typeof action !== 'string' || action === undefined || action === '') return;
        switch (action?.toLowerCase()) { case 'a': break; default: }
        if ('b' == action || KNOWN.has(action) || action in TABLE || other === 'no') log(action, 'no');
        list.filter(action => action === 'no');
        const tidy = action.trim();
        return tidy !== 'e';
      }
      route(req) { return req.body['kind'] === 'a' || this.mode === 'b' || req.mode === 'no' }
    }
    const wrapped = withAuth(async (action) => ['a', 'b'].includes(action));
    const handlers = {save(action) { const valid = ['a', 'b']; return action.startsWith('a') }};
    function imported(kind) { return kind === Kind.OnHold }
    register('a'); register("b"); other('no');
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"within": "manage", "tested": "action"}, ["a", "b", "c", "d", "e"]),
        ({"within": "Service.route", "tested": 'req.body["kind"]'}, ["a"]),
        ({"within": "route", "tested": "this.mode"}, ["b"]),
        ({"within": "wrapped", "tested": "action"}, ["a", "b"]),
        ({"within": "handlers.save", "symbol": "valid"}, ["a", "b"]),
        ({"within": "imported", "tested": "kind", "take": "names", "case": "snake"}, ["on_hold"]),
        (
            {"query": '(call_expression function: (_) @f arguments: (_ (string) @value) (#eq? @f "register"))'},
            ["a", "b"],
        ),
        ({"query": "(method_definition name: (_) @value)"}, ["manage", "route", "save"]),
    ],
    ids=str,
)
def test_compared_and_captured_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.js", COMPARISON_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"within": "save", "tested": "action"}, "pattern"),
        ({"within": "imported", "tested": "kind"}, "no initializer"),
        ({"within": "manage", "tested": "gone"}, "nothing in manage tests gone"),
        ({"within": "gone", "tested": "action"}, "function gone not found in this file"),
        ({"symbol": "valid"}, "not found in this file"),
        ({"query": "(regex) @value"}, "matches the query"),
    ],
    ids=str,
)
def test_comparison_and_query_errors(assert_binding_error, selector, expected_message):
    assert_binding_error("s.js", COMPARISON_SOURCE, selector, expected_message)


SYNTAX_ERROR_SOURCE = "const FINE = ['a', 'b'];\nconst BROKEN = ['a',, 'b' 'c'];\nfunction f(x) { if (x === 'a' { } }\n"


def test_syntax_error_in_another_statement_is_ignored(assert_binding_values):
    assert_binding_values("s.js", SYNTAX_ERROR_SOURCE, {"symbol": "FINE"}, ["a", "b"])


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "BROKEN"}, "syntax error"),
        ({"tested": "x"}, "syntax error"),
    ],
    ids=str,
)
def test_syntax_error_in_the_selected_code_is_reported(assert_binding_error, selector, expected_message):
    assert_binding_error("s.js", SYNTAX_ERROR_SOURCE, selector, expected_message)


ALIAS_SOURCE = """
    const Late = ['a', 'b'], Swapped = ['a', 'b'];
    module.exports.Late = Late;
    const Chained = exports.Chained = ['a', 'b'];
    let Replaced = ['a', 'b'];
    Replaced = Swapped;
    function handle(req) {
        const {action, action: renamed} = req.body, {kind} = req.query;
        return req.body.action === 'a' || action === 'b' || renamed === 'c' || kind === 'd';
    }
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "Late"}, ["a", "b"]),
        ({"symbol": "Chained"}, ["a", "b"]),
        ({"within": "handle", "tested": "req.body.action"}, ["a", "b", "c"]),
    ],
    ids=str,
)
def test_aliased_and_destructured_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.js", ALIAS_SOURCE, selector, expected_values)


def test_reassigned_variable_is_unreadable(assert_binding_error):
    assert_binding_error("s.js", ALIAS_SOURCE, {"symbol": "Replaced"}, "modifies it")


SCHEMA_LIBRARY_SOURCE = """
    enum Helped { A = 'a', B = 'b' }
    namespace Helped { export function parse(text: string) { return Helped.A } }
    enum Grown { A = 'a' }
    namespace Grown { export const B = 'b' }
    type Twin = 'a' | 'b';
    const Twin = { A: 'a', B: 'b' } as const;
    type Odd = 'a' | 'c';
    const Odd = { A: 'a', B: 'b' } as const;
    type Extracted = Extract<'a' | 'b' | 'c', 'a' | 'b' | 'd'>;
    const Excluded = z.enum(['a', 'b', 'c']).exclude(['c']);
    const Either = z.enum(['a']).or(z.literal('b')).catch('a');
    const Open = z.enum(['a', 'b']).or(z.string());
    const Box = Type.Union([Type.Literal('a'), Type.Literal('b')]);
    const Column = pgEnum('state', ['a', 'b']);
"""


@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "Helped"}, ["a", "b"]),
        ({"symbol": "Twin"}, ["a", "b"]),
        ({"symbol": "Extracted"}, ["a", "b"]),
        ({"symbol": "Excluded"}, ["a", "b"]),
        ({"symbol": "Either"}, ["a", "b"]),
        ({"symbol": "Box"}, ["a", "b"]),
        ({"symbol": "Column"}, ["a", "b"]),
    ],
    ids=str,
)
def test_merged_declaration_and_schema_library_values(assert_binding_values, selector, expected_values):
    assert_binding_values("s.ts", SCHEMA_LIBRARY_SOURCE, selector, expected_values)


@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "Open"}, "computed"),
        ({"symbol": "Grown"}, "more than once"),
        ({"symbol": "Odd"}, "more than once"),
    ],
    ids=str,
)
def test_open_schema_and_conflicting_declarations_are_reported(assert_binding_error, selector, expected_message):
    assert_binding_error("s.ts", SCHEMA_LIBRARY_SOURCE, selector, expected_message)
