-- The jobs in one state that have been started before, or cannot be claimed.
SELECT * FROM (SELECT {queue} AS queue, {id} AS id, {is_running} AS running, {attempts} AS attempts,
                      {retrying} IS TRUE AS has_failed, (NOT {is_running}) AND {retrying} IS TRUE AS retrying,
                      CASE WHEN {attempts} > 1 THEN {unended} END AS unended,
                      CASE WHEN NOT {is_running} THEN {unclaimable} END AS unclaimable,
                      CASE WHEN {named} THEN {kind} END AS kind, CASE WHEN {named} THEN {error} END AS error,
                      {since_created} AS age, CASE WHEN {is_running} THEN {since_start} END AS running_for,
                      CASE WHEN {is_running} THEN {overdue} END AS overdue, CASE WHEN {is_running} THEN {worker} END AS worker,
                      {is_running} AND {worker_is_gone} AS worker_is_gone, CASE WHEN {is_running} THEN {stuck_advice} END AS advice
               FROM {table} WHERE {where} LIMIT {limit}) in_state
WHERE running OR attempts > 0 OR retrying OR unclaimable IS NOT NULL
