-- A day's outcomes are summed from this index alone, in its order. With group_id before the figures, it grows at its end.
ALTER TABLE recon_group_move DROP KEY channel_id,
  ADD KEY by_outcome (channel_id, recon_date, to_outcome, from_outcome, side, currency, group_id, record_count, amount_minor);
