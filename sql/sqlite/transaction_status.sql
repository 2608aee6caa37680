-- SQLite does not say how a transaction ended, but the file may show that nothing has been committed since it began.
SELECT CASE WHEN CAST(file_change_counter() AS text) = {mark} THEN 'aborted' END
