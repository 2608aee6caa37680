SELECT min(at) FROM (SELECT min(seen_at) AS at FROM alert UNION ALL SELECT min(at) FROM marker UNION ALL SELECT min(at) FROM poll
                     UNION ALL SELECT min(start) FROM times)
