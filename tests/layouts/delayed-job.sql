-- delayed_job_active_record 4.1's table.
CREATE TABLE delayed_jobs (
    id bigserial PRIMARY KEY, priority int NOT NULL DEFAULT 0, attempts int NOT NULL DEFAULT 0, handler text NOT NULL,
    last_error text, run_at timestamp, locked_at timestamp, failed_at timestamp, locked_by varchar, queue varchar,
    created_at timestamp(6), updated_at timestamp(6));
CREATE INDEX delayed_jobs_priority ON delayed_jobs (priority, run_at);
