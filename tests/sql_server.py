"""A stand-in for SQL Server on loopback. It goes as far as the login, which it refuses."""

import socket
import ssl
import struct
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread

REPLY, PRELOGIN = 4, 18
ENCRYPTION_ON, ENCRYPTION_NOT_SUPPORTED = 1, 2
REFUSAL = "Login failed for user 'Jörg'."


def packet(kind, content):
    return struct.pack(">BBHI", kind, 1, 8 + len(content), 0) + content


def refusal():
    error = struct.pack("<IBBH", 18456, 1, 14, len(REFUSAL)) + REFUSAL.encode("utf-16-le")
    error += bytes(6)
    done = struct.pack("<BHHQ", 0xFD, 2, 0, 0)
    return packet(REPLY, struct.pack("<BH", 0xAA, len(error)) + error + done)


class Login(BaseRequestHandler):
    def handle(self):
        context = self.server.context
        with suppress(OSError, struct.error):
            self.read_packet()
            offer = ENCRYPTION_ON if context else ENCRYPTION_NOT_SUPPORTED
            self.request.sendall(packet(REPLY, struct.pack(">BHHBB", 1, 6, 1, 0xFF, offer)))
            if context:
                self.log_in_encrypted(context)
            else:
                self.server.logins.append(self.read_packet())
                self.request.sendall(refusal())

    def log_in_encrypted(self, context):
        """The handshake travels inside packets, and the packets after it inside TLS."""
        incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        tls = context.wrap_bio(incoming, outgoing, server_side=True)
        while tls.version() is None:
            incoming.write(self.read_packet())
            with suppress(ssl.SSLWantReadError):
                tls.do_handshake()
            if outgoing.pending:
                self.request.sendall(packet(PRELOGIN, outgoing.read()))
        incoming.write(self.request.recv(65536))
        self.server.logins.append(tls.read(65536))
        tls.write(refusal())
        self.request.sendall(outgoing.read())

    def read_packet(self):
        _, _, size, _ = struct.unpack(">BBHI", self.request.recv(8, socket.MSG_WAITALL))
        return self.request.recv(size - 8, socket.MSG_WAITALL)


@contextmanager
def running(context):
    """Without a TLS context, it offers no encryption. `logins` has those that it was sent."""
    if context:
        # Inside packets, SQL Server speaks no later version.
        context.maximum_version = ssl.TLSVersion.TLSv1_2
    with ThreadingTCPServer(("127.0.0.1", 0), Login) as server:
        server.context, server.logins = context, []
        server.url = f"mssql://reader@127.0.0.1:{server.server_address[1]}/wms"
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
