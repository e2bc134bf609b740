-- Two commits side by side, on the same class of machine.
-- Each side is the median of its runs. A series that only one side has on a host has no ratio.
-- Dirty and set-aside runs are left out.
-- change is "same" within 5%, the gate's usual smallest change. That is arithmetic, not a verdict:
-- "benchgate diff" weighs the noise.
--
--   repo: the repository
--   base: the older commit: its SHA or the first digits, or through "benchgate query" a git ref
--   head: the newer commit, likewise
--   scenario: a benchmark's name or slug, with * and ? as wildcards
--   source: the harness, likewise
--   runtime: the runtime, likewise
--   metric: the metric, likewise; "typical" is all but tails and spreads
--   host: the class of machine, likewise
\if :{?scenario} \else \set scenario '*' \endif
\if :{?source} \else \set source '*' \endif
\if :{?runtime} \else \set runtime '*' \endif
\if :{?metric} \else \set metric '*' \endif
\if :{?host} \else \set host '*' \endif

WITH sides (side, commit_sha) AS MATERIALIZED (
    VALUES ('base', benchgate.measured_sha(:'repo', :'base')),
           ('head', benchgate.measured_sha(:'repo', :'head'))
), measured AS MATERIALIZED (
    SELECT side, run_id AS id, run_attempt AS attempt
    FROM sides JOIN benchgate.perf_runs ON commit_sha IN (sha, head_sha)
    WHERE repo = :'repo' AND NOT dirty AND set_aside_at IS NULL
), pairs AS (
    SELECT source, name, runtime, metric, host, unit, max(better) AS better,
           percentile_cont(0.5) WITHIN GROUP (ORDER BY value) FILTER (WHERE side = 'base') AS base,
           percentile_cont(0.5) WITHIN GROUP (ORDER BY value) FILTER (WHERE side = 'head') AS head,
           count(*) FILTER (WHERE side = 'base') AS base_runs,
           count(*) FILTER (WHERE side = 'head') AS head_runs,
           max(meta ->> 'caveat') AS caveat
    FROM measured, benchgate.run_results(:'repo', id, attempt)
    WHERE (benchgate.matches(scenario, :'scenario') OR benchgate.matches(name, :'scenario'))
      AND benchgate.matches(source, :'source') AND benchgate.matches(runtime, :'runtime')
      AND benchgate.matches_metric(metric, :'metric') AND benchgate.matches(host, :'host')
    GROUP BY source, name, runtime, metric, host, unit, benchmark_version
)
SELECT source, name, runtime, metric, host, base, head, unit,
       round((head / nullif(base, 0))::numeric, 4) AS ratio,
       benchgate.change(better, base, head) AS change, base_runs, head_runs, caveat
FROM pairs
ORDER BY abs(ln(nullif(abs(head / nullif(base, 0)), 0))) DESC NULLS LAST,
         source, name, runtime, metric, host;
