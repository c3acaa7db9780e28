-- What people have lately written off without a second person. It names no channel, so that it outlives a removal.
CREATE TABLE IF NOT EXISTS recon_write_off (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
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
