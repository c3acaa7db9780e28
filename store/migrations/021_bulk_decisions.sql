-- What people have lately written off without a second person. It names no channel, so that it outlives a removal.
CREATE TABLE IF NOT EXISTS recon_write_off (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  -- In small letters.
  person VARBINARY(255) NOT NULL,
  at DATETIME(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3),
  currency BINARY(3) NOT NULL,
  amount_minor BIGINT NOT NULL,
  KEY (person, at)
);

-- A person's row is locked while a write-off of theirs is held against the limit.
CREATE TABLE IF NOT EXISTS recon_write_off_lock (
  person VARBINARY(255) NOT NULL PRIMARY KEY
);

-- One decision about a fixed set of a channel's differences. It is applied if it is allowed_alone, or once its request
-- in recon_approval is approved.
CREATE TABLE IF NOT EXISTS recon_bulk (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  channel_id SMALLINT UNSIGNED NOT NULL,
  -- NULL if it concerns several.
  tenant VARBINARY(255),
  action VARCHAR(32) NOT NULL,
  reason BLOB NOT NULL,
  ticket BLOB,
  -- In words, how the members were chosen.
  selection BLOB NOT NULL,
  member_count BIGINT NOT NULL,
  -- The SHA-256 of the members.
  digest VARCHAR(64) NOT NULL,
  requested_by VARBINARY(255) NOT NULL,
  signed_in BOOL NOT NULL,
  requested_at DATETIME(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3),
  allowed_alone BOOL NOT NULL,
  approval_id BIGINT,
  -- Members are taken in order of id, and this is the last that was.
  last_diff_id BIGINT NOT NULL DEFAULT 0,
  decided BIGINT NOT NULL DEFAULT 0,
  skipped BIGINT NOT NULL DEFAULT 0,
  -- The bulk decision that publishes the journals which this one proposed.
  journals_bulk_id BIGINT,
  KEY (channel_id),
  KEY (approval_id)
);

CREATE TABLE IF NOT EXISTS recon_bulk_total (
  bulk_id BIGINT NOT NULL,
  currency BINARY(3) NOT NULL,
  amount_minor BIGINT NOT NULL,
  PRIMARY KEY (bulk_id, currency)
);

CREATE TABLE IF NOT EXISTS recon_bulk_member (
  bulk_id BIGINT NOT NULL,
  diff_id BIGINT NOT NULL,
  -- What was seen: the difference's fingerprint or, for publish-journals, the id of its journal.
  evidence BIGINT UNSIGNED NOT NULL,
  outcome VARCHAR(24) NOT NULL DEFAULT 'WAITING',
  PRIMARY KEY (bulk_id, diff_id),
  KEY (diff_id)
);
