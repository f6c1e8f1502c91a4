"""A real mail server and a stand-in webhook on loopback, which can be made to misbehave."""

import asyncio
import json
import socket
import ssl
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

PASSWORD = "mail-secret-7q"


def certified(folder):
    """A server's TLS context, and the file that makes a client trust it."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(folder / "authority.pem")
    return context, folder / "authority.pem"


class Mailbox:
    def __init__(self):
        self.received, self.refuses, self.answer = [], set(), "250 OK"
        self.shuts_down_at = None

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        if address == self.shuts_down_at:
            return "421 Shutting down"
        if address in self.refuses:
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, _server, _session, envelope):
        if self.answer is None:
            await asyncio.sleep(60)
        if self.answer.startswith("250"):
            message = message_from_bytes(envelope.content, policy=policy.default)
            self.received.append((envelope.rcpt_tos, message))
        return self.answer


@contextmanager
def mail_server(context, security="starttls"):
    def signs_in(_server, _session, _envelope, _mechanism, given):
        is_right = (given.login, given.password) == (b"orderlens", PASSWORD.encode())
        return AuthResult(success=is_right, handled=False)

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = {
        "starttls": {"tls_context": context, "require_starttls": True, "auth_required": True},
        "tls": {"ssl_context": context, "auth_require_tls": False},
        "none": {},
    }
    mailbox = Mailbox()
    server = Controller(mailbox, "127.0.0.1", port, authenticator=signs_in, **options[security])
    server.start()
    mailbox.settings = {"host": "127.0.0.1", "port": port, "security": security}
    mailbox.settings |= {"sender": "orderlens@example.com", "user": "orderlens"}
    try:
        yield mailbox
    finally:
        server.stop()


@contextmanager
def webhook(context=None):
    """With its `status` set to None, it hangs. Without an `answer`, it quotes its own path."""
    ended = Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if server.status is None:
                ended.wait()
                return
            if server.status < 300:
                server.received.append(json.loads(body))
            self.send_response(server.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write((server.answer or self.path).encode())

        def log_message(self, *_given):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.answer, server.received = 200, None, []
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        scheme = "https" if context else "http"
        server.address = f"{scheme}://127.0.0.1:{server.server_port}/hook-secret-7q"
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            ended.set()
            server.shutdown()
