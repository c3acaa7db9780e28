-- A large import commits its rows part by part on several connections, before its own commit publishes them. A row of
-- payment_flow_recon or payment_flow_version is published once recon_feed.last_flow_no has reached its flow_no.
-- An import can add parts only while it has its row here.
CREATE TABLE IF NOT EXISTS recon_staging (
  channel_id SMALLINT UNSIGNED NOT NULL,
  token VARBINARY(32) NOT NULL,
  PRIMARY KEY (channel_id, token)
);

-- Where the unpublished rows lie: in payment_flow_recon between the hashes of a day, or, if recon_date is NULL, in
-- payment_flow_version between the ids.
CREATE TABLE IF NOT EXISTS recon_staged_part (
  channel_id SMALLINT UNSIGNED NOT NULL,
  part_no INT UNSIGNED NOT NULL,
  recon_date DATE,
  first_hash INT UNSIGNED NOT NULL,
  last_hash INT UNSIGNED NOT NULL,
  first_id VARBINARY(255) NOT NULL,
  last_id VARBINARY(255) NOT NULL,
  PRIMARY KEY (channel_id, part_no)
);

-- The merchant's records as they stand, without those that an import or a rebuild has not yet published.
CREATE OR REPLACE SQL SECURITY INVOKER VIEW current_flow_recon AS
SELECT c.name AS channel, r.*
FROM recon_channel c
JOIN recon_feed f ON f.channel_id = c.id
JOIN payment_flow_recon r ON r.channel_id = c.id AND r.since_position <= f.position
  AND (r.until_position IS NULL OR r.until_position > f.position);
