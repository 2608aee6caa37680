-- Rows for the scheduler to work through, and a few that it discarded over their unique keys.
DELETE FROM river_job WHERE kind = 'renew_plan';
INSERT INTO river_job (queue, kind, state, scheduled_at)
SELECT 'orders', 'renew_plan', 'scheduled', now() + interval '1 day' FROM generate_series(1, 1000);
INSERT INTO river_job (queue, kind, state, finalized_at, metadata)
SELECT 'orders', 'renew_plan', 'discarded', now(), '{"unique_key_conflict": "scheduler_discarded"}' FROM generate_series(1, 3);
