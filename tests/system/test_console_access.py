import concurrent.futures
import re
import ssl
import subprocess

import pymysql

from books import Books
from console import Client, Console
from harness import PASSWORD


def token_of(link):
    return re.search(r"token=(\w+)", link)[1]


def test_the_first_administrator_comes_by_a_link_and_invites_the_rest(reckon_on_each_database):
    reckon = reckon_on_each_database
    console = Console(reckon)
    nobody, first = console.anonymous(), {"token": token_of(console.setup_link), "name": "root", "password": PASSWORD}
    nobody.post("/api/session/setup", 403, **first | {"token": "0" * 64})
    assert "12 to" in nobody.post("/api/session/setup", 400, **first | {"password": "short"})["message"]
    nobody.post("/api/session/setup", 400, **first | {"name": "reckon"})
    admin = console.anonymous().begin("/api/session/setup", **first)
    assert re.search("HttpOnly; SameSite=Strict$", admin.set_cookie)
    nobody.post("/api/session/setup", 403, **first | {"name": "second"})
    assert Console(reckon, "worker", "--queues", "console").setup_link is None

    link = admin.post("/api/users", name="clerk", role="operator", tenants=["acme"])["path"]
    nobody.post("/api/session/sign-in", 401, name="clerk", password="")
    clerk = console.anonymous().begin("/api/session/setup", token=token_of(link), password=PASSWORD)
    nobody.post("/api/session/setup", 403, token=token_of(link), password="another long password")
    secret = clerk.post("/api/tokens", label="script")["secret"]
    script = console.with_token(secret)
    script.post("/api/tokens", 403, label="another")
    clerk.post("/api/tokens", 403, label="higher", role="reviewer")

    admin.post("/api/users/clerk", role="viewer")
    assert [client.get("/api/session")["user"]["role"] for client in (clerk, script)] == ["viewer", "viewer"]
    assert "cannot be limited" in admin.post("/api/users/clerk", 400, role="admin")["message"]
    assert "last admin" in admin.post("/api/users/root", 400, disabled=True)["message"]
    kept = repr(reckon.sql("SELECT * FROM console_user JOIN console_credential JOIN recon_audit"))
    assert "$argon2id$" in kept
    assert not any(text in kept for text in (PASSWORD, secret, clerk.headers["Cookie"].split("=")[1]))

    reckon("users", "change", "clerk", "--disable")
    for client in (clerk, script):
        client.get("/api/session", 401)
    nobody.post("/api/session/sign-in", 401, name="clerk", password=PASSWORD)
    link = reckon.json("users", "reset", "root")["link"]
    admin.get("/api/session", 401)
    admin.begin("/api/session/setup", token=token_of(link), password="another long password")
    actions = {entry["action"] for entry in admin.get("/api/audit")["items"]}
    assert actions >= {
        "add_user",
        "change_user",
        "make_link",
        "make_token",
        "set_password",
        "sign_in",
        "wrong_password",
    }


def test_sessions_and_tokens_end_and_guessing_is_throttled(reckon):
    console = Console(reckon)
    here = console.user("clerk", "operator")
    elsewhere, left = (console.anonymous().sign_in(" Clerk") for _ in range(2))
    left.post("/api/session/sign-out")
    left.get("/api/session", 401)
    here.post("/api/session/password", 400, current="not the password", password="another long password")
    here.post("/api/session/password", current=PASSWORD, password="另一个足够长的密码另一个足够长")
    elsewhere.get("/api/session", 401)

    made = here.post("/api/tokens", label="script")
    console.with_token(made["secret"]).get("/api/diffs")
    assert here.get("/api/tokens")["items"][0]["used_at"]
    console.user("other", "admin").post(f"/api/tokens/{made['token']['id']}/revoke", 404)
    here.post(f"/api/tokens/{made['token']['id']}/revoke")
    console.with_token(made["secret"]).get("/api/diffs", 401)
    reckon.sql("UPDATE console_credential SET expires_at = expires_at - INTERVAL 12 HOUR")
    here.get("/api/session", 401)

    def guess(n):
        # Without behind_tls_proxy, this header is not believed.
        body, headers = {"name": "other", "password": f"guess {n}"}, {"X-Forwarded-For": f"192.0.2.{n}"}
        return console.anonymous().send("POST", "/api/session/sign-in", body, headers).status

    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(guess, range(8))) == [401] * 5 + [429] * 3
    console.anonymous().post("/api/session/sign-in", 429, name="other", password=PASSWORD)
    reckon.sql("UPDATE console_throttle SET since = since - INTERVAL 16 MINUTE")
    console.anonymous().sign_in("other")


def test_behind_a_proxy_guesses_count_against_the_address_that_it_adds(reckon):
    reckon.configure({"console": {"behind_tls_proxy": True, "url": "https://reckon.example/"}})
    console = Console(reckon)
    assert console.setup_link.startswith("https://reckon.example/setup#")
    reckon.add_user("clerk", "viewer")
    for n, status in enumerate([401] * 5 + [429]):
        stranger = Client(console.url, **{"X-Forwarded-For": f"192.0.2.{n}, 192.0.2.99"})
        stranger.post("/api/session/sign-in", status, name="clerk", password="a guess")
    assert Client(console.url, **{"X-Forwarded-For": "192.0.2.1"}).sign_in("clerk").set_cookie.endswith("; Secure")


def test_the_pages_come_from_the_program_over_tls_under_a_strict_policy(reckon):
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=reckon -addext subjectAltName=IP:127.0.0.1"
    command = ["openssl", *request.split(), "-keyout", "key.pem", "-out", "cert.pem"]
    subprocess.run(command, cwd=reckon.folder, check=True, capture_output=True)
    console = Console(reckon, "up", "--tls-cert", "cert.pem", "--tls-key", "key.pem")
    reckon.add_user("clerk", "viewer")
    client = Client(console.url, ssl.create_default_context(cafile=reckon.folder / "cert.pem")).sign_in("clerk")
    assert client.set_cookie.endswith("; Secure")

    page = client.send("GET", "/diffs/7", headers={"Accept": "text/html"})
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert not re.search(r"unsafe|\*|http", policy)
    assets = re.findall(r'(?:src|href)="([^"]+)"', page.body.decode())
    assert any(asset.endswith(".js") for asset in assets)
    assert {client.send("GET", asset).status for asset in assets} == {200}
    assert client.send("GET", "/assets/../api/openapi.json").status == 404


def test_the_audit_chain_shows_every_kind_of_tampering(reckon_on_each_database):
    reckon, books = reckon_on_each_database, Books()
    for n in range(150):
        books.bill(f"lost{n}")
    reckon.load(books)
    slow = pymysql.connect(unix_socket=str(reckon.database.socket), user="root", database=reckon.name)
    with slow:
        # A transaction that commits after later entries have been chained, and one that never does.
        add = "INSERT INTO recon_audit (actor, action, reason) VALUES ('slow', 'note', '')"
        slow.cursor().execute(add)
        slow.rollback()
        slow.cursor().execute(add)
        reckon.run()
        early = reckon.json("audit", "verify")
        slow.commit()
    intact = reckon.json("audit", "verify", "--head", early["head"])
    assert intact["entries"] == early["entries"] + 1 == reckon.sql("SELECT COUNT(*) FROM recon_audit")[0][0] > 300

    def complaint(*statements, head=intact["head"]):
        for table in ("recon_audit", "recon_audit_link", "recon_audit_gap"):
            reckon.sql(f"CREATE TABLE kept_{table} SELECT * FROM {table}")
        for statement in statements:
            reckon.sql(statement)
        done = reckon("audit", "verify", "--head", head, status=3)
        for table in ("recon_audit", "recon_audit_link", "recon_audit_gap"):
            reckon.sql(f"DELETE FROM {table}")
            reckon.sql(f"INSERT INTO {table} SELECT * FROM kept_{table}")
            reckon.sql(f"DROP TABLE kept_{table}")
        return done.stderr

    assert "changed in entries" in complaint("UPDATE recon_audit SET actor = 'else' WHERE id = 50")
    assert "removed from entries" in complaint("DELETE FROM recon_audit WHERE id = 50")
    assert "links were removed" in complaint("DELETE FROM recon_audit_link WHERE position = 2")
    slipped_in = "INSERT INTO recon_audit (id, actor, action, reason) VALUES (-1, 'x', 'note', '')"
    assert "entry -1 was added outside the chain" in complaint(slipped_in)
    assert "cut short or rewritten" in complaint(
        "UPDATE recon_audit SET actor = 'else' WHERE id = 50",
        "DELETE FROM recon_audit_link",
        "DELETE FROM recon_audit_gap",
    )
    assert reckon.json("audit", "verify") == intact
