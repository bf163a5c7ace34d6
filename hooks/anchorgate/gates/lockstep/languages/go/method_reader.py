"""Evaluates a Go method for one constant as its receiver, if the method has no loop and no unknown call."""

import json
import operator
import re
from collections import ChainMap
from collections.abc import Callable, Mapping, MutableMapping
from functools import lru_cache
from typing import Any, NamedTuple, Self

from tree_sitter import Node

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator, Definition
from anchorgate.gates.lockstep.evaluator.language_definition import Call
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.values import Collection, Constant, Value, get_member
from anchorgate.gates.lockstep.languages.common.literals import MAX_STRING_LENGTH
from anchorgate.gates.lockstep.languages.go.package_files import find_method

MAX_CALL_DEPTH = 4
INTEGER_TYPE_PATTERN = compile_lazily(r"u?int\d*")
VERB_PATTERN = compile_lazily(r"%[sqvd]")
STATEMENTS_PATH = "statement_list/*"
TEXT_TYPES = ("string", "[]byte", "bytes.Buffer", "strings.Builder")

Scalar = str | int
Result = Scalar | Collection
STRING_FUNCTIONS: Mapping[str, Callable[[str], str]] = {
    "string": str,
    "bytes.NewBufferString": str,
    "strings.ToLower": str.lower,
    "strings.ToUpper": str.upper,
    "strconv.Quote": json.dumps,
}
OPERATORS: Mapping[str, Callable[[Any, Any], Scalar]] = {
    "+": operator.add,
    "-": operator.sub,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class UnsupportedCodeError(Exception):
    """The method's result depends on code that `MethodReader` does not evaluate."""


def read_method_result(method: Definition, constant: Constant) -> Scalar | None:
    """Return the first result of `method` for the receiver `constant`, or None. A `[]byte` is returned as a string."""
    try:
        result = _call_method(method, _require_known(constant), 0)
    except UnsupportedCodeError:
        return None
    return None if isinstance(result, Collection) else result


class MethodReader(NamedTuple):
    """Evaluates the code of a method of `type_name`. A buffer is represented by its content."""

    evaluator: ConstantEvaluator
    type_name: str
    receiver: str
    variables: ChainMap[str, Result]
    depth: int

    def read_statement(self, node: Node) -> Result | None:
        """Apply the statement `node` to `variables`. Return the result if it ends the method."""
        if node.type == "return_statement" and not self._is_failure(node):
            return self.read(select_first(node, "0/0"))
        if node.type in ("block", "expression_case", "default_case"):
            results = map(self._enter_scope().read_statement, select_nodes(node, STATEMENTS_PATH))
            return next((result for result in results if result is not None), None)
        if node.type in ("if_statement", "expression_switch_statement"):
            return self._enter_scope()._read_branches(node)
        if node.type == "var_declaration":
            self._declare_variables(node)
        elif node.type in ("short_var_declaration", "assignment_statement"):
            self._assign_variables(node)
        else:
            self._write_to_buffer(node)
        return None

    def read(self, node: Node | None) -> Result:
        """Return the value of the expression `node`."""
        if node is None:
            raise UnsupportedCodeError
        evaluator = self.evaluator
        node = evaluator.unwrap(node)
        if node.type == "identifier" and evaluator.get_text(node) in self.variables:
            return self.variables[evaluator.get_text(node)]
        if node.type == "type_conversion_expression":
            return self.read(select_first(node, "operand"))
        if node.type == "unary_expression" and evaluator.get_text(node).startswith("!"):
            return not self.read(select_first(node, "operand"))
        if node.type == "binary_expression":
            return self._read_operation(node)
        if node.type == "slice_expression":
            return self._read_substring(node)
        if call := evaluator.match_call(node):
            return self._read_call(call)
        access = evaluator.match_access(node)
        if access and not access.is_dotted:
            return _require_known(self._read_entry(node))
        return _require_known(evaluator.evaluate(node))

    def _enter_scope(self) -> Self:
        return self._replace(variables=self.variables.new_child())

    def _read_branches(self, node: Node) -> Result | None:
        """Apply an `if` or a `switch`. A guard that only fails writes no value, so its condition is not evaluated."""
        last_statement = select_first(node, "consequence/statement_list/-1")
        if last_statement and self._is_failure(last_statement) and not select_first(node, "alternative"):
            return None
        if initializer := select_first(node, "initializer"):
            self.read_statement(initializer)
        if node.type == "if_statement":
            branch = select_first(node, "consequence" if self.read(select_first(node, "condition")) else "alternative")
        else:
            cases_by_value = _index_cases(self.evaluator, node)
            branch = cases_by_value.get(self._read_scalar(select_first(node, "value"))) or cases_by_value.get(None)
        return self.read_statement(branch) if branch else None

    def _is_failure(self, statement: Node) -> bool:
        """Return whether `statement` panics, or returns an error. `return data, err` may be a success."""
        results = select_nodes(statement, "expression_list/*") if statement.type == "return_statement" else []
        if len(results) == 2:
            return results[1].type not in ("nil", "true") and results[0].type != "identifier"
        return self.evaluator.get_text(statement).startswith("panic(")

    def _declare_variables(self, declaration: Node) -> None:
        name = select_first(declaration, "var_spec/name")
        type_name = self.evaluator.get_text(select_first(declaration, "var_spec/type") or declaration)
        initializer = select_first(declaration, "var_spec/value/0")
        if name is None or (initializer is None and type_name not in TEXT_TYPES):
            raise UnsupportedCodeError
        self.variables[self.evaluator.get_text(name)] = self.read(initializer) if initializer else ""

    def _assign_variables(self, statement: Node) -> None:
        """Apply `name = value`, `name := value` or `name, ok := table[key]`."""
        names = [self.evaluator.get_text(name) for name in select_nodes(statement, "left/*")]
        expression, *other_expressions = select_nodes(statement, "right/*")
        token = self.evaluator.get_operator(statement)
        # A copy of the receiver has its methods, which `fmt` and `json` would call.
        if other_expressions or self._is_receiver(expression) or self.receiver in names or token not in ("=", ":="):
            raise UnsupportedCodeError
        if len(names) == 1 or expression.type == "call_expression":  # A call that can be read returns no error.
            values = [self.read(expression)]
        elif (entry := self._read_entry(expression)) is None:
            values = ["", False]
        else:
            values = [_require_known(entry), True]
        for name, value in zip(names, values, strict=False):
            if token == ":=":
                self.variables[name] = value
            else:
                self._find_scope(name)[name] = value

    def _write_to_buffer(self, statement: Node) -> None:
        call = self.evaluator.match_call(select_first(statement, "call_expression"))
        if statement.type != "expression_statement" or not call or not call.receiver or call.name != "WriteString":
            raise UnsupportedCodeError
        name = self.evaluator.get_text(call.receiver)
        text = self._read_scalar(next(iter(call.arguments), None))
        self._find_scope(name)[name] = _apply_operator("+", self._read_scalar(call.receiver), text)

    def _find_scope(self, name: str) -> MutableMapping[str, Result]:
        for scope in self.variables.maps:
            if name in scope:
                return scope
        raise UnsupportedCodeError

    def _read_scalar(self, node: Node | None) -> Scalar:
        value = self.read(node)
        if isinstance(value, Collection):
            raise UnsupportedCodeError
        return value

    def _read_entry(self, subscript: Node) -> Value | None:
        table = self.read(select_first(subscript, "operand"))
        if not isinstance(table, Collection):
            raise UnsupportedCodeError
        return get_member(table, self._read_scalar(select_first(subscript, "index")))

    def _read_operation(self, node: Node) -> Scalar:
        token = self.evaluator.get_operator(node)
        left_node, right_node = select_first(node, "left"), select_first(node, "right")
        if left_node is not None and self._is_receiver(left_node) and select_first(node, "nil"):
            return token == "!="
        left = self._read_scalar(left_node)
        if token == "&&":
            return left and self._read_scalar(right_node)
        if token == "||":
            return left or self._read_scalar(right_node)
        return _apply_operator(token, left, self._read_scalar(right_node))

    def _read_substring(self, node: Node) -> str:
        """Evaluate `text[start:end]`, as the code that `stringer` generates has it."""
        text, start, end = (self._read_scalar(select_first(node, field)) for field in ("operand", "start", "end"))
        if not isinstance(text, str) or not isinstance(start, int) or not isinstance(end, int):
            raise UnsupportedCodeError
        return text.encode(errors="replace")[start:end].decode(errors="replace")

    def _read_call(self, call: Call) -> Result:
        if call.receiver is not None and self._is_receiver(call.receiver):
            method = find_method(self.evaluator, self.type_name, call.name)
            return _call_method(method, self.read(call.receiver), self.depth + 1)
        if call.receiver is not None and call.name in ("Bytes", "String"):
            return self._read_buffer(call.receiver)
        name = self.evaluator.get_call_keys(call)[0]
        if name == "fmt.Sprintf" and len(call.arguments) == 2:
            return self._read_format(*call.arguments)
        argument = self.read(next(iter(call.arguments), None))
        if isinstance(argument, Collection):
            if name != "len" or argument.later_addition or len(argument.entries) != len(argument.entries_by_key):
                raise UnsupportedCodeError
            return _count_items(argument)
        if name == "json.Marshal" and not self._is_receiver(call.arguments[0]):
            return json.dumps(argument)
        if isinstance(argument, str) and name in STRING_FUNCTIONS:
            return STRING_FUNCTIONS[name](argument)
        if isinstance(argument, int) and (name == self.type_name or INTEGER_TYPE_PATTERN.fullmatch(name)):
            return argument
        if name == "strconv.Itoa" or (name.startswith("strconv.Format") and self.read(call.arguments[-1]) == 10):
            return str(argument)
        raise UnsupportedCodeError

    def _read_buffer(self, name: Node) -> Result:
        declarations = self.evaluator.resolve(name)
        statement = select_first(declarations[0].name, "^/^") if declarations else None
        if statement is None or not re.search(r"Buffer|Builder", self.evaluator.get_text(statement)):
            raise UnsupportedCodeError
        return self.read(name)

    def _read_format(self, template_node: Node, argument: Node) -> str:
        """Evaluate `fmt.Sprintf` with one verb. Except for `%d`, it calls the receiver's `String`."""
        template = self.read(template_node)
        if not isinstance(template, str) or template.count("%") != 1 or not (verb := VERB_PATTERN.search(template)):
            raise UnsupportedCodeError
        value = self.read(argument)
        calls_string = verb[0] != "%d" and self._is_receiver(argument)
        if calls_string and (method := find_method(self.evaluator, self.type_name, "String")):
            value = _call_method(method, value, self.depth + 1)
        if isinstance(value, Collection) or (verb[0] != "%v" and isinstance(value, int) != (verb[0] == "%d")):
            raise UnsupportedCodeError
        return template.replace(verb[0], json.dumps(value) if verb[0] == "%q" else str(value))

    def _is_receiver(self, node: Node) -> bool:
        return self.evaluator.get_text(self.evaluator.unwrap(node)) == self.receiver


def _call_method(method: Definition | None, receiver_value: Result, depth: int) -> Result:
    if method is None or depth > MAX_CALL_DEPTH:
        raise UnsupportedCodeError
    owner, declaration = method
    receiver, body = select_first(declaration.value, "receiver/0/name"), select_first(declaration.value, "body")
    if receiver is None or body is None or body.has_error:
        raise UnsupportedCodeError
    type_name, receiver_name = owner.get_qualified_name(declaration.name)[0], owner.get_text(receiver)
    reader = MethodReader(owner, type_name, receiver_name, ChainMap({receiver_name: receiver_value}), depth)
    result = reader.read_statement(body)
    if result is None:
        raise UnsupportedCodeError
    return result


@lru_cache(maxsize=64)
def _index_cases(evaluator: ConstantEvaluator, switch: Node) -> dict[Scalar | None, Node]:
    """Return the clause for each constant in the cases of `switch`. The key of `default` is None."""
    cases_by_value: dict[Scalar | None, Node] = {}
    for clause in select_nodes(switch, "default_case"):
        cases_by_value[None] = clause
    for clause in select_nodes(switch, "expression_case"):
        for value in map(evaluator.evaluate, select_nodes(clause, "value/*")):
            scalar = _require_known(value)
            if isinstance(scalar, Collection):
                raise UnsupportedCodeError
            cases_by_value.setdefault(scalar, clause)
    return cases_by_value


def _count_items(table: Collection) -> int:
    """Return `len(table)`. An array whose elements state their indexes ends at the highest one."""
    if table.kind != "list":
        return len(table.entries)
    return max((index for index in table.entries_by_key if isinstance(index, int)), default=-1) + 1


def _apply_operator(token: str, left: Scalar, right: Scalar) -> Scalar:
    if token not in OPERATORS or type(left) is not type(right) or (token == "-" and isinstance(left, str)):
        raise UnsupportedCodeError
    result = OPERATORS[token](left, right)
    if len(str(result)) > MAX_STRING_LENGTH:
        raise UnsupportedCodeError
    return result


def _require_known(value: Value | None) -> Result:
    if isinstance(value, Collection):
        return value
    if isinstance(value, Constant) and isinstance(value.value, str | int):
        return value.value
    raise UnsupportedCodeError
