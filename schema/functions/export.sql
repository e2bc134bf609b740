-- An export is read in pages, each of which may be a transaction of its own. Ids rise in the order
-- of commits, so the highest ones at the start shut out whatever is uploaded meanwhile.

CREATE OR REPLACE FUNCTION benchgate.export_bounds(jsonb) RETURNS json
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    only_repo text := benchgate.stored_repo($1 ->> 'repo');
    readable int[] := benchgate.granted_repo_ids('reader');
    repo record;
    bounds json[] := '{}';
BEGIN
    IF only_repo IS NOT NULL AND benchgate.readable_repo(only_repo) IS NULL THEN
        RAISE 'nothing is stored for repository "%"', only_repo USING ERRCODE = 'BG400',
            HINT = 'without --repo, every repository is exported';
    END IF;
    -- Nothing of benchgate.counters is exported: an import gives its own ids.
    FOR repo IN SELECT id, name FROM benchgate.repos
                WHERE id = ANY (readable) AND name = coalesce(only_repo, name)
                ORDER BY name COLLATE "C" LOOP
        bounds := bounds || json_build_object(
            'repo', repo.name,
            'last_run', (SELECT max(id) FROM benchgate.runs WHERE repo_id = repo.id),
            'last_upload', (SELECT max(id) FROM benchgate.uploads WHERE repo_id = repo.id),
            'last_verdict', (SELECT max(id) FROM benchgate.verdicts WHERE repo_id = repo.id),
            'row_count', (SELECT count(*) FROM benchgate.measurements WHERE repo_id = repo.id));
    END LOOP;
    RETURN json_build_object('repos', bounds);
END $$;
COMMENT ON FUNCTION benchgate.export_bounds IS
    'Where an export of each readable repository, or of one, is to end: {repo}.';

CREATE OR REPLACE FUNCTION benchgate.exported_context(repo_key int, upload_id int, file_id int)
RETURNS json LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN row_to_json(item)
    -- Each LIMIT keeps its look-up an index probe, whatever the statistics say.
    FROM (SELECT * FROM benchgate.uploads WHERE repo_id = repo_key AND id = upload_id LIMIT 1) u
    CROSS JOIN LATERAL (SELECT * FROM benchgate.runs
                        WHERE repo_id = repo_key AND id = u.run_key LIMIT 1) r
    CROSS JOIN LATERAL (SELECT * FROM benchgate.hosts
                        WHERE repo_id = repo_key AND id = u.host_id LIMIT 1) h
    CROSS JOIN LATERAL (
        SELECT (SELECT name FROM benchgate.repos WHERE id = repo_key) AS repo, r.run_id,
               r.run_attempt, r.workflow, r.event, r.branch, r.sha, r.head_sha, r.dirty, r.pr,
               u.run_url, u.run_at, u.variant, u.runtime_version, u.benchmark_version,
               h.label AS host, h.runner_label, h.os_type, h.os_platform, h.os_release,
               h.os_version, h.os_arch, h.cpu_model, h.cpu_logical_cores, h.total_memory_bytes,
               h.runner_os, h.runner_arch, h.github_image_os, h.github_image_version,
               (SELECT meta FROM benchgate.metas WHERE repo_id = repo_key AND id = file_id)) item;
END $$;
COMMENT ON FUNCTION benchgate.exported_context IS 'The fields that the rows of one report share.';

-- Most of a row is its context, and writing that for each row would be most of the work. So it is
-- an item of its own, {context}, which holds for the rows after it in the page.
CREATE OR REPLACE FUNCTION benchgate.exported_rows(
    repo_key int, request jsonb, OUT page text[], OUT key text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    after int[] := coalesce(request ->> 'after', '{0,0}');
    last_upload int := request #>> '{bounds,last_upload}';
    room bigint := request ->> 'bytes';
    context_upload int := 0;
    context_file int;
    context text;
    found_row record;
BEGIN
    page := '{}';
    FOR found_row IN
        SELECT m.run_key, m.series_id, m.upload_id, m.file_id, row_to_json(item)::text AS item
        FROM benchgate.measurements m
        CROSS JOIN LATERAL (SELECT * FROM benchgate.series
                            WHERE repo_id = repo_key AND id = m.series_id LIMIT 1) s
        LEFT JOIN LATERAL (SELECT * FROM benchgate.sample_sets
                           WHERE repo_id = repo_key AND id = m.sample_set_id LIMIT 1) set ON true
        LEFT JOIN LATERAL (SELECT * FROM benchgate.metas
                           WHERE repo_id = repo_key AND id = m.meta_id LIMIT 1) own ON true
        CROSS JOIN LATERAL (
            SELECT s.source, s.name, s.scenario, s.runtime, s.metric, m.value, m.unit, m.better,
                   m.n, m.stddev, set.samples, set.launch_sizes, own.meta) item
        WHERE m.repo_id = repo_key AND (m.run_key, m.series_id) > (after[1], after[2])
          AND m.upload_id <= last_upload
        ORDER BY m.run_key, m.series_id
    LOOP
        IF found_row.upload_id <> context_upload
           OR found_row.file_id IS DISTINCT FROM context_file THEN
            context_upload := found_row.upload_id;
            context_file := found_row.file_id;
            context := json_build_object(
                'context', benchgate.exported_context(repo_key, context_upload, context_file));
            page := array_append(page, context);
            room := room - octet_length(context);
        END IF;
        page := array_append(page, found_row.item);
        room := room - octet_length(found_row.item);
        IF room <= 0 THEN
            key := ARRAY[found_row.run_key, found_row.series_id];
            RETURN;
        END IF;
    END LOOP;
END $$;
COMMENT ON FUNCTION benchgate.exported_rows IS
    'A page of the rows after a key, and its last key. The view has none that an index could seek.';

-- Each kind of record has an export_KIND and an import_KIND. The limits keep a batch near a page.
CREATE OR REPLACE FUNCTION benchgate.export_series(repo_key int, after text, bounds jsonb)
RETURNS TABLE (key text, item json) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT s.id::text, to_json(fields)
    FROM benchgate.series s, LATERAL (SELECT source, name, scenario, runtime, metric) fields
    WHERE repo_id = repo_key AND s.id > coalesce(after::int, 0) ORDER BY s.id LIMIT 2000;
END $$;
COMMENT ON FUNCTION benchgate.export_series IS 'The next series after a key.';

CREATE OR REPLACE FUNCTION benchgate.export_commit(repo_key int, after text, bounds jsonb)
RETURNS TABLE (key text, item json) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT c.sha COLLATE "default", to_json(fields)
    FROM benchgate.commits c,
         LATERAL (SELECT sha, parents, tree, subject, committed_at, merged_pr) fields
    WHERE repo_id = repo_key AND c.sha > coalesce(after, '') ORDER BY c.sha LIMIT 1000;
END $$;
COMMENT ON FUNCTION benchgate.export_commit IS 'The next commits after a key.';

CREATE OR REPLACE FUNCTION benchgate.export_run(repo_key int, after text, bounds jsonb)
RETURNS TABLE (key text, item json) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT r.id::text, to_json(fields)
    FROM benchgate.runs r,
         LATERAL (SELECT run_id, run_attempt, workflow, event, branch, sha, head_sha, dirty, pr,
                         run_url, run_at, is_baseline, set_aside_at, set_aside_by,
                         set_aside_reason) fields
    WHERE repo_id = repo_key AND r.id > coalesce(after::int, 0)
      AND r.id <= (bounds ->> 'last_run')::int
    ORDER BY r.id LIMIT 1000;
END $$;
COMMENT ON FUNCTION benchgate.export_run IS 'The next runs after a key.';

CREATE OR REPLACE FUNCTION benchgate.export_acceptance(repo_key int, after text, bounds jsonb)
RETURNS TABLE (key text, item json) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT a.id::text, to_json(fields)
    FROM benchgate.acceptances a,
         LATERAL (SELECT id, pr, sha, source, scenario, runtime, metric, max_ratio, who, reason,
                         accepted_at, revoked_at, host) fields
    WHERE repo_id = repo_key AND a.id > coalesce(after::int, 0) ORDER BY a.id LIMIT 1000;
END $$;
COMMENT ON FUNCTION benchgate.export_acceptance IS 'The next acceptances after a key.';

CREATE OR REPLACE FUNCTION benchgate.export_verdict(repo_key int, after text, bounds jsonb)
RETURNS TABLE (key text, item json) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT v.id::text, to_json(fields)
    FROM benchgate.verdicts v,
         LATERAL (SELECT id, context, sha, decided_at, policy, report, results) fields
    WHERE repo_id = repo_key AND v.id > coalesce(after::int, 0)
      AND v.id <= (bounds ->> 'last_verdict')::int
    ORDER BY v.id LIMIT 4;
END $$;
COMMENT ON FUNCTION benchgate.export_verdict IS 'The next verdicts after a key.';

CREATE OR REPLACE FUNCTION benchgate.export_profile(repo_key int, after text, bounds jsonb)
RETURNS TABLE (key text, item json) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT jsonb_build_array(p.run_key, p.series_id, p.kind)::text, to_json(fields)
    FROM (SELECT * FROM benchgate.profiles
          WHERE repo_id = repo_key AND run_key <= (bounds ->> 'last_run')::int
            AND run_key >= coalesce((after::jsonb ->> 0)::int, 0)
            AND (after IS NULL OR (run_key, series_id, kind) > (
                    (after::jsonb ->> 0)::int, (after::jsonb ->> 1)::int, after::jsonb ->> 2))
          ORDER BY run_key, series_id, kind LIMIT 4) p
    JOIN benchgate.runs r ON r.repo_id = repo_key AND r.id = p.run_key
    JOIN benchgate.series s ON s.repo_id = repo_key AND s.id = p.series_id,
         LATERAL (SELECT run_id, run_attempt, source, name, runtime, kind, content) fields
    ORDER BY p.run_key, p.series_id, p.kind;
END $$;
COMMENT ON FUNCTION benchgate.export_profile IS 'The next profiles after a key.';

CREATE OR REPLACE FUNCTION benchgate.exported_records(
    repo_key int, request jsonb, OUT page text[], OUT key text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    next_batch CONSTANT text := format('SELECT key, item FROM benchgate.%I($1, $2, $3)',
                                       'export_' || (request ->> 'kind'));
    room bigint := request ->> 'bytes';
    item text;
BEGIN
    page := '{}';
    key := request ->> 'after';
    LOOP
        FOR key, item IN EXECUTE next_batch USING repo_key, key, request -> 'bounds' LOOP
            page := array_append(page, item);
            room := room - octet_length(item);
            IF room <= 0 THEN
                RETURN;
            END IF;
        END LOOP;
        EXIT WHEN NOT FOUND;
    END LOOP;
    key := NULL;
END $$;
COMMENT ON FUNCTION benchgate.exported_records IS 'A page of records, and its last key.';

CREATE OR REPLACE FUNCTION benchgate.export_page(jsonb) RETURNS json
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET extra_float_digits = 3 SET TimeZone = 'UTC' SET enable_seqscan = off SET enable_sort = off
SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
    repo_key int := benchgate.readable_repo($1 ->> 'repo');
    items text[];
    last_key text;
BEGIN
    IF $1 ->> 'kind' = 'row' THEN
        SELECT * INTO items, last_key FROM benchgate.exported_rows(repo_key, $1);
    ELSE
        SELECT * INTO items, last_key FROM benchgate.exported_records(repo_key, $1);
    END IF;
    RETURN json_build_object('items', ('[' || array_to_string(items, ',') || ']')::json,
                             'after', last_key);
END $$;
COMMENT ON FUNCTION benchgate.export_page IS
    'About so many bytes of rows or records, and the key to go on after, or null at the end: '
    '{repo, kind, bounds, after, bytes}.';
