-- A file that was sent to the console. It is no evidence: its pieces are work files, and the row goes with them.
CREATE TABLE IF NOT EXISTS recon_upload (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  -- For a bank's file, the first channel that pays into that bank.
  channel VARBINARY(255) NOT NULL,
  -- Empty for a channel's file.
  bank VARBINARY(255) NOT NULL,
  name VARBINARY(255) NOT NULL,
  size_bytes BIGINT NOT NULL,
  received_bytes BIGINT NOT NULL DEFAULT 0,
  uploaded_by VARBINARY(64) NOT NULL,
  uploaded_at DATETIME(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3),
  -- JSON: the file's hash and the options of its latest dry run.
  previewed BLOB,
  approval_id BIGINT,
  -- JSON: what its import did.
  imported BLOB
);
