-- The reply that carries rows to the program. Runs, hosts, metas and samples appear once each, and
-- the measurements of a series as a block of big-endian binary columns, which is compact and exact
-- whatever extra_float_digits says. For each row, in bytes:
--
--     uploads   the upload's id (4)
--     numbers   the value (8)
--     spreads   stddev (8; NaN for none) and n (8; 0 for none), unless the block has neither
--     details   the ids of the meta (4), file (4) and sample set (8), 0 for none, where asked for

CREATE OR REPLACE FUNCTION benchgate.id_ranges(ids int[]) RETURNS int4multirange
LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce(range_agg(int4range(id, id + 1)), '{}') FROM unnest(ids) id WHERE id IS NOT NULL
$$;
COMMENT ON FUNCTION benchgate.id_ranges IS 'Ids as ranges, each of which is one index scan.';

-- OFFSET 0 keeps the planner from merging the scan into a join that reads whole runs.
CREATE OR REPLACE FUNCTION benchgate.measurements_in(
    repo_key int, run_key int, upload_ids int[], wanted int4multirange)
RETURNS SETOF benchgate.measurements LANGUAGE sql STABLE AS $$
    SELECT found.* FROM unnest(wanted) span, LATERAL (
        SELECT * FROM benchgate.measurements m
        WHERE m.repo_id = $1 AND m.run_key = $2 AND m.upload_id = ANY (upload_ids)
          AND m.series_id >= lower(span) AND m.series_id < upper(span)
        OFFSET 0) found
$$;
COMMENT ON FUNCTION benchgate.measurements_in IS 'The wanted series in some uploads of one run.';

CREATE OR REPLACE FUNCTION benchgate.uploads_by_id(repo_key int, ids int[])
RETURNS SETOF benchgate.uploads LANGUAGE sql STABLE AS $$
    SELECT found.* FROM (SELECT DISTINCT unnest(ids)) wanted (id), LATERAL (
        SELECT * FROM benchgate.uploads u WHERE u.repo_id = $1 AND u.id = wanted.id LIMIT 1) found
$$;
COMMENT ON FUNCTION benchgate.uploads_by_id IS 'The uploads with the given ids, each once.';

CREATE OR REPLACE FUNCTION benchgate.pack_slice(
    repo_key int, upload_ids int[], wanted int4multirange, detailed_runs int[])
RETURNS benchgate.block[] LANGUAGE plpgsql STABLE SET enable_sort = off AS $$
BEGIN
    RETURN ARRAY(
        SELECT (m.series_id, m.unit, m.better,
                string_agg(int4send(m.upload_id), NULL), string_agg(float8send(m.value), NULL),
                string_agg(float8send(coalesce(m.stddev, 'NaN'))
                           || int8send(coalesce(m.n, 0)), NULL)
                    FILTER (WHERE m.stddev IS NOT NULL OR m.n IS NOT NULL),
                string_agg(int4send(coalesce(m.meta_id, 0)) || int4send(coalesce(m.file_id, 0))
                           || int8send(coalesce(m.sample_set_id, 0)), NULL)
                    FILTER (WHERE run.detailed),
                array_agg(m.meta_id) FILTER (WHERE run.detailed AND m.meta_id IS NOT NULL),
                array_agg(m.file_id) FILTER (WHERE run.detailed AND m.file_id IS NOT NULL),
                array_agg(m.sample_set_id)
                    FILTER (WHERE run.detailed AND m.sample_set_id IS NOT NULL))::benchgate.block
        FROM (SELECT run_key, array_agg(id) AS ids, run_key = ANY (detailed_runs) AS detailed
              FROM benchgate.uploads_by_id(repo_key, upload_ids) GROUP BY run_key) run,
             benchgate.measurements_in(repo_key, run.run_key, run.ids, wanted) m
        GROUP BY m.series_id, m.unit, m.better, run.detailed, m.stddev IS NULL AND m.n IS NULL);
END $$;
COMMENT ON FUNCTION benchgate.pack_slice IS 'The same as pack, in one aggregation.';

-- An aggregation takes kilobytes for each series, and over many thousands it would spill to disk.
CREATE OR REPLACE FUNCTION benchgate.pack(
    repo_key int, upload_ids int[], wanted int4multirange, detailed_runs int[])
RETURNS benchgate.block[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    series_in_a_slice CONSTANT int := 1000;
    slice int4multirange;
    blocks benchgate.block[] := '{}';
BEGIN
    FOR low IN coalesce(lower(wanted), 1) .. coalesce(upper(wanted) - 1, 0) BY series_in_a_slice LOOP
        slice := wanted * int4multirange(int4range(low, low + series_in_a_slice));
        CONTINUE WHEN isempty(slice);
        blocks := array_cat(blocks, benchgate.pack_slice(repo_key, upload_ids, slice, detailed_runs));
    END LOOP;
    RETURN blocks;
END $$;
COMMENT ON FUNCTION benchgate.pack IS 'The wanted series in the uploads, as blocks.';

CREATE OR REPLACE FUNCTION benchgate.microseconds(instant timestamptz) RETURNS bigint
LANGUAGE sql STABLE AS $$ SELECT (extract(epoch FROM instant) * 1000000)::bigint $$;
COMMENT ON FUNCTION benchgate.microseconds IS 'An instant as the program counts it.';

CREATE OR REPLACE FUNCTION benchgate.rows_reply(
    repo_key int, upload_ids int[], blocks benchgate.block[])
RETURNS json LANGUAGE plpgsql STABLE AS $$
DECLARE
    sent benchgate.uploads[] := ARRAY(
        SELECT u FROM benchgate.uploads_by_id(repo_key, upload_ids) u);
BEGIN
    RETURN json_build_object(
        'uploads', (
            SELECT json_agg(u ORDER BY u.id)
            FROM (SELECT id, run_key, host_id, variant, runtime_version, benchmark_version
                  FROM unnest(sent)) u),
        'runs', (
            SELECT json_agg(r ORDER BY r.id)
            FROM (SELECT DISTINCT run_key FROM unnest(sent)) used, LATERAL (
                SELECT id, run_id, run_attempt, workflow, event, branch, sha, head_sha, dirty, pr,
                       run_url, benchgate.microseconds(run_at) AS run_at
                FROM benchgate.runs WHERE repo_id = repo_key AND id = used.run_key LIMIT 1) r),
        'hosts', (
            SELECT json_agg(h ORDER BY h.id)
            FROM (SELECT DISTINCT host_id FROM unnest(sent)) used, LATERAL (
                SELECT * FROM benchgate.hosts
                WHERE repo_id = repo_key AND id = used.host_id LIMIT 1) h),
        'metas', (
            SELECT json_agg(m ORDER BY m.id)
            FROM (SELECT DISTINCT unnest(meta_ids) AS key FROM unnest(blocks)) used, LATERAL (
                SELECT id, meta::text FROM benchgate.metas
                WHERE repo_id = repo_key AND id = used.key LIMIT 1) m),
        'files', (
            SELECT json_agg(f ORDER BY f.id)
            FROM (SELECT DISTINCT unnest(file_ids) AS key FROM unnest(blocks)) used, LATERAL (
                SELECT id, meta ->> 'report_file' AS name, meta ->> 'report_sha256' AS sha256
                FROM benchgate.metas WHERE repo_id = repo_key AND id = used.key LIMIT 1) f),
        'sample_sets', (
            SELECT json_agg(s)
            FROM (SELECT DISTINCT unnest(sample_set_ids) AS key FROM unnest(blocks)
                  ORDER BY 1) used,
                 LATERAL (SELECT id, encode(array_send(samples), 'base64') AS samples, launch_sizes
                          FROM benchgate.sample_sets
                          WHERE repo_id = repo_key AND id = used.key LIMIT 1) s),
        'series', (
            SELECT json_agg(s)
            FROM (SELECT DISTINCT series_id FROM unnest(blocks) ORDER BY 1) used, LATERAL (
                SELECT id, ARRAY[source, name, scenario, runtime, metric] AS names
                FROM benchgate.series WHERE repo_id = repo_key AND id = used.series_id LIMIT 1) s),
        'blocks', (
            SELECT json_agg(ARRAY[series_id::text, unit, better, encode(uploads, 'base64'),
                                  encode(numbers, 'base64'), encode(spreads, 'base64'),
                                  encode(details, 'base64')])
            FROM (SELECT * FROM unnest(blocks) ORDER BY series_id, details IS NULL) ordered));
END $$;
COMMENT ON FUNCTION benchgate.rows_reply IS
    'Blocks in order of series, the detailed first, with all that they refer to in order of id.';
