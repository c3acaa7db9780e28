-- What the first level left over in a bucket that is full of lone records (engine/lone_list.h). These are in neither
-- recon_left_over nor recon_group nor recon_suspense, and recon_bucket_total counts them under their outcome.
CREATE TABLE IF NOT EXISTS recon_lone_list (
  batch_id INT UNSIGNED NOT NULL,
  bucket SMALLINT NOT NULL,
  suspended_count INT NOT NULL,
  first_suspended_at DATETIME(3),
  last_suspended_at DATETIME(3),
  -- Nine bytes each: its ref_hash, a second hash, and its outcome.
  records LONGBLOB NOT NULL,
  PRIMARY KEY (batch_id, bucket)
);
