UPDATE pgboss.job SET state = 'completed', started_on = now() - interval '12 min', completed_on = now() - interval '12 min'
WHERE name = 'emails' AND state >= 'active'
