-- FINAL, DOWNLOAD (OFX or a mapped file) or INTERIM (camt.052, camt.054 or MT942). One entry may be in all three.
ALTER TABLE recon_bank_statement ADD COLUMN kind VARCHAR(16) NOT NULL DEFAULT 'FINAL';

-- Of an interim report: its format.
ALTER TABLE recon_bank_statement ADD COLUMN format VARCHAR(32) NOT NULL DEFAULT '';

-- Of a download: it has all entries from first_day to this day.
ALTER TABLE recon_bank_statement ADD COLUMN complete_to DATE;
