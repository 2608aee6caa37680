-- The functions are Queuescope's own. Checkpoints are usually 1,000 frames apart, and no reader matters before that.
SELECT wal_frames(0) * page_size AS used, max(wal_frames(0) - wal_frames(1), 0) * page_size AS pending,
       CASE WHEN wal_frames(0) > 1000 THEN wal_readers() END AS readers
FROM pragma_page_size WHERE wal_frames(0) IS NOT NULL
