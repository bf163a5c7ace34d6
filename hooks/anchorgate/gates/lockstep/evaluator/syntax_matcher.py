"""Recognizes member accesses, calls and wrappers with the tables of a language definition."""

import re

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.language_definition import Call, LanguageDefinition, MemberAccess
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.parsers.source.source_file import SourceFile, filter_nodes_within, get_named_children

MAX_NAME_LENGTH = 200
MAX_ARGUMENT_DEPTH = 3  # The number of tree levels from a call down to an argument.


class SyntaxMatcher:
    def __init__(self, source: SourceFile, definition: LanguageDefinition) -> None:
        self.source = source
        self.definition = definition
        self.get_text = source.get_text

    def match_access(self, node: Node | None) -> MemberAccess | None:
        """Return the parts of `node` if it is a member access or a subscript."""
        if node is None:
            return None
        tables = ((self.definition.member_access_paths, True), (self.definition.subscript_paths, False))
        for table, is_dotted in tables:
            if node.type not in table:
                continue
            receiver_path, key_path = table[node.type]
            receiver, key = select_first(node, receiver_path), select_first(node, key_path)
            if receiver is not None and key is not None:
                return MemberAccess(receiver, key, is_dotted)
        return None

    def match_call(self, node: Node | None) -> Call | None:
        """Return the parts of `node` if it is a call."""
        if node is None or node.type not in self.definition.call_paths:
            return None
        callee_path, arguments_path = self.definition.call_paths[node.type]
        callee = select_first(node, callee_path)
        if callee is None:
            return None
        callee = self.unwrap(callee)
        arguments = select_nodes(node, arguments_path)
        access = self.match_access(callee)
        if access and access.is_dotted:
            return Call(node, access.receiver, self.get_simple_name(access.key), arguments)
        return Call(node, None, self.get_simple_name(callee), arguments)

    def find_call_with_argument(self, argument: Node) -> Call | None:
        """Return the call that has `argument` as a direct argument."""
        ancestor = argument
        for _ in range(MAX_ARGUMENT_DEPTH):
            ancestor = ancestor.parent or ancestor
            call = self.match_call(ancestor)
            if call is None:
                continue
            if argument in filter_nodes_within(call.arguments, argument):
                return call
            break
        return None

    def find_call_on_receiver(self, receiver: Node) -> Call | None:
        """Return the method call or the property access on `receiver`."""
        parent = receiver.parent
        access = self.match_access(parent)
        if parent is None or access is None or access.receiver != receiver or not access.is_dotted:
            return None
        for ancestor in (parent, self.find_outermost_wrapper(parent).parent):
            call = self.match_call(ancestor)
            if call and call.receiver == receiver:
                return call
        return Call(parent, receiver, self.get_simple_name(access.key), [])

    def get_call_keys(self, call: Call) -> tuple[str, ...]:
        """Return the keys under which a table may list `call`, the most specific first."""
        if call.receiver is None:
            return (call.name,)
        return (f"{self.get_simple_name(call.receiver)}.{call.name}", f".{call.name}")

    def get_simple_name(self, node: Node) -> str:
        """Return the text of `node` without qualifiers and type arguments: `Set` for `java.util.Set<String>`."""
        if node.end_byte - node.start_byte > MAX_NAME_LENGTH:
            return ""
        qualified_name = re.sub(r"(::)?<.*|[\s`]", "", self.get_text(node), flags=re.DOTALL)
        return re.split(r"[.:\\]", qualified_name)[-1]

    def get_operator(self, node: Node) -> str:
        """Return the operator that follows the first operand of `node`, or "" if there is none."""
        operands = get_named_children(node)
        start = node.end_byte
        if operands:
            start = operands[0].end_byte
        token = next((child for child in node.children if child.start_byte >= start and not child.is_extra), None)
        if token is None or (token.is_named and token not in operands[1:-1]):
            return ""
        return " ".join(self.get_text(token).split())

    def unwrap(self, node: Node) -> Node:
        """Return the innermost expression that has the same value as `node`."""
        while (wrapped := select_first(node, self.definition.wrapper_paths.get(node.type))) is not None:
            node = wrapped
        return node

    def find_outermost_wrapper(self, node: Node) -> Node:
        """Return the outermost expression that has the same value as `node`."""
        wrapper_paths = self.definition.wrapper_paths
        while (parent := node.parent) is not None and select_first(parent, wrapper_paths.get(parent.type)) == node:
            node = parent
        return node

    def find_return_expression(self, function: Node) -> Node | None:
        """Return the expression that `function` returns, or None if its body has other statements."""
        node = select_first(function, "body|function_body|-1")
        while node is not None and node.type in self.definition.function_body_types:
            children = get_named_children(node)
            has_statement_after_docstring = len(children) == 2 and self._has_docstring(node)
            if len(children) != 1 and not has_statement_after_docstring:
                return None
            node = children[-1]
        return node

    def _has_docstring(self, node: Node) -> bool:
        is_docstring_block = self.source.language.has_docstrings and node.type == "block"
        return is_docstring_block and select_first(node, "0/string") is not None

    def find_reference(self, name: Node) -> Node:
        """Return `receiver.name` if `name` is the key of a member access, otherwise `name` itself."""
        parent = name.parent or name
        for ancestor in (parent, parent.parent):
            access = self.match_access(ancestor)
            if ancestor is not None and access and access.is_dotted and access.key == name:
                return ancestor
        return name
