"""What the evaluator needs to know about a language. Most tables are keyed by tree-sitter node type."""

from collections.abc import Callable, Iterable, Mapping, Set
from typing import TYPE_CHECKING, NamedTuple

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.node_paths import NodePath
from anchorgate.gates.lockstep.evaluator.values import Value
from anchorgate.parsers.source.source_file import SourceFile

if TYPE_CHECKING:
    from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
    from anchorgate.gates.lockstep.evaluator.scopes import NameResolver


class Declaration(NamedTuple):
    name: Node
    scope: Node  # A file, function, block or container.
    value: Node | None  # None for a parameter, an import or a loop variable.
    is_member: bool = False


class MemberAccess(NamedTuple):
    """`receiver.key` or `receiver[key]`."""

    receiver: Node
    key: Node
    is_dotted: bool


class Call(NamedTuple):
    """`receiver.name(arguments)`. A property such as `receiver.keys` is a call without arguments."""

    node: Node
    receiver: Node | None
    name: str
    arguments: list[Node]


NodeEvaluator = Callable[["ConstantEvaluator", Node], Value]
CallEvaluator = Callable[["ConstantEvaluator", Call], Value]


class ScopeSyntax(NamedTuple):
    """The syntax that declares names and delimits their scopes."""

    declaration_paths: Mapping[str, tuple[NodePath, NodePath | None]]  # The paths to the names and to their values.
    function_types: Set[str]
    block_types: Set[str] = frozenset()  # Other scopes of local names.
    container_types: Set[str] = frozenset()  # Classes, enums and namespaces.
    reopenable_types: Set[str] = frozenset()  # Containers that can be declared in several fragments.
    self_names: Set[str] = frozenset()  # Expressions that refer to the enclosing class or its instance.
    has_closed_types: bool = True  # No code can add a member to a class or an enum at run time.
    module_names: Set[str] = frozenset()  # Expressions that refer to the file's top-level scope.
    package_path: NodePath | None = None  # From the root to the name of a namespace that spans the file.
    receiver_type_path: NodePath | None = None  # From a method declared outside its type to the type's name.
    # Replaces the lookup in `declaration_paths` for a language that needs more than a table.
    find_declaration: Callable[["NameResolver", Node], Declaration | None] | None = None
    # Whether an unqualified name at the node can refer to the member.
    is_member_visible: Callable[["NameResolver", Declaration, Node], bool] = lambda resolver, member, node: True


class MutationSyntax(NamedTuple):
    """The syntax that reassigns a variable or mutates a collection. Each path leads to the targets."""

    assignments: Mapping[str, NodePath] = {}
    mutating_methods: Set[str] = frozenset()  # Methods that mutate their receiver.
    view_methods: Set[str] = frozenset()  # Methods whose result shares its entries with their receiver.
    mutating_functions: Set[str] = frozenset()  # Functions that mutate their first argument.
    mutating_expressions: Mapping[str, NodePath] = {}  # Other mutations, and expressions that take a mutable reference.
    deletions: Mapping[str, NodePath] = {}
    copies_on_assignment: bool = False  # Collections have value semantics.
    augments_in_place: bool = False  # `+=` mutates the collection for all its aliases.
    suffixes: tuple[str, ...] = ()  # Of the other files whose code can mutate a collection.
    needs_import: bool = False  # Another file must import a top-level name, or its module, to use it.
    is_shared: Callable[["ConstantEvaluator", Declaration], bool] = lambda evaluator, declaration: True
    # Whether another file can assign to the declaration, which matters even for a scalar.
    is_assignable: Callable[["ConstantEvaluator", Declaration], bool] = lambda evaluator, declaration: False
    is_private_to_directory: Callable[[str], bool] = lambda name: False


class MembershipCall(NamedTuple):
    """The operand indexes of a membership test. The receiver of a method is operand 0."""

    item_index: int = 1
    collection_index: int = 0
    take: str | None = None  # "keys" or "values". Default: the keys of a map, the values of any other collection.


class ComparisonSyntax(NamedTuple):
    """The syntax that compares an expression with values. Calls are keyed as in `call_evaluators`."""

    switches: Mapping[str, tuple[NodePath, NodePath]]  # The paths to the subject and to the patterns.
    compound_patterns: Mapping[str, NodePath] = {}  # Patterns that contain other patterns.
    # Whether a pattern other than `_` and `default` matches every value.
    is_catch_all: Callable[["ConstantEvaluator", Node], bool] = lambda evaluator, pattern: False
    equality_calls: Set[str] = frozenset()
    membership_calls: Mapping[str, MembershipCall] = {}
    normalizing_calls: Set[str] = frozenset()  # A comparison of their result counts as one of their first operand.
    pattern_calls: Set[str] = frozenset()  # Prefix, suffix and regular expression tests.
    # Returns the values that the node is compared with, or None to use the tables above.
    find_custom_comparisons: Callable[["ConstantEvaluator", Node], Iterable[Value] | None] | None = None


class LanguageDefinition(NamedTuple):
    node_evaluators: Mapping[str, NodeEvaluator]
    wrapper_paths: Mapping[str, NodePath]  # Nodes that have the value of one child, such as parentheses and casts.
    member_access_paths: Mapping[str, tuple[NodePath, NodePath]]  # The paths to the receiver and to the member name.
    subscript_paths: Mapping[str, tuple[NodePath, NodePath]]  # The paths to the receiver and to the index.
    call_paths: Mapping[str, tuple[NodePath, NodePath]]  # The paths to the callee and to the arguments.
    function_body_types: Set[str]  # The nodes between a function and the single expression that it returns.
    call_evaluators: Mapping[str, CallEvaluator]  # Keyed by `function`, `Receiver.function` or `.method`.
    scope_syntax: ScopeSyntax
    mutation_syntax: MutationSyntax
    comparison_syntax: ComparisonSyntax
    imports_module: str | None = None  # The module of the `imports` package that resolves names across files.
    # Rewrites valid code that the tree-sitter grammar rejects.
    preprocess_source: Callable[[SourceFile], SourceFile] = lambda source: source
    # Returns the value of a declaration that a binding names as its `symbol`, or None to use the declared value.
    evaluate_symbol: Callable[["ConstantEvaluator", Declaration], Value | None] = lambda evaluator, declaration: None
