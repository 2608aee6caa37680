CREATE TABLE queue_jobs (
    id varchar(255) DEFAULT gen_random_uuid(), queue varchar(255), status text NOT NULL, data text NOT NULL,
    score bigint, worker_id varchar(255), acquired_at bigint, execute_at bigint, finished_at bigint, error text,
    PRIMARY KEY (id, queue)
);
CREATE INDEX ON queue_jobs (queue, status, score);
CREATE INDEX ON queue_jobs (queue, status, execute_at);
INSERT INTO queue_jobs (queue, status, data, execute_at)
VALUES ('transcode', 'delayed', '{"name": "PurgeCache"}', extract(epoch FROM now() + interval '1 day') * 1000);
