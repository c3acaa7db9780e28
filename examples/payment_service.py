#!/usr/bin/env python3
"""A small payment service that speaks Reckon's repair protocol (docs/repair.md).

  POST /recon/repairs      applies a repair exactly once
  GET  /recon/trades       says what the channel knows of a trade; here, a CSV file stands in for the channel
  GET  /recon/records.csv  exports the payments, for `reckon flows import`

What a real service should copy is `Payments.repair` and `is_signed`.
"""

import argparse
import csv
import hashlib
import hmac
import io
import json
import sqlite3
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

COLUMNS = "payment_id,kind,merchant_ref,channel_ref,status,amount_minor,fee_minor,currency,time,version"
STATUS_AFTER = {"CONFIRM_SUCCESS": "SUCCESS", "RELEASE_FUNDS": "FAILED"}
MAX_BODY_BYTES = 64 * 1024
MAX_CLOCK_SKEW_SECONDS = 300


class Refused(Exception):
    """The repair does not fit what the service knows. Reckon hands the difference to a person."""


class Payments:
    def __init__(self, database: Path, first_records: Path) -> None:
        self.lock = threading.Lock()
        self.db = sqlite3.connect(database, check_same_thread=False)
        with self.db, first_records.open(encoding="utf-8", newline="") as lines:
            self.db.execute(f"CREATE TABLE IF NOT EXISTS payment ({COLUMNS}, PRIMARY KEY (payment_id))")
            self.db.execute("CREATE TABLE IF NOT EXISTS repair (repair_no PRIMARY KEY, request)")
            rows = ([row[column] for column in COLUMNS.split(",")] for row in csv.DictReader(lines))
            self.db.executemany("INSERT OR IGNORE INTO payment VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def repair(self, body: bytes) -> None:
        """The number is stored in the same transaction as the effect, so a repeat can never apply it twice."""
        request = json.loads(body)
        with self.lock, self.db:
            earlier = self.db.execute(
                "SELECT request FROM repair WHERE repair_no = ?", [request["repair_no"]]
            ).fetchone()
            if earlier is not None:
                if earlier[0] != body:
                    raise Refused("this repair_no was used for another request")
                return
            self.db.execute("INSERT INTO repair VALUES (?, ?)", [request["repair_no"], body])
            self.apply(request)

    def apply(self, request: dict[str, Any]) -> None:
        # The order may have moved on since Reckon looked, as when its callback came after all.
        latest = self.db.execute(
            "SELECT payment_id, status FROM payment WHERE kind = :kind AND merchant_ref = :merchant_ref"
            " ORDER BY status = 'SUCCESS' DESC, time DESC",
            request,
        ).fetchone()
        payment_id, status = latest or (None, None)
        if status != request["expected_status"]:
            raise Refused(f"the order is {status or 'unknown'}")

        if request["action"] == "RECORD_PAYMENT":
            self.db.execute(
                "INSERT INTO payment VALUES (:repair_no, :kind, :merchant_ref, :channel_ref, 'SUCCESS', :amount_minor,"
                " '', :currency, :occurred_at, 1)",
                request,
            )
        elif request["action"] in STATUS_AFTER:
            self.db.execute(
                "UPDATE payment SET status = ?, channel_ref = ?, version = version + 1 WHERE payment_id = ?",
                [STATUS_AFTER[request["action"]], request["channel_ref"], payment_id],
            )
        else:
            raise Refused("this example has no channel to send a refund to")

    def export(self) -> str:
        text = io.StringIO()
        with self.lock:
            csv.writer(text).writerows([COLUMNS.split(","), *self.db.execute("SELECT * FROM payment")])
        return text.getvalue()


def is_signed(secret: bytes, timestamp: str, signature: str, body: bytes) -> bool:
    expected = "v1=" + hmac.new(secret, timestamp.encode() + b"." + body, hashlib.sha256).hexdigest()
    if not hmac.compare_digest(expected.encode(), signature.encode()):
        return False
    return abs(time.time() - int(timestamp)) <= MAX_CLOCK_SKEW_SECONDS


def read_trades(path: Path) -> dict[tuple[str, str], dict[str, Any]]:
    with path.open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines))
    return {(row["kind"], row["merchant_ref"]): {**row, "amount_minor": int(row["amount_minor"])} for row in rows}


def make_handler(
    payments: Payments, trades: dict[tuple[str, str], dict[str, Any]], secret: bytes
) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            length = int(self.headers.get("Content-Length", "0"))
            if self.path != "/recon/repairs" or not 0 < length <= MAX_BODY_BYTES:
                return self.answer(400, "not a repair")
            body = self.rfile.read(length)
            if not is_signed(
                secret, self.headers.get("Reckon-Timestamp", ""), self.headers.get("Reckon-Signature", ""), body
            ):
                return self.answer(401, "bad signature")
            try:
                payments.repair(body)
            except Refused as refusal:
                return self.answer(422, str(refusal))
            return self.answer(200, "applied")

        def do_GET(self) -> None:
            url = urlsplit(self.path)
            if url.path == "/recon/records.csv":
                return self.answer(200, payments.export())
            query = {name: values[0] for name, values in parse_qs(url.query).items()}
            trade = trades.get((query.get("kind", ""), query.get("merchant_ref", "")))
            if url.path != "/recon/trades" or trade is None:
                return self.answer(404, "no such trade")
            return self.answer(200, json.dumps(trade))

        def answer(self, status: int, text: str) -> None:
            body = text.encode()
            self.send_response(status)
            self.send_header("Content-Type", "text/plain; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    return Handler


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("--database", type=Path, required=True, help="an SQLite file")
    parser.add_argument("--records", type=Path, required=True, help=f"the payments to start with: {COLUMNS}")
    parser.add_argument(
        "--trades", type=Path, required=True, help="kind,merchant_ref,channel_ref,status,amount_minor,currency"
    )
    parser.add_argument("--secret-file", type=Path, required=True, help="the key that repairs are signed with")
    options = parser.parse_args()
    payments = Payments(options.database, options.records)
    handler = make_handler(payments, read_trades(options.trades), options.secret_file.read_bytes().strip())
    ThreadingHTTPServer(("127.0.0.1", options.port), handler).serve_forever()


if __name__ == "__main__":
    main()
