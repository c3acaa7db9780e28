"""Serves a folder on loopback: ftp_server.py FOLDER PORT_FILE MODE [CERTIFICATE]."""

import logging
import sys
from pathlib import Path

from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler, TLS_DTPHandler, TLS_FTPHandler
from pyftpdlib.servers import FTPServer


def without(*commands):
    return {name: spec for name, spec in FTPHandler.proto_cmds.items() if name not in commands}


class NoResume(FTPHandler):
    proto_cmds = without("REST")


class Minimal(FTPHandler):
    proto_cmds = without("REST", "SIZE", "MDTM", "MLSD")


class PatientDataChannel(TLS_DTPHandler):
    """libcurl starts TLS on the data channel before it sends RETR, at which pyftpdlib would hang up."""

    def readable(self):
        return self._initialized and super().readable()


class ExplicitTls(TLS_FTPHandler):
    dtp_handler = PatientDataChannel
    tls_control_required = True
    tls_data_required = True


class ImplicitTls(ExplicitTls):
    def handle(self):
        self.secure_connection(self.ssl_context)

    def handle_ssl_established(self):
        super().handle()


folder, port_file, mode, *certificate = sys.argv[1:]
handlers = {"plain": FTPHandler, "no-resume": NoResume, "minimal": Minimal}
handler = {**handlers, "explicit": ExplicitTls, "implicit": ImplicitTls}[mode]
handler.authorizer = DummyAuthorizer()
handler.authorizer.add_user("merchant", "s3cret", folder)
handler.auth_failed_timeout = 0.01
if certificate:
    handler.certfile = certificate[0]
logging.basicConfig(level=logging.DEBUG)
server = FTPServer(("127.0.0.1", 0), handler)
Path(port_file).write_text(f"{server.address[1]}\n")
server.serve_forever()
