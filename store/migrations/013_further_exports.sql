-- It is of a further export, which `source` names. In payment_flow_version, its ids follow that name and a zero byte.
ALTER TABLE recon_import ADD COLUMN has_own_ids BOOL NOT NULL DEFAULT FALSE;
