-- Profiles, kept with their runs so that the gate can name the line that grew.

CREATE OR REPLACE VIEW benchgate.perf_profiles AS
SELECT repo.name AS repo, r.run_id, r.run_attempt, r.sha, s.source, s.name, s.scenario, s.runtime,
       p.kind, p.content
FROM benchgate.repos repo
JOIN benchgate.profiles p ON p.repo_id = repo.id
JOIN benchgate.runs r ON (r.repo_id, r.id) = (p.repo_id, p.run_key)
JOIN benchgate.series s ON (s.repo_id, s.id) = (p.repo_id, p.series_id);

COMMENT ON VIEW benchgate.perf_profiles IS 'A profile that was stored with a benchmark''s results.';
COMMENT ON COLUMN benchgate.perf_profiles.kind IS
    'cpu, allocs, block or mutex; else the profiler''s own name for what it counted.';
COMMENT ON COLUMN benchgate.perf_profiles.content IS
    '{format, sample_type, kind, unit, records, frames: [{function, file, line, module}], '
    'stacks: [[value, sampling variance, leaf frame, ..., root frame]]}; frames count from 0.';

CREATE OR REPLACE FUNCTION benchgate.series_of_benchmark(repo_key int, benchmark jsonb)
RETURNS int[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(
        SELECT s.id FROM benchgate.series s
        WHERE s.repo_id = $1 AND benchgate.hash(s.name) = benchgate.hash($2 ->> 'name')
          AND (s.source, s.name, s.runtime) = ($2 ->> 'source', $2 ->> 'name', $2 ->> 'runtime'))
$$;
COMMENT ON FUNCTION benchgate.series_of_benchmark IS
    'The ids of all the metrics of a benchmark: {source, name, runtime}.';

CREATE OR REPLACE FUNCTION benchgate.put_profile(repo_key int, given jsonb, may_replace boolean)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    series_ids int[] := benchgate.series_of_benchmark(repo_key, given);
    measured record;
    stored benchgate.profiles;
BEGIN
    SELECT m.run_key, m.series_id INTO measured
    FROM benchgate.runs r JOIN benchgate.measurements m ON (m.repo_id, m.run_key) = (r.repo_id, r.id)
    WHERE (r.repo_id, r.run_id, r.run_attempt)
          = (repo_key, given ->> 'run_id', (given ->> 'run_attempt')::int)
      AND m.series_id = ANY (series_ids)
    ORDER BY m.series_id LIMIT 1;
    IF NOT FOUND THEN
        RAISE 'run "%" has no results of benchmark "%"', given ->> 'run_id', given ->> 'name'
        USING ERRCODE = 'BG400';
    END IF;

    SELECT * INTO stored FROM benchgate.profiles p
    WHERE (p.repo_id, p.run_key, p.kind) = (repo_key, measured.run_key, given ->> 'kind')
      AND p.series_id = ANY (series_ids);
    IF stored.content = given -> 'content' THEN
        RETURN false;
    ELSIF FOUND AND NOT may_replace THEN
        RAISE 'run "%" already has another % profile of benchmark "%"',
            given ->> 'run_id', given ->> 'kind', given ->> 'name'
        USING ERRCODE = 'BG400', HINT = 'pass --replace to overwrite it';
    ELSIF FOUND THEN
        PERFORM benchgate.keep_replaced((
            repo_key, stored.run_key, NULL, stored.series_id, stored.kind, now(),
            benchgate.caller(), NULL, stored.content::json));
    END IF;

    INSERT INTO benchgate.profiles
    VALUES (repo_key, measured.run_key, coalesce(stored.series_id, measured.series_id),
            given ->> 'kind', given -> 'content')
    ON CONFLICT (repo_id, series_id, run_key, kind) DO UPDATE SET content = excluded.content;
    RETURN true;
END $$;
COMMENT ON FUNCTION benchgate.put_profile IS
    'Stores one profile, and says whether that changed anything. The caller holds the lock.';

CREATE OR REPLACE FUNCTION benchgate.read_profiles(jsonb) RETURNS json
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.readable_repo($1 ->> 'repo');
BEGIN
    IF NOT EXISTS (SELECT FROM benchgate.profiles WHERE repo_id = repo_key) THEN
        RETURN '{"profiles": []}';
    END IF;
    RETURN json_build_object('profiles', ARRAY(
        SELECT json_build_object('wanted', wanted.place - 1, 'run', newest.place - 1,
                                 'content', newest.content)
        FROM jsonb_array_elements($1 -> 'wanted') WITH ORDINALITY wanted (benchmark, place),
             benchgate.series_of_benchmark(repo_key, wanted.benchmark) series_ids,
             LATERAL (
                 SELECT DISTINCT ON (p.kind) p.kind, candidate.place, p.content
                 FROM jsonb_array_elements(wanted.benchmark -> 'runs')
                      WITH ORDINALITY candidate (run, place)
                 JOIN benchgate.runs r
                   ON (r.repo_id, r.run_id, r.run_attempt)
                      = (repo_key, candidate.run ->> 'run_id', (candidate.run ->> 'run_attempt')::int)
                 JOIN benchgate.profiles p
                   ON (p.repo_id, p.run_key) = (repo_key, r.id) AND p.series_id = ANY (series_ids)
                 ORDER BY p.kind, candidate.place DESC) newest
        ORDER BY wanted.place, newest.kind));
END $$;
COMMENT ON FUNCTION benchgate.read_profiles IS
    'For each benchmark and kind, the profile of the last listed run that has one: {repo, wanted: '
    '[{source, name, runtime, runs: [{run_id, run_attempt}]}]}. Places in the reply count from 0.';
