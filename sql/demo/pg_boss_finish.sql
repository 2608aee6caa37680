UPDATE pgboss.job_common SET state = 'completed', completed_on = now() WHERE name = {queue} AND id = ANY ($1::uuid[])
