"""Converts tree-sitter nodes to compound commands: groups, conditionals, loops and function definitions."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from anchorgate.agent_hook.shell.parser.nodes import (
    Compound,
    Conditional,
    Function,
    Group,
    Loop,
    Script,
    Variable,
    Word,
)
from anchorgate.parsers.source.source_file import SourceFile

if TYPE_CHECKING:
    from tree_sitter import Node

COMPOUND_NODE_TYPES = {"subshell", "compound_statement", "function_definition", "if_statement", "case_statement"}
COMPOUND_NODE_TYPES |= {"for_statement", "c_style_for_statement", "while_statement"}
# `"$@"`, over which a `for` loop without `in` iterates.
POSITIONAL_PARAMETERS: Word = (Variable("@", is_quoted=True, expands_all_items=True),)


class CompoundParser:
    """The callbacks `parse_script` and `parse_words` parse the part of a node between two byte offsets."""

    def __init__(
        self,
        source: SourceFile,
        parse_script: Callable[["Node", int, int], Script],
        parse_words: Callable[["Node", int, int], tuple[Word, ...]],
    ) -> None:
        self._source = source
        self._parse_script = parse_script
        self._parse_words = parse_words

    def parse_compound(self, node: "Node") -> Compound:
        """Convert `node`, whose type is in `COMPOUND_NODE_TYPES`."""
        if node.type in ("subshell", "compound_statement"):
            return Group(self._parse_block(node), is_subshell=node.type == "subshell")
        if node.type == "if_statement":
            return self._parse_if(node)
        if node.type == "case_statement":
            return self._parse_case(node)
        children = node.children
        body = node.child_by_field_name("body") or children[-1]
        if node.type == "function_definition":
            name = self._source.get_text(node.child_by_field_name("name") or children[0])
            return Function(name, self._parse_script(node, body.start_byte, node.end_byte))
        if node.type == "while_statement":
            condition = self._parse_script(node, children[0].end_byte, body.start_byte)
            return Loop(condition + self._parse_block(body))
        return self._parse_for(node, body)

    def _parse_if(self, node: "Node") -> Conditional:
        branches = [self._parse_between(node, "then", "elif_clause", "else_clause", "fi")]
        else_branch: Script = []
        for clause in node.children:
            if clause.type == "elif_clause":
                branches.append(self._parse_between(clause, "elif", "then") + self._parse_between(clause, "then"))
            elif clause.type == "else_clause":
                else_branch = self._parse_between(clause, "else")
        return Conditional(self._parse_between(node, "if", "then"), (*branches, else_branch))

    def _parse_case(self, node: "Node") -> Conditional:
        subject = self._parse_between(node, "case", "in")
        items = [child for child in node.children if child.type == "case_item"]
        branches = [self._parse_between(item, ")", ";;", ";&", ";;&") for item in items]
        no_match_branch: Script = []
        return Conditional(subject, (*branches, no_match_branch))

    def _parse_for(self, node: "Node", body: "Node") -> Loop:
        values: tuple[Word, ...] = ()
        if value_nodes := node.children_by_field_name("value"):
            values = self._parse_words(node, value_nodes[0].start_byte, value_nodes[-1].end_byte)
        variable_node = node.child_by_field_name("variable")
        variable_name = variable_node and self._source.get_text(variable_node)
        return Loop(self._parse_block(body), variable_name, values or (POSITIONAL_PARAMETERS,))

    def _parse_block(self, node: "Node") -> Script:
        """Parse the statements between the first and last child of `node`, such as `{` and `}`."""
        children = node.children
        if not children:
            return []
        return self._parse_script(node, children[0].end_byte, children[-1].start_byte)

    def _parse_between(self, node: "Node", start_type: str, *end_types: str) -> Script:
        """Parse the statements of `node` after its `start_type` child, up to the next child in `end_types`."""
        start = next((child.end_byte for child in node.children if child.type == start_type), node.end_byte)
        ends = (child.start_byte for child in node.children if child.type in end_types and child.start_byte >= start)
        return self._parse_script(node, start, next(ends, node.end_byte))
