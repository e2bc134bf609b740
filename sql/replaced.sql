-- Uploads that overwrote stored results, newest first.
-- "benchgate restore RUN_ID" brings the old ones back, and benchgate.perf_replaced shows them.
--
--   repo: the repository
--   limit: the most rows to give
\if :{?limit} \else \set limit '20' \endif

SELECT replaced_at, replaced_by, run_id, run_attempt, replacement, sha, branch,
       count(metric) AS row_count, count(profile_kind) AS profile_count
FROM benchgate.perf_replaced
WHERE repo = :'repo'
GROUP BY replaced_at, replaced_by, run_id, run_attempt, replacement, sha, branch
ORDER BY replaced_at DESC, run_id, run_attempt
LIMIT :'limit'::int;
