"""Fills a database by SQL for the console's benchmark: two channels over 100 days.

A tenth of the statement rows is in a difference, and a tenth of those is open. Each difference has an audit row, and
a hundredth of them a pending request, a journal and a payout. Every day is closed. The merchant's side holds one order
in a hundred, which are those that are searched for.
"""

from days import FIRST_DAY
from deployment import Deployment

DAYS, CHANNELS = 100, 2

# Order n is M<n> to the merchant and 4200<n> to the channel.
REFS = "CONCAT('M', LPAD(n, 15, '0')) AS merchant_ref, CONCAT('4200', LPAD(n, 24, '0')) AS channel_ref"
ORDERS = f"(SELECT n, 100 + n % 90000 AS fen, {REFS} FROM (SELECT seq AS n FROM seq_{{first}}_to_{{last}}{{step}}) s) o"
RECORD = """kind, status, currency, amount_minor, occurred_ms, merchant_ref, channel_ref, order_ref, account, method,
  file_id, line_no"""
FIGURES = (
    "'PAYMENT', 'SUCCESS', 'CNY', fen, UNIX_TIMESTAMP(@day) * 1000, merchant_ref, channel_ref, '', '', '', @batch, 2"
)
EVIDENCE = """JSON_OBJECT('side', '{side}', 'kind', 'PAYMENT', 'status', 'SUCCESS', 'merchant_ref', merchant_ref,
  'channel_ref', channel_ref, 'tenant', tenant, 'biz_type', biz_type, 'currency', 'CNY', 'amount_minor', fen,
  'occurred_ms', 0, 'date', @day, 'file_id', @batch, 'line', 2)"""
FILL_DAY = [
    """INSERT INTO recon_batch (id, batch_no, channel_id, recon_date, revision, state, counts, shard_count,
       repairs_allowed) VALUES (@batch, @batch, @channel, @day, 1, 'WAIT_MANUAL_REVIEW', 1, 64, TRUE)""",
    "INSERT INTO recon_source_file VALUES (@batch, @channel, @batch, '', 0, 'bill', '', '', '', NOW())",
    "INSERT INTO recon_feed_change SELECT @channel, @day, seq, 0 FROM seq_0_to_255",
    """INSERT INTO recon_bucket_total SELECT @batch, seq, side, 'CNY', outcome, @rows DIV 512, 0 FROM seq_0_to_255,
       (SELECT 'channel' AS side UNION SELECT 'internal') s,
       (SELECT 'MATCHED' AS outcome UNION SELECT 'LEFT_OVER') o""",
    f"""INSERT INTO channel_bill_detail (recon_date, batch_id, ref_hash, row_no, {RECORD}, settlement_only,
        payout_batch, part_id) SELECT @day, @batch, CRC32(merchant_ref), n, {FIGURES}, FALSE, '', ''
        FROM {ORDERS.replace("{step}", "")} ORDER BY 3""",
    f"""INSERT INTO payment_flow_recon (recon_date, channel_id, ref_hash, flow_no, since_position, {RECORD}, payment_id,
        tenant, biz_type) SELECT @day, @channel, CRC32(merchant_ref), n, 0, {FIGURES}, n, 'tenant-1', ''
        FROM {ORDERS.replace("{step}", "_step_100")} ORDER BY 3""",
    f"""INSERT INTO recon_diff (id, group_id, channel_id, recon_date, version, status, type, risk, kind, merchant_ref,
        channel_ref, tenant, biz_type, currency, at_risk_minor, evidence, fingerprint, note, ticket, handled_by,
        closed_by_person, unanswered, owner, opened_at)
        SELECT n + 1, n, @channel, @day, 2, status, type, IF(type LIKE '%ONLY', 'P0', IF(type LIKE 'FEE%', 'P2', 'P1')),
        'PAYMENT', merchant_ref, channel_ref, tenant, biz_type, 'CNY', fen,
        JSON_OBJECT('differing', JSON_ARRAY(), 'record_count', 2, 'run_type', 'matching', 'others', JSON_ARRAY(),
          'channel', {EVIDENCE.format(side="channel")}, 'internal', {EVIDENCE.format(side="internal")}),
        n, 'only a person can settle this', '', '', FALSE, 0, IF(n % 13 = 0, CONCAT('clerk-', n % 3), ''), @day
        FROM (SELECT *, IF(CRC32(n) % 10 = 0, 'WAIT_MANUAL_REVIEW', IF(n % 7 = 0, 'IGNORED', 'FIXED')) AS status,
          IF(n % 99991 = 0, 'CURRENCY_MISMATCH', ELT(1 + n DIV 10 % 4, 'CHANNEL_ONLY', 'INTERNAL_ONLY',
            'AMOUNT_MISMATCH', 'FEE_MISMATCH')) AS type,
          IF(n % 9973 = 0, 'small', CONCAT('tenant-', n % 11)) AS tenant,
          IF(n % 11 < 4, 'retail', CONCAT('line-', n % 3)) AS biz_type
          FROM {ORDERS.replace("{step}", "_step_10")}) d""",
    """INSERT INTO recon_group_move SELECT seq, @channel, @day, 'channel', 'CNY', 'LEFT_OVER', 'DIFFERENCE', 1, 100
       FROM seq_{first}_to_{last}_step_10""",
]
FILL_REST = [
    "UPDATE recon_feed SET last_flow_no = (SELECT MAX(flow_no) FROM payment_flow_recon)",
    """INSERT INTO recon_audit (at, channel_id, diff_id, diff_version, actor, action, status_after, reason)
       SELECT opened_at + INTERVAL id % 50000 SECOND, channel_id, id, 1, IF(owner = '', 'system', owner),
       IF(owner = '', 'open', 'annotate'), status, IF(owner = '', note, CONCAT('comment: asked about ', merchant_ref))
       FROM recon_diff ORDER BY id""",
    """CREATE TEMPORARY TABLE chosen SELECT id, channel_id, recon_date, tenant, at_risk_minor, fingerprint,
       merchant_ref, ROW_NUMBER() OVER (PARTITION BY channel_id ORDER BY id) AS n FROM recon_diff
       WHERE status = 'WAIT_MANUAL_REVIEW' ORDER BY CRC32(id) LIMIT {requests}""",
    """INSERT INTO recon_approval (kind, state, channel_id, tenant, diff_id, action, currency, amount_minor, summary,
       reason, content, requested_by, requested_at)
       SELECT 'decision', 'PENDING', channel_id, tenant, id, 'ignore', 'CNY', at_risk_minor,
       CONCAT('ignore 1.00 CNY of difference ', id), 'agreed', JSON_OBJECT('action', 'ignore', 'reason', 'agreed',
         'differences', JSON_ARRAY(JSON_OBJECT('id', id, 'evidence', LPAD(LOWER(HEX(fingerprint)), 16, '0')))),
       CONCAT('clerk-', id % 3), recon_date FROM chosen ORDER BY id""",
    """INSERT INTO recon_journal (id, channel_id, diff_id, group_id, recon_date, state, reverses, memo, proposed_by,
       number, approved_by, published_at)
       SELECT id, channel_id, id, id, recon_date, 'PUBLISHED', FALSE, 'agreed', 'clerk-1', n, 'all', recon_date
       FROM chosen""",
    """INSERT INTO recon_journal_line SELECT id, seq, 6300 + seq, 'CNY', IF(seq = 0, 1, -1) * at_risk_minor
       FROM chosen, seq_0_to_1""",
    """INSERT INTO recon_payout (id, channel_id, payout_key, batch, reference, recon_date, paid_on, due_on, currency,
       amount_minor, state, deducted_minor, lead_id)
       SELECT id, channel_id, id, id, merchant_ref, recon_date, recon_date, recon_date, 'CNY', at_risk_minor,
       'RECEIVED', 0, id FROM chosen""",
    """INSERT INTO recon_close (channel_id, recon_date, close_no, batch_no, closed_by, closed_at, reason, results_key,
       signer, bundle_sha256, bundle_bytes, last_audit_id)
       SELECT channel_id, recon_date, 1, batch_no, 'all', NOW(), '', '', '', '', 0, (SELECT MAX(id) FROM recon_audit)
       FROM recon_batch""",
]


def fill(reckon: Deployment, rows: int) -> None:
    per_batch = rows // (DAYS * CHANNELS)
    reckon.call("status")
    with reckon.servers_up(), reckon.connect() as db, db.cursor() as sql:
        sql.execute(f"SELECT DISTINCT EXTRACT(YEAR_MONTH FROM '{FIRST_DAY}' + INTERVAL seq DAY) FROM seq_0_to_{DAYS}")
        months = ", ".join(f"PARTITION p{month} VALUES IN ({month})" for (month,) in sql.fetchall())
        for table in ("channel_bill_detail", "payment_flow_recon"):
            sql.execute(f"ALTER TABLE {table} ADD PARTITION ({months})")
        for n in range(DAYS * CHANNELS):
            day = f"CAST('{FIRST_DAY}' AS DATE) + INTERVAL {n // CHANNELS} DAY"
            sql.execute(f"SET @batch = {n + 1}, @channel = {n % CHANNELS + 1}, @day = {day}, @rows = {per_batch}")
            for statement in FILL_DAY:
                sql.execute(statement.format(first=n * per_batch, last=(n + 1) * per_batch - 1))
        for statement in FILL_REST:
            sql.execute(statement.format(requests=rows // 1000))
        sql.execute("ANALYZE TABLE recon_diff, recon_group_move, channel_bill_detail, payment_flow_recon")
        sql.execute("ANALYZE TABLE recon_audit, recon_approval")
