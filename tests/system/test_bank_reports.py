"""Interim reports, downloads and archives with other files, for a bank account and for a channel."""

import io
import re
import zipfile

import pytest

from bank_files import import_bank_file, mt940
from money_trail import IBAN, Entry, camt053, day, euros
from statement_files import put
from test_bank_statements import entries, paying, states
from test_undo import undo

CSV_BANK = {
    "format": "mapped",
    "account": IBAN,
    "mapping": {"columns": {"text": "Details", "debit": "Out", "credit": "In"}, "constants": {"currency": "EUR"}},
}


def camt052(on, *booked):
    statement = camt053(day(on), 0, booked)
    return statement.replace(b"BkToCstmrStmt", b"BkToCstmrAcctRpt").replace(b"Stmt>", b"Rpt>")


def mt942(on, *booked):
    """Each entry is its cents and its text."""
    statement = mt940(1, on, on, 0, *((on, cents, text) for cents, text in booked))
    return re.sub(rb":62F:.*", b"-", re.sub(rb":60F:.*", b":34F:EUR0,", statement))


def download(*booked):
    """Each entry is its day, its cents and its text. The newest comes first."""
    rows = [
        f"{day(on)},{text},{euros(cents) if cents < 0 else ''},{euros(cents) if cents > 0 else ''}"
        for on, cents, text in sorted(booked, reverse=True)
    ]
    return "\n".join(["Date,Details,Out,In", *rows]).encode()


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def paying_into_csv(reckon, *cents):
    trail = paying(reckon, *cents)
    trail.top["banks"] = {"main": CSV_BANK}
    trail.configure()
    return trail


def amounts(reckon):
    return sorted(e["amount_minor"] for e in entries(reckon))


@pytest.mark.parametrize("interim_first", [True, False])
def test_an_entry_of_an_interim_report_and_of_the_statement_counts_once(reckon, interim_first):
    trail = paying(reckon, 10_000, bank_format="camt053")
    net, text = trail.net[0], trail.reference(0)
    interim = [mt942(1, (net, text), (500, "Tip"), (500, "Tip")), camt052(1, Entry(net, text, bank_ref="R1"))]
    final = camt053(day(1), 0, [Entry(net, text, bank_ref="B1"), Entry(500, "Tip"), Entry(500, "Tip")])
    for content in [*interim, final] if interim_first else [final, *interim]:
        assert import_bank_file(reckon, content)["statements_added"] == 1
        assert (amounts(reckon), states(trail)) == ([500, 500, net], [("RECEIVED", "REFERENCE")])
    assert trail.diffs() == []


def test_an_interim_report_does_not_show_that_a_payout_is_missing(reckon):
    trail = paying(reckon, 10_000, bank_format="camt053")
    import_bank_file(reckon, camt053(day(0), 0, []))
    pending = camt052(5, Entry(trail.net[0], trail.reference(0))).replace(b"BOOK", b"PDNG")
    assert import_bank_file(reckon, pending)["filtered"] == 1
    assert (entries(reckon), states(trail)) == ([], [("AWAITED", None)])
    import_bank_file(reckon, camt053(day(5), 0, []))
    assert states(trail) == [("NOT_RECEIVED", None)]


def test_matches_and_decisions_outlast_the_final_statement(reckon):
    trail = paying(reckon, 10_000, 20_000, bank_format="camt053")
    first, short = trail.net[0], trail.net[1] - 100
    import_bank_file(reckon, mt942(2, (first, "One"), (first, "Other"), (short, trail.reference(1))))
    payout = trail.payouts()[0]["id"]
    reckon("payouts", "match", payout, "--entry", entries(reckon)[1]["entry"], "--reason", "asked the bank")
    (mismatch,) = trail.diffs("--open")
    reckon("resolve", mismatch["id"], "--action", "ignore", "--reason", "a fee")

    texts = [(first, "One"), (first, "Other"), (short, trail.reference(1))]
    import_bank_file(reckon, camt053(day(2), 0, [Entry(*e, bank_ref=f"B{n}") for n, e in enumerate(texts)]))
    assert (states(trail), trail.findings()) == ([("RECEIVED", "BY_HAND"), ("AMOUNT_MISMATCH", "REFERENCE")], [])
    assert [e["text"] for e in reckon.json("payouts", "show", payout)["bank_entries"]] == ["Other"]


def test_an_entry_that_the_statement_lacks_stops_counting_until_that_is_undone(reckon):
    trail = paying(reckon, 10_000, bank_format="camt053")
    import_bank_file(reckon, camt052(1, Entry(trail.net[0], trail.reference(0))))
    wrong = import_bank_file(reckon, camt053(day(1), 0, []))["import_id"]
    assert (states(trail), [d["type"] for d in trail.diffs("--open")]) == ([("AWAITED", None)], ["BANK_BALANCE_GAP"])
    undo(reckon, wrong)
    assert (states(trail), trail.findings()) == ([("RECEIVED", "REFERENCE")], [])


def test_overlapping_downloads_count_once_and_vouch_for_the_days_before_their_last(reckon):
    trail = paying_into_csv(reckon, 10_000, 20_000)
    booked = [(0, -300, "Rent"), (1, trail.net[0], trail.reference(0)), (3, 500, "Tip"), (3, 500, "Tip")]
    import_bank_file(reckon, download(*booked[:3]))
    import_bank_file(reckon, download(*booked[1:]))
    assert amounts(reckon) == [-300, 500, 500, trail.net[0]]
    assert (states(trail), trail.findings()) == ([("RECEIVED", "REFERENCE"), ("AWAITED", None)], [])

    def covering(days, *options, status=0):
        return reckon("bank", "import", "--bank", "main", "statement.txt", "--covers", days, *options, status=status)

    assert "none of the file's entries" in covering(f"{day(20)}..{day(22)}", status=2).stderr
    assert "is not over" in covering(f"{day(1)}..2190-01-01", status=2).stderr
    assert "NOT_RECEIVED" in covering(f"{day(1)}..{day(3)}", "--dry-run").stdout
    assert states(trail)[1] == ("AWAITED", None)
    covering(f"{day(1)}..{day(3)}")
    assert (amounts(reckon), states(trail)[1]) == ([-300, 500, 500, trail.net[0]], ("NOT_RECEIVED", None))


def test_pages_that_part_within_a_day_keep_all_entries_also_after_an_undo(reckon):
    trail = paying_into_csv(reckon, 10_000)
    net = trail.net[0]
    first = download((0, -5, "Fee"), (1, net, trail.reference(0)))
    pages = zipped({"1.csv": first, "2.csv": download((1, net, "Customer Meier"), (2, -7, "Fee")), "MD5SUMS": b"0 1"})
    undo(reckon, import_bank_file(reckon, pages, "pages.zip")["import_id"])
    assert import_bank_file(reckon, pages, "pages.zip")["entries"] == 4
    assert (amounts(reckon), states(trail)) == ([-7, -5, net, net], [("RECEIVED", "REFERENCE")])


def test_a_later_revision_of_a_download_replaces_the_earlier_one_of_its_part(reckon):
    trail = paying(reckon, 10_000)
    trail.top["banks"] = {"main": CSV_BANK | {"source": "bank/{date}_{part}_{revision}.csv"}}
    trail.configure()
    net = trail.net[0]
    put(reckon.folder / f"bank/{day(1)}_b_v1.csv", download((0, 7, "Tip")))
    for revision, cents in [(1, net * 10), (2, net), (3, net * 10), (10, net)]:
        put(reckon.folder / f"bank/{day(1)}_a_v{revision}.csv", download((1, cents, trail.reference(0))))
        trail.settle()
        assert amounts(reckon) == [7, cents]
    assert (states(trail), trail.findings()) == ([("RECEIVED", "REFERENCE")], [])


def test_downloads_of_single_days_show_a_missing_payout_and_say_that_days_may_lack(reckon):
    trail = paying_into_csv(reckon, 10_000)
    for on, state in [(0, "AWAITED"), (2, "AWAITED"), (3, "NOT_RECEIVED")]:
        import_bank_file(reckon, download((on, 500, "Tip")))
        assert states(trail) == [(state, None)]
    assert "in no download" in reckon("diffs", "show", trail.diffs("--open")[0]["id"]).stdout


def test_a_download_without_entries_vouches_only_for_what_a_person_says(reckon):
    trail = paying_into_csv(reckon, 10_000)
    assert import_bank_file(reckon, download())["statements_added"] == 0
    reckon("bank", "import", "--bank", "main", "statement.txt", "--covers", f"{day(0)}..{day(4)}")
    assert states(trail) == [("NOT_RECEIVED", None)]


def test_an_ofx_download_gives_its_own_days(reckon):
    trail = paying(reckon, 10_000, 20_000, bank_format="ofx")
    first, booked, end = (day(on).replace("-", "") for on in (0, 1, 4))
    entry = f"<STMTTRN><DTPOSTED>{booked}<TRNAMT>{euros(trail.net[0])}<FITID>1<MEMO>{trail.reference(0)}</STMTTRN>"
    import_bank_file(
        reckon, f"<OFX><STMTRS><CURDEF>EUR<ACCTID>{IBAN}<DTSTART>{first}<DTEND>{end}{entry}</STMTRS></OFX>".encode()
    )
    assert states(trail) == [("RECEIVED", "REFERENCE"), ("NOT_RECEIVED", None)]


def test_other_files_in_an_archive_are_left_out_and_named(reckon):
    paying(reckon, 10_000, bank_format="camt053")
    others = {"slip": b"%PDF-1.4", "README.txt": b"Dear customer"}
    members = others | {"1.xml": camt053(day(1), 0, [Entry(500)])}
    assert import_bank_file(reckon, zipped(members), "bank.zip")["left_out_members"] == list(others)
    assert reckon.json("parse", "bank.zip")["left_out_members"] == list(others)
    for content, cause in [
        (members | {"2.xml": b"<Doc"}, 'bad.zip: "2.xml": line 1'),
        (others, 'no statement, only "slip"'),
    ]:
        put(reckon.folder / "bad.zip", zipped(content))
        assert cause in reckon("bank", "import", "--bank", "main", "bad.zip", status=3).stderr


@pytest.mark.parametrize(("channel_format", "types"), [("camt053", ["INTERNAL_ONLY"]), ("camt052", [])])
def test_only_a_final_statement_shows_that_a_channel_lacks_a_record(reckon, channel_format, types):
    settings = {"format": channel_format, "source": "{date}.zip", "start_date": day(0), "cutoff_window": "0s"}
    reckon.configure(top={"channels": {"account": settings}})
    content = camt053(day(0), 0, []) if channel_format == "camt053" else camt052(0)
    put(reckon.folder / f"{day(0)}.zip", zipped({"1.xml": content, "slip.png": b"\x89PNG"}))
    rows = (
        f"payment_id,kind,merchant_ref,status,amount_minor,currency,time\n1,PAYMENT,M1,SUCCESS,500,EUR,{day(0)} 10:00\n"
    )
    put(reckon.folder / "flows.csv", rows.encode())
    reckon("flows", "import", "--channel", "account", "flows.csv", "--covers", f"{day(-1)}..{day(1)}")
    run = reckon("run", "--channel", "account", "--date", day(0), "--wait", "0s", status=None)
    assert 'left out "slip.png"' in run.stdout + run.stderr
    assert [d["type"] for d in reckon.json("diffs", "--channel", "account")] == types
