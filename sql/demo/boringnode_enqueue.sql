INSERT INTO queue_jobs (queue, status, data, score)
SELECT 'transcode', 'pending', '{"name": "TranscodeVideo"}', 5e13 + extract(epoch FROM now()) * 1000
FROM generate_series(1, 1 + (random() * 3)::int)
