-- The expression for the idle_in_transaction_session_timeout that the role {role} has in this database alone.
(SELECT substr(entry, strpos(entry, '=') + 1)
 FROM pg_db_role_setting s, unnest(s.setconfig) entry
 WHERE s.setrole = (SELECT oid FROM pg_roles WHERE rolname = {role})
   AND s.setdatabase = (SELECT oid FROM pg_database WHERE datname = current_database())
   AND split_part(entry, '=', 1) = 'idle_in_transaction_session_timeout')
