"""The stdio transport, which runs until standard input is closed and every pending request has a response.

By default the SDK drops pending requests at the end of input, so a review could be posted without a response.
"""

from typing import Any

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage


async def run_on_stdio(server: Server[Any]) -> None:
    input_sender, input_receiver = anyio.create_memory_object_stream[SessionMessage | Exception]()
    output_sender, output_receiver = anyio.create_memory_object_stream[SessionMessage]()
    completion_by_request_id: dict[str, anyio.Event] = {}

    def complete_request(request_id: object) -> None:
        if completion := completion_by_request_id.pop(str(request_id), None):
            completion.set()

    def track_request(message: object) -> None:
        match message:
            case types.JSONRPCRequest(id=request_id, method="tools/call" | "tools/list"):
                completion_by_request_id[str(request_id)] = anyio.Event()
            case types.JSONRPCNotification(method="notifications/cancelled", params={"requestId": request_id}):
                complete_request(request_id)

    async def forward_input() -> None:
        async with stdin, input_sender:
            async for item in stdin:
                if isinstance(item, SessionMessage):
                    track_request(item.message)
                await input_sender.send(item)
            for completion in list(completion_by_request_id.values()):
                await completion.wait()

    async def forward_output() -> None:
        async with stdout, output_receiver:
            async for item in output_receiver:
                await stdout.send(item)
                if isinstance(item.message, types.JSONRPCResponse | types.JSONRPCError):
                    complete_request(item.message.id)

    # `stdio_server` redirects the process's stdout to stderr, so only protocol messages reach the client.
    async with stdio_server() as (stdin, stdout), anyio.create_task_group() as task_group, output_sender:
        task_group.start_soon(forward_input)
        task_group.start_soon(forward_output)
        await server.run(input_receiver, output_sender, server.create_initialization_options())
