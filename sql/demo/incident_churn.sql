INSERT INTO pgboss.job (name, created_on) SELECT 'emails', now() - interval '1 h' FROM generate_series(1, 40000);
DELETE FROM pgboss.job WHERE created_on < now() - interval '59 min'
