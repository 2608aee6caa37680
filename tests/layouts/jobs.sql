-- For each layout, the queue `emails` with 6 ready jobs, 2 scheduled, 1 running, 1 failed and 1 finished.
-- A part starts with its system's name. `jobs` has a row for each, with `at` in UTC and without a zone.
CREATE TEMP TABLE jobs AS
SELECT n, what, due, due AT TIME ZONE 'UTC' AS at
FROM unnest('{ready,ready,ready,ready,ready,ready,scheduled,scheduled,running,failed,finished}'::text[]) WITH ORDINALITY j (what, n),
LATERAL (SELECT now() + CASE what WHEN 'scheduled' THEN interval '1 h' ELSE '0' END AS due) d;
-- oban
INSERT INTO oban_jobs (queue, worker, state, scheduled_at, attempted_at, discarded_at, errors)
SELECT 'emails', 'Mailer', (CASE what WHEN 'ready' THEN 'available' WHEN 'running' THEN 'executing' WHEN 'failed' THEN 'discarded'
                            WHEN 'finished' THEN 'completed' ELSE what END)::oban_job_state, at, CASE WHEN n > 8 THEN at END,
       CASE what WHEN 'failed' THEN at END, CASE what WHEN 'failed' THEN ARRAY['{"error": "mailbox full"}'::jsonb] ELSE '{}' END
FROM jobs;
-- solid-queue
INSERT INTO solid_queue_jobs (id, queue_name, class_name, scheduled_at, created_at, updated_at) SELECT n, 'emails', 'Mailer', at, at, at FROM jobs;
INSERT INTO solid_queue_processes SELECT 1, 'Worker', at, NULL, 77, 'web1', '{"queues":"*"}', at, 'worker-1' FROM jobs WHERE n = 1;
INSERT INTO solid_queue_ready_executions (job_id, queue_name, created_at) SELECT n, 'emails', at FROM jobs WHERE what = 'ready';
INSERT INTO solid_queue_scheduled_executions (job_id, queue_name, scheduled_at, created_at) SELECT n, 'emails', at, at FROM jobs WHERE what = 'scheduled';
INSERT INTO solid_queue_claimed_executions (job_id, process_id, created_at) SELECT n, 1, at FROM jobs WHERE what = 'running';
INSERT INTO solid_queue_failed_executions (job_id, error, created_at)
SELECT n, '{"exception_class":"Error","message":"mailbox full","backtrace":[]}', at FROM jobs WHERE what = 'failed';
-- good-job
INSERT INTO good_jobs (queue_name, priority, serialized_params, scheduled_at, created_at, updated_at, performed_at, finished_at, error,
                       locked_by_id)
SELECT 'emails', 0, '{"job_class": "Mailer"}', at, least(at, now() AT TIME ZONE 'UTC'), at, CASE WHEN n > 8 THEN at END,
       CASE WHEN n > 9 THEN at END, CASE WHEN n IN (1, 10) THEN 'mailbox full' END, CASE what WHEN 'running' THEN gen_random_uuid() END
FROM jobs;
-- pgmq
INSERT INTO pgmq.q_emails (vt, read_ct, message)
SELECT CASE what WHEN 'running' THEN due + interval '1 h' ELSE due END, (n IN (1, 9))::int, '{}' FROM jobs WHERE n < 10;
INSERT INTO pgmq.a_emails (msg_id, vt) VALUES (11, now());
-- procrastinate
INSERT INTO procrastinate_workers DEFAULT VALUES;
INSERT INTO procrastinate_jobs (queue_name, task_name, status, scheduled_at, worker_id)
SELECT 'emails', 'mail', (CASE what WHEN 'running' THEN 'doing' WHEN 'failed' THEN what WHEN 'finished' THEN 'succeeded'
                          ELSE 'todo' END)::procrastinate_job_status, CASE what WHEN 'scheduled' THEN due END, CASE what WHEN 'running' THEN 1 END
FROM jobs;
INSERT INTO procrastinate_events (job_id, type) SELECT id, 'deferred' FROM procrastinate_jobs;
-- river
INSERT INTO river_job (queue, kind, state, scheduled_at, attempted_at, attempt, finalized_at, errors)
SELECT 'emails', 'Mailer', (CASE what WHEN 'ready' THEN 'available' WHEN 'failed' THEN 'discarded' WHEN 'finished' THEN 'completed'
                            ELSE what END)::river_job_state, due, CASE WHEN n > 8 THEN due END, (n > 8)::int, CASE WHEN n > 9 THEN due END,
       CASE what WHEN 'failed' THEN ARRAY[jsonb_build_object('attempt', 1, 'at', due, 'error', 'mailbox full', 'trace', 'main.go:7')] END
FROM jobs;
INSERT INTO river_queue (name, updated_at) VALUES ('emails', now());
-- fedify
INSERT INTO fedify_message_v2 (message, delay) SELECT '{"type": "outbox"}', due - now() FROM jobs WHERE n < 9;
-- que
INSERT INTO que_jobs (id, queue, job_class, job_schema_version, run_at, expired_at, finished_at, last_error_message)
SELECT n + 5000000000, 'emails', 'Mailer', least(n, 2), due, CASE what WHEN 'failed' THEN due END, CASE what WHEN 'finished' THEN due END,
       CASE what WHEN 'failed' THEN 'mailbox full' END
FROM jobs;
INSERT INTO que_lockers VALUES (pg_backend_pid(), 1, '{NULL}', 77, 'web1', '{emails}', true, 2);
SELECT pg_advisory_lock(5000000009);
