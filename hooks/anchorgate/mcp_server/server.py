"""The MCP server: lists the tools and dispatches calls to them."""

import json
import os
from functools import partial

import anyio
from mcp import MCPError, types
from mcp.server import Server

from anchorgate import __version__
from anchorgate.core.errors import CannotCheck
from anchorgate.github.client import JsonObject
from anchorgate.github.errors import serialize_error
from anchorgate.mcp_server import check_tools, github_tools
from anchorgate.mcp_server.stdio import run_on_stdio
from anchorgate.mcp_server.tool import Tool, ToolArguments
from anchorgate.mcp_server.workspace import Workspace

TOOLS_BY_NAME = {tool.name: tool for tool in (*check_tools.TOOLS, *github_tools.TOOLS)}
INSTRUCTIONS = (
    "This repository checks pull request descriptions and reviews against its templates. Call get_template before "
    "you write one, and fill in every part. Call preflight before you open a pull request. Post reviews with "
    "manage_pr_review."
)


def run_server(workspace: Workspace) -> None:
    """Serve the tools for `workspace` until standard input is closed."""
    server = Server(
        "anchorgate",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=_list_tools,
        on_call_tool=partial(_call_tool, workspace),
    )
    anyio.run(run_on_stdio, server)


async def _list_tools(context: object, params: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=list(map(_to_mcp_tool, TOOLS_BY_NAME.values())))


def _to_mcp_tool(tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=not tool.writes_to_github, open_world_hint=tool.writes_to_github)
    return types.Tool(name=tool.name, description=tool.description, input_schema=tool.input_schema, annotations=hints)


async def _call_tool(
    workspace: Workspace, context: object, params: types.CallToolRequestParams
) -> types.CallToolResult:
    if params.name not in TOOLS_BY_NAME:
        raise MCPError(
            types.INVALID_PARAMS, f"unknown tool {params.name!r}; expected one of: {', '.join(TOOLS_BY_NAME)}"
        )
    result = await anyio.to_thread.run_sync(_run_tool, TOOLS_BY_NAME[params.name], workspace, params.arguments or {})
    # Replace surrogates, which come from non-UTF-8 file names and would crash the SDK's writer.
    text = json.dumps(result, ensure_ascii=False).encode(errors="replace").decode()
    return types.CallToolResult(
        content=[types.TextContent(text=text)],
        structured_content=json.loads(text),
        is_error=bool(result.get("error") or result.get("problems")),
    )


def _run_tool(tool: Tool, workspace: Workspace, arguments: JsonObject) -> JsonObject:
    """Return the result of `tool` for `arguments`, or a serialized error."""
    try:
        return tool.handler(workspace, ToolArguments(tool, arguments))
    except CannotCheck as error:
        return serialize_error(error)
    except Exception as error:
        if os.environ.get("ANCHORGATE_DEBUG"):
            raise
        # The exception message is omitted, because it could contain a hidden anchor.
        message = f"internal error: {type(error).__name__}; set ANCHORGATE_DEBUG=1 for the traceback"
        return serialize_error(CannotCheck(message))
