-- Oban 2.23's tables for the Dolphin engine.
CREATE TABLE oban_jobs (
    id bigint unsigned AUTO_INCREMENT PRIMARY KEY,
    state enum('suspended', 'available', 'scheduled', 'executing', 'retryable', 'completed', 'cancelled', 'discarded') NOT NULL DEFAULT 'available',
    queue varchar(255) NOT NULL DEFAULT 'default', worker varchar(255) NOT NULL, args json NOT NULL DEFAULT ('{}'),
    meta json NOT NULL DEFAULT ('{}'), tags json NOT NULL DEFAULT ('[]'), attempted_by json NOT NULL DEFAULT ('[]'),
    errors json NOT NULL DEFAULT ('[]'), attempt int NOT NULL DEFAULT 0, max_attempts int NOT NULL DEFAULT 20, priority int NOT NULL DEFAULT 0,
    inserted_at datetime(6) NOT NULL DEFAULT (UTC_TIMESTAMP(6)), scheduled_at datetime(6) NOT NULL DEFAULT (UTC_TIMESTAMP(6)),
    attempted_at datetime(6), cancelled_at datetime(6), completed_at datetime(6), discarded_at datetime(6),
    CONSTRAINT attempt_range CHECK (attempt BETWEEN 0 AND max_attempts));
CREATE INDEX oban_jobs_state_queue_priority_scheduled_at_id_index ON oban_jobs (state, queue, priority, scheduled_at, id);
CREATE TABLE oban_peers (name varchar(255) PRIMARY KEY, node varchar(255) NOT NULL, started_at datetime(6) NOT NULL, expires_at datetime(6) NOT NULL);
INSERT INTO oban_peers VALUES ('Oban', 'web1', UTC_TIMESTAMP(), UTC_TIMESTAMP() + INTERVAL 1 HOUR);
