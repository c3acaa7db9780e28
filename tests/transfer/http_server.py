"""Serves a folder on loopback: http_server.py FOLDER PORT_FILE [CERTIFICATE].

The first segment of a path is a comma-separated list of habits that real servers have, as in
/no-head,no-range/bill.csv. Each request is logged to standard output.
"""

import base64
import contextlib
import email.utils
import http.server
import ssl
import sys
import threading
import time
import urllib.parse
from pathlib import Path

FOLDER = Path(sys.argv[1])
PAGE = b"\n<!DOCTYPE html><html><body>0123456789abcdef0123456789abcdef</body></html>"
CREDENTIALS = {
    "basic": ("Authorization", "Basic " + base64.b64encode(b"merchant:s3cret:@/").decode()),
    "bearer": ("Authorization", "Bearer s3cret"),
    "api-key": ("X-Api-Key", "s3cret"),
}
cut_paths = set()


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(OSError):  # Clients hang up on purpose.
            super().handle()

    def log_message(self, *_):
        pass

    def answer(self):
        url = urllib.parse.urlsplit(self.path)
        _, habits, name = urllib.parse.unquote(url.path).split("/", 2)
        self.habits = habits.split(",")
        query = dict(urllib.parse.parse_qsl(url.query))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        logged = [f"{key}={self.headers[key]}" for key in ("Range", "Authorization", "X-Api-Key") if self.headers[key]]
        print(self.command, name, *logged, flush=True)

        is_checksum = name.endswith((".md5", ".sha256"))
        if any(self.headers[key] != value for habit, (key, value) in CREDENTIALS.items() if habit in self.habits):
            self.send(401)
        elif "silent" in self.habits:
            threading.Event().wait()
        elif "echo" in self.habits:
            text = f"{self.command} {self.path}\n{self.headers}".encode() + body
            self.send(200, text, {"X-Client-Port": self.client_address[1]})
        elif "status" in self.habits:
            self.send(int(query["code"]), b"as asked")
        elif "redirect" in self.habits:
            self.send(302, b"moved", {"Location": query["to"] + name if "to" in query else self.path})
        elif "no-head" in self.habits and self.command == "HEAD":
            self.send(405)
        elif "checksum-503" in self.habits and is_checksum:
            self.send(503)
        elif "any-path" in self.habits:
            self.send_file(FOLDER / name.removesuffix(".md5").removesuffix(".sha256"))
        elif (FOLDER / name).is_file():
            self.send_file(FOLDER / name)
        elif "page" in self.habits:
            self.send(200, PAGE, {"Content-Type": "text/html"})
        elif "json" in self.habits:
            self.send(200, b'{"error": "no such file"}')
        else:
            self.send(403 if "403" in self.habits else 404)

    do_GET = do_HEAD = do_POST = do_PUT = answer

    def send_file(self, path):
        content = path.read_bytes()
        modified = time.time() if "generated" in self.habits else path.stat().st_mtime
        headers = {"Last-Modified": email.utils.formatdate(modified, usegmt=True)}
        if "etag" in self.habits:
            headers = {"ETag": f'"{path.stat().st_mtime_ns}"'}
        if "no-stamp" in self.habits:
            headers = {}
        if "called-html" in self.habits:
            headers["Content-Type"] = "text/html"
        if "short" in self.habits and self.command == "GET":
            content = content[:-1]
        status = 200
        if self.headers["Range"] and "no-range" not in self.habits and self.headers["If-Range"] in headers.values():
            start = 1 if "wrong-range" in self.habits else int(self.headers["Range"][len("bytes=") : -1])
            headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
            status, content = 206, content[start:]
        cut = "always-cut" in self.habits or ("cut-once" in self.habits and self.path not in cut_paths)
        if cut and self.command == "GET" and path.suffix == ".csv":
            cut_paths.add(self.path)
            self.send(status, content[: len(content) // 2], headers, length=len(content))
            self.close_connection = True
        else:
            self.send(status, content, headers)

    def send(self, status, body=b"", headers=None, length=None):
        self.send_response(status)
        for key, value in (headers or {}).items():
            self.send_header(key, value)
        if "chunked" in self.habits:
            self.send_header("Transfer-Encoding", "chunked")
            body = (b"%x\r\n%s\r\n" % (len(body), body) if body else b"") + b"0\r\n\r\n"
        else:
            self.send_header("Content-Length", length or len(body))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
if len(sys.argv) > 3:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(sys.argv[3])
    server.socket = context.wrap_socket(server.socket, server_side=True)
Path(sys.argv[2]).write_text(f"{server.server_port}\n")
server.serve_forever()
