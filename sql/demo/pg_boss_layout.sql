-- Enough of pg-boss 12.30's shape to be recognised and worked, since the demo runs without Node.
CREATE SCHEMA pgboss;
CREATE TYPE pgboss.job_state AS ENUM ('created', 'retry', 'active', 'completed', 'cancelled', 'failed');
CREATE TABLE pgboss.version (version int PRIMARY KEY, cron_on timestamptz);
CREATE TABLE pgboss.queue (
    name text PRIMARY KEY, policy text DEFAULT 'standard', dead_letter text,
    table_name text DEFAULT 'job_common', monitor_on timestamptz, monitor_claim_on timestamptz
);
CREATE TABLE pgboss.schedule (name text PRIMARY KEY, cron text, created_on timestamptz DEFAULT now());
CREATE TABLE pgboss.job (
    name text, id uuid DEFAULT gen_random_uuid(), data jsonb, output jsonb,
    state pgboss.job_state NOT NULL DEFAULT 'created',
    priority int NOT NULL DEFAULT 0, retry_count int NOT NULL DEFAULT 0, blocked boolean NOT NULL DEFAULT false,
    policy text DEFAULT 'standard', singleton_key text, group_id text, retry_limit int NOT NULL DEFAULT 2, dead_letter text,
    created_on timestamptz NOT NULL DEFAULT now(), start_after timestamptz NOT NULL DEFAULT now(),
    started_on timestamptz, completed_on timestamptz, keep_until timestamptz NOT NULL DEFAULT now() + interval '14 days',
    expire_seconds int NOT NULL DEFAULT 900, heartbeat_on timestamptz, heartbeat_seconds int,
    PRIMARY KEY (name, id)
) PARTITION BY LIST (name);
CREATE TABLE pgboss.job_common PARTITION OF pgboss.job DEFAULT;
CREATE INDEX job_common_i11 ON pgboss.job_common (name, priority DESC, created_on, start_after)
    WHERE state < 'active' AND NOT blocked;
INSERT INTO pgboss.version VALUES (40);
INSERT INTO pgboss.queue (name, dead_letter) VALUES ('emails', 'bounces'), ('thumbnails', NULL), ('bounces', NULL);
INSERT INTO pgboss.job (name, start_after) SELECT 'emails', now() + interval '1 day' FROM generate_series(1, 12);
