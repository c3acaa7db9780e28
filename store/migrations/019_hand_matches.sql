-- One-sided differences that a person has closed together. `state` is STANDS, LAPSED (the records of a member have
-- changed) or TAKEN_BACK.
CREATE TABLE IF NOT EXISTS recon_hand_match (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  channel_id SMALLINT UNSIGNED NOT NULL,
  state VARCHAR(16) NOT NULL,
  lapsed_at DATETIME(3),
  member_count INT NOT NULL,
  -- How much more the statement has than the merchant's records, and the member whose journals book that.
  remainder_minor BIGINT NOT NULL DEFAULT 0,
  bearer_diff_id BIGINT,
  KEY (channel_id, lapsed_at),
  KEY (bearer_diff_id)
);

-- A difference leaves its match when that is taken back, or when it becomes void.
CREATE TABLE IF NOT EXISTS recon_hand_match_member (
  diff_id BIGINT NOT NULL PRIMARY KEY,
  match_id BIGINT NOT NULL,
  KEY (match_id)
);

-- The differences that a request is about, besides its `diff_id`.
CREATE TABLE IF NOT EXISTS recon_approval_other (
  diff_id BIGINT NOT NULL,
  approval_id BIGINT NOT NULL,
  PRIMARY KEY (diff_id, approval_id),
  KEY (approval_id)
);

-- The rest moves the stored pairs over. What it drops is first made again, in case it runs a second time.
CREATE TABLE IF NOT EXISTS recon_manual_match (diff_id BIGINT PRIMARY KEY, other_diff_id BIGINT, lapsed BOOL, lapsed_at DATETIME(3));

INSERT IGNORE INTO recon_hand_match_member (diff_id, match_id)
SELECT m.diff_id, LEAST(m.diff_id, COALESCE(back.diff_id, m.diff_id))
FROM recon_manual_match m
LEFT JOIN recon_manual_match back ON back.diff_id = m.other_diff_id AND back.other_diff_id = m.diff_id;

INSERT IGNORE INTO recon_hand_match (id, channel_id, state, lapsed_at, member_count)
SELECT m.diff_id, d.channel_id, IF(m.lapsed, 'LAPSED', 'STANDS'), m.lapsed_at, 2
FROM recon_manual_match m
JOIN recon_hand_match_member h ON h.diff_id = m.diff_id AND h.match_id = m.diff_id
JOIN recon_diff d ON d.id = m.diff_id;

DROP TABLE recon_manual_match;

ALTER TABLE recon_approval ADD COLUMN other_diff_id BIGINT;

INSERT IGNORE INTO recon_approval_other (diff_id, approval_id)
SELECT other_diff_id, id FROM recon_approval WHERE other_diff_id IS NOT NULL;

ALTER TABLE recon_approval DROP COLUMN other_diff_id;
