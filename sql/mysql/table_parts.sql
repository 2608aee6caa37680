-- The columns, indexes and triggers of every table.
SELECT table_name, 'column', column_name FROM information_schema.columns WHERE table_schema = database()
UNION ALL
SELECT table_name, 'index', index_name FROM information_schema.statistics WHERE table_schema = database() AND seq_in_index = 1
UNION ALL
SELECT event_object_table, 'trigger', trigger_name FROM information_schema.triggers WHERE trigger_schema = database()
