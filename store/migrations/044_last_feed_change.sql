-- Gives each day's last change without reading all of its 256 buckets.
ALTER TABLE recon_feed_change ADD KEY by_position (channel_id, recon_date, position);
