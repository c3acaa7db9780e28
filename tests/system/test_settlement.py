"""Fees, payout batches and the bank."""

import json

import pytest

from harness import eventually
from money_trail import IBAN, MONDAY, RATES, Entry, Trail, camt053, day
from scraping import Scrape, listening
from statement_files import put

SATURDAY, SUNDAY, NEXT_MONDAY = 5, 6, 7


def one_payout(reckon, **settings):
    trail = Trail(reckon, **settings)
    trail.payment(0, "M1", 10_000)
    trail.run(0)
    return trail


def test_a_week_is_followed_from_the_records_to_the_bank_and_exactly_what_was_planted_is_found(reckon_on_each_database):
    reckon = reckon_on_each_database
    week = Trail(reckon)
    for on in range(7):
        for number in range(20):
            week.payment(on, f"M{on}-{number}", 2000 + 137 * on + 911 * number, "ideal" if number % 4 else "visa")
    week.refund(1, "R1", 2000)
    week.refund(SATURDAY, "R2", 550)
    week.chargeback(3, "DISPUTED", 2911)
    week.payment(4, "OVERCHARGED", 100_000, overcharged=100)
    week.arrives(0, 1)
    week.arrives(1, 2, charges=150)
    # Wednesday's payout never arrives. Friday's takes the weekend, and the weekend's two come as one, unnamed.
    week.arrives(3, 4, named=False)
    week.arrives(4, NEXT_MONDAY)
    week.entries[NEXT_MONDAY].append(Entry(week.net[SATURDAY] + week.net[SUNDAY], "ADYEN"))
    week.entries[2] += [Entry(-120_000, "Rent"), Entry(4200, "Invoice 17")]

    reckon.serve("worker")
    week.run(3, 0, 1, 2, 4, 6, 5)
    planted = [("FEE_MISMATCH", "POVERCHARGED", 100), ("UNEXPECTED_CHARGEBACK", "XDISPUTED", 2911)]
    week.write_bank(0, 1, 2, 3)
    assert [p["state"] for p in week.settle()] == ["AWAITED"] * 5
    assert week.findings() == planted

    week.write_bank(4, NEXT_MONDAY)
    (missing,) = week.settle()
    assert week.findings() == sorted([*planted, ("PAYOUT_NOT_RECEIVED", week.reference(2), week.net[2])])
    assert reckon.json("suspensions", "--channel", "adyen") == []
    assert [(p["state"], p["rule"], p["confidence"], p["booked_on"], p["deducted_minor"]) for p in week.payouts()] == [
        ("RECEIVED", "REFERENCE", 100, day(1), 0),
        ("RECEIVED", "REFERENCE", 100, day(2), 150),
        ("NOT_RECEIVED", None, None, None, 0),
        ("RECEIVED", "AMOUNT", 80, day(4), 0),
        ("RECEIVED", "REFERENCE", 100, day(NEXT_MONDAY), 0),
        ("RECEIVED", "AMOUNT_SUM", 60, day(NEXT_MONDAY), 0),
        ("RECEIVED", "AMOUNT_SUM", 60, day(NEXT_MONDAY), 0),
    ]
    batches = reckon.json("settlements", "--channel", "adyen")
    assert [(b["outcome"], b["rule"], b["net_minor"]) for b in batches] == [
        ("BALANCED", "BATCH_ID", week.net[on]) for on in range(7)
    ]
    assert (batches[1]["refunds_minor"], batches[3]["chargebacks_minor"]) == (-2000, -2911)
    shown = reckon.json("diffs", "show", missing["diff_id"])
    assert (shown["status"], shown["risk"], shown["date"]) == ("WAIT_MANUAL_REVIEW", "P0", day(2))
    assert "MerchantPayout" in shown["sources"][0]["raw_line"]
    assert len(reckon.json("events")) == 3

    before = week.diffs(), week.payouts()
    week.settle()
    assert (week.diffs(), week.payouts()) == before

    week.arrives(2, NEXT_MONDAY + 1)
    week.write_bank(NEXT_MONDAY + 1)
    assert week.settle() == []
    assert week.findings() == planted
    assert reckon.json("status", "--channel", "adyen", "--date", day(2))["state"] == "FINISHED"


def test_days_already_run_are_judged_again_when_the_fees_change(reckon):
    trail = Trail(reckon, fees={"rates": [{"percent": "2.5", "fixed": "0.10"}]})
    trail.payment(0, "M1", 10_000)
    trail.payment(0, "M2", 10_000, overcharged=-40)
    trail.payment(0, "M3", 100, short_by=7)
    trail.run(0)
    assert trail.findings() == [("FEE_MISMATCH", "PM1", 40), ("NET_MISMATCH", "PM3", 7)]

    trail.configure(fees={"rates": RATES, "check_net": False})
    trail.run(0)
    assert trail.findings() == [("FEE_MISMATCH", "PM2", 40)]
    reckon("retry", "--channel", "adyen", "--date", MONDAY, "--stage", "summary")


def test_a_decision_stands_until_the_bank_shows_something_new(reckon):
    trail = one_payout(reckon)
    trail.arrives(0, 1, short_by=30)
    trail.write_bank(1)
    (payout,) = trail.settle()
    assert trail.findings() == [("BANK_AMOUNT_MISMATCH", trail.reference(0), 30)]
    reckon("resolve", payout["diff_id"], "--action", "ignore", "--reason", "fee")
    trail.settle()
    assert [d["status"] for d in trail.diffs()] == ["IGNORED"]

    trail.entries[2].append(Entry(-trail.entries[1][0].cents, f"Return of {trail.reference(0)}"))
    trail.write_bank(2)
    (payout,) = trail.settle()
    assert trail.findings() == [("PAYOUT_RETURNED", trail.reference(0), trail.net[0])]
    assert (
        reckon.json("diffs", "show", payout["diff_id"])["predecessor_id"] == trail.diffs("--status", "IGNORED")[0]["id"]
    )


def test_a_bank_file_counts_once_and_a_missing_or_reissued_one_shows(reckon):
    trail = one_payout(reckon)
    trail.arrives(0, 1)
    trail.entries[2].append(Entry(-700, "Rent"))
    trail.write_bank(1, 2, 3)

    def load(path):
        return tuple(reckon.json("bank", "import", "--bank", "main", path).values())[:4]

    assert load(trail.bank_file(3)) == (1, 0, 0, 0)
    assert load(trail.bank_file(1)) == (1, 0, 0, 1)
    assert trail.findings() == [("BANK_BALANCE_GAP", day(3), 700)]
    assert load(trail.bank_file(2)) == (1, 0, 0, 1)
    assert trail.findings() == []

    again = reckon.folder / "again.xml"
    again.write_bytes(trail.bank_file(1).read_bytes().replace(b"\n", b"\r\n"))
    assert load(again) == (0, 0, 1, 0)
    again.write_bytes(trail.bank_file(1).read_bytes().replace(b"ADYEN", b"Adyen N.V."))
    assert load(again) == (1, 1, 0, 1)
    (payout,) = trail.payouts()
    (entry,) = reckon.json("payouts", "show", payout["id"])["bank_entries"]
    assert (payout["state"], entry["file"], entry["line"]) == ("RECEIVED", "again.xml", 5)
    assert [s["last_day"] for s in reckon.json("bank", "statements", "--bank", "main")] == [day(1), day(2), day(3)]

    assert (load(trail.bank_file(1)), load(trail.bank_file(1))) == ((1, 1, 0, 1), (0, 0, 1, 0))
    assert reckon.json("payouts", "show", payout["id"])["bank_entries"][0]["file"] == trail.bank_file(1).name


def test_a_bad_bank_file_is_refused_and_keeps_no_other_out(reckon):
    trail = one_payout(reckon)
    trail.arrives(0, 2)
    trail.write_bank(2)
    put(
        trail.bank_file(1),
        camt053(day(1), 0, [Entry(500)]).replace(
            b">5.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts", b">6.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts"
        ),
    )
    assert (
        f"{day(1)}.xml: line 4: the closing balance is 5.00" in reckon("settle", "--channel", "adyen", status=3).stderr
    )
    assert [p["state"] for p in trail.payouts()] == ["RECEIVED"]

    put(trail.bank_file(1), camt053(day(1), 0, [], account="NL00OTHER"))
    refusal = reckon("bank", "import", "--bank", "main", trail.bank_file(1), status=3).stderr
    assert f"no statement of the account {IBAN}" in refusal
    assert "NL00OTHER" in refusal
    assert len(reckon.json("bank", "statements", "--bank", "main")) == 1


MT940 = """:20:START
:25:10000000/1
:28C:1/1
:60F:C260817EUR100,
:61:2608180818CR95,50NTRFNONREF//B1
/CHGS/EUR1,50/
:86:166?00GUTSCHRIFT?20SVWZ+Adyen TX90?2100XT batch 1
:62F:C260818EUR195,50
:20:START
:25:10000000/2
:28C:1/1
:60F:C260817EUR0,
:61:2608180818CR97,NTRFTX9000XT//B2
:62F:C260818EUR97,
"""
BAI2 = """01,BANK,SHOP,260819,0200,1,,,2/
02,SHOP,BANK,1,260818,2400,EUR,2/
03,1001,,010,10000,,,015,19700,,/
16,142,9700,Z,B1,,ADYEN PAYOUT
88,REF TX9000XT
49,39400,4/
98,39400,1,6/
99,39400,1,8/
"""


@pytest.mark.parametrize(
    ("name", "account", "text", "deducted", "closing"),
    [("mt940", "10000000/1", MT940, 150, 19550), ("bai2", "1001", BAI2, 0, 19700)],
    ids=["mt940", "bai2"],
)
def test_a_payout_is_found_in_the_other_bank_formats(reckon, name, account, text, deducted, closing):
    trail = one_payout(reckon)
    trail.top["banks"]["main"] = {"format": name, "account": account}
    trail.configure()
    put(reckon.folder / "statement.txt", text.encode())
    reckon("bank", "import", "--bank", "main", "statement.txt")
    assert [(p["state"], p["rule"], p["deducted_minor"]) for p in trail.payouts()] == [
        ("RECEIVED", "REFERENCE", deducted)
    ]
    (statement,) = reckon.json("bank", "statements", "--bank", "main")
    assert (statement["last_day"], statement["opening_minor"], statement["closing_minor"]) == (day(1), 10000, closing)


def test_a_second_bai2_file_of_one_day_without_balances_adds_to_the_first(reckon):
    trail = one_payout(reckon)
    trail.top["banks"]["main"] = {"format": "bai2", "account": "1001"}
    trail.configure()
    first = BAI2.replace("010,10000,,,015,19700,,/", ",,,/").replace("39400", "9700")
    for text in (first, first.replace("B1", "B2").replace("TX9000XT", "RENT").replace("9700", "55")):
        put(reckon.folder / "statement.txt", text.encode())
        reckon("bank", "import", "--bank", "main", "statement.txt")
    assert len(reckon.json("bank", "statements", "--bank", "main")) == 2
    assert [p["state"] for p in trail.payouts()] == ["RECEIVED"]


def test_one_entry_cannot_confirm_the_payouts_of_two_channels_and_a_short_batch_shows(reckon):
    trail = Trail(reckon)
    other = {"format": "mapped", "source": "other/{date}.csv", "start_date": MONDAY, "shards": 1}
    other |= {"mapping": {"settlement_only": ["FEE", "PAYOUT", "ADJUSTMENT"]}, "settlement": {"bank": "main"}}
    trail.top["channels"] = {"other": other}
    trail.configure()
    trail.payment(0, "M1", 10_000)
    trail.run(0)
    put(
        reckon.folder / "other" / f"{MONDAY}.csv",
        "kind,merchant_ref,channel_ref,status,amount,fee,currency,time,payout_batch\n"
        f"ADJUSTMENT,,A1,SUCCESS,100.00,1.00,EUR,{MONDAY} 09:00:00,B1\n"
        f"FEE,,F1,SUCCESS,0.50,,EUR,{MONDAY} 09:00:00,B1\n"
        f"PAYOUT,,OUT1,SUCCESS,97.00,,EUR,{MONDAY} 20:00:00,B1\n".encode(),
    )
    reckon("run", "--channel", "other", "--date", MONDAY, "--wait", "0s")
    trail.arrives(0, 1, named=False)
    trail.write_bank(1)
    (payout,) = trail.settle()
    assert trail.findings() == [("AMBIGUOUS_MATCH", trail.reference(0), 9700)]
    assert [s["amount_minor"] for s in reckon.json("payouts", "show", payout["id"])["suggestions"]] == [9700]
    found = {d["type"]: d["explanation"] for d in reckon.json("diffs", "--channel", "other")}
    assert found.keys() == {"AMBIGUOUS_MATCH", "BATCH_MISMATCH"}
    assert found["BATCH_MISMATCH"] == "the 2 rows of batch B1 come to 98.50 EUR, but 97.00 EUR was paid out for it"


def test_the_banks_schedule_fetches_by_itself(reckon):
    trail = one_payout(reckon)
    trail.top["banks"]["main"]["fetch_every"] = "2s"
    trail.configure(run_at="never")
    worker = listening(reckon, "up")
    assert Scrape(worker)("recon_awaited_payout_overdue_seconds", channel="adyen") > 0
    trail.write_bank(0, 1, 2)
    (event,) = eventually(lambda: reckon.sql("SELECT body FROM outbox_event"), "the missing payout's event")
    assert json.loads(event[0])["type"] == "PAYOUT_NOT_RECEIVED"


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"fees": {"rates": [{"percent": "2,9"}]}}, "percent must be a percentage"),
        ({"fees": {"rates": [{"fixed": 0.1}]}}, "fixed must be text in quotes"),
        ({"fees": {"rates": [{"fixed": "1"}, {"fixed": "2"}]}}, "the same method, currency and first day"),
        ({"fees": {"rates": [{"minimum": "2", "cap": "1"}]}}, "cap is below the minimum"),
        ({"settlement": {"bank": "mian"}}, "needs a table [banks.mian]"),
        ({"settlement": {}}, "banks.main is not the settlement.bank of any channel"),
        ({"settlement": {"weekend": ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]}}, "leaves no business day"),
        ({"journal": {"clearing": "1360", "gain": "1360", "loss": "6900"}}, "gain cannot be the clearing account"),
    ],
)
def test_a_wrong_setting_is_named(standalone, settings, complaint):
    Trail(standalone, **settings)
    assert complaint in standalone("payouts", "--channel", "adyen", status=2).stderr
