"""Invoices that customers pay by bank transfer, into the account that is the channel `giro`. Days are numbers."""

import csv
from collections import defaultdict

from money_trail import MONDAY, Entry, camt053, day
from statement_files import put

SETTINGS = {"format": "camt053", "source": "giro/{date}.xml", "start_date": MONDAY, "shards": 1, "run_at": "never"}


class Invoices:
    def __init__(self, reckon):
        self.reckon = reckon
        self.invoices, self.entries = [], defaultdict(list)
        self.configure()

    def configure(self, **settings):
        self.reckon.configure(top={"channels": {"giro": SETTINGS | settings}}, run_at="never")

    def bill(self, on, number, cents, customer):
        self.invoices.append((number, "PAYMENT", f"INV-{number}", "SUCCESS", cents, "EUR", day(on), customer))

    def pay(self, on, bank_ref, cents, payer, text, **more):
        self.entries[on].append(Entry(cents, text, bank_ref=bank_ref, payer=payer, **more))

    def __call__(self, *arguments):
        return self.reckon.json(*arguments, "--channel", "giro")

    def export(self):
        with (self.reckon.folder / "invoices.csv").open("w", encoding="utf-8", newline="") as out:
            header = ("payment_id", "kind", "merchant_ref", "status", "amount_minor", "currency", "time", "party")
            csv.writer(out).writerows([header, *self.invoices])
        return self("flows", "import", "invoices.csv", "--covers", f"{day(-10)}..{day(40)}")

    def run(self, *days):
        for on in days:
            put(self.reckon.folder / "giro" / f"{day(on)}.xml", camt053(day(on), 0, self.entries[on]))
            self("run", "--date", day(on), "--wait", "0s")

    def matches(self, *options):
        """Each by its references, with its first row."""
        rows = defaultdict(list)
        for row in self("matches", *options):
            rows[row["match_id"]].append(row)
        name = {"channel": "channel_ref", "internal": "merchant_ref"}
        return {" ".join(sorted(r[name[r["side"]]] for r in group)): group[0] for group in rows.values()}

    def outcomes(self):
        return {records: m["outcome"] for records, m in self.matches("--state", "APPLIED").items()}

    def open(self):
        return {d["channel_ref"] or d["merchant_ref"]: d for d in self("diffs", "--open")}

    def open_types(self):
        return {reference: d["type"] for reference, d in self.open().items()}
