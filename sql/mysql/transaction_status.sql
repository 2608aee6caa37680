-- MySQL does not say how a transaction ended. Its session holds this lock for as long as it lives.
SELECT CASE WHEN is_used_lock({mark}) IS NOT NULL THEN 'in progress' END
