import re
import urllib.error
import urllib.request


def listening(reckon, *command):
    """Starts a worker on a free port, and returns it with its `url`."""
    worker = reckon.serve(*(command or ["worker"]), "--listen", "127.0.0.1:0")
    worker.url = re.search(r"listening on (https?://[\d.:]+)", worker.log.read_text())[1]
    return worker


def fetch(url, **options):
    try:
        with urllib.request.urlopen(url, timeout=120, **options) as answer:
            return answer.status, answer.read().decode()
    except urllib.error.HTTPError as refusal:
        return refusal.code, refusal.read().decode()


def test_a_worker_answers_on_a_port_of_its_own(reckon):
    worker = listening(reckon, "up")
    assert fetch(f"{worker.url}/healthz") == (200, "ok\n")
    assert fetch(f"{worker.url}/readyz") == (200, "mysql ok\ntemporal ok\n")
    assert fetch(f"{worker.url}/other")[0] == 404
    assert fetch(f"{worker.url}/healthz", data=b"")[0] == 405

    address = worker.url.removeprefix("http://")
    assert f"cannot listen on {address}: Address already in use" in reckon("up", "--listen", address, status=2).stderr
    assert "HOST:PORT" in reckon("worker", "--listen", "8080", status=2).stderr
    worker.terminate()
    assert worker.wait(timeout=120) == 0
