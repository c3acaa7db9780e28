-- The keys that the first level matched. `prints` has five bytes for each, and `hashes` its ref_hash, little-endian.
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
