export const problems: string = `
-- Why a run is paused, as JSON with a code, beside the same in words.
ALTER TABLE runs ADD COLUMN pause_problem TEXT;
UPDATE runs SET pause_problem = CASE
  WHEN pause_reason LIKE '%Raise limits.tokens%' THEN json_object('code', 'cap-reached', 'limit', 'tokens')
  WHEN pause_reason LIKE '%Raise limits.cost%' THEN json_object('code', 'cap-reached', 'limit', 'cost')
  WHEN pause_reason LIKE 'http%' THEN json_object('code', 'server-fault', 'server', substr(pause_reason, 1, instr(pause_reason, ' ') - 1))
END;
UPDATE runs SET pause_reason = substr(pause_reason, 1, instr(pause_reason, ' Raise limits.') - 1)
WHERE pause_problem ->> 'code' = 'cap-reached';

-- The embedded model's checks were counted as the calls of a captioner on a server, and so billed at its price.
INSERT INTO spending
SELECT traces.run_id, 'checker', spending.cached, min(count(*), calls),
  min(sum(ifnull(call.value ->> 'promptTokens', 0)), prompt_tokens), 0
FROM runs CROSS JOIN traces ON traces.run_id = runs.id, json_each(trace, '$.calls') AS call
JOIN spending ON spending.run_id = runs.id AND role = 'captioner' AND spending.cached = call.value ->> 'cached'
WHERE settings ->> '$.select.evidence' AND settings ->> '$.captioner.baseUrl' IS NOT NULL AND call.value ->> 'stage' = 'check'
GROUP BY traces.run_id, spending.cached;
UPDATE spending SET calls = spending.calls - checks.calls, prompt_tokens = spending.prompt_tokens - checks.prompt_tokens
FROM spending AS checks
WHERE spending.role = 'captioner' AND checks.role = 'checker' AND checks.run_id = spending.run_id AND checks.cached = spending.cached;
`
