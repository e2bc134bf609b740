-- Verdicts and acceptances as analysts see them. These names and columns are stable.

CREATE VIEW benchgate.perf_verdicts AS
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

CREATE VIEW benchgate.perf_verdict_runs AS
SELECT repo.name AS repo, v.id AS verdict_id, side, run.*
FROM benchgate.repos repo JOIN benchgate.verdicts v ON v.repo_id = repo.id,
     unnest(ARRAY['base', 'head']) side,
     jsonb_to_recordset(nullif(v.report -> side -> 'runs', 'null'))
         run (run_id text, run_attempt int, sha text, branch text, pr int, run_url text,
              run_at timestamptz);

COMMENT ON VIEW benchgate.perf_verdict_runs IS
    'A run behind a verdict. It joins perf_runs on repo, run_id and run_attempt, if it is stored.';
COMMENT ON COLUMN benchgate.perf_verdict_runs.side IS '"base" or "head".';

CREATE VIEW benchgate.perf_verdict_results AS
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

CREATE VIEW benchgate.perf_acceptances AS
SELECT repo.name AS repo, a.id AS acceptance_id, a.pr, a.sha, a.source, a.scenario, a.runtime,
       a.metric, a.max_ratio, a.who, a.reason, a.accepted_at, a.revoked_at
FROM benchgate.repos repo JOIN benchgate.acceptances a ON a.repo_id = repo.id;

COMMENT ON VIEW benchgate.perf_acceptances IS
    'An intended slowdown in a pull request or a commit. Source to metric are patterns.';
COMMENT ON COLUMN benchgate.perf_acceptances.max_ratio IS
    'How many times worse the series may be, so above 1 for a throughput too.';
COMMENT ON COLUMN benchgate.perf_acceptances.revoked_at IS 'Null while it applies.';
