-- The jobs that lock_and_update.sql has locked. The array lets an index find them. Where old statistics make the planner
-- read the whole queue instead, the second test is a hash look-up; as a join it can take a minute.
({in_queue} AND {id} = ANY (ARRAY(SELECT qs_id FROM qs_locked)) AND ({id} IN (SELECT qs_id FROM qs_locked)) IS TRUE)
