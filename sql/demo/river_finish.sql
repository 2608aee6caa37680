UPDATE river_job SET state = 'completed', finalized_at = now() WHERE id = ANY ($1::bigint[])
