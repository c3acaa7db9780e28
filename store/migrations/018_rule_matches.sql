-- What the rules have found among the records that the key left. An APPLIED one follows its records. A BROKEN
-- one is kept as the person saw it.
CREATE TABLE IF NOT EXISTS recon_rule_match (
  id BIGINT NOT NULL PRIMARY KEY,
  channel_id SMALLINT UNSIGNED NOT NULL,
  -- That of its first record.
  recon_date DATE NOT NULL,
  first_date DATE NOT NULL,
  last_date DATE NOT NULL,
  identity BIGINT UNSIGNED NOT NULL,
  digest BIGINT UNSIGNED NOT NULL,
  rule VARBINARY(255) NOT NULL,
  state VARCHAR(16) NOT NULL,
  outcome VARCHAR(16) NOT NULL,
  evidence BLOB NOT NULL,
  -- The difference of its records, if they have one, as in recon_diff.
  diff_type VARCHAR(32),
  diff_date DATE,
  diff_fingerprint BIGINT UNSIGNED,
  diff_evidence MEDIUMBLOB,
  broken_by VARBINARY(255) NOT NULL DEFAULT '',
  broken_because BLOB,
  KEY by_date (channel_id, state, last_date),
  KEY by_id (channel_id, id)
);

-- The group of the record at place 0 shows the match's difference.
CREATE TABLE IF NOT EXISTS recon_rule_match_record (
  match_id BIGINT NOT NULL,
  place INT NOT NULL,
  channel_id SMALLINT UNSIGNED NOT NULL,
  ref_hash INT UNSIGNED NOT NULL,
  identity BIGINT UNSIGNED NOT NULL,
  claim BIGINT UNSIGNED NOT NULL,
  recon_date DATE NOT NULL,
  side VARCHAR(8) NOT NULL,
  kind VARCHAR(24) NOT NULL,
  payment_id VARBINARY(255) NOT NULL,
  merchant_ref VARBINARY(255) NOT NULL,
  channel_ref VARBINARY(255) NOT NULL,
  party VARBINARY(255) NOT NULL,
  currency BINARY(3) NOT NULL,
  amount_minor BIGINT NOT NULL,
  PRIMARY KEY (match_id, place),
  KEY by_hash (channel_id, ref_hash)
);

-- A decision or a repair has changed which records of the day the rules see. The next second level takes the row.
CREATE TABLE IF NOT EXISTS recon_rule_due (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  channel_id SMALLINT UNSIGNED NOT NULL,
  recon_date DATE NOT NULL,
  KEY (channel_id)
);
