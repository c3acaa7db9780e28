"""The references' judgement, in SQL, of a row `b` of the bill and a record `f`."""

VERDICT = (
    "CASE WHEN f.merchant_ref IS NULL THEN 'CHANNEL_ONLY' WHEN b.merchant_ref IS NULL THEN 'INTERNAL_ONLY'"
    " ELSE 'AMOUNT_MISMATCH' END"
)
DIFFER = (
    "f.merchant_ref IS NULL OR b.merchant_ref IS NULL OR b.channel_ref <> f.channel_ref OR b.status <> f.status"
    " OR b.currency <> f.currency OR b.amount <> f.amount OR b.fee <> f.fee"
)
