"""ES modules and CommonJS. A module's name is the path of its file."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator, Definition
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.node_paths import has_token, select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.repository import Repository
from anchorgate.gates.lockstep.evaluator.values import get_string
from anchorgate.gates.lockstep.imports.node_modules import SpecifierResolver
from anchorgate.gates.lockstep.imports.resolver import MODULE_VALUE_NAME, ImportResolver, Module, Target
from anchorgate.gates.lockstep.languages.javascript.declarations import EXPORT_OBJECTS, IMPORT_TYPES
from anchorgate.parsers.source.source_file import get_field, is_identifier, iter_ancestors

WILDCARD = "*"
DEFAULT_EXPORT_NAME = "default"
DECLARED_NAMES_PATH = "declaration/variable_declarator/name|declaration/name"
DESTRUCTURED_VALUE_PATHS = {"object_pattern": "^/^/value", "pair_pattern": "^/^/^/value"}


class Resolver(ImportResolver):
    def __init__(self, repository: Repository) -> None:
        super().__init__(repository)
        self._specifiers = SpecifierResolver(self.files)

    def is_import(self, evaluator: ConstantEvaluator, declaration: Declaration) -> bool:
        if (declaration.name.parent or declaration.name).type in IMPORT_TYPES:
            return True
        if _get_imported_promise(evaluator, declaration):
            return True
        value = declaration.value or _get_destructured_value(declaration.name)
        if declaration.value is None and value is not None and is_identifier(value):
            return any(isinstance(target, Module) for target in self.resolve(evaluator, value))
        while access := evaluator.match_access(value):
            value = access.receiver
        return _get_required_specifier(evaluator, value) is not None

    def resolve_import(self, evaluator: ConstantEvaluator, declaration: Declaration) -> list[Target]:
        name = declaration.name
        clause = name.parent or name
        if declaration.value is not None:
            return self.resolve(evaluator, declaration.value)
        promise = _get_imported_promise(evaluator, declaration)
        if promise is not None and clause.type not in DESTRUCTURED_VALUE_PATHS:
            return self.resolve(evaluator, promise)
        if value := promise or _get_destructured_value(name):
            key = get_field(clause, "key") or name
            return self.find_path(self.resolve(evaluator, value), [evaluator.get_text(key)])
        specifiers = (get_field(ancestor, "source") for ancestor in iter_ancestors(name))
        modules = self._find_module(evaluator, next(filter(None, specifiers), None))
        if clause.type == "import_clause":
            return self.find_path(modules, [DEFAULT_EXPORT_NAME])
        if clause.type == "import_specifier":
            return self.find_path(modules, [evaluator.get_text(get_field(clause, "name") or name)])
        return modules

    def get_file_module(self, evaluator: ConstantEvaluator) -> Module:
        return Module(evaluator.source.path)

    def resolve_undeclared(self, evaluator: ConstantEvaluator, name: Node) -> list[Target]:
        return []

    def resolve(self, evaluator: ConstantEvaluator, node: Node) -> list[Target]:
        if specifier := _get_required_specifier(evaluator, node):
            return self._find_module(evaluator, specifier)
        targets = super().resolve(evaluator, node)
        # A type and a constant may share a name.
        is_type = node.type.endswith("type_identifier")
        return [target for target in targets if _is_type_alias(target) == is_type] or targets

    def search_module(self, module: Module, name: str) -> list[Target]:
        evaluator = self.repository.load_evaluator(module.name)
        if evaluator is None:
            return []
        exports = _index_exports(evaluator)
        if name in exports:
            targets = (target for node in exports[name] for target in self._resolve_export(evaluator, node))
            return list(dict.fromkeys(targets))
        if name == DEFAULT_EXPORT_NAME:  # The default import of a CommonJS module is its `module.exports`.
            return [module]
        if name == MODULE_VALUE_NAME:
            return []
        reexported_modules = [target for node in exports.get(WILDCARD, ()) for target in self.resolve(evaluator, node)]
        for specifier in select_nodes(evaluator.source.root, "export_statement/source"):
            if has_token(specifier.parent or specifier, WILDCARD):
                reexported_modules += self._find_module(evaluator, specifier)
        return self.find_path(reexported_modules, [name])

    def search_definition(self, definition: Definition, name: str) -> list[Target]:
        """The properties of `export default { … }` are resolved like exports."""
        evaluator, declaration = definition
        value = declaration.value and evaluator.unwrap(declaration.value)
        if value is None or value.type != "object" or declaration.name.type != DEFAULT_EXPORT_NAME:
            return super().search_definition(definition, name)
        nodes = [node for key, node in _iter_object_exports(evaluator, value) if key == name]
        return [target for node in nodes for target in self._resolve_export(evaluator, node)]

    def _resolve_export(self, evaluator: ConstantEvaluator, node: Node) -> list[Target]:
        """Return what `node`, an entry of `_index_exports`, exports."""
        parent = node.parent or node
        if parent.type == "namespace_export":
            return self._find_module(evaluator, select_first(parent, "^/source"))
        if specifier := select_first(node, "^/^/^/source"):
            return self.find_path(self._find_module(evaluator, specifier), [evaluator.get_text(node)])
        if declaration := evaluator.find_declaration(node):
            return self.follow_declarations(evaluator, [declaration])
        expression = evaluator.unwrap(node)
        if is_identifier(expression) or _get_required_specifier(evaluator, expression):
            return self.resolve(evaluator, expression)
        # `export default […]` declares no name, so the token before the value stands for one.
        name = node.prev_sibling or node
        declaration = evaluator.find_declaration(select_first(parent, "left/property|key") or name)
        return [Definition(evaluator, declaration or Declaration(name, evaluator.source.root, node))]

    def _find_module(self, evaluator: ConstantEvaluator, specifier: Node | None) -> list[Target]:
        text = get_string(evaluator.evaluate(specifier))
        if text is None or (path := self._specifiers.find_file(text, evaluator.source.path)) is None:
            return []
        return [Module(path)]


def _is_type_alias(target: Target) -> bool:
    if not isinstance(target, Definition):
        return False
    name = target.declaration.name
    return (name.parent or name).type == "type_alias_declaration"


def _get_destructured_value(name: Node) -> Node | None:
    """Return `value` if `name` is declared by `const { name } = value` or `const { key: name } = value`."""
    return select_first(name, DESTRUCTURED_VALUE_PATHS.get((name.parent or name).type))


def _get_imported_promise(evaluator: ConstantEvaluator, declaration: Declaration) -> Node | None:
    """Return `import(…)` if `declaration` is a parameter of the callback in `import(…).then(callback)`."""
    if declaration.value is not None or declaration.scope.type != "arrow_function":
        return None
    call = evaluator.find_call_with_argument(declaration.scope)
    if call is None or call.name != "then" or _get_required_specifier(evaluator, call.receiver) is None:
        return None
    return call.receiver


def _get_required_specifier(evaluator: ConstantEvaluator, node: Node | None) -> Node | None:
    """Return the argument if `node` is `require(specifier)` or `await import(specifier)`."""
    if node is not None and node.type == "await_expression":
        node = select_first(node, "0")
    call = evaluator.match_call(node and evaluator.unwrap(node))
    if call is None or call.receiver is not None or call.name not in ("require", "import"):
        return None
    return next(iter(call.arguments), None)


@lru_cache(maxsize=256)
def _index_exports(evaluator: ConstantEvaluator) -> dict[str, list[Node]]:
    """Return the declared name or the expression of each export. `WILDCARD` has objects whose members are exported."""
    exports = defaultdict(list)
    for name, node in (*_iter_es_exports(evaluator), *_iter_commonjs_exports(evaluator)):
        exports[name].append(node)
    return dict(exports)


def _iter_es_exports(evaluator: ConstantEvaluator) -> Iterator[tuple[str, Node]]:
    for statement in select_nodes(evaluator.source.root, "export_statement"):
        if has_token(statement, "default"):
            yield DEFAULT_EXPORT_NAME, select_first(statement, "declaration/name|-1") or statement
            continue
        if has_token(statement, "="):
            yield MODULE_VALUE_NAME, select_first(statement, "-1") or statement
        for name in select_nodes(statement, f"{DECLARED_NAMES_PATH}|namespace_export/0"):
            if name.parent is not None and (name.parent.type == "namespace_export" or evaluator.find_declaration(name)):
                yield evaluator.get_text(name), name
        for name in select_nodes(statement, "export_clause/export_specifier/name"):
            yield evaluator.get_text(select_first(name, "^/alias") or name), name


def _iter_commonjs_exports(evaluator: ConstantEvaluator) -> Iterator[tuple[str, Node]]:
    for occurrence in evaluator.source.find_occurrences("exports"):
        target = evaluator.find_reference(occurrence)
        if evaluator.get_text(target) not in EXPORT_OBJECTS:
            continue
        access = evaluator.match_access(target.parent)
        if access and (value := _get_assigned_value(target.parent)):
            yield str(evaluator.evaluate_key(access)), value
        elif value := _get_assigned_value(target):
            yield MODULE_VALUE_NAME, value
            yield from _iter_object_exports(evaluator, evaluator.unwrap(value))


def _iter_object_exports(evaluator: ConstantEvaluator, value: Node) -> Iterator[tuple[str, Node]]:
    """Yield the exports of `module.exports = value`."""
    if value.type != "object":
        yield WILDCARD, value
        return
    for member in select_nodes(value, "*"):
        if member.type == "spread_element":
            yield WILDCARD, select_first(member, "0") or member
        else:
            key = get_field(member, "key", "name") or member
            yield evaluator.get_text(key).strip("'\""), get_field(member, "value", "name") or member


def _get_assigned_value(target: Node | None) -> Node | None:
    assignment = target and target.parent
    if assignment is None or assignment.type != "assignment_expression" or get_field(assignment, "left") != target:
        return None
    return get_field(assignment, "right")
