CREATE TABLE audit_log (entry text) WITH (autovacuum_enabled = off);
ALTER TABLE audit_log ALTER entry SET STORAGE PLAIN
