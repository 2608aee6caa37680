-- pgmq 1.12's tables, with one queue named emails.
CREATE SCHEMA pgmq;
CREATE TABLE pgmq.meta (
    queue_name varchar NOT NULL UNIQUE, is_partitioned bool NOT NULL, is_unlogged bool NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now());
INSERT INTO pgmq.meta VALUES ('emails', false, false);
CREATE TABLE pgmq.q_emails (
    msg_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, read_ct int NOT NULL DEFAULT 0,
    enqueued_at timestamptz NOT NULL DEFAULT now(), last_read_at timestamptz, vt timestamptz NOT NULL,
    message jsonb, headers jsonb);
CREATE INDEX q_emails_vt_idx ON pgmq.q_emails (vt);
CREATE TABLE pgmq.a_emails (
    msg_id bigint PRIMARY KEY, read_ct int NOT NULL DEFAULT 0, enqueued_at timestamptz NOT NULL DEFAULT now(),
    last_read_at timestamptz, archived_at timestamptz NOT NULL DEFAULT now(), vt timestamptz NOT NULL,
    message jsonb, headers jsonb);
CREATE INDEX archived_at_idx_emails ON pgmq.a_emails (archived_at);
