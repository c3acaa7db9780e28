"""Passes TCP on to a server on loopback, and breaks it where a test says so."""

import contextlib
import select
import socket
import threading

# The request is lost; or the server acts on it, and its reply is lost.
CUT_BEFORE, CUT_AFTER = "before", "after"


class Relay(contextlib.AbstractContextManager):
    """`inspect(connection, data)` sees what clients send.

    It returns None, a cut, or a function to call in place of passing on any further reply.
    """

    def __init__(self, port, inspect=lambda connection, data: None, host="127.0.0.1"):
        self.target, self.inspect = ("127.0.0.1", port), inspect
        self.listener = socket.create_server((host, 0))
        self.port = self.listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def __exit__(self, *error):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._relay, args=[self.listener.accept()[0]], daemon=True).start()

    def _relay(self, client):
        fate = None
        with contextlib.suppress(OSError), client, socket.create_connection(self.target) as server:
            waiting = select.poll()
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                waiting.register(end, select.POLLIN)
            while data := (source := client if waiting.poll()[0][0] == client.fileno() else server).recv(1 << 20):
                if source is client:
                    fate = fate or self.inspect(client, data)
                    if fate == CUT_BEFORE:
                        return
                    server.sendall(data)
                elif fate == CUT_AFTER:
                    return
                elif fate:
                    fate()
                else:
                    client.sendall(data)
