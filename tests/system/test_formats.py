"""Every format goes through the whole workflow. The merchant's records are written here, not derived from the file."""

from concurrent.futures import ThreadPoolExecutor
from xml.sax.saxutils import escape

import pytest

from books import DAYS
from statement_files import FIXTURE_DAY, Channel, adyen_batch, fixture, put, records_read, shifted, zipped

NOON = f"{FIXTURE_DAY} 12:00:00"

# Kind, merchant_ref, channel_ref, amount, currency and the original order of each movement that needs a match.
BOOKED = {
    "wechat_trade": [
        "PAYMENT,M1,W1,100.00,CNY,",
        "PAYMENT,M2,W2,20.00,CNY,",
        "REFUND,R1,WR1,30.00,CNY,M1",
        "PAYMENT_REVERSAL,M2,W2,20.00,CNY,M2",
    ],
    "wechat_fundflow": ["PAYMENT,M1,W1,100.00,CNY,", "REFUND,R1,WR1,30.00,CNY,M1", "ADJUSTMENT,,X1,1.00,CNY,"],
    "alipay_trade": ["PAYMENT,M1,A1,100.00,CNY,", "REFUND,1,A1,10.00,CNY,M1", "REFUND,2,A1,10.00,CNY,M1"],
    "alipay_account": ["PAYMENT,M1,A1,100.00,CNY,", "REFUND,M1,L3,10.00,CNY,M1", "REFUND,M1,L4,10.00,CNY,M1"],
    "unionpay": [
        "PAYMENT,M1,Q1,100.00,CNY,",
        "REFUND,R1,Q2,30.00,CNY,M1",
        "ADJUSTMENT,,E32-0818110000-000003,-20.00,CNY,",
    ],
    "adyen_settlement": [
        "PAYMENT,M2-a,C2,60.00,EUR,",
        "PAYMENT,M2-b,C3,40.00,EUR,",
        "PAYMENT,M1,P1,1500,JPY,",
        "REFUND,first,R1,5.00,EUR,M2",
        "REFUND,second,R2,5.00,EUR,M2",
        "CHARGEBACK,,D1,20.00,EUR,M2",
        "CHARGEBACK_REVERSAL,,D1,20.00,EUR,M2",
        "CHARGEBACK,,D1:SecondChargeback,20.00,EUR,M2",
    ],
    "stripe_itemized": [
        "PAYMENT,M1,ch_1,100.00,USD,",
        "REFUND,,re_1,10.00,USD,M1",
        "REFUND,,re_2,10.00,USD,M1",
        "PAYMENT,M2,ch_2,1500,JPY,",
        "CHARGEBACK,,dp_1,80.00,USD,M1",
        "CHARGEBACK_REVERSAL,,dp_1,80.00,USD,M1",
    ],
    "paypal_stl": [
        "PAYMENT,M1,T1,100.00,USD,",
        "PAYMENT,M2,T2,1500,JPY,",
        "REFUND,,T3,10.00,USD,M1",
        "CHARGEBACK,,T5,20.00,USD,M1",
        "PAYOUT,B1,T7,5.00,USD,",
    ],
    "paypal_activity": [
        "PAYMENT,M1,T1,1100.00,USD,",
        "PAYMENT,M2,T2,1500,JPY,",
        "REFUND,,T3,10.00,USD,M1",
        "CHARGEBACK,,T5,20.00,USD,M1",
        "PAYOUT,B1,T7,5.00,USD,",
    ],
    "camt053": [
        "PAYMENT,TX100XT,,69.00,EUR,",
        "PAYOUT,E1,,10.00,EUR,",
        "PAYOUT,E2,,20.00,EUR,",
        "PAYMENT_REVERSAL,,B3,9.00,EUR,",
    ],
    "mt940": ["PAYMENT,TX100XT,,69.00,EUR,", "PAYOUT,RUN1,,10.00,EUR,", "PAYOUT,RUN2,,10.00,EUR,"],
    "bai2": ["PAYMENT,TX100XT,,69.00,USD,", "PAYOUT,,B2,30.00,USD,"],
    "mapped": ["PAYMENT,M1,C1,100.00,EUR,", "REFUND,R1,C2,30.00,EUR,M1"],
}

MT940 = b""":20:START
:25:10000000/1
:28C:1/1
:60F:C260817EUR100,
:61:2608180818CR69,NTRFNONREF//B1
:86:166?00GUTSCHRIFT?20EREF+TX100XT
:61:260818D10,00NTRFRUN1
:61:260818D10,00NTRFRUN2
:61:260818D2,00NCHGNONREF
:62F:C260818EUR147,00
-
"""


def plant_and_find(channel, booked):
    """The first amount is off, the second record is missing, and one record is ours alone."""
    first, second, *rest = booked
    kind, merchant_ref, channel_ref, amount, currency, _ = first.split(",")
    wrong = f"{kind},{merchant_ref},{channel_ref},{amount[:-1]}1,{currency},"
    ours_alone = f"PAYMENT,ours,theirs,1.00,{currency},"
    channel.book(*(f",{NOON},".join(line.rsplit(",", 1)) for line in (wrong, *rest, ours_alone)))
    channel.run()
    lost_kind, *lost_refs = second.split(",")[:3]
    # These fixtures have their second record, a refund, in a payout batch.
    in_a_batch = (
        channel.settings["format"] in ("unionpay", "stripe_itemized", "mapped") and "mapping" not in channel.settings
    )
    lost_type = "UNEXPECTED_REFUND" if in_a_batch and lost_kind == "REFUND" else "CHANNEL_ONLY"
    planted = [("AMOUNT_MISMATCH", kind, merchant_ref), (lost_type, lost_kind, lost_refs[0] or lost_refs[1])]
    # Where the window is days wide, ours may yet be in a later statement.
    waits = channel.settings["format"] in ("adyen_settlement", "camt053", "mt940", "bai2")
    assert channel.findings() == sorted(planted + [("INTERNAL_ONLY", "PAYMENT", "ours")] * (not waits))
    assert channel.suspensions() == ["ours"] * waits


@pytest.mark.parametrize("format_name", BOOKED)
def test_planted_differences_are_found_and_none_is_invented(reckon, format_name):
    put(reckon.folder / f"{FIXTURE_DAY}.txt", MT940 if format_name == "mt940" else fixture(format_name))
    plant_and_find(Channel(reckon, format_name, source="{date}.txt"), BOOKED[format_name])


TABLE = [
    ["Order No", "PSP id", "Art", "Betrag", "Datum"],
    ["M1", "C1", "sale", "1.100,00", "18/08/2026 09:00"],
    ["R1", "C2", "credit", "-30,00", "18/08/2026 10:00"],
    ["R2", "C3", "credit", "-30,00", "18/08/2026 11:00"],
    ["M1", "C4", "dispute", "-40,00", "18/08/2026 12:00"],
]
MAPPING = {
    "columns": {
        "merchant_ref": "Order No",
        "channel_ref": "PSP id",
        "kind": "Art",
        "amount": "Betrag",
        "time": "Datum",
    },
    "constants": {"currency": "EUR", "status": "SUCCESS"},
    "kinds": {"sale": "PAYMENT", "credit": "REFUND", "dispute": "CHARGEBACK"},
    "signed_amounts": True,
    "decimal_mark": ",",
    "time_format": "dmy",
}


def workbook(table):
    base = "http://schemas.openxmlformats.org"
    main, related = f"{base}/spreadsheetml/2006/main", f"{base}/officeDocument/2006/relationships"
    cells = ("".join(f'<c t="inlineStr"><is><t>{escape(cell)}</t></is></c>' for cell in row) for row in table)
    rows = "".join(f'<row r="{number}">{row}</row>' for number, row in enumerate(cells, 1))
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{base}/package/2006/content-types"/>',
            "xl/workbook.xml": f'<workbook xmlns="{main}" xmlns:r="{related}"><sheets>'
            '<sheet name="Day" sheetId="1" r:id="rId1"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{base}/package/2006/relationships">'
            f'<Relationship Id="rId1" Type="{related}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>',
            "xl/worksheets/sheet1.xml": f'<worksheet xmlns="{main}"><sheetData>{rows}</sheetData></worksheet>',
        }
    )


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_channel_described_by_a_mapping(reckon, ending):
    content = workbook(TABLE) if ending == "xlsx" else "".join(";".join(row) + "\r\n" for row in TABLE).encode()
    put(reckon.folder / f"{FIXTURE_DAY}.{ending}", content)
    booked = ["PAYMENT,M1,C1,1100.00,EUR,", "REFUND,R1,C2,30.00,EUR,M1", "REFUND,R2,C3,30.00,EUR,M1"]
    channel = Channel(reckon, "mapped", source=f"{{date}}.{ending}", mapping=MAPPING)
    plant_and_find(channel, [*booked, "CHARGEBACK,M1,C4,40.00,EUR,M1"])


# Two batches close on the second day, and none on the third. The rows of the fourth are older than the one before it.
BATCHES = {
    11: adyen_batch(11, DAYS[1], [("early", DAYS[0], 10), ("lost", DAYS[0], 11)]),
    12: adyen_batch(12, DAYS[1], [("same-day", DAYS[1], 12)]),
    13: adyen_batch(13, DAYS[3], [("slow", DAYS[0], 13), ("short", DAYS[2], 14)]),
    14: adyen_batch(14, DAYS[2], [("straggler", DAYS[1], 15)]),
    15: adyen_batch(15, DAYS[4], []),
}
RECORDS_BY_DAY = [0, 5, 0, 5]


def numbered_channel(reckon, numbers):
    for number in numbers:
        put(reckon.folder / f"batch_{number}.csv", BATCHES[number])
    settings = {"source": "batch_{batch}.csv", "first_batch": 11, "cutoff_window": "3d"}
    channel = Channel(reckon, "adyen_settlement", DAYS[0], **settings)
    booked = {"early": (0, 10), "same-day": (1, 12), "slow": (0, 13), "short": (2, 15), "straggler": (1, 15)}
    booked |= {"false": (0, 1), "recent": (2, 1)}
    channel.book(*(f"PAYMENT,{ref},P{ref},{euros},EUR,{DAYS[day]} 10:00:00" for ref, (day, euros) in booked.items()))
    reckon.serve("worker")
    return channel


def test_a_numbered_source_waits_no_longer_than_its_bill_wait(reckon):
    Channel(reckon, "adyen_settlement", DAYS[0], source="batch_{batch}.csv", first_batch=11, bill_wait="0s")
    assert "gave up waiting" in reckon("run", "--channel", "shop", "--date", DAYS[0], status=4).stderr


@pytest.mark.parametrize(("order", "at_once"), [((0, 1, 2, 3), 1), ((3, 1, 2, 0), 1), ((2, 0, 3, 1), 4)])
def test_batches_that_span_days_run_in_any_order(reckon, order, at_once):
    channel = numbered_channel(reckon, BATCHES)
    with ThreadPoolExecutor(at_once) as pool:
        days = list(pool.map(lambda day: channel.run(date=DAYS[day]), order))
    assert [records_read(day) for day in days] == [RECORDS_BY_DAY[day] for day in order]
    assert [(type_, ref) for type_, _, ref in channel.findings()] == [
        ("AMOUNT_MISMATCH", "short"),
        ("CHANNEL_ONLY", "lost"),
        ("INTERNAL_ONLY", "false"),
    ]
    assert (len(channel.diffs()), channel.suspensions()) == (3, ["recent"])


def test_a_missing_or_broken_batch_is_waited_for(reckon):
    channel = numbered_channel(reckon, (11, 13, 14, 15))
    assert "batch_12.csv is not there yet" in channel.failure("--empty", "a holiday", date=DAYS[1])
    put(reckon.folder / "batch_12.csv", BATCHES[12][: BATCHES[12].rindex(b"Shop")])
    assert "cut or altered" in channel.failure(date=DAYS[1], status=3)
    put(reckon.folder / "batch_12.csv", adyen_batch(12, shifted(DAYS[0], 50_000), []))
    assert "in the future" in channel.failure(date=DAYS[1], status=3)

    put(reckon.folder / "batch_12.csv", BATCHES[12])
    assert records_read(channel.run(date=DAYS[1])) == 5
    assert "batch_16.csv is not there yet" in channel.failure(date=DAYS[4])
    for path in reckon.folder.glob("batch_*"):
        path.unlink()
    assert records_read(channel.run(date=DAYS[3])) == 5
