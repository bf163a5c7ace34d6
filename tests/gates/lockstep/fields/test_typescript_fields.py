import pytest

ZOD = 'import { z } from "zod"; const Base = z.object({ a: z.string(), b: z.string() });\n'
BASE = "interface Base { a: 1; b: 2 }\n"


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("interface Order { a: 1; run(): void; call: () => void; get b(): 1; c?: never }", "a b"),
        ("interface Order { a: 1 } interface Order { b: 1 }", "a b"),
        ('const KEY = "x"; interface Order { [KEY]: 1; 2: 1 }', "x 2"),
        (BASE + "type WithId<T, U = { u: 1 }> = T & U & { id: 1 }; type Order = WithId<Base> | null", "a b u id"),
        (BASE + "type Drop<T, K> = Omit<T, K>; type Order = Drop<Base, 'a'>", "b"),
        (BASE + "type Order = Omit<Base & { c: 1 }, keyof Base>", "c"),
        (BASE + "type Order = { [K in keyof Base]?: string } & Record<'c' | 'd', 1>", "a b c d"),
        (BASE + "type Order = Pick<Base & { [key: string]: 1 }, 'a'>", "a"),
        ("interface Page { item: { a: 1 } } type Order = Page['item']", "a"),
        ("namespace api { export interface Base { a: 1 } } interface Order extends api.Base {}", "a"),
        ("class Base { a = 1 } class Order extends Base { private b = 1; get c() { return 1 } d = () => 1 }", "a b"),
        ("interface Named {} class Order implements Named { constructor(private a: 1, b: 1) {} }", "a"),
        ("class Order { @Exclude() a = 1; @Expose({ name: 'x' }) b = 1; @Expose() get c() { return 1 } }", "x c"),
        ("@Exclude() export class Order { a = 1; @Expose() b = 1 }", "b"),
        ("class Base { a = 1; b = 1 } class Order extends PartialType(OmitType(Base, ['a'] as const)) {}", "b"),
        (ZOD + "const Order = Base.merge(z.object({ c: z.string() })).refine(check).passthrough()", "a b c"),
        (ZOD + "const Order = z.object({ ...Base.shape, c: z.string() })", "a b c"),
        (ZOD + "const Order = Base.and(z.object({ c: z.string() })).superRefine(check)", "a b c"),
        (ZOD + "const Order = z.intersection(Base, z.object({ c: z.string() }))", "a b c"),
        (ZOD + "const Order = Base.pick({ a: true }); type Order = z.infer<typeof Order>", "a"),
        (ZOD + "interface Order extends Omit<z.infer<typeof Base>, 'a'> { c: 1 }", "b c"),
        (ZOD + "class Order extends createZodDto(Base) {}", "a b"),
    ],
)
def test_serialized_names(check_type, source, names):
    assert check_type({"order.ts": source}, names) == []


def test_javascript_class_has_the_properties_that_it_assigns(check_type):
    source = (
        "class Order { a = 1; constructor() { this.b = 1; this.run = this.run.bind(this) } static f() { this.c = 1 } }"
    )
    assert check_type({"order.js": source}, "a b") == []


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ("class Order { id = 1; toJSON() { return {} } }", "serializer"),
        ("type Order = { id: 1 } | { other: 1 }", "union"),
        ("interface Order { id: 1; [key: string]: 1 }", "undeclared names"),
        ("type Order<T> = T & { id: 1 }", "not defined"),
        ("type Order = { [K in 'id' as Uppercase<K>]: 1 }", "computes"),
        ("type Order = { id: 1 }[]", "named fields"),
        ("enum Order { id }", "named fields"),
        ("const Order = z.array(z.object({ id: z.string() }))", "named fields"),
        ("const Order = z.object({ id: z.string() }).array().optional()", "named fields"),
        ("const Order = z.object({ id: z.string() }).transform(convert)", "at run time"),
        ("import { Base } from 'acme'; const Order = Base.extend({ id: z.string() })", "Base"),
        ("import { Base } from 'acme'; const Order = z.object({ ...Base.shape, id: z.string() })", "Base"),
    ],
)
def test_unknown_fields_are_unreadable(assert_unreadable, source, expected_message):
    assert_unreadable({"order.ts": source}, expected_message)


def test_repeated_bases_are_read_once(check_type):
    levels = "".join(f"interface T{index + 1} extends T{index}, Partial<T{index}> {{}}\n" for index in range(40))
    assert check_type({"order.ts": f"interface T0 {{ a: 1 }}\n{levels}type Order = T40"}, "a") == []
