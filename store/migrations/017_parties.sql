-- The other party's name, and what was written with the money.
ALTER TABLE channel_bill_detail ADD COLUMN party VARBINARY(255) NOT NULL DEFAULT '',
  ADD COLUMN text VARBINARY(4000) NOT NULL DEFAULT '';

ALTER TABLE payment_flow_recon ADD COLUMN party VARBINARY(255) NOT NULL DEFAULT '',
  ADD COLUMN text VARBINARY(4000) NOT NULL DEFAULT '';

-- A view keeps the columns that its tables had when it was made.
CREATE OR REPLACE SQL SECURITY INVOKER VIEW current_bill_detail AS
SELECT c.name AS channel, b.batch_no, d.*
FROM recon_channel c
JOIN recon_batch b ON b.channel_id = c.id AND b.counts = 1
JOIN channel_bill_detail d ON d.recon_date = b.recon_date AND d.batch_id = b.id;
