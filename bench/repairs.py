"""A run that repairs 1,000 lost orders through a payment service and a channel that each take 20 ms to answer."""

import tempfile
from pathlib import Path

from books import Books
from harness import Reckon
from measure import measuring
from merchant import Merchant

LOST = 1000

if __name__ == "__main__":
    # Enough clean rows that the breaker takes the day for plausible.
    books = Books(clean=LOST * 25)
    for number in range(LOST):
        books.bill(f"lost{number}")
    with tempfile.TemporaryDirectory() as folder, Reckon(Path(folder)) as reckon, Merchant() as merchant:
        merchant.latency = 0.02
        merchant.learn(books)
        reckon.configure(repair=merchant.settings(max_count=LOST), shards=None)
        reckon.load(books)
        with measuring() as cost:
            reckon.run()
        if len(merchant.calls) != LOST or len(merchant.effects) != LOST:
            raise RuntimeError(f"{len(merchant.calls)} calls had {len(merchant.effects)} effects")
    print(f"{LOST} repairs: the whole run took {cost.wall:.1f} s, on the embedded servers")
