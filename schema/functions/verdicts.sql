-- What the gate decided.

CREATE OR REPLACE FUNCTION benchgate.keep_verdict(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'writer');
    given_context text := $1 ->> 'context';
    given_sha text := $1 #>> '{report,head,sha}';
    given_report jsonb := ($1 -> 'report') - 'results';
    given_results jsonb := coalesce($1 #> '{report,results}', '[]');
BEGIN
    -- Only the latest counts as the same: a verdict that comes back after another is news.
    PERFORM FROM (SELECT * FROM benchgate.verdicts
                  WHERE repo_id = repo_key AND context IS NOT DISTINCT FROM given_context
                    AND (sha = given_sha OR (sha IS NULL AND given_sha IS NULL))
                  ORDER BY id DESC LIMIT 1) latest
    WHERE policy IS NOT DISTINCT FROM $1 ->> 'policy' AND report = given_report
      AND results = given_results;
    IF NOT FOUND THEN
        INSERT INTO benchgate.verdicts (repo_id, id, context, sha, policy, report, results)
        SELECT repo_key, coalesce(max(id), 0) + 1, given_context, given_sha, $1 ->> 'policy',
               given_report, given_results
        FROM benchgate.verdicts WHERE repo_id = repo_key;
    END IF;
    RETURN '{"kept": true}';
END $$;
COMMENT ON FUNCTION benchgate.keep_verdict IS
    'Keeps a report of the gate: {repo, context, report, policy}.';

INSERT INTO benchgate.writer_functions VALUES ('keep_verdict');

CREATE OR REPLACE VIEW benchgate.perf_verdicts AS
SELECT repo.name AS repo, v.id AS verdict_id, v.context, v.decided_at,
       v.report ->> 'verdict' AS verdict, v.report ->> 'summary' AS summary,
       v.sha, v.report #>> '{base,sha}' AS base_sha,
       (v.report #>> '{head,runs,-1,pr}')::int AS pr,
       (v.report ->> 'compared')::int AS compared, (v.report ->> 'total')::int AS total,
       v.report -> 'notes' AS notes, v.policy,
       v.report || jsonb_build_object('results', v.results) AS report
FROM benchgate.repos repo JOIN benchgate.verdicts v ON v.repo_id = repo.id;

COMMENT ON VIEW benchgate.perf_verdicts IS
    'What the gate concluded about a commit. The highest verdict_id of a sha and context stands.';
COMMENT ON COLUMN benchgate.perf_verdicts.context IS 'The name of the check.';
COMMENT ON COLUMN benchgate.perf_verdicts.verdict IS 'pass, fail, inconclusive or no-baseline.';
COMMENT ON COLUMN benchgate.perf_verdicts.compared IS
    'How many of the total series had both sides.';
COMMENT ON COLUMN benchgate.perf_verdicts.policy IS
    'The text of the benchgate.ini that applied; null for the defaults.';
COMMENT ON COLUMN benchgate.perf_verdicts.report IS 'The gate''s whole JSON report.';

CREATE OR REPLACE VIEW benchgate.perf_verdict_runs AS
SELECT repo.name AS repo, v.id AS verdict_id, side, run.*
FROM benchgate.repos repo JOIN benchgate.verdicts v ON v.repo_id = repo.id,
     unnest(ARRAY['base', 'head']) side,
     jsonb_to_recordset(nullif(v.report -> side -> 'runs', 'null'))
         run (run_id text, run_attempt int, sha text, branch text, pr int, run_url text,
              run_at timestamptz);

COMMENT ON VIEW benchgate.perf_verdict_runs IS
    'A run behind a verdict. It joins perf_runs on repo, run_id and run_attempt, if it is stored.';
COMMENT ON COLUMN benchgate.perf_verdict_runs.side IS '"base" or "head".';

CREATE OR REPLACE VIEW benchgate.perf_verdict_results AS
SELECT repo.name AS repo, v.id AS verdict_id, v.context, v.sha, v.decided_at, result.*
FROM benchgate.repos repo JOIN benchgate.verdicts v ON v.repo_id = repo.id,
     jsonb_to_recordset(v.results)
         result (source text, name text, scenario text, runtime text, metric text, unit text,
                 host text, status text, base float8, head float8, ratio float8, ratio_sd float8,
                 ci_low float8, ci_high float8, p_value float8, base_runs int, head_runs int,
                 method text, reason text, rule text);

COMMENT ON VIEW benchgate.perf_verdict_results IS 'What a verdict says of one series.';
COMMENT ON COLUMN benchgate.perf_verdict_results.status IS
    'regressed, suspect, improved, unchanged, accepted, new, missing or failed.';
COMMENT ON COLUMN benchgate.perf_verdict_results.ratio IS
    'Head over base, whichever direction is better. ci_low and ci_high bound it.';
COMMENT ON COLUMN benchgate.perf_verdict_results.rule IS 'The rules of the policy that applied.';
