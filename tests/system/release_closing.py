"""Journals and a proof bundle as a release leaves them, for test_closing_upgrades.py."""

import json
import shutil

import servers
from backups import back_up
from books import DAYS, Books
from harness import Reckon
from money_trail import Entry, camt053
from statement_files import put

JOURNAL = {"clearing": "1360", "gain": "4830", "loss": "6300"}
# Whether its journal is published, and whether its record comes after all.
ORDERS = {
    "published-late": (True, True),
    "pending-late": (False, True),
    "published": (True, False),
    "pending": (False, False),
}


def record_journals(release, reckon):
    books = Books()
    for order in ORDERS:
        books.bill(order, 5000)
    reckon.configure({"approval": {"write_off_limit": "1000"}}, journal=JOURNAL)
    reckon.load(books)
    reckon.run()
    reckon.add_user("finance", "reviewer")
    reckon.add_user("auditor", "reviewer")
    for order, (published, late) in ORDERS.items():
        reckon.signed_in("finance", "resolve", reckon.diff(order)["id"], "--action", "ignore", "--reason", "agreed")
        request = reckon.json("approvals")[0]
        if published:
            reckon.signed_in("auditor", "approvals", "approve", request["id"], "--digest", request["digest"])
        if late:
            books.book(order, 5000)
    reckon.import_flows(books)
    reckon.sql("UPDATE recon_source_file SET location = name")
    reckon.sql("UPDATE recon_task SET detail = '' WHERE stage = 'probe'")
    back_up(reckon, release)


def record_bundle(release, reckon):
    """A bank account as a channel, on a day with a returned transfer."""
    statement = camt053(DAYS[0], 0, [Entry(9000, bank_ref="B1"), Entry(2500, "returned", bank_ref="B2")])
    returned = b"returned</Ustrd></RmtInf>"
    put(
        reckon.folder / f"{DAYS[0]}.xml",
        statement.replace(returned, returned + b"<RtrInf><Rsn><Cd>AC04</Cd></Rsn></RtrInf>"),
    )
    reckon.configure(format="camt053", source="{date}.xml", match_on="channel_ref")
    rows = [f"{ref},PAYMENT,{ref},SUCCESS,{amount},EUR,{DAYS[0]} 12:00:00" for ref, amount in (("B1", 90), ("B2", 25))]
    put(
        reckon.folder / "flows.csv",
        "\n".join(["payment_id,kind,channel_ref,status,amount,currency,time", *rows]).encode(),
    )
    reckon("flows", "import", "--channel", "wechat", "flows.csv", "--covers", DAYS[0])
    reckon.run()
    closed = reckon.json("close", "--channel", "wechat", "--date", DAYS[0], "--by", "finance")
    shutil.copy(reckon.folder / closed["bundle"], release / "bundle.zip")
    verified = reckon.json("verify", closed["bundle"], "--signer", closed["signer"])
    kept = {key: verified[key] for key in ("signer", "totals")}
    (release / "verified.json").write_text(json.dumps(kept, indent=1) + "\n")


def record(release, folder):
    with servers.mariadb() as database, servers.temporal() as temporal:
        for step in (record_journals, record_bundle):
            (folder / step.__name__).mkdir()
            with Reckon(folder / step.__name__, database, temporal) as reckon:
                step(release / "closing", reckon)
