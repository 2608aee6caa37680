INSERT INTO queue_jobs (id, queue, status, data)
SELECT md5(n::text) || md5(n::text), 'transcode', 'completed', '' FROM generate_series(1, 100000) n;
DELETE FROM queue_jobs WHERE status = 'completed'
