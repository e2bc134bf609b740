-- Helpers for the ready queries, and for an analyst's own.

CREATE OR REPLACE FUNCTION benchgate.like_pattern(pattern text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT coalesce(string_agg(CASE WHEN piece[1] = '*' THEN '%'
                                    WHEN piece[1] = '?' THEN '_'
                                    ELSE '\' || right(piece[1], 1) END, '' ORDER BY place), '')
    FROM regexp_matches(pattern, '\\.|.', 'g') WITH ORDINALITY pieces (piece, place)
$$;
COMMENT ON FUNCTION benchgate.like_pattern IS 'A pattern with * and ? as one for LIKE.';

CREATE OR REPLACE FUNCTION benchgate.matches(value text, pattern text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT pattern = '*' OR value = pattern OR value LIKE benchgate.like_pattern(pattern)
$$;
COMMENT ON FUNCTION benchgate.matches IS
    'Whether the whole value fits the pattern, in which * is any text and ? any character.';

CREATE OR REPLACE FUNCTION benchgate.matches_metric(metric text, pattern text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE pattern
        WHEN 'typical' THEN metric !~ '^(min|max|p[0-9]+|stddev|mad|iqr|total)_(ns|ops_per_second)$'
                            AND metric NOT LIKE '%collections%'
        ELSE benchgate.matches(metric, pattern) END
$$;
COMMENT ON FUNCTION benchgate.matches_metric IS
    'As matches, but the pattern "typical" fits all except tails, spreads, totals and GC counts.';

CREATE OR REPLACE FUNCTION benchgate.matches_branch(
    branch text, event text, pattern text, releases boolean)
RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT benchgate.matches(branch, pattern) OR (releases AND (branch IS NULL OR event = 'release'))
$$;
COMMENT ON FUNCTION benchgate.matches_branch IS
    'As matches, but with "releases" a release, or a run with no branch, fits any pattern.';

CREATE OR REPLACE FUNCTION benchgate.recent_runs(repo text, branch text, releases boolean, runs int)
RETURNS TABLE (id text, attempt int, run_workflow text, began_at timestamptz)
LANGUAGE sql STABLE AS $$
    SELECT run_id, run_attempt, workflow, run_at
    FROM (SELECT run_id, run_attempt, workflow, run_at,
                 row_number() OVER (PARTITION BY workflow ORDER BY run_at DESC) AS age,
                 max(run_at) OVER () - max(run_at) OVER (PARTITION BY workflow) AS idle
          FROM benchgate.perf_runs r
          WHERE r.repo = $1 AND in_baseline
            AND benchgate.matches_branch(r.branch, event, $2, $3)) placed
    WHERE age <= $4 AND idle < interval '90 days'
$$;
COMMENT ON FUNCTION benchgate.recent_runs IS
    'The newest baseline runs of each workflow that ran within 90 days of the newest of all.';

CREATE OR REPLACE FUNCTION benchgate.change(better text, before float8, after float8) RETURNS text
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS $$
    SELECT CASE WHEN after = before OR abs(after - before) < 0.05 * least(abs(before), abs(after))
                THEN 'same'
                WHEN (after < before) = (better = 'lower') THEN 'better'
                ELSE 'worse' END
$$;
COMMENT ON FUNCTION benchgate.change IS
    '"better", "worse" or "same", by a metric''s direction; null if it has none. Within 5%, the '
    'gate''s usual smallest change, is the same.';

CREATE OR REPLACE FUNCTION benchgate.measured_sha(repo text, prefix text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    sha text := benchgate.resolve_sha(benchgate.readable_repo(repo), prefix);
BEGIN
    IF sha IS NULL THEN
        RAISE 'repository "%" has no results of commit "%"', repo, prefix USING ERRCODE = 'BG400';
    END IF;
    RETURN sha;
END $$;
COMMENT ON FUNCTION benchgate.measured_sha IS
    'The one measured commit that begins so. None, or several, is an error.';
