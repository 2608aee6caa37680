-- Bytes are compared, since a collation would take "a" for "A". MySQL rounds a long number, so its digits must be in the text too.
(CASE WHEN NOT JSON_VALID({payload_text}) THEN false
      WHEN JSON_TYPE(JSON_EXTRACT({payload_text}, {path})) = 'STRING'
      THEN CAST(JSON_UNQUOTE(JSON_EXTRACT({payload_text}, {path})) AS binary) = CAST({text} AS binary)
      WHEN {number} IS NOT NULL AND JSON_TYPE(JSON_EXTRACT({payload_text}, {path})) IN ('INTEGER', 'DOUBLE', 'DECIMAL')
      THEN CAST(CAST(JSON_EXTRACT({payload_text}, {path}) AS char) AS decimal(65, 30)) = {number}
      ELSE CAST(CAST(JSON_EXTRACT({payload_text}, {path}) AS char) AS binary) = CAST(CAST(JSON_EXTRACT({literal}, '$') AS char) AS binary)
           AND LOCATE(CAST({literal} AS binary), CAST({payload_text} AS binary)) > 0 END)
