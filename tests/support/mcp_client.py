"""A synchronous wrapper of the SDK's client, connect_to_server to `anchorgate mcp` over stdio."""

import json
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from support.project import COMMAND


class Connection:
    def __init__(self, portal, client):
        self.portal = portal
        self.client = client

    def list_tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def call_tool(self, tool_name, **arguments):
        result = self.portal.call(self.client.call_tool, tool_name, arguments)
        content = result.structured_content
        assert json.loads(result.content[0].text) == content
        assert result.is_error == bool("error" in content or content.get("problems"))
        return content


@contextmanager
def connect_to_server(project, *options, cwd=".", **client_options):
    server = StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "mcp", *options], env=project.env, cwd=project.path / cwd
    )
    client = Client(server, read_timeout_seconds=120, **client_options)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Connection(portal, client)
