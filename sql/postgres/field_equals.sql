-- A cast of text that is not JSON would end the search, so only text that has the value and is made of JSON's words is cast.
(CASE WHEN pg_typeof({payload}) = 'jsonb'::regtype THEN to_jsonb({payload}) #> {keys}
      WHEN NOT {may_have} THEN NULL
      WHEN {payload_text} ~ E'^\\s*[{[](?:"(?:[^"\\\\]|\\\\.)*"|[][{}:,0-9eE+.[:space:]-]|true|false|null)*[]}]\\s*$'
      THEN CAST(CAST(replace({payload_text}, E'\\u0000', E'\\u0020') AS json) #> {keys} AS jsonb)
 END IN (to_jsonb(CAST({text} AS text)), CAST({literal} AS jsonb)))
