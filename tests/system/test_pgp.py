import gzip
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest

from books import DAYS, Books
from harness import eventually
from statement_files import put, records_read, zipped

BOOKS = Books(clean=2000)
BOOKS.bill("lost")
BILL = BOOKS.bill_text(0).encode()


class GnuPG:
    def __init__(self, home):
        self.home = home

    def __call__(self, *arguments, stdin=b"", passphrase=""):
        options = ["--homedir", self.home, "--batch", "--pinentry-mode", "loopback", "--passphrase", passphrase]
        return subprocess.run(["gpg", *options, *arguments], input=stdin, capture_output=True, check=True).stdout

    def encrypt(self, content, *options, to="merchant", signer="bank"):
        return self("--encrypt", "-r", to, *(["--sign", "-u", signer] if signer else []), *options, stdin=content)

    def settings(self, **more):
        files = {"secret_key_file": self.home / "merchant.key", "signed_by": self.home / "bank.pub"}
        return files | more


@pytest.fixture(scope="module")
def gpg():
    with tempfile.TemporaryDirectory() as home:
        program = GnuPG(Path(home))
        (program.home / "gpg-agent.conf").write_text("s2k-count 65536\n")
        try:
            for name, passphrase in (("merchant", ""), ("bank", ""), ("stranger", ""), ("locked", "s3cret")):
                program("--quick-generate-key", name, "future-default", "default", "never", passphrase=passphrase)
                secret = program("--armor", "--export-secret-keys", name, passphrase=passphrase)
                (program.home / f"{name}.key").write_bytes(secret)
                (program.home / f"{name}.pub").write_bytes(program("--export", name))
            yield program
        finally:
            subprocess.run(["gpgconf", "--homedir", home, "--kill", "gpg-agent"], check=True)


def processes_naming(folder):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [path.parent.name] * (str(folder).encode() in path.read_bytes())
        except OSError:
            continue
    return found


@pytest.fixture
def parse(standalone):
    """Parses bytes as the channel's statement, and checks that nothing is left of the keyring."""
    with tempfile.TemporaryDirectory() as temporary:
        standalone.environment |= {"TMPDIR": temporary, "GNUPGHOME": f"{temporary}/own", "PASSPHRASE": "s3cret"}

        def run(content, pgp, status=0):
            standalone.configure(pgp=pgp)
            put(standalone.folder / "bill.pgp", content)
            done = standalone("parse", "--channel", "wechat", "bill.pgp", "--output", "csv", status=status)
            assert list(Path(temporary).iterdir()) == []
            eventually(lambda: not processes_naming(temporary), "the agent to end")
            return done.stdout + done.stderr

        run.temporary = Path(temporary)
        yield run


def test_an_encrypted_statement_reads_like_the_plain_one(gpg, parse):
    plain = parse(BILL, None)
    for content in (
        gpg.encrypt(BILL),
        gpg.encrypt(BILL, "--armor").replace(b"\n", b"\r\n"),
        gpg.encrypt(gzip.compress(BILL)),
        gpg.encrypt(zipped({"bill.csv": BILL})),
    ):
        assert parse(content, gpg.settings()) == plain
    assert parse(gpg.encrypt(BILL, signer="stranger"), gpg.settings(signed_by=None)) == plain
    locked = gpg.settings(secret_key_file=gpg.home / "locked.key", passphrase_env="PASSPHRASE")
    assert parse(gpg.encrypt(BILL, to="locked"), locked) == plain


def test_what_cannot_be_trusted_is_refused_by_name(gpg, parse):
    good, locked = gpg.encrypt(BILL), gpg.settings(secret_key_file=gpg.home / "locked.key")
    for content, settings, cause in (
        (good, None, "is encrypted with PGP"),
        (BILL, gpg.settings(), "is not a PGP message"),
        (gpg.encrypt(BILL, to="stranger"), gpg.settings(), "another key"),
        (gpg.encrypt(BILL, to="locked"), locked, "passphrase"),
        (gpg.encrypt(BILL, to="locked"), locked | {"passphrase_env": "TMPDIR"}, "passphrase"),
        (gpg.encrypt(zipped({"bill.csv": BILL}), signer=None), gpg.settings(), "it is not signed"),
        (gpg.encrypt(BILL, signer="stranger"), gpg.settings(), "no good signature"),
        (gpg.encrypt(BILL, signer="merchant"), gpg.settings(), "no good signature"),
        (good[: len(good) // 2], gpg.settings(), "cut or altered"),
        (good[:-1] + bytes([good[-1] ^ 1]), gpg.settings(signed_by=None), "cut or altered"),
        (gpg.encrypt(b"no bill\n" * 500_000), gpg.settings(), "line "),
    ):
        said = parse(content, settings, status=3)
        assert "bill.pgp: " in said
        assert cause in said
    assert "secret key" in parse(good, gpg.settings(secret_key_file=gpg.home / "gpg-agent.conf"), status=2)


def test_a_killed_process_leaves_no_key_and_no_agent(gpg, parse, standalone):
    standalone.configure(pgp=gpg.settings())
    subprocess.run(["mkfifo", standalone.folder / "pipe"], check=True)
    process = standalone.start("parse", "--channel", "wechat", "pipe")
    with (standalone.folder / "pipe").open("wb", buffering=0) as pipe:
        pipe.write(gpg.encrypt(BILL, "-z", "0")[:10_000])
        eventually(lambda: list(parse.temporary.glob("*/private-keys-v1.d/*.key")), "the keyring")
        process.kill()
        process.wait()
    eventually(lambda: not list(parse.temporary.iterdir()) and not processes_naming(parse.temporary), "the clean-up")


def test_the_encrypted_file_is_the_evidence(gpg, reckon):
    reckon.configure(source="bills/{date}.csv.gz.pgp", pgp=gpg.settings())
    reckon.import_flows(BOOKS)
    path, encrypted = reckon.folder / f"bills/{DAYS[0]}.csv.gz.pgp", gpg.encrypt(gzip.compress(BILL))
    put(path, encrypted)
    day = reckon.run()
    assert (records_read(day), reckon.open_findings()) == (2001, [("CHANNEL_ONLY", "PAYMENT", "lost")])
    assert "oPayer" in str(reckon.diff("lost"))
    kept = [file.read_bytes() for file in (reckon.folder / "data").rglob("*") if file.is_file()]
    assert encrypted in kept
    assert not any(b"oPayer" in content for content in kept)

    reckon("resolve", reckon.diff("lost")["id"], "--action", "ignore", "--reason", "a test payment")
    bundle = reckon.folder / reckon.json("close", "--channel", "wechat", "--date", DAYS[0])["bundle"]
    with zipfile.ZipFile(bundle) as archive:
        parts = [archive.read(name) for name in archive.namelist()]
    assert encrypted in parts and not any(b"oPayer" in content for content in parts)
    assert reckon.json("verify", bundle)["statement_parsed"] is False

    put(path, gpg.encrypt(BILL))
    assert reckon.run()["batch_no"] == day["batch_no"]
    put(path, gpg.encrypt(BILL, signer="stranger"))
    assert "no good signature" in reckon.run(status=3).stderr
