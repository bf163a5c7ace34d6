"""The MCP server and its tools. Only `server` and `stdio` import the SDK."""
