DELETE FROM queue_jobs WHERE id = ANY ($1::text[])
