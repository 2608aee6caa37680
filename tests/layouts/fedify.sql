-- Fedify 2's table.
CREATE TABLE fedify_message_v2 (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(), message jsonb NOT NULL, delay interval DEFAULT '0 s',
    created timestamptz DEFAULT now(), ordering_key text);
CREATE INDEX idx_fedify_mq_created_672be99c ON fedify_message_v2 (created);
