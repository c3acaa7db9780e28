"""Large days for the benchmarks: WeChat Pay bills, the merchant's records, and a count of what was planted in them."""

import collections
import datetime
import enum
import hashlib
import json
import random
import uuid
from dataclasses import dataclass
from pathlib import Path

FIRST_DAY = datetime.date(2026, 3, 1)
BILL_HEADER = (
    "交易时间,公众账号ID,商户号,特约商户号,设备号,微信订单号,商户订单号,用户标识,交易类型,交易状态,付款银行,货币种类,"
    "应结订单金额,代金券金额,微信退款单号,商户退款单号,退款金额,充值券退款金额,退款类型,退款状态,商品名称,商户数据包,"
    "手续费,费率,订单金额,申请退款金额,费率备注\n"
)
BILL_FOOTER = "总交易单数,应结订单总金额,退款总金额,充值券退款总金额,手续费总金额,订单总金额,申请退款总金额\n"
FLOW_HEADER = "payment_id,kind,merchant_ref,channel_ref,status,amount,fee,currency,time\n"
# Clear of midnight, so that a run and a plain join have the same answer.
CLOCKS = [f"{s // 3600:02}:{s // 60 % 60:02}:{s % 60:02}" for s in range(1800, 84600)]
MONEY = [f"{fen // 100}.{fen % 100:02}" for fen in range(100_002)]
SHUFFLED_TOGETHER = 200_000
PLANTED_EVERY = 10_000
PLANTED_TYPES = ["CHANNEL_ONLY", "INTERNAL_ONLY", "AMOUNT_MISMATCH"]
MOST_REPEATS = 1_000_000


class Trouble(enum.Enum):
    USUAL = "usual"
    HALF_DIFFER = "half-differ"
    NO_MERCHANT_REF = "no-merchant-ref"
    ONE_REFERENCE = "one-reference"


@dataclass(frozen=True)
class Day:
    date: str
    bill: Path
    flows: Path
    planted: dict[str, int]


def make_day(
    folder: Path, rows: int, number: int = 0, trouble: Trouble = Trouble.USUAL, random_ids: bool = False
) -> Day:
    """Files that are already there are used again."""
    date = str(FIRST_DAY + datetime.timedelta(number))
    folder = folder / f"{rows}-{trouble.value}{'-random-ids' if random_ids else ''}"
    bill, flows, answer = folder / f"{date}.csv", folder / f"flows-{date}.csv", folder / f"{date}.json"
    if not answer.exists():
        folder.mkdir(parents=True, exist_ok=True)
        planted = _write(bill, flows, date, range(number * rows, (number + 1) * rows), trouble, random_ids)
        with bill.open("rb") as content:
            bill.with_suffix(".csv.md5").write_text(hashlib.file_digest(content, "md5").hexdigest())
        answer.write_text(json.dumps(planted))
    return Day(date, bill, flows, json.loads(answer.read_text()))


def _yuan(fen: int) -> str:
    return f"{fen // 100}.{fen % 100:02}"


def _write(
    bill_path: Path, flows_path: Path, date: str, serials: range, trouble: Trouble, random_ids: bool
) -> dict[str, int]:
    chance = random.Random(serials.start)
    planted: collections.Counter[str] = collections.Counter()
    count = total = fees = 0
    repeats = min(len(serials), MOST_REPEATS) if trouble is Trouble.ONE_REFERENCE else 0
    with bill_path.open("w", encoding="utf-8") as bill, flows_path.open("w", encoding="utf-8") as flows:
        bill.write(BILL_HEADER)
        flows.write(FLOW_HEADER)
        for start in range(0, len(serials), SHUFFLED_TOGETHER):
            billed, booked = [], []
            for n, serial in enumerate(serials[start : start + SHUFFLED_TOGETHER], start):
                scattered = serial * 0x9E3779B97F4A7C15
                order = "M0" if n < repeats else f"M{scattered % 10**16:016}"
                trade = f"42000{scattered % 10**23:023}"
                fen = 100 + scattered // 7 % 99_900
                amount, fee, clock = MONEY[fen], MONEY[fen * 6 // 1000], CLOCKS[n * len(CLOCKS) // len(serials)]
                fault = None
                if trouble is Trouble.HALF_DIFFER and n % 2:
                    fault = "AMOUNT_MISMATCH"
                elif n >= repeats and n % PLANTED_EVERY == 0:
                    fault = PLANTED_TYPES[n // PLANTED_EVERY % len(PLANTED_TYPES)]
                if fault:
                    planted[fault] += 1
                if fault != "INTERNAL_ONLY":
                    count, total, fees = count + 1, total + fen, fees + fen * 6 // 1000
                    billed.append(
                        f"`{date} {clock},`wx0123456789abcdef,`1600000001,`0,`,`{trade},`{order},`o{trade[1:]},`JSAPI,"
                        f"`SUCCESS,`OTHERS,`CNY,`{amount},`0.00,`0,`0,`0.00,`0.00,`,`,`乌龙茶饮,`,`{fee}000,`0.60%,"
                        f"`{amount},`0.00,`\n"
                    )
                if fault != "CHANNEL_ONLY":
                    ours = MONEY[fen + 1] if fault == "AMOUNT_MISMATCH" else amount
                    payment_id = uuid.UUID(int=chance.getrandbits(128), version=4) if random_ids else serial + 1
                    reference = "" if trouble is Trouble.NO_MERCHANT_REF else order
                    booked.append(
                        f"{payment_id},PAYMENT,{reference},{trade},SUCCESS,{ours},{fee},CNY,{date}T{clock}+08:00\n"
                    )
            chance.shuffle(booked)
            bill.writelines(billed)
            flows.writelines(booked)
        bill.write(f"{BILL_FOOTER}`{count},`{_yuan(total)},`0.00,`0.00,`{_yuan(fees)}000,`{_yuan(total)},`0.00\n")
    if repeats:
        planted["DUPLICATE_RECORD"] = 1
    return dict(planted)
