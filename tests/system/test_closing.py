import contextlib
import hashlib
import json
import random
import shutil
import struct
import subprocess
import tomllib
import zipfile

import pytest

from books import DAY, DAYS, Books, troubled_books
from console import Console
from harness import Reckon, eventually
from money_trail import MONDAY, Trail

RULES = [{"name": "same amount", "within": "2d"}, {"name": "fees", "action": "set_aside", "kind": ["FEE"]}]


def close(reckon, day=0, *options, status=0):
    done = reckon("close", "--channel", "wechat", "--date", DAYS[day], "--output", "json", *options, status=status)
    return done.stderr if status else json.loads(done.stdout)


def reopen(reckon, reason="a new statement", status=0):
    return reckon("reopen", "--channel", "wechat", "--date", DAYS[0], "--reason", reason, "--by", "lead", status=status)


def states(reckon):
    return [row["state"] for row in reckon.json("closes", "--date", DAYS[0])]


def ignore_p0(reckon):
    for difference in reckon.diffs("--open", "--risk", "P0"):
        reckon("resolve", difference["id"], "--action", "ignore", "--reason", "written off", "--by", "reviewer")
        # Together they are more than one person may write off in a day.
        reckon.sql("UPDATE recon_write_off SET at = at - INTERVAL 1 DAY")


def openssl(*arguments):
    return subprocess.run(["openssl", *arguments], capture_output=True, check=True).stdout


class Proof:
    """The bundle of a day with every kind of difference, and a verifier who has nothing else."""

    def __init__(self, reckon, verifier):
        self.key, self.verifier = reckon.folder / "key.pem", verifier
        openssl("genpkey", "-algorithm", "ed25519", "-out", self.key)
        reckon.configure(top={"close": {"signing_key_file": self.key}}, rules=RULES)
        reckon.load(troubled_books(days=3, clean=20))
        for day in range(3):
            reckon.run(day)
        ignore_p0(reckon)
        self.closed = [close(reckon, day, "--by", "controller") for day in range(3)]
        self.stored = [reckon.status(day) for day in range(3)]
        self.zips = [reckon.folder / closed["bundle"] for closed in self.closed]
        self.zip, self.signer = self.zips[1], self.closed[1]["signer"]
        self.folder = verifier.folder / "bundle"
        (verifier.folder / "reckon.toml").unlink()

    def verify(self, *options, bundle=None, status=0):
        options = options or ("--signer", self.signer)
        return self.verifier("verify", bundle or self.folder, "--output", "json", *options, status=status)

    @contextlib.contextmanager
    def unpacked(self):
        shutil.unpack_archive(self.zip, self.folder)
        try:
            yield self.folder
        finally:
            shutil.rmtree(self.folder)

    def sign_again(self, key=None, **changes):
        key = key or self.key
        (self.folder / "signer.pem").write_bytes(openssl("pkey", "-in", key, "-pubout"))
        path = self.folder / "manifest.json"
        manifest = json.loads(path.read_text()) | changes
        for part in manifest["parts"]:
            content = (self.folder / part["name"]).read_bytes()
            part |= {"size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
        path.write_text(json.dumps(manifest))
        openssl("pkeyutl", "-sign", "-rawin", "-inkey", key, "-in", path, "-out", self.folder / "manifest.sig")


@pytest.fixture(scope="module")
def proof(tmp_path_factory, mariadb, temporal):
    with Reckon(tmp_path_factory.mktemp("closer"), mariadb, temporal) as reckon:
        yield Proof(reckon, Reckon(tmp_path_factory.mktemp("verifier")))


def test_verify_needs_no_server_and_finds_what_the_runs_stored(proof):
    for bundle, stored in zip(proof.zips, proof.stored, strict=True):
        verified = json.loads(proof.verify("--signer", proof.signer, bundle=bundle).stdout)
        assert verified["totals"] == [row for row in stored["totals"] if row["outcome"] != "READ"]
        assert verified["open_differences"] == stored["open_differences"] > 0
        assert verified["void_differences"] == 0
        assert (verified["closed_by"], verified["signer_trusted"]) == ("controller", True)
    assert list(proof.verifier.folder.iterdir()) == []


def test_the_bundle_holds_the_evidence_and_openssl_can_check_it(proof):
    with proof.unpacked() as folder:
        (statement,), (records,) = (folder / "statement").iterdir(), (folder / "records").iterdir()
        assert statement.read_bytes() == (proof.key.parent / "bills" / f"{DAYS[1]}.csv").read_bytes()
        assert records.read_bytes() == (proof.key.parent / "flows.csv").read_bytes()
        decisions = [json.loads(line) for line in (folder / "decisions.jsonl").read_text().splitlines()]
        (lost,) = [d for d in decisions if d["merchant_ref"] == "lost-1"]
        assert (lost["history"][-1]["actor"], lost["history"][-1]["reason"]) == ("reviewer", "ignore: written off")
        assert "source" not in (folder / "settings.toml").read_text()
        assert tomllib.loads((folder / "settings.toml").read_text())["rules"] == RULES
        signed = ["-in", folder / "manifest.json", "-sigfile", folder / "manifest.sig"]
        openssl("pkeyutl", "-verify", "-rawin", "-pubin", "-inkey", folder / "signer.pem", *signed)
        assert (
            hashlib.sha256(openssl("pkey", "-in", proof.key, "-pubout", "-outform", "DER")).hexdigest() == proof.signer
        )
        again = shutil.make_archive(str(proof.key.parent / "again"), "gztar", folder.parent, folder.name)
        proof.verify(bundle=again)


def test_any_changed_byte_fails_and_names_its_part(proof):
    chance = random.Random(1)
    with proof.unpacked() as folder:
        parts = sorted(path for path in folder.rglob("*") if path.is_file())
        assert len(parts) == 13
        for path in parts:
            content = path.read_bytes()
            for at in (0, len(content) - 1, *chance.sample(range(len(content)), 8)):
                path.write_bytes(content[:at] + bytes([content[at] ^ 1 << chance.randrange(8)]) + content[at + 1 :])
                assert str(path.relative_to(folder)) in proof.verify(status=3).stderr, f"byte {at}"
            path.unlink()
            assert f"{path.relative_to(folder)} is missing" in proof.verify(status=3).stderr
            path.write_bytes(content)
        proof.verify()
        (folder / "note.txt").write_text("all is well")
        assert "note.txt has been added" in proof.verify(status=3).stderr


def test_damage_to_the_zip_names_its_part(proof):
    content, damaged = proof.zip.read_bytes(), proof.zip.with_name("damaged.zip")
    for member in zipfile.ZipFile(proof.zip).infolist():
        start = member.header_offset + 30 + sum(struct.unpack_from("<HH", content, member.header_offset + 26))
        at = start + member.compress_size // 2
        damaged.write_bytes(content[:at] + bytes([content[at] ^ 0xFF]) + content[at + 1 :])
        assert member.filename in proof.verify(bundle=damaged, status=3).stderr
    damaged.write_bytes(content[:-30])
    assert "cut short" in proof.verify(bundle=damaged, status=3).stderr


def test_only_a_named_key_is_trusted(proof):
    other = proof.key.with_name("other.pem")
    openssl("genpkey", "-algorithm", "ed25519", "-out", other)
    with proof.unpacked():
        proof.sign_again(other, closed_by="somebody else")
        assert "which --signer does not name" in proof.verify("--signer", proof.signer, status=3).stderr
        proof.verify("--signer", "", status=2)
        assert "which --signer does not name" in proof.verifier("verify", proof.folder, status=3).stderr
        proof.verify("--signer", proof.signer, "--any-signer", status=2)
        unchecked = json.loads(proof.verify("--any-signer").stdout)
        assert unchecked["signer_trusted"] is False
        assert unchecked["result"].endswith("who signed was not checked")
        (proof.folder / "outcomes.json").write_text("[]")
        assert "outcomes.json has been changed" in proof.verify("--any-signer", status=3).stderr
        proof.sign_again(format_version=5)
        assert "manifest.json: the format version is 5" in proof.verify(status=3).stderr


def test_a_deployment_trusts_its_own_key_and_makes_none(proof, standalone):
    assert "not this deployment's" in standalone("verify", proof.zip, status=3).stderr
    assert [path.name for path in standalone.folder.iterdir()] == ["reckon.toml"]
    standalone.configure(top={"close": {"signing_key_file": "lost.pem"}})
    assert "cannot read the signing key" in standalone("verify", proof.zip, status=3).stderr
    assert standalone.json("verify", proof.zip, "--signer", proof.signer)["trusted_by"] == "--signer"
    standalone.configure(top={"close": {"signing_key_file": proof.key}})
    assert standalone.json("verify", proof.zip)["trusted_by"].endswith("reckon.toml")
    assert [path.name for path in standalone.folder.iterdir()] == ["reckon.toml"]

    with proof.unpacked() as folder:
        shutil.copy(standalone.folder / "reckon.toml", folder)
        parts = json.loads((folder / "manifest.json").read_text())["parts"]
        proof.sign_again(parts=[*parts, {"name": "reckon.toml"}])
        refused = standalone("verify", folder, "--config", folder / "reckon.toml", status=3)
        assert "which --signer does not name" in refused.stderr


def read_otherwise(folder):
    """Makes the statement give other records than it did, as a later parser might."""
    (statement,) = (folder / "statement").iterdir()
    statement.write_text(statement.read_text().replace("`OK25,", "`OK25x,"))


def test_a_statement_that_another_parser_read_is_matched_on_its_listed_records(proof):
    with proof.unpacked() as folder:
        whole = json.loads(proof.verify().stdout)
        proof.sign_again(parser_version=0)
        assert json.loads(proof.verify().stdout) == whole
        read_otherwise(folder)
        proof.sign_again()
        verified = json.loads(proof.verify().stdout)
        assert (verified["statement_parsed"], verified["matched_again"]) == (False, True)
        assert verified["totals"] == whole["totals"]
        assert "could not be recomputed, because it was read by version 0 of the wechat_trade" in verified["result"]
        (folder / "statement.jsonl").write_text(without('"OK25"')((folder / "statement.jsonl").read_text()))
        proof.sign_again()
        assert "but matching gives" in proof.verify(status=3).stderr


def test_without_listed_records_the_result_says_what_was_not_recomputed(proof):
    with proof.unpacked() as folder:
        (folder / "statement.jsonl").unlink()
        parts = [
            p for p in json.loads((folder / "manifest.json").read_text())["parts"] if p["name"] != "statement.jsonl"
        ]
        proof.sign_again(parts=parts)
        assert "statement.jsonl is missing" in proof.verify(status=3).stderr
        proof.sign_again(format_version=1)
        assert json.loads(proof.verify().stdout)["statement_parsed"] is True
        read_otherwise(folder)
        proof.sign_again()
        assert "makes a match that is not listed" in proof.verify(status=3).stderr

        proof.sign_again(parser_version=0)
        verified = json.loads(proof.verify().stdout)
        assert (verified["statement_parsed"], verified["matched_again"]) == (False, False)
        assert "the matching could not be recomputed" in verified["result"]
        assert "accounted for" not in verified["result"]
        (folder / "internal.jsonl").write_text(without('"OK25"')((folder / "internal.jsonl").read_text()))
        proof.sign_again()
        assert "the internal side's records and their outcomes differ" in proof.verify(status=3).stderr


def without(word):
    return lambda text: "".join(line for line in text.splitlines(keepends=True) if word not in line)


@pytest.mark.parametrize(
    ("part", "change", "complaint"),
    [
        ("internal.jsonl", without('"OK25"'), "outcomes.json: the internal side's records and their outcomes differ"),
        ("internal.jsonl", lambda text: text.replace('"OK25"', '"OK25x"'), "makes a match that is not listed"),
        ("internal.jsonl", lambda text: text + "{}\n", "internal.jsonl: line"),
        ("statement.jsonl", without('"OK25"'), "statement.jsonl: these are not the records that the statement holds"),
        ("neighbours.jsonl", without("late-1-match"), "but matching gives"),
        ("decisions.jsonl", without('"lost-1"'), "finds the CHANNEL_ONLY of lost-1, which is neither open nor decided"),
        ("decisions.jsonl", lambda text: text.replace("IGNORED", "WAIT_MANUAL_REVIEW"), "is an open P0"),
        ("settings.toml", lambda text: text + 'source = "x"\n', "source is not a known setting"),
        ("settings.toml", lambda text: "a." * 200_000 + "a = 1\n" + text, "nested at most 32 deep"),
    ],
)
def test_a_good_signature_does_not_cover_results_that_the_records_contradict(proof, part, change, complaint):
    with proof.unpacked() as folder:
        (folder / part).write_text(change((folder / part).read_text()))
        proof.sign_again()
        assert complaint in proof.verify("--signer", proof.signer, status=3).stderr


def test_verify_says_how_many_differences_are_void(reckon):
    books = Books(clean=3)
    record = books.both("one-fen")[1]
    reckon.load(books)
    reckon.run()
    record.fen += 1
    wrong = reckon.import_flows(books)["import_id"]
    reckon("imports", "undo", wrong, "--reason", "the wrong file")
    closed = reckon.json("close", "--channel", "wechat", "--date", DAYS[0])
    verified = reckon.json("verify", closed["bundle"])
    assert [verified[key] for key in ("differences", "void_differences", "open_differences")] == [1, 1, 0]


def test_what_keeps_a_day_open(reckon):
    books = Books(clean=5)
    books.bill("lost")
    books.both("one-fen")[1].fen += 1
    assert "it has not been run" in close(reckon, status=3)
    reckon.load(books, covers=False)
    reckon.run()
    assert "your records are not declared complete" in close(reckon, status=3)
    reckon.import_flows(books)
    assert f"a P0 difference is open: id {reckon.diff('lost')['id']}" in close(reckon, status=3)
    ignore_p0(reckon)
    reckon.configure(cutoff_window="13h")
    assert "matching it again gives other results" in close(reckon, status=3)
    reckon.configure()
    close(reckon, 0, "--bundle", "flows.csv", status=2)
    assert states(reckon) == []
    close(reckon, 0, "--by", "controller")
    assert "was closed by controller" in close(reckon, status=3)
    assert (reckon.folder / "data/files/signing-key.pem").stat().st_mode & 0o077 == 0


def test_more_than_the_limit_stays_open_only_if_a_second_person_accepts_those_differences(reckon_on_each_database):
    reckon, books = reckon_on_each_database, Books(clean=5)
    ours = {name: books.both(name, 20_000)[1] for name in ("first", "second", "third", "fourth")}
    for name in ("first", "second", "third"):
        ours[name].fen += 6000
    reckon.load(books)
    reckon.run()
    for name in ("clerk", "checker"):
        reckon.add_user(name, "reviewer")

    def ask():
        refused = reckon.signed_in("clerk", "close", "--channel", "wechat", "--date", DAYS[0], status=3)
        (request,) = reckon.json("approvals")
        assert f"approved request {request['id']}" in refused.stderr
        return request

    def approve(request, name="checker", status=0):
        reckon.signed_in(name, "approvals", "approve", request["id"], "--digest", request["digest"], status=status)

    def misbook(name):
        ours[name].fen += 1
        reckon.import_flows(books)

    assert "3 open differences of 180.00 CNY, which is over the write-off limit" in close(reckon, status=3)
    assert reckon.json("approvals") == []
    request = ask()
    assert ask() == request
    approve(request, "clerk", status=2)
    misbook("first")
    approve(request, status=3)
    approve(ask())
    misbook("fourth")
    assert "no second person has accepted" in close(reckon, status=3)
    approve(ask())
    assert states(reckon) == []

    reckon("resolve", reckon.diff("third")["id"], "--action", "fixed", "--reason", "corrected by hand")
    closed = close(reckon)
    assert [closed["accepted_by"], reckon.json("closes")[0]["accepted_by"]] == ["checker"] * 2
    assert reckon.json("verify", closed["bundle"])["result"] == (
        "every row and minor unit is accounted for; closed with 3 open differences of 120.02 CNY,"
        " over the write-off limit, which checker accepted at the request of clerk"
    )


def test_verify_holds_the_open_differences_against_the_limit_and_the_acceptance(proof):
    acceptance = {"request": 1, "digest": "", "reason": "", "requested_by": "a", "approved_by": "b", "approved_at": ""}
    with proof.unpacked() as folder:
        proof.sign_again(write_off_limit_minor={"CNY": 1})
        assert "over the write-off limit, and nobody accepted that" in proof.verify(status=3).stderr
        parts = [*json.loads((folder / "manifest.json").read_text())["parts"], {"name": "accepted.jsonl"}]
        decisions = (folder / "decisions.jsonl").read_text()
        (folder / "accepted.jsonl").write_text(decisions)
        proof.sign_again(parts=parts, acceptance=acceptance)
        assert json.loads(proof.verify().stdout)["accepted_by"] == "b"
        proof.sign_again(acceptance=acceptance | {"approved_by": "a"})
        assert "accepted by the person who asked" in proof.verify(status=3).stderr
        (folder / "accepted.jsonl").write_text(without('"one-fen-1"')(decisions))
        proof.sign_again(acceptance=acceptance)
        assert "of one-fen-1 is open, and not among those that were accepted" in proof.verify(status=3).stderr


def test_a_payout_must_have_reached_the_bank_and_the_fees_are_checked_again(reckon):
    trail, day = Trail(reckon), ["--channel", "adyen", "--date", MONDAY]
    trail.payment(0, "M1", 10000)
    trail.payment(0, "M2", 5000, method="ideal", overcharged=7)
    trail.run(0)
    assert "the bank has not confirmed payout 1 of 146.64 EUR" in reckon("close", *day, status=3).stderr
    trail.arrives(0, 1)
    trail.write_bank(0, 1)
    trail.settle()
    bundle = reckon.folder / reckon.json("close", *day)["bundle"]
    verified = reckon.json("verify", bundle)
    assert trail.findings() == [("FEE_MISMATCH", "PM2", 7)] and verified["open_differences"] == 1
    assert json.loads(zipfile.ZipFile(bundle).read("payouts.jsonl"))["state"] == "RECEIVED"


def test_a_closed_day_takes_no_new_statement_and_shows_new_evidence(reckon_on_each_database):
    reckon, books = reckon_on_each_database, Books(days=2, clean=5)
    books.book("midnight", at=DAY - 1)
    books.bill("midnight", at=DAY + 1)
    books.both("one-fen")[1].fen += 1
    reckon.load(books)
    reckon.run()
    reopen(reckon, status=3)
    first = close(reckon)

    reckon.run()
    reckon.run(1)
    reckon("resolve", reckon.diff("one-fen")["id"], "--action", "ignore", "--reason", "rounding")
    assert (reckon.status()["suspended"], states(reckon)) == (0, ["CLOSED"])

    books.book("late")
    reckon.import_flows(books)
    assert (reckon.open_findings(), states(reckon)) == ([("INTERNAL_ONLY", "PAYMENT", "late")], ["CHANGED"])
    books.bill("late")
    books.write_bills(reckon.folder / "bills")
    assert "`reckon reopen` it first" in reckon.run(status=3).stderr
    assert len(reckon.open_findings()) == 1

    reopen(reckon, " ", status=2)
    reopen(reckon)
    reckon.run()
    second = close(reckon)
    assert (second["close_no"], second["batch_no"][-3:], second["signer"]) == (2, "002", first["signer"])
    assert states(reckon) == ["REOPENED", "CLOSED"]
    audit = reckon.sql("SELECT action, actor, reason FROM recon_audit WHERE action LIKE '%\\_day' ORDER BY id")
    assert [row[0] for row in audit] == ["close_day", "reopen_day", "close_day"]
    assert audit[1][1:] == (b"lead", f"{DAYS[0]} close 1: a new statement".encode())

    reckon("closes", "bundle", "--channel", "wechat", "--date", DAYS[0], "--number", 1, "--bundle", "old.zip")
    assert hashlib.sha256((reckon.folder / "old.zip").read_bytes()).hexdigest() == first["bundle_sha256"]
    assert "SUSPENDED" in reckon("verify", "old.zip").stdout
    assert "SUSPENDED" not in reckon("verify", second["bundle"]).stdout


def test_of_two_people_closing_at_once_one_does(reckon):
    reckon.load(Books(clean=5))
    reckon.run()
    with reckon.holding("INSERT ON recon_close", "TRUE") as waiting:
        closers = [reckon.start("close", "--channel", "wechat", "--date", DAYS[0]) for _ in range(2)]
        eventually(waiting, "a close")
        blocked = "SELECT 1 FROM information_schema.processlist WHERE db = %s AND info LIKE 'SELECT id FROM recon_ch%%'"
        eventually(lambda: reckon.sql(blocked, reckon.name), "the other close")
    assert sorted(closer.wait() for closer in closers) == [0, 3]
    assert states(reckon) == ["CLOSED"]


def test_closing_in_the_console(reckon):
    books, day = Books(clean=5), f"/api/closes/wechat/{DAYS[0]}"
    books.bill("lost")
    reckon.load(books)
    reckon.run()
    reviewer = Console(reckon).user("controller", "reviewer")
    assert reviewer.get(day)["obstacles"] == ["a P0 difference is open: id 1"]
    assert "a P0 difference is open" in reviewer.post(f"{day}/close", expect=409)["message"]
    ignore_p0(reckon)
    closed = reviewer.post(f"{day}/close", reason="month end")
    assert (closed["closed_by"], closed["state"]) == ("controller", "CLOSED")
    shown = reviewer.get(day)
    assert [shown[name] for name in ("closeable", "closed", "obstacles", "items")] == [True, True, [], [closed]]
    (reckon.folder / "proof.zip").write_bytes(reviewer.get(f"{day}/bundle"))
    assert reckon.json("verify", "proof.zip", "--signer", closed["signer"])["closed_by"] == "controller"

    reckon.environment["RECKON_TOKEN"] = reviewer.post("/api/tokens", label="reading", role="viewer")["secret"]
    refused = reckon("reopen", "--channel", "wechat", "--date", DAYS[0], "--reason", "why not", status=2)
    assert "needs the role reviewer" in refused.stderr
    reviewer.post(f"{day}/reopen", expect=400)
    reopened = reviewer.post(f"{day}/reopen", reason="a late refund")
    assert reviewer.get("/api/closes", to=DAYS[0])["items"] == [reopened]
    assert (reopened["state"], reopened["reopened_by"]) == ("REOPENED", "controller")
