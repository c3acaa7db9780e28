"""Stands in for the merchant's payment service, the channel's order query and a webhook."""

import contextlib
import json
import threading
import time
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

HANG_UP = object()


@dataclass
class Request:
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Merchant(contextlib.AbstractContextManager):
    """A hook gets the request. It may block, and may return a (status, body) or HANG_UP to answer with."""

    def __init__(self):
        self.trades = {}
        self.queries, self.calls, self.events = [], [], []
        self.effects = {}
        self.on_query = self.before_applying = self.after_applying = self.on_event = lambda request: None
        self.latency = 0
        self.server = _Server(("127.0.0.1", 0), _Handler)
        self.server.merchant = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()

    def __exit__(self, *error):
        self.server.shutdown()
        self.server.server_close()

    def settings(self, **more):
        query = "/trades?kind={kind}&merchant_ref={merchant_ref}"
        return {"url": f"{self.url}/repairs", "query_url": self.url + query} | more

    def learn(self, books):
        """The channel will bear out its own bills."""
        for row in books.billed:
            self.trades[row.kind, row.merchant_ref] = {
                "status": row.status,
                "amount_minor": row.fen,
                "currency": row.currency,
                "merchant_ref": row.merchant_ref,
                "channel_ref": row.channel_ref,
            }

    @property
    def applied(self):
        return sorted((effect["action"], effect["merchant_ref"]) for effect in self.effects.values())

    def query(self, parameters):
        self.queries.append(parameters)
        trade = self.trades.get((parameters["kind"], parameters["merchant_ref"]))
        return self.on_query(parameters) or ((200, json.dumps(trade)) if trade else (404, ""))

    def repair(self, request):
        self.calls.append(request)
        if answer := self.before_applying(request):
            return answer
        self.effects.setdefault(request.headers["Idempotency-Key"], request.json)
        return self.after_applying(request) or (200, "")

    def event(self, request):
        if answer := self.on_event(request):
            return answer
        self.events.append(request)
        return 204, ""


@contextlib.contextmanager
def serving_folder(folder, host="127.0.0.1"):
    """Yields the port of a plain web server."""

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=folder)

        def log_message(self, *arguments):
            pass

    with _Server((host, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        yield server.server_port
        server.shutdown()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Workers are killed in the middle of their calls."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        parameters = parse_qs(urlsplit(self.path).query, keep_blank_values=True)
        self.answer(self.server.merchant.query({name: values[0] for name, values in parameters.items()}))

    def do_POST(self):
        request = Request(self.headers, self.rfile.read(int(self.headers["Content-Length"])))
        merchant = self.server.merchant
        self.answer(merchant.repair(request) if self.path == "/repairs" else merchant.event(request))

    def answer(self, answer):
        time.sleep(self.server.merchant.latency)
        if answer is HANG_UP:
            self.close_connection = True
            return
        status, body = answer[0], answer[1].encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
