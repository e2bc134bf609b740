-- Everything known about a number: its run, commit, host and file.
-- It gives the newest rows that match, of any kind of run. "download" is the command that fetches
-- the report from CI, or else from the database; "kept_report" is always the latter.
--
--   repo: the repository
--   scenario: a benchmark's name or slug, with * and ? as wildcards
--   source: the harness, likewise
--   runtime: the runtime, likewise
--   metric: the metric, likewise; "typical" is all but tails and spreads
--   host: the class of machine, likewise
--   run_id: the run, likewise
--   sha: the commit: its SHA or the first digits, or through "benchgate query" a git ref
--   limit: the most rows to give
\if :{?source} \else \set source '*' \endif
\if :{?runtime} \else \set runtime '*' \endif
\if :{?metric} \else \set metric '*' \endif
\if :{?host} \else \set host '*' \endif
\if :{?run_id} \else \set run_id '*' \endif
\if :{?sha} \else \set sha '' \endif
\if :{?limit} \else \set limit '5' \endif

SELECT source, name, scenario, runtime, runtime_version, benchmark_version, metric, value, unit,
       better, n, stddev, cardinality(samples) AS stored_samples,
       meta ->> 'report_file' AS report_file, meta ->> 'report_sha256' AS report_sha256,
       repo, run_id, run_attempt, run_url, run_at, workflow, event, variant, branch, pr, sha,
       head_sha, dirty, in_baseline, set_aside_reason,
       host, cpu_model, cpu_logical_cores, total_memory_bytes, os_platform, os_arch, os_release,
       github_image_os, github_image_version, meta - 'report_file' - 'report_sha256' AS meta,
       meta ->> 'artifact' AS artifact, kept_report,
       coalesce(benchgate.download_command(repo, run_id, run_url, meta), kept_report) AS download
FROM benchgate.perf_results
LEFT JOIN (SELECT report_sha256 AS kept_sha256,
                  'benchgate export --report ' || report_sha256 AS kept_report
           FROM benchgate.perf_reports WHERE repo = :'repo') kept
       ON kept_sha256 = meta ->> 'report_sha256'
WHERE repo = :'repo' AND benchgate.matches(run_id, :'run_id')
  AND (:'sha' = '' OR starts_with(sha, :'sha') OR starts_with(head_sha, :'sha'))
  AND (benchgate.matches(scenario, :'scenario') OR benchgate.matches(name, :'scenario'))
  AND benchgate.matches(source, :'source') AND benchgate.matches(runtime, :'runtime')
  AND benchgate.matches_metric(metric, :'metric') AND benchgate.matches(host, :'host')
ORDER BY run_at DESC, run_id DESC, run_attempt DESC, source, name, runtime, metric
LIMIT :'limit'::int;
