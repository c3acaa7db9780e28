-- What a difference is about, where that is not a match group. group_id comes from the groups' sequence.
CREATE TABLE IF NOT EXISTS recon_subject (
  channel_id SMALLINT UNSIGNED NOT NULL,
  scope VARCHAR(96) NOT NULL,
  subject VARBINARY(800) NOT NULL,
  group_id BIGINT NOT NULL UNIQUE,
  PRIMARY KEY (channel_id, scope, subject)
);
