-- The results as analysts see them. These names and columns are stable; the tables' are not.

-- Each row has a series and a host. As outer joins, these cannot lower the planner's estimate.
-- The condition with least() always holds. Without one that names both, the planner never takes the
-- run from an upload and the id from a series to probe the measurements' key, and reads whole runs.
-- The joins after it take the series' repo_id, which leaves the planner fewer orders to try.
CREATE OR REPLACE VIEW benchgate.perf_results AS
SELECT r.run_id, r.run_attempt, repo.name AS repo, r.workflow, r.event, r.branch,
       r.sha COLLATE "default" AS sha, r.dirty, r.pr, u.run_url, u.run_at,
       s.source, s.name, s.scenario, s.runtime, u.runtime_version, u.benchmark_version,
       s.metric, m.value, m.unit, m.better, m.n, m.stddev, set.samples, set.launch_sizes,
       h.label AS host, h.os_type, h.os_platform, h.os_release, h.os_version, h.os_arch,
       h.cpu_model, h.cpu_logical_cores, h.total_memory_bytes, h.runner_os, h.runner_arch,
       h.github_image_os, h.github_image_version,
       coalesce(own.meta, '{}') || coalesce(file.meta, '{}') AS meta,
       r.head_sha COLLATE "default" AS head_sha, u.variant, h.runner_label,
       r.is_baseline AND r.set_aside_at IS NULL AS in_baseline, r.set_aside_reason
FROM benchgate.repos repo
JOIN benchgate.runs r ON r.repo_id = repo.id
JOIN benchgate.measurements m ON (m.repo_id, m.run_key) = (r.repo_id, r.id)
JOIN benchgate.uploads u
  ON (u.repo_id, u.run_key, u.id_to_match) = (m.repo_id, m.run_key, m.upload_id)
LEFT JOIN benchgate.series s ON (s.repo_id, s.id) = (m.repo_id, m.series_id)
                            AND m.series_id >= least(s.id, u.id)
LEFT JOIN benchgate.hosts h ON (h.repo_id, h.id) = (s.repo_id, u.host_id)
LEFT JOIN benchgate.sample_sets set ON (set.repo_id, set.id) = (s.repo_id, m.sample_set_id)
LEFT JOIN benchgate.metas own ON (own.repo_id, own.id) = (s.repo_id, m.meta_id)
LEFT JOIN benchgate.metas file ON (file.repo_id, file.id) = (m.repo_id, m.file_id);

COMMENT ON VIEW benchgate.perf_results IS
    'One metric of one benchmark in one run. Unique on repo, run_id, run_attempt, source, '
    'scenario, runtime and metric.';
COMMENT ON COLUMN benchgate.perf_results.sha IS
    'The commit that was measured: on a pull request, often a test merge.';
COMMENT ON COLUMN benchgate.perf_results.head_sha IS
    'The pull request''s own tip, where that is not the commit that was measured.';
COMMENT ON COLUMN benchgate.perf_results.dirty IS 'Tracked files had uncommitted changes.';
COMMENT ON COLUMN benchgate.perf_results.run_at IS
    'When the job reported. Jobs of one run differ, so group by run_id and run_attempt instead.';
COMMENT ON COLUMN benchgate.perf_results.source IS 'The harness.';
COMMENT ON COLUMN benchgate.perf_results.name IS
    'The benchmark''s exact name, with its parameters.';
COMMENT ON COLUMN benchgate.perf_results.scenario IS 'The name''s slug, which never changes.';
COMMENT ON COLUMN benchgate.perf_results.runtime IS
    'What ran the benchmark, followed by "@" and the variant if there is one.';
COMMENT ON COLUMN benchgate.perf_results.metric IS
    'A failed benchmark has the one metric "error", with its message in meta.';
COMMENT ON COLUMN benchgate.perf_results.better IS
    '"lower", "higher", or null for a metric that is only descriptive.';
COMMENT ON COLUMN benchgate.perf_results.n IS 'How many samples the harness took.';
COMMENT ON COLUMN benchgate.perf_results.samples IS
    'In the row''s unit. Thinned to 10,000, and null if the harness gave none or they were pruned.';
COMMENT ON COLUMN benchgate.perf_results.launch_sizes IS
    'How many consecutive samples each process gave.';
COMMENT ON COLUMN benchgate.perf_results.host IS 'The class of comparable machines.';
COMMENT ON COLUMN benchgate.perf_results.runner_label IS
    'The kind of hosted runner, which may cover several hosts.';
COMMENT ON COLUMN benchgate.perf_results.meta IS
    'The source''s own details, with report_file and report_sha256.';
COMMENT ON COLUMN benchgate.perf_results.variant IS 'The label of the matrix job.';
COMMENT ON COLUMN benchgate.perf_results.in_baseline IS
    'The run is not of a pull request or a dirty tree, and is not set aside.';

CREATE OR REPLACE VIEW benchgate.perf_runs AS
SELECT repo.name AS repo, r.run_id, r.run_attempt, r.workflow, r.event, r.branch,
       r.sha COLLATE "default" AS sha, r.head_sha COLLATE "default" AS head_sha, r.dirty, r.pr,
       r.run_url, r.run_at,
       ARRAY(SELECT DISTINCT h.label FROM benchgate.uploads u
             JOIN benchgate.hosts h ON (h.repo_id, h.id) = (u.repo_id, u.host_id)
             WHERE (u.repo_id, u.run_key) = (r.repo_id, r.id) ORDER BY 1) AS hosts,
       (SELECT count(*) FROM benchgate.measurements m
        WHERE (m.repo_id, m.run_key) = (r.repo_id, r.id)) AS row_count,
       r.is_baseline AND r.set_aside_at IS NULL AS in_baseline,
       r.set_aside_at, r.set_aside_by, r.set_aside_reason
FROM benchgate.repos repo JOIN benchgate.runs r ON r.repo_id = repo.id;

COMMENT ON VIEW benchgate.perf_runs IS 'One attempt of a CI run, with all its jobs.';
COMMENT ON COLUMN benchgate.perf_runs.run_at IS 'When its first job reported.';
COMMENT ON COLUMN benchgate.perf_runs.in_baseline IS
    'Not of a pull request or a dirty tree, and not set aside.';

CREATE OR REPLACE VIEW benchgate.perf_hosts AS
SELECT repo.name AS repo, h.label AS host, h.runner_label, h.os_type, h.os_platform, h.os_release,
       h.os_version, h.os_arch, h.cpu_model, h.cpu_logical_cores, h.total_memory_bytes, h.runner_os,
       h.runner_arch, h.github_image_os, h.github_image_version,
       seen.first_run_at, seen.last_run_at, seen.run_count
FROM benchgate.repos repo
JOIN benchgate.hosts h ON h.repo_id = repo.id
JOIN (SELECT repo_id, host_id, min(run_at) AS first_run_at, max(run_at) AS last_run_at,
             count(DISTINCT run_key) AS run_count
      FROM benchgate.uploads GROUP BY repo_id, host_id) seen
  ON (seen.repo_id, seen.host_id) = (h.repo_id, h.id);

COMMENT ON VIEW benchgate.perf_hosts IS
    'One description of a machine. A host has a row for each image or OS version that it had.';
COMMENT ON COLUMN benchgate.perf_hosts.host IS 'The class of comparable machines.';

CREATE OR REPLACE VIEW benchgate.perf_series AS
SELECT repo.name AS repo, s.source, s.name, s.scenario, s.runtime, s.metric,
       latest.unit, latest.better, latest.run_at AS last_run_at
FROM benchgate.repos repo
JOIN benchgate.series s ON s.repo_id = repo.id
CROSS JOIN LATERAL (
    SELECT m.unit, m.better, r.run_at FROM benchgate.runs r, LATERAL (
        SELECT * FROM benchgate.measurements
        WHERE repo_id = s.repo_id AND run_key = r.id AND series_id = s.id LIMIT 1) m
    WHERE r.repo_id = s.repo_id AND r.run_at > '-infinity' -- which admits the index on it
    ORDER BY r.run_at DESC LIMIT 1) latest;

COMMENT ON VIEW benchgate.perf_series IS 'One metric of one benchmark on one runtime.';
COMMENT ON COLUMN benchgate.perf_series.unit IS 'In its latest run. Each row keeps its own.';
COMMENT ON COLUMN benchgate.perf_series.better IS 'In its latest run. Each row keeps its own.';

CREATE OR REPLACE VIEW benchgate.perf_samples AS
SELECT p.repo, p.run_id, p.run_attempt, p.sha, p.branch, p.pr, p.run_at, p.host, p.source, p.name,
       p.scenario, p.runtime, p.metric, p.unit,
       coalesce(sample.launch, 1) AS launch, sample.number::int AS sample, sample.value
FROM benchgate.perf_results p,
     unnest(p.samples, ARRAY(SELECT l.number::int
                             FROM unnest(p.launch_sizes) WITH ORDINALITY l (size, number),
                                  generate_series(1, l.size)
                             ORDER BY l.number)) WITH ORDINALITY sample (value, launch, number);

COMMENT ON VIEW benchgate.perf_samples IS
    'One raw sample of a row of perf_results. A median and a mean list the same samples.';
COMMENT ON COLUMN benchgate.perf_samples.launch IS 'The process that took it, from 1.';
COMMENT ON COLUMN benchgate.perf_samples.sample IS 'Its place among the row''s samples, from 1.';

CREATE OR REPLACE VIEW benchgate.perf_commits AS
SELECT repo.name AS repo, c.sha COLLATE "default" AS sha, c.parents, c.tree, c.subject,
       c.committed_at, c.merged_pr
FROM benchgate.repos repo JOIN benchgate.commits c ON c.repo_id = repo.id;

COMMENT ON VIEW benchgate.perf_commits IS 'A commit that an upload saw, measured or not.';
COMMENT ON COLUMN benchgate.perf_commits.parents IS 'The first parent first.';
COMMENT ON COLUMN benchgate.perf_commits.merged_pr IS 'The pull request that its message names.';

-- Until a new repository's tables are analysed, a plain join reads every run once for each wanted
-- one. OFFSET 0 keeps the planner from making that join.
CREATE OR REPLACE FUNCTION benchgate.run_results(repo text, run_id text, run_attempt int)
RETURNS SETOF benchgate.perf_results LANGUAGE sql STABLE AS $$
    SELECT * FROM benchgate.perf_results p
    WHERE p.repo = $1 AND p.run_id = $2 AND p.run_attempt = $3 OFFSET 0
$$;
COMMENT ON FUNCTION benchgate.run_results IS 'The rows of perf_results that one run has.';
