-- A statement file that a person imported has parts: the imports of the revisions that it made, which are not listed.
ALTER TABLE recon_import ADD COLUMN has_parts BOOL NOT NULL DEFAULT FALSE;
ALTER TABLE recon_import ADD COLUMN part_of INT UNSIGNED;

-- The import of that file. With is_cut, only those rows of the batch's file count whose time is on its day.
ALTER TABLE recon_batch ADD COLUMN file_import_id INT UNSIGNED;
ALTER TABLE recon_batch ADD COLUMN is_cut BOOL NOT NULL DEFAULT FALSE;

-- The days that such a file gives a statement.
CREATE TABLE IF NOT EXISTS recon_imported_day (
  import_id INT UNSIGNED NOT NULL,
  recon_date DATE NOT NULL,
  channel_id SMALLINT UNSIGNED NOT NULL,
  is_cut BOOL NOT NULL,
  -- The channel's number for the file, on the day that a numbered batch belongs to.
  batch_number BIGINT,
  -- No run has taken it up yet.
  due BOOL NOT NULL,
  -- The import of the revision that has its rows, whichever file brought them first.
  revision_import_id INT UNSIGNED,
  PRIMARY KEY (import_id, recon_date),
  KEY (channel_id, recon_date)
);

-- The files of that statement: the imported one, and any other numbered batches of the day.
CREATE TABLE IF NOT EXISTS recon_imported_day_file (
  import_id INT UNSIGNED NOT NULL,
  recon_date DATE NOT NULL,
  position INT NOT NULL,
  channel_id SMALLINT UNSIGNED NOT NULL,
  file_id INT UNSIGNED NOT NULL,
  PRIMARY KEY (import_id, recon_date, position),
  KEY (channel_id)
);
