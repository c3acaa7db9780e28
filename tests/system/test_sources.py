import contextlib
import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from books import DAYS, troubled_books
from sshd import Sshd

TOKEN = "a-very-secret-token"


class Bills(SimpleHTTPRequestHandler):
    def send_head(self):
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self.send_error(401)
        if self.server.failures:
            return self.send_error(self.server.failures.pop())
        return super().send_head()


@contextlib.contextmanager
def http_server(folder, failures=()):
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Bills, directory=folder)) as server:
        server.failures = list(failures)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_bill_comes_over_http_through_an_outage_and_no_secret_is_stored(reckon):
    books = troubled_books()
    reckon.load(books)
    with http_server(reckon.folder / "bills", failures=[503, 503]) as url:
        reckon.configure(source=url + "/{date}.csv?key=query-secret", fetch={"token_env": "BILL_TOKEN"})
        assert "BILL_TOKEN is not set" in reckon.run(status=2).stderr
        reckon.environment["BILL_TOKEN"] = "wrong"
        assert "401" in reckon.run(status=4).stderr
        reckon.environment["BILL_TOKEN"] = TOKEN
        reckon.run()

    assert reckon.open_findings() == books.expected
    assert reckon.status()["files"][0]["checked"] == "MD5"
    history = reckon.temporal_cli("workflow", "show", "--workflow-id", f"recon/wechat/{DAYS[0]}", "--output", "json")
    for secret in (TOKEN, "query-secret"):
        assert secret not in history + str(reckon.status())


def test_a_changed_host_key_stops_the_run_until_the_configuration_follows(reckon):
    books = troubled_books()
    reckon.import_flows(books)
    with Sshd() as server:
        books.write_bills(server.files)

        def configure():
            fetch = {"key_file": server.key_file, "host_key": server.host_key}
            reckon.configure(source=server.url + "/{date}.csv", fetch=fetch)

        configure()
        server.start_with_new_host_key()
        assert "host key" in reckon.run(status=4).stderr
        failed = reckon.status()
        assert [(s["stage"], s["state"], s["attempts"]) for s in failed["stages"]] == [("probe", "FAILED", 1)]
        assert (failed["files"], failed["totals"]) == ([], [])

        configure()
        reckon.run()
    assert reckon.open_findings() == books.expected
