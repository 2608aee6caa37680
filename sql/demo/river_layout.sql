CREATE TYPE river_job_state AS ENUM
    ('available', 'cancelled', 'completed', 'discarded', 'pending', 'retryable', 'running', 'scheduled');
CREATE TABLE river_job (
    id bigserial PRIMARY KEY, queue text NOT NULL DEFAULT 'default', kind text NOT NULL DEFAULT 'noop',
    state river_job_state NOT NULL DEFAULT 'available', priority smallint NOT NULL DEFAULT 1,
    args jsonb NOT NULL DEFAULT '{}', metadata jsonb NOT NULL DEFAULT '{}', errors jsonb[], tags varchar(255)[],
    attempt smallint NOT NULL DEFAULT 0, max_attempts smallint NOT NULL DEFAULT 25, attempted_by text[],
    created_at timestamptz NOT NULL DEFAULT now(), scheduled_at timestamptz NOT NULL DEFAULT now(),
    attempted_at timestamptz, finalized_at timestamptz, unique_key bytea, unique_states bit(8)
);
CREATE INDEX river_job_prioritized_fetching_index ON river_job (state, queue, priority, scheduled_at, id);
CREATE TABLE river_queue (name text PRIMARY KEY, paused_at timestamptz, updated_at timestamptz DEFAULT now());
CREATE TABLE river_leader (name text PRIMARY KEY DEFAULT 'default', leader_id text, elected_at timestamptz, expires_at timestamptz);
CREATE TABLE river_migration (line text DEFAULT 'main', version bigint);
INSERT INTO river_migration (version) SELECT generate_series(1, 7);
INSERT INTO river_queue (name) VALUES ('orders');
