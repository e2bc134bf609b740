-- Both sides' rounds of a check, kept with the head's run.

CREATE OR REPLACE VIEW benchgate.perf_rounds AS
SELECT repo.name AS repo, r.run_id, r.run_attempt, r.workflow, r.event, r.branch, r.pr, r.run_url,
       r.run_at, t.suite, t.round, t.side, t.sha COLLATE "default" AS sha,
       r.dirty AND t.side = 'head' AS dirty, t.host, t.started_at, t.ran_first, t.narrowed, t.seed,
       t.padding_bytes, result.*
FROM benchgate.repos repo
JOIN benchgate.runs r ON r.repo_id = repo.id
JOIN benchgate.rounds t ON (t.repo_id, t.run_key) = (r.repo_id, r.id),
     jsonb_to_recordset(t.results)
         result (source text, name text, scenario text, runtime text, metric text, value float8,
                 unit text, better text, n bigint, stddev float8);

COMMENT ON VIEW benchgate.perf_rounds IS
    'One metric of one benchmark on one side of one round of a check. The run is the head''s, and '
    'joins perf_runs on repo, run_id and run_attempt.';
COMMENT ON COLUMN benchgate.perf_rounds.suite IS 'Null for commands that were given as flags.';
COMMENT ON COLUMN benchgate.perf_rounds.round IS 'From 1. A warm-up round is not kept.';
COMMENT ON COLUMN benchgate.perf_rounds.side IS '"base" or "head".';
COMMENT ON COLUMN benchgate.perf_rounds.sha IS 'The commit that this side was built from.';
COMMENT ON COLUMN benchgate.perf_rounds.narrowed IS
    'The round ran only the benchmarks that were still undecided.';
COMMENT ON COLUMN benchgate.perf_rounds.padding_bytes IS
    'What was added to the environment of both sides in this round.';

CREATE OR REPLACE FUNCTION benchgate.import_round(repo_key int, item jsonb) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    given benchgate.rounds := jsonb_populate_record(NULL::benchgate.rounds, item);
    given_attempt int := item ->> 'run_attempt';
BEGIN
    given.repo_id := repo_key;
    SELECT id INTO given.run_key FROM benchgate.runs
    WHERE repo_id = repo_key AND run_id = item ->> 'run_id' AND run_attempt = given_attempt;
    IF NOT FOUND THEN
        RAISE 'a round is of run "%", which is not stored', item ->> 'run_id' USING ERRCODE = 'BG400';
    END IF;
    -- A result that the view could not read would break it for every run.
    PERFORM FROM jsonb_to_recordset(given.results) result (value float8, n bigint, stddev float8);
    INSERT INTO benchgate.rounds VALUES (given.*) ON CONFLICT DO NOTHING;
    RETURN FOUND;
END $$;
COMMENT ON FUNCTION benchgate.import_round IS 'Stores one side of a round, and says whether it is new.';

CREATE OR REPLACE FUNCTION benchgate.keep_rounds(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'writer');
BEGIN
    RETURN jsonb_build_object('added', count(*))
    FROM jsonb_array_elements($1 -> 'rounds') item WHERE benchgate.import_round(repo_key, item);
END $$;
COMMENT ON FUNCTION benchgate.keep_rounds IS 'Keeps rounds of runs that are stored: {repo, rounds}.';

INSERT INTO benchgate.writer_functions VALUES ('keep_rounds');

CREATE OR REPLACE FUNCTION benchgate.export_round(repo_key int, after text, bounds jsonb)
RETURNS TABLE (key text, item json) LANGUAGE plpgsql STABLE AS $$
DECLARE
    last_run int := bounds ->> 'last_run';
    after_run int := coalesce(after::jsonb ->> 0, '0');
    after_start timestamptz := coalesce(after::jsonb ->> 1, '-infinity');
    after_side text := coalesce(after::jsonb ->> 2, '');
BEGIN
    RETURN QUERY
    SELECT jsonb_build_array(t.run_key, t.started_at, t.side)::text, to_json(fields)
    FROM (SELECT * FROM benchgate.rounds
          WHERE repo_id = repo_key AND run_key <= last_run
            AND (run_key, started_at, side) > (after_run, after_start, after_side)
          ORDER BY run_key, started_at, side LIMIT 50) t
    JOIN benchgate.runs r ON r.repo_id = repo_key AND r.id = t.run_key,
         LATERAL (SELECT r.run_id, r.run_attempt, t.suite, t.round, t.side, t.sha, t.host,
                         t.started_at, t.ran_first, t.narrowed, t.seed, t.padding_bytes,
                         t.results) fields
    ORDER BY t.run_key, t.started_at, t.side;
END $$;
COMMENT ON FUNCTION benchgate.export_round IS 'The next rounds after a key.';
