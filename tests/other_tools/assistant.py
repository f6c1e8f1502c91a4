"""Calls the tools of `orderlens mcp` with the package's own client."""

import json
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from commands import mcp_server


class Assistant:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return self.portal.call(self.client.list_tools).tools

    def call(self, tool, /, **arguments):
        """Returns whether the call failed, and the text of the answer."""
        result = self.portal.call(self.client.call_tool, tool, arguments)
        return result.is_error, result.content[0].text

    def ask(self, tool, /, **arguments):
        has_failed, text = self.call(tool, **arguments)
        assert not has_failed, text
        return json.loads(text)

    def refusal(self, tool, /, **arguments):
        has_failed, text = self.call(tool, **arguments)
        assert has_failed, text
        return text


@contextmanager
def _connected(server):
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):
        yield Assistant(portal, client)


def in_this_process(workspace, user=None):
    return _connected(mcp_server.server(workspace.home, user))


def through_the_command(workspace, *options):
    python, *arguments = workspace.command("mcp", *options)
    return _connected(StdioServerParameters(command=python, args=arguments))
