INSERT INTO pgboss.schedule VALUES ('emails', '*/5 * * * *', now() - interval '30 days');
UPDATE pgboss.version SET cron_on = now() - interval '47 min'
