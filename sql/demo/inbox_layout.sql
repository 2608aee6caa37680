CREATE TABLE inbox_entries (
    id bigserial PRIMARY KEY, inbox_id text NOT NULL, chat_id text, notify boolean NOT NULL DEFAULT true,
    status text NOT NULL DEFAULT 'pending', created_at timestamptz NOT NULL DEFAULT now(), delivered_at timestamptz
);
CREATE INDEX ON inbox_entries (inbox_id, chat_id, notify, status);
