-- Reading back along a lineage: {ancestors} or {branch, before, except_sha}.
-- Candidate runs come from a cursor, so the work ends with the last run that is needed, however
-- many are stored and however many ancestors are named.

CREATE OR REPLACE FUNCTION benchgate.open_candidates(repo_key int, lineage jsonb) RETURNS refcursor
LANGUAGE plpgsql STABLE AS $$
DECLARE
    candidates refcursor;
    ancestors jsonb := lineage -> 'ancestors';
    only_branch text := lineage ->> 'branch';
    older_than timestamptz := coalesce(lineage ->> 'before', 'infinity');
    except_sha text := lineage ->> 'except_sha';
BEGIN
    IF ancestors <> '[]' THEN
        OPEN candidates NO SCROLL FOR
            SELECT unnest(ARRAY(
                SELECT id FROM benchgate.runs
                WHERE repo_id = repo_key AND sha = ancestor AND is_baseline AND set_aside_at IS NULL
                -- Ordering by the bare time would tempt the planner to its index, not the SHA's.
                ORDER BY benchgate.microseconds(run_at) DESC, id DESC))
            FROM jsonb_array_elements_text(ancestors) WITH ORDINALITY a (ancestor, place)
            ORDER BY a.place;
    ELSE
        OPEN candidates NO SCROLL FOR
            SELECT id FROM benchgate.runs
            WHERE repo_id = repo_key AND run_at < older_than
              AND is_baseline AND set_aside_at IS NULL
              AND (only_branch IS NULL OR branch = only_branch OR event = 'release')
              AND (sha = except_sha) IS NOT TRUE
            ORDER BY run_at DESC, id DESC;
    END IF;
    RETURN candidates;
END $$;
COMMENT ON FUNCTION benchgate.open_candidates IS
    'The keys of the runs that may enter a baseline, nearest first.';

CREATE OR REPLACE FUNCTION benchgate.take_runs(
    repo_key int, candidates refcursor, wanted int4multirange, host_ids int[], versions text[],
    run_limit int, INOUT patience int, OUT run_keys int[], OUT upload_ids int[])
LANGUAGE plpgsql STABLE AS $$
DECLARE
    candidate int;
    comparable int[];
BEGIN
    run_keys := '{}';
    upload_ids := '{}';
    WHILE cardinality(run_keys) < run_limit AND (patience > 0) IS NOT FALSE
          AND NOT isempty(wanted) AND host_ids <> '{}' LOOP
        FETCH candidates INTO candidate;
        EXIT WHEN NOT FOUND;
        patience := patience - 1;
        SELECT u.ids INTO comparable
        FROM (SELECT array_agg(id) AS ids FROM benchgate.uploads
              WHERE repo_id = repo_key AND run_key = candidate AND host_id = ANY (host_ids)
                AND (versions IS NULL OR array_position(versions, benchmark_version) > 0)) u
        WHERE u.ids IS NOT NULL
          AND EXISTS (SELECT FROM benchgate.measurements_in(repo_key, candidate, u.ids, wanted));
        CONTINUE WHEN NOT FOUND;
        run_keys := array_append(run_keys, candidate);
        upload_ids := array_cat(upload_ids, comparable);
    END LOOP;
END $$;
COMMENT ON FUNCTION benchgate.take_runs IS
    'The next runs that have a wanted series on the hosts, among at most "patience" candidates.';

-- The first batch serves most series in full. The search goes on for those that some of its runs
-- lacked, but not for ever, because a benchmark that was just added has no past to find.
CREATE OR REPLACE FUNCTION benchgate.pack_nearest(
    repo_key int, lineage jsonb, wanted int4multirange, host_ids int[], version text, run_limit int,
    OUT blocks benchgate.block[], OUT upload_ids int[])
LANGUAGE plpgsql STABLE AS $$
DECLARE
    runs_with_samples CONSTANT int := 3;
    further_candidates CONSTANT int := 5 * run_limit;
    candidates refcursor := benchgate.open_candidates(repo_key, lineage);
    ids int[] := ARRAY(
        SELECT generate_series(lower(span), upper(span) - 1) FROM unnest(wanted) span);
    counts int[] := array_fill(0, ARRAY[upper(wanted) - lower(wanted)], ARRAY[lower(wanted)]);
    room int := run_limit;
    patience int;
    taken record;
    batch benchgate.block[];
    block benchgate.block;
BEGIN
    LOOP
        taken := benchgate.take_runs(repo_key, candidates, wanted, host_ids, ARRAY[version], room,
                                     patience);
        EXIT WHEN taken.run_keys = '{}';
        batch := benchgate.pack(repo_key, taken.upload_ids, wanted,
                                taken.run_keys[1 : runs_with_samples - (run_limit - room)]);
        blocks := array_cat(blocks, batch);
        upload_ids := array_cat(upload_ids, taken.upload_ids);
        FOREACH block IN ARRAY batch LOOP
            counts[block.series_id] := counts[block.series_id] + length(block.uploads) / 4;
        END LOOP;
        SELECT benchgate.id_ranges(array_agg(id)), run_limit - max(counts[id]) INTO wanted, room
        FROM unnest(ids) id WHERE counts[id] < run_limit;
        patience := coalesce(taken.patience, further_candidates);
    END LOOP;
    CLOSE candidates;
END $$;
COMMENT ON FUNCTION benchgate.pack_nearest IS 'Each wanted series in its nearest runs on the hosts.';

CREATE OR REPLACE FUNCTION benchgate.latest_runs(repo_key int, lineage jsonb, workflows text[])
RETURNS int[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    recent_commits CONSTANT int := 3;
    runs_of_commit CONSTANT int := 10;
    -- Once each workflow has been found, a young one is not searched for through the whole history.
    patience int := 100;
    found_in text[] := '{}';  -- a workflow for each commit that was taken
    taken text[] := '{}';
    this_workflow text;
    this_commit text;
    candidates refcursor := benchgate.open_candidates(repo_key, lineage);
    candidate int;
    run benchgate.runs;
    run_keys int[] := '{}';
BEGIN
    WHILE workflows <> '{}' AND patience > 0 LOOP
        FETCH candidates INTO candidate;
        EXIT WHEN NOT FOUND;
        SELECT * INTO run FROM benchgate.runs WHERE repo_id = repo_key AND id = candidate;
        patience := patience - (workflows <@ found_in)::int;
        this_workflow := coalesce(run.workflow, '');
        this_commit := ARRAY[this_workflow, coalesce(run.sha, run.run_id)]::text;
        CONTINUE WHEN this_workflow <> ALL (workflows) OR this_commit = ANY (taken);
        taken := taken || this_commit;
        found_in := found_in || this_workflow;
        IF cardinality(array_positions(found_in, this_workflow)) = recent_commits THEN
            workflows := array_remove(workflows, this_workflow);
        END IF;
        run_keys := run_keys || ARRAY(
            SELECT id FROM benchgate.runs
            WHERE repo_id = repo_key AND run_id = run.run_id AND sha IS NOT DISTINCT FROM run.sha
              AND is_baseline AND set_aside_at IS NULL
            UNION (SELECT id FROM benchgate.runs
                   WHERE repo_id = repo_key AND sha = run.sha
                     AND workflow IS NOT DISTINCT FROM run.workflow
                     AND is_baseline AND set_aside_at IS NULL
                   ORDER BY benchgate.microseconds(run_at) DESC, id DESC LIMIT runs_of_commit));
    END LOOP;
    CLOSE candidates;
    RETURN run_keys;
END $$;
COMMENT ON FUNCTION benchgate.latest_runs IS
    'Each workflow''s three nearest commits, with their attempts and repeats: any may be partial.';

CREATE OR REPLACE FUNCTION benchgate.read_baseline(jsonb) RETURNS json
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_mergejoin = off
SET jit = off SET work_mem = '64MB' AS $$
DECLARE
    repo_key int := benchgate.readable_repo($1 ->> 'repo');
    lineage jsonb := $1 -> 'lineage';
    run_limit int := $1 ->> 'run_limit';
    latest int[] := benchgate.latest_runs(
        repo_key, lineage, ARRAY(SELECT jsonb_array_elements_text($1 -> 'workflows')));
    upload_ids int[] := benchgate.uploads_of(repo_key, latest);
    blocks benchgate.block[] := benchgate.pack_whole(repo_key, latest, upload_ids);
    suite jsonb;
    wanted int4multirange;
    host_ids int[];
    searched int[];
    nearest record;
BEGIN
    FOR suite IN SELECT jsonb_array_elements($1 -> 'suites') LOOP
        wanted := benchgate.id_ranges(benchgate.find_series(repo_key, suite -> 'series'));
        FOR widened IN 0 .. 1 LOOP
            EXIT WHEN isempty(wanted);
            host_ids := ARRAY(
                SELECT id FROM benchgate.hosts WHERE repo_id = repo_key AND
                CASE widened WHEN 0 THEN label = (SELECT suite ->> 'host')
                             ELSE runner_label = (SELECT suite ->> 'runner_label') END);
            EXIT WHEN widened = 1 AND host_ids <@ searched;
            searched := host_ids;
            nearest := benchgate.pack_nearest(repo_key, lineage, wanted, host_ids,
                                              suite ->> 'benchmark_version', run_limit);
            blocks := array_cat(blocks, nearest.blocks);
            upload_ids := array_cat(upload_ids, nearest.upload_ids);
        END LOOP;
    END LOOP;
    RETURN benchgate.rows_reply(repo_key, upload_ids, blocks);
END $$;
COMMENT ON FUNCTION benchgate.read_baseline IS
    'The past of some series: {repo, lineage, suites, workflows, run_limit}.';
