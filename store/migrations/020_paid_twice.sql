-- The keys that the first level matched. Their prints and ref_hash are packed as domain/prints.h says.
CREATE TABLE IF NOT EXISTS recon_matched_keys (
  batch_id INT UNSIGNED NOT NULL,
  bucket SMALLINT NOT NULL,
  prints LONGBLOB NOT NULL,
  hashes LONGBLOB NOT NULL,
  PRIMARY KEY (batch_id, bucket)
);

-- The stored days have no prints yet. This has the next second level match them again, as it does under other fees.
UPDATE recon_bucket k JOIN recon_batch b ON b.id = k.batch_id SET k.judged = FALSE, k.fee_rules = NULL
WHERE b.format <> 'wallets'
  AND NOT EXISTS(SELECT 1 FROM recon_seal s WHERE b.recon_date BETWEEN s.first_date AND s.last_date);

-- The same for the orders that a bucket's payments name (ORDERS), and for what else may bear on an order (MENTIONS).
CREATE TABLE IF NOT EXISTS recon_order_prints (
  batch_id INT UNSIGNED NOT NULL,
  list VARCHAR(8) NOT NULL,
  bucket SMALLINT NOT NULL,
  prints LONGBLOB NOT NULL,
  hashes LONGBLOB NOT NULL,
  PRIMARY KEY (batch_id, list, bucket)
);

-- The buckets whose rows above have come or gone, and have not been compared with the others since.
CREATE TABLE IF NOT EXISTS recon_order_change (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  batch_id INT UNSIGNED NOT NULL,
  first_bucket SMALLINT NOT NULL,
  last_bucket SMALLINT NOT NULL
);

-- Where the records lie of an order that more than one payment has named.
CREATE TABLE IF NOT EXISTS recon_order_place (
  order_print BIGINT UNSIGNED NOT NULL,
  channel_id SMALLINT UNSIGNED NOT NULL,
  recon_date DATE NOT NULL,
  ref_hash INT UNSIGNED NOT NULL,
  PRIMARY KEY (order_print, channel_id, recon_date, ref_hash),
  KEY by_place (channel_id, recon_date, ref_hash)
);

-- The prints of the names by which a later record may speak of such an order.
CREATE TABLE IF NOT EXISTS recon_order_name (
  name_print BIGINT UNSIGNED NOT NULL,
  order_print BIGINT UNSIGNED NOT NULL,
  PRIMARY KEY (name_print, order_print)
);

-- The orders that are to be judged again.
CREATE TABLE IF NOT EXISTS recon_order_due (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  order_print BIGINT UNSIGNED NOT NULL
);

-- The settings under which a channel's orders were compared.
CREATE TABLE IF NOT EXISTS recon_order_settings (
  channel_id SMALLINT UNSIGNED NOT NULL PRIMARY KEY,
  settings BLOB NOT NULL
);
