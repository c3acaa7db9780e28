"""Closing a month, and what an auditor can do with its bundle."""

import hashlib
import io
import json
import random
import shutil
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest

from bank_files import import_bank_file
from harness import Reckon, eventually
from money_trail import Entry, Trail, camt053, day
from statement_files import put
from stripe_account import StripeAccount
from test_bank_reports import CSV_BANK, download

AUGUST = ("--month", "2026-08")
# The month's last three days, and the first of the next.
SATURDAY, SUNDAY, MONDAY, TUESDAY = 12, 13, 14, 15
REMARK = '=1+1 <script>alert("x")</script> & more'
RECORDS = "payment_id,kind,merchant_ref,channel_ref,status,amount_minor,currency,time"
ACCOUNTS = {
    "clearing": "1360",
    "gain": "4830",
    "loss": "6300",
    "activity": {"payments": "1200", "fees": "6855", "adjustments": "1590"},
}
LEDGER = {
    "columns": {"date": "Date", "amount": "Amount", "merchant_ref": "Reference"},
    "constants": {"currency": "EUR"},
}


def openssl(*arguments):
    return subprocess.run(["openssl", *arguments], capture_output=True, check=True).stdout


def obstacles(reckon, *month):
    listed = reckon.json("close", *month, "--dry-run", status=3)
    return [(row["channel"], row["obstacle"], row["from"], row["to"]) for row in listed]


def months(reckon):
    return [(row["month"], row["close_no"], row["state"]) for row in reckon.json("closes", "months")]


class August:
    """Adyen and Stripe pay into one account. Each has a payout that arrives, and money on its way at the end."""

    def __init__(self, reckon, verifier):
        self.reckon, self.verifier, self.key = reckon, verifier, reckon.folder / "key.pem"
        openssl("genpkey", "-algorithm", "ed25519", "-out", self.key)
        self.configure()
        self.trail.run(SATURDAY)
        self.run_stripe()
        self.first_obstacles = obstacles(reckon, *AUGUST)
        self.refusal = reckon("close", *AUGUST, status=3).stderr
        self.days_closed_by_refusal = reckon.json("closes")

        self.trail.configure(opening_balance=None, journal=None)
        worker = reckon.serve("worker")
        self.trail.run(SUNDAY, MONDAY)
        credits = [Entry(9700, "ADYEN " + self.trail.reference(SATURDAY)), Entry(4900, "po_FIRST1")]
        import_bank_file(reckon, camt053(day(MONDAY), 0, credits))
        postings = [(SATURDAY, "97.00"), (SUNDAY, "19.32"), (MONDAY, "1941.90"), (MONDAY, "-97.00")]
        rows = ["Date,Amount,Reference", "Opening balance,0.00,", *(f"{day(d)},{a}," for d, a in postings)]
        put(reckon.folder / "gl.csv", "\n".join(rows).encode())
        reckon("ledger", "import", "--channel", "adyen", "gl.csv", "--covers", f"{day(SATURDAY)}..{day(MONDAY)}")

        def close(name):
            return reckon.json(
                "close", *AUGUST, "--by", "controller", "--reason", REMARK, "--bundle", name, "--no-worker"
            )

        with ThreadPoolExecutor() as people:
            self.closed = list(people.map(close, ["one.zip", "two.zip"]))
        worker.kill()
        self.zip = reckon.folder / "one.zip"
        (verifier.folder / "reckon.toml").unlink()

    def configure(self):
        self.trail = trail = Trail(self.reckon)
        common = {"start_date": day(SATURDAY), "run_at": "never", "shards": 1}
        settlement = {"bank": "main", "lists_payouts": False, "payout_report": "payouts/{date}.csv"}
        stripe = common | {"format": "stripe_itemized", "source": "balance/{date}.csv", "settlement": settlement}
        later = {"format": "wechat_trade", "source": "none/{date}.csv", "start_date": "2026-12-01", "run_at": "never"}
        trail.top |= {"close": {"signing_key_file": self.key}, "channels": {"stripe": stripe, "wechat": later}}
        del trail.top["banks"]["main"]["source"]
        trail.configure(**common, opening_balance={"EUR": "500.00"}, ledger=LEDGER, journal=ACCOUNTS)
        for on, cents in (SATURDAY, 10_000), (SUNDAY, 2000), (MONDAY, 200_000):
            trail.payment(on, f"M{on}", cents)

    def run_stripe(self):
        account, folder = StripeAccount(), self.reckon.folder
        account.add(SATURDAY, "charge", "ch_1", 5000, 100)
        account.add(SATURDAY, "charge", "ch_2", 3000, 60)
        account.pay_out("po_FIRST1", MONDAY, "ch_1")
        account.write_balance_reports(folder / "balance", [SATURDAY, SUNDAY, MONDAY])
        account.write_payout_report(folder / "payouts", MONDAY)
        rows = [
            f"{t.number},PAYMENT,,{t.source},SUCCESS,{t.gross},EUR,{day(t.on)} 12:00:00" for t in account.transactions
        ]
        put(folder / "ours.csv", "\n".join([RECORDS, *rows]).encode())
        self.reckon(
            "flows", "import", "--channel", "stripe", "ours.csv", "--covers", f"{day(SATURDAY)}..{day(TUESDAY)}"
        )
        self.reckon("backfill", "--channel", "stripe", "--from", day(SATURDAY), "--to", day(MONDAY))

    def verify(self, bundle, status=0):
        return self.verifier("verify", bundle, "--signer", self.closed[0]["signer"], "--output", "json", status=status)

    def signed_again(self, folder, changes):
        """The bundle as a dishonest signer would make it. `changes` replaces text in parts, or removes them."""
        shutil.unpack_archive(self.zip, folder)
        for pattern, change in changes.items():
            (path,) = folder.glob(pattern)
            if change is None:
                path.unlink()
                continue
            assert change[0] in path.read_text()
            path.write_text(path.read_text().replace(*change))
        path = folder / "manifest.json"
        manifest = json.loads(path.read_text())
        contents = {name: (folder / name).read_bytes() for name in manifest["parts"] if (folder / name).exists()}
        manifest["parts"] = {n: {"size": len(c), "sha256": hashlib.sha256(c).hexdigest()} for n, c in contents.items()}
        path.write_text(json.dumps(manifest))
        openssl("pkeyutl", "-sign", "-rawin", "-inkey", self.key, "-in", path, "-out", folder / "manifest.sig")
        return folder


@pytest.fixture(scope="module")
def august(tmp_path_factory, mariadb, temporal):
    with Reckon(tmp_path_factory.mktemp("closer"), mariadb, temporal) as reckon:
        yield August(reckon, Reckon(tmp_path_factory.mktemp("verifier")))


def test_all_that_stands_in_the_way_is_listed_at_once(august):
    assert august.first_obstacles == [
        ("adyen", "NEEDS_ACCEPTANCE", "2026-08-29", "2026-08-29"),
        ("adyen", "DAY_NOT_RUN", "2026-08-30", "2026-08-31"),
        ("adyen", "BANK_FILES_SHORT", "2026-08-29", "2026-08-31"),
        ("adyen", "BALANCE_DIFFERENCES", None, None),
        ("adyen", "LEDGER_INCOMPLETE", "2026-08-29", "2026-08-31"),
        ("adyen", "JOURNALS_UNPUBLISHED", None, None),
        ("stripe", "BANK_FILES_SHORT", "2026-08-29", "2026-08-31"),
    ]
    lines = [line for line in august.refusal.splitlines() if line.startswith(("adyen", "stripe"))]
    assert len(lines) == 7
    assert lines[1] == "adyen, 2026-08-30..2026-08-31: it has not been run"
    assert august.days_closed_by_refusal == []


def test_two_people_get_one_bundle_and_verify_works_it_out_without_a_server(august):
    assert august.zip.read_bytes() == (august.zip.parent / "two.zip").read_bytes()
    assert months(august.reckon) == [("2026-08", 1, "CLOSED")]
    verified = json.loads(august.verify(august.zip).stdout)
    assert verified["bundle_sha256"] == hashlib.sha256(august.zip.read_bytes()).hexdigest()
    assert [tuple(row.values()) for row in verified["balances"]] == [
        ("adyen", "EUR", 0, 0, 1932 + 194_190),
        ("stripe", "EUR", 0, 2940, 0),
    ]
    # Only the two that hold for every bundle.
    assert len(verified["signers_word"]) == 2
    august.reckon("audit", "verify", "--head", verified["audit_head"])
    assert list(august.verifier.folder.iterdir()) == []


def test_the_summary_has_the_figures_and_keeps_text_as_text(august):
    with zipfile.ZipFile(august.zip) as bundle:
        page, workbook = bundle.read("summary.html").decode(), bundle.read("summary.xlsx")
    sheets = {sheet.title: list(sheet.iter_rows(min_row=2)) for sheet in openpyxl.load_workbook(io.BytesIO(workbook))}
    values = {title: [tuple(cell.value for cell in row) for row in rows] for title, rows in sheets.items()}
    assert values["Roll-forward"] == [
        ("adyen", "EUR", 0, 2120, 0, 0, -61.78, 0, 0, -2058.22, 0),
        ("stripe", "EUR", 0, 80, 0, 0, -1.6, 0, 0, -49, 29.4),
    ]
    assert values["Ledger"] == [("adyen", "EUR", 1961.22, 0, 1961.22, 0, "Given")]
    assert [(row[4], row[5], row[7]) for row in values["Payouts"]] == [
        (97, "received", None),
        (19.32, "awaited", "in transit"),
        (1941.9, "awaited", "in transit"),
        (49, "received", None),
    ]
    assert [cell.data_type for row in sheets["Sign-off"] for cell in row if cell.value == REMARK] == ["s"]
    assert ">-2,058.22<" in page
    assert "&lt;script&gt;" in page
    assert "<script" not in page


def test_a_changed_byte_anywhere_fails(august, tmp_path):
    whole = august.zip.read_bytes()
    directory = whole.index(b"PK\x01\x02", whole.rindex(b"summary.xlsx", 0, whole.rindex(b"summary.xlsx")))
    comment = whole.rindex(b"reckon-signature")
    # A member's time, the directory, the comment's length, and the comment: no unpacking notices these.
    places = [0, 10, directory + 4, directory + 38, comment - 2, comment, comment + 20, len(whole) - 1]
    places += random.Random(20).sample(range(len(whole)), 25)
    changed = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places]
    for content in [*changed, whole + b"\n", whole[:-1], whole[:comment] + whole[comment:].upper()]:
        put(tmp_path / "changed.zip", content)
        august.verify(tmp_path / "changed.zip", status=3)


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({}, None),
        ({"channels/adyen/days/2026-08-30.zip": None}, "days/2026-08-30.zip is missing"),
        ({"channels/adyen/books.json": (": 200000,", ": 200001,")}, "is not what the statement gives"),
        ({"channels/adyen/books.json": ("AWAITED", "RECEIVED")}, "these are not the payouts"),
        ({"settlement/adyen.json": ("194190", "194191")}, "2026-08-31 of adyen is not what the statement gives"),
        ({"settlement/adyen.json": ('"signed_minor": 9700', '"signed_minor": 9600')}, "does not have the statement"),
        ({"channels/stripe/payout-reports/*": ("50.00,1.00,49.00", "51.00,1.00,50.00")}, "not the sums of"),
        ({"channels/adyen/ledger/*": ("19.32", "19.33")}, "these are not the postings"),
        ({"channels/adyen/ledger.json": (":1932,", ":1933,")}, "these are not the postings"),
        ({"channels/adyen/ledger.json": ('"postings": [', '"postings": [7,')}, "ledger.json: "),
        ({"channels/adyen/ledger.json": (":1932,", ":" + "[" * 9 + "]" * 9 + ",")}, "nested too deeply"),
        ({"channels/adyen/ledger/*": ("balance,0.00", "balance,5.00")}, "this is not the balance"),
        ({"channels/stripe/figures.json": ("2940", "2941")}, "these are not the figures"),
        ({"summary.html": ("29.40", "92.40")}, "summary.html: it does not show"),
    ],
)
def test_a_signature_does_not_make_a_wrong_figure_pass(august, tmp_path, changes, named):
    done = august.verify(august.signed_again(tmp_path, changes), status=3 if named else 0)
    assert (named or "") in done.stderr


def test_a_month_that_people_had_to_mend_closes_on_their_decisions(reckon):
    """The bank gives downloads, a payout is lost, one is matched by hand, and a fee is in dispute."""
    trail, days = Trail(reckon), range(SATURDAY - 3, TUESDAY + 1)
    trail.top["banks"] = {"main": CSV_BANK}
    trail.configure(start_date=day(days[0]), run_at="never")
    for on in days:
        trail.payment(on, f"M{on}", 1000 + 10 * on)
    trail.payment(MONDAY, "M-large", 90_000, overcharged=80_000)
    trail.run()
    for on in days:
        trail.write_report(on)
    reckon("backfill", "--channel", "adyen", "--from", day(days[0]), "--to", day(TUESDAY))
    lost, nameless, *named = days
    booked = [(on + 1, trail.net[on], trail.reference(on)) for on in named]
    for name, content, covers in (
        ("june.csv", download((-70, 100, "interest")), f"{day(-71)}..{day(-69)}"),
        ("august.csv", download((nameless + 1, trail.net[nameless] - 1, "x"), *booked), f"{day(lost)}..{day(20)}"),
    ):
        put(reckon.folder / name, content)
        reckon("bank", "import", "--bank", "main", name, "--covers", covers)
    adyen = (*AUGUST, "--channel", "adyen")
    assert "PAYOUTS_UNCONFIRMED" in [code for _, code, _, _ in obstacles(reckon, *adyen)]

    (entry,) = [e["entry"] for e in reckon.json("bank", "entries", "--bank", "main") if e["text"] == "x"]
    reckon("payouts", "match", trail.payouts()[1]["id"], "--entry", entry, "--amount-differs", "--reason", "seen")
    for difference in trail.diffs("--open"):
        if difference["channel_ref"].startswith("TX"):
            reckon("resolve", difference["id"], "--action", "ignore", "--reason", "written off")
    reckon.add_user("clerk", "reviewer")
    reckon.add_user("checker", "reviewer")
    reckon.add_user("reader", "auditor")
    reckon.signed_in("reader", "close", *adyen, status=2)
    assert "reckon approvals show" in reckon.signed_in("clerk", "close", *adyen, status=3).stderr
    (request,) = reckon.json("approvals")
    reckon.signed_in("checker", "approvals", "approve", request["id"], "--digest", request["digest"])

    bundle = reckon.json("close", *adyen)["bundle"]
    verified = reckon.json("verify", bundle)
    assert verified["balances"][0]["in_transit_minor"] == trail.net[lost] + trail.net[MONDAY]
    assert "open differences when its days were closed: 1" in verified["result"]
    assert [row["what"] for row in verified["signers_word"][2:]] == [
        "from after the month, the sums of adyen",
        "which of the bank's entries people chose for payouts of adyen",
    ]
    with zipfile.ZipFile(reckon.folder / bundle) as parts:
        assert [name.split("-")[-1] for name in parts.namelist() if name.startswith("banks/")] == ["august.csv"]
        assert "payout not received</td><td>ignored" in parts.read("summary.html").decode()


def test_a_close_outlives_a_kill_names_the_month_before_and_is_undone_by_reopening(reckon):
    settings = {"format": "stripe_itemized", "source": "bills/{date}.csv", "start_date": "2026-01-31", "shards": 1}
    reckon.configure(**settings, run_at="never")
    header = "balance_transaction_id,created_utc,currency,gross,fee,net,reporting_category,source_id,charge_id\n"
    sales = [(1, "2026-01-31 12:00:00"), (2, "2026-02-28 12:00:00")]
    rows = [f"txn_{n},{at},eur,10.00,1.00,9.00,charge,ch_{n},ch_{n}" for n, at in sales]
    put(reckon.folder / "both.csv", (header + "\n".join(rows)).encode())
    rows = [f"{n},PAYMENT,,ch_{n},SUCCESS,1000,EUR,{at}" for n, at in sales]
    put(reckon.folder / "ours.csv", "\n".join([RECORDS, *rows]).encode())
    reckon("flows", "import", "--channel", "wechat", "ours.csv", "--covers", "2026-01-31..2026-03-01")
    reckon("statements", "import", "--channel", "wechat", "both.csv", "--covers", "2026-01-31..2026-02-28")
    january = reckon.json("close", "--month", "2026-01")

    with reckon.holding("INSERT ON recon_close", "NEW.recon_date = '2026-02-14'") as reached:
        closer = reckon.start("close", "--month", "2026-02", "--by", "first")
        eventually(reached)
        closer.kill()
    assert months(reckon) == [("2026-01", 1, "CLOSED")]
    february = reckon.json("close", "--month", "2026-02", "--by", "second")
    assert (february["closed_by"], len(reckon.json("closes"))) == ("first", 29)
    verified = reckon.json("verify", february["bundle"])
    assert verified["channels"][0]["month_before_sha256"] == january["bundle_sha256"]
    assert [(row["opening_minor"], row["closing_minor"]) for row in verified["balances"]] == [(900, 1800)]
    assert "from before the month" in verified["signers_word"][-1]["what"]

    reckon.configure(**settings, run_at="never", opening_balance={"EUR": "1.00"})
    assert months(reckon) == [("2026-02", 1, "CHANGED"), ("2026-01", 1, "CHANGED")]
    reckon.configure(**settings, run_at="never")
    reckon("reopen", "--channel", "wechat", "--date", "2026-01-31", "--reason", "a doubt")
    assert months(reckon) == [("2026-02", 1, "CHANGED"), ("2026-01", 1, "REOPENED")]
    assert obstacles(reckon, "--month", "2026-02") == [
        ("wechat", "MONTH_BEFORE_NOT_CLOSED", "2026-01-01", "2026-01-31")
    ]
    assert reckon.json("close", "--month", "2026-01")["close_no"] == 2
    first = reckon.json("closes", "bundle", "--month", "2026-01", "--number", 1, "--bundle", "again.zip")
    assert (first["state"], first["bundle_sha256"]) == ("REOPENED", january["bundle_sha256"])
