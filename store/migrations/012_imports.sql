-- Every input of a channel or a bank. Its id is that of its file in recon_source_file, or of its first.
CREATE TABLE IF NOT EXISTS recon_import (
  id INT UNSIGNED NOT NULL PRIMARY KEY,
  -- 0 for a bank's.
  channel_id SMALLINT UNSIGNED NOT NULL,
  kind VARCHAR(16) NOT NULL,
  -- The feed or the bank that it came from, else ''.
  source VARCHAR(64) NOT NULL DEFAULT '',
  -- '' where it is not known.
  imported_by VARBINARY(255) NOT NULL DEFAULT '',
  imported_at DATETIME(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3),
  -- The days that it covers or has records of. These and the counts are NULL where they are not known.
  first_day DATE,
  last_day DATE,
  -- The time that a live feed declared complete with it.
  vouches_from DATETIME(3),
  vouches_until DATETIME(3),
  told_to_replace BOOL NOT NULL DEFAULT FALSE,
  read_count BIGINT,
  added BIGINT,
  changed BIGINT,
  withdrawn BIGINT,
  undone_by VARBINARY(255),
  undone_at DATETIME(3),
  undo_reason BLOB,
  KEY (channel_id, kind, source),
  KEY by_declaration (channel_id, vouches_until)
);

-- The rows of a live feed's batch, with only the columns that its mapping used. They are compressed, then cut into parts.
CREATE TABLE IF NOT EXISTS recon_feed_rows (
  import_id INT UNSIGNED NOT NULL,
  part SMALLINT UNSIGNED NOT NULL,
  channel_id SMALLINT UNSIGNED NOT NULL,
  -- That mapping, in recon_kept_settings.
  kept_with VARCHAR(64) NOT NULL,
  -- Of all parts, before compression.
  size_bytes BIGINT NOT NULL,
  content MEDIUMBLOB NOT NULL,
  PRIMARY KEY (import_id, part),
  KEY (channel_id)
);

-- The statements in a bank's file, with those that an earlier file had brought.
CREATE TABLE IF NOT EXISTS recon_bank_import (
  import_id INT UNSIGNED NOT NULL,
  statement_id BIGINT NOT NULL,
  PRIMARY KEY (import_id, statement_id),
  KEY (statement_id)
);

-- The settings behind recon_source_file.read_with, as TOML.
CREATE TABLE IF NOT EXISTS recon_kept_settings (
  read_with VARCHAR(64) NOT NULL PRIMARY KEY,
  settings MEDIUMBLOB NOT NULL
);

-- A channel's latest rebuild. While it holds the channel, nothing else may change its records or results.
CREATE TABLE IF NOT EXISTS recon_rebuild (
  channel_id SMALLINT UNSIGNED NOT NULL PRIMARY KEY,
  number INT NOT NULL,
  -- A hash of the settings that it applies.
  settings CHAR(64) NOT NULL,
  asked_by VARBINARY(255) NOT NULL,
  reason BLOB NOT NULL,
  mappings_from DATE,
  withdraws_refused BOOL NOT NULL,
  step VARCHAR(16) NOT NULL,
  done BIGINT NOT NULL DEFAULT 0,
  total BIGINT NOT NULL DEFAULT 0,
  holds_channel BOOL NOT NULL,
  -- Records are stored at the feed's next position. Only a rebuild that succeeds can then let the channel go.
  has_written BOOL NOT NULL DEFAULT FALSE,
  -- As recon_day.fence.
  fence BIGINT NOT NULL DEFAULT 0,
  -- What it did, why it failed, or what it would clear.
  outcome BLOB,
  -- A hash of the open differences that it would clear, where that takes a second person, and who has approved just that.
  clears CHAR(16) NOT NULL DEFAULT '',
  approved_by VARBINARY(255),
  -- Of the latest rebuild that succeeded.
  applied_settings CHAR(64),
  applied_at DATETIME(3)
);

-- A rebuild makes further revisions of the same import.
ALTER TABLE recon_batch ADD COLUMN import_id INT UNSIGNED;
-- Where a version repeats an earlier one that became current again: the file that led to that.
ALTER TABLE payment_flow_version ADD COLUMN restored_by INT UNSIGNED;
-- Of a void difference: how a person had closed it.
ALTER TABLE recon_diff ADD COLUMN decided_as VARCHAR(24);
ALTER TABLE recon_manual_match ADD COLUMN lapsed_at DATETIME(3);
-- An undo or a rebuild has shown that nothing called for it.
ALTER TABLE recon_repair_record ADD COLUMN sent_in_error BOOL NOT NULL DEFAULT FALSE;

-- The rest lists what was imported before.
INSERT IGNORE INTO recon_import (id, channel_id, kind, source, imported_at)
SELECT f.id, f.channel_id, IF(e.file_id IS NULL, 'PARTIAL', 'EXPORT'), COALESCE(e.feed, ''), f.stored_at
FROM recon_source_file f LEFT JOIN recon_export e ON e.file_id = f.id
WHERE f.channel_id <> 0 AND f.batch_id IS NULL AND f.sha256 > '';

UPDATE recon_import i JOIN recon_source_file f ON f.id = i.id
JOIN (SELECT channel_id, RIGHT(reason, 64) AS sha256, MIN(actor) AS actor FROM recon_audit
      WHERE action IN ('declare_coverage', 'replace_records') GROUP BY 1, 2 HAVING COUNT(DISTINCT actor) = 1) a
  ON a.channel_id = f.channel_id AND a.sha256 = f.sha256
SET i.imported_by = a.actor WHERE i.imported_by = '';

INSERT IGNORE INTO recon_import (id, channel_id, kind, source, imported_by, imported_at)
SELECT id, channel_id, 'FEED', CONVERT(SUBSTRING(name, 6) USING latin1), 'reckon', stored_at FROM recon_source_file
WHERE channel_id <> 0 AND batch_id IS NULL AND sha256 = '' AND name LIKE 'feed %';

-- An empty day has no file, so a row without content gives it an id.
INSERT INTO recon_source_file (channel_id, sha256, size_bytes, name, location, verified_checksum, read_with)
SELECT b.channel_id, '', 0, '', b.batch_no, '', '' FROM recon_batch b
WHERE b.counts IS NOT NULL AND NOT EXISTS (SELECT 1 FROM recon_source_file f WHERE f.batch_id = b.id)
  AND NOT EXISTS (SELECT 1 FROM recon_source_file f WHERE f.channel_id = b.channel_id AND f.sha256 = '' AND f.name = ''
                  AND f.location = b.batch_no)
ORDER BY b.id;

UPDATE recon_batch b SET import_id = COALESCE(
  (SELECT MIN(f.id) FROM recon_source_file f WHERE f.batch_id = b.id),
  (SELECT MIN(f.id) FROM recon_source_file f WHERE f.channel_id = b.channel_id AND f.sha256 = '' AND f.name = ''
   AND f.location = b.batch_no))
WHERE b.counts IS NOT NULL AND b.import_id IS NULL;

INSERT IGNORE INTO recon_import (id, channel_id, kind, imported_by, imported_at, first_day, last_day, read_count, added,
  changed, withdrawn)
SELECT b.import_id, b.channel_id, IF(f.sha256 = '', 'EMPTY_DAY', 'STATEMENT'), 'reckon', b.created_at, b.recon_date,
  b.recon_date, COALESCE(t.records, 0), IF(b.revision = 1, COALESCE(t.records, 0), b.rows_added), b.rows_changed,
  b.rows_removed
FROM recon_batch b JOIN recon_source_file f ON f.id = b.import_id
LEFT JOIN (SELECT batch_id, SUM(record_count) AS records FROM recon_batch_total GROUP BY 1) t ON t.batch_id = b.id;

INSERT IGNORE INTO recon_import (id, channel_id, kind, source, imported_at, first_day, last_day, added)
SELECT f.id, 0, 'BANK', s.bank, f.stored_at, MIN(s.first_day), MAX(s.last_day), COUNT(*)
FROM recon_bank_statement s JOIN recon_source_file f ON f.id = s.file_id GROUP BY f.id, s.bank, f.stored_at;

INSERT IGNORE INTO recon_bank_import SELECT file_id, id FROM recon_bank_statement;
