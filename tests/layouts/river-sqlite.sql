-- River's tables for SQLite, migration 7, but with JSON as text, as up to 6.
PRAGMA journal_mode = WAL;
CREATE TABLE river_job (
    id integer PRIMARY KEY, args jsonb NOT NULL DEFAULT '{}', attempt integer NOT NULL DEFAULT 0, attempted_at timestamp, attempted_by jsonb,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP, errors jsonb, finalized_at timestamp, kind text NOT NULL,
    max_attempts integer NOT NULL DEFAULT 25, metadata jsonb NOT NULL DEFAULT '{}', priority integer NOT NULL DEFAULT 1,
    queue text NOT NULL DEFAULT 'default', state text NOT NULL DEFAULT 'available', scheduled_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    tags jsonb NOT NULL DEFAULT '[]', unique_key blob, unique_states integer,
    CHECK ((finalized_at IS NOT NULL) = (state IN ('cancelled', 'completed', 'discarded'))));
CREATE INDEX river_job_prioritized_fetching_index ON river_job (state, queue, priority, scheduled_at, id);
CREATE TABLE river_leader (elected_at timestamp NOT NULL, expires_at timestamp NOT NULL, leader_id text NOT NULL, name text PRIMARY KEY DEFAULT 'default');
CREATE TABLE river_queue (
    name text PRIMARY KEY NOT NULL, created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP, metadata jsonb NOT NULL DEFAULT '{}',
    paused_at timestamp, updated_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP);
CREATE TABLE river_notification (id integer PRIMARY KEY AUTOINCREMENT, created_at timestamp NOT NULL, payload text NOT NULL, topic text NOT NULL);
INSERT INTO river_leader VALUES (datetime(), datetime('now', '+1 hour'), 'web1', 'default');
INSERT INTO river_queue (name) VALUES ('emails');
