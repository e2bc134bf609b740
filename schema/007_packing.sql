-- The reply that carries rows to the program. Runs, hosts, metas and samples appear once each, and
-- the measurements of a series as one string of binary records, which is compact and exact whatever
-- extra_float_digits says. A record is big-endian:
--
--     upload id (4 bytes), value (8), stddev (8; NaN for none), n (8; 0 for none)
--     and in a detailed block: meta id (4), file id (4), sample set id (8), each 0 for none

CREATE TYPE benchgate.block AS (
    series_id int,
    unit text,
    better text,
    detailed boolean,
    row_count int,
    records bytea,
    meta_ids int[],
    file_ids int[],
    sample_set_ids bigint[]
);

CREATE FUNCTION benchgate.id_ranges(ids int[]) RETURNS int4multirange
LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce(range_agg(int4range(id, id + 1)), '{}') FROM unnest(ids) id WHERE id IS NOT NULL
$$;
COMMENT ON FUNCTION benchgate.id_ranges IS 'Ids as ranges, each of which is one index scan.';

-- OFFSET 0 keeps the planner from merging the scan into a join that reads whole runs.
CREATE FUNCTION benchgate.measurements_in(repo_key int, run_key int, upload_ids int[],
                                          wanted int4multirange)
RETURNS SETOF benchgate.measurements LANGUAGE sql STABLE AS $$
    SELECT found.* FROM unnest(wanted) span, LATERAL (
        SELECT * FROM benchgate.measurements m
        WHERE m.repo_id = $1 AND m.run_key = $2 AND m.upload_id = ANY (upload_ids)
          AND m.series_id >= lower(span) AND m.series_id < upper(span)
        OFFSET 0) found
$$;
COMMENT ON FUNCTION benchgate.measurements_in IS 'The wanted series in some uploads of one run.';

CREATE FUNCTION benchgate.pack(repo_key int, upload_ids int[], wanted int4multirange,
                               detailed_runs int[])
RETURNS benchgate.block[] LANGUAGE plpgsql STABLE SET enable_sort = off AS $$
BEGIN
    RETURN ARRAY(
        SELECT (m.series_id, m.unit, m.better, run.detailed, count(*),
                string_agg(int4send(m.upload_id) || float8send(m.value)
                           || float8send(coalesce(m.stddev, 'NaN')) || int8send(coalesce(m.n, 0))
                           || CASE WHEN run.detailed THEN
                                  int4send(coalesce(m.meta_id, 0))
                                  || int4send(coalesce(m.file_id, 0))
                                  || int8send(coalesce(m.sample_set_id, 0))
                              ELSE '' END, ''),
                array_agg(m.meta_id) FILTER (WHERE run.detailed),
                array_agg(m.file_id) FILTER (WHERE run.detailed),
                array_agg(m.sample_set_id) FILTER (WHERE run.detailed))::benchgate.block
        FROM (SELECT run_key, array_agg(id) AS ids, run_key = ANY (detailed_runs) AS detailed
              FROM benchgate.uploads WHERE repo_id = repo_key AND id = ANY (upload_ids)
              GROUP BY run_key) run,
             benchgate.measurements_in(repo_key, run.run_key, run.ids, wanted) m
        GROUP BY m.series_id, m.unit, m.better, run.detailed);
END $$;
COMMENT ON FUNCTION benchgate.pack IS 'The wanted series in the uploads, as blocks.';

CREATE FUNCTION benchgate.microseconds(instant timestamptz) RETURNS bigint
LANGUAGE sql STABLE AS $$ SELECT (extract(epoch FROM instant) * 1000000)::bigint $$;
COMMENT ON FUNCTION benchgate.microseconds IS 'An instant as the program counts it.';

CREATE FUNCTION benchgate.rows_reply(repo_key int, upload_ids int[], blocks benchgate.block[])
RETURNS json LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN json_build_object(
        'uploads', (
            SELECT json_agg(json_build_object(
                       'id', u.id, 'run_key', u.run_key, 'host_id', u.host_id, 'variant', u.variant,
                       'runtime_version', u.runtime_version,
                       'benchmark_version', u.benchmark_version) ORDER BY u.id)
            FROM benchgate.uploads u WHERE u.repo_id = repo_key AND u.id = ANY (upload_ids)),
        'runs', (
            SELECT json_agg(json_build_object(
                       'id', r.id, 'run_id', r.run_id, 'run_attempt', r.run_attempt,
                       'workflow', r.workflow, 'event', r.event, 'branch', r.branch, 'sha', r.sha,
                       'head_sha', r.head_sha, 'dirty', r.dirty, 'pr', r.pr, 'run_url', r.run_url,
                       'run_at', benchgate.microseconds(r.run_at)) ORDER BY r.id)
            FROM benchgate.runs r WHERE r.repo_id = repo_key AND r.id = ANY (ARRAY(
                SELECT run_key FROM benchgate.uploads
                WHERE repo_id = repo_key AND id = ANY (upload_ids)))),
        'hosts', (
            SELECT json_agg(h ORDER BY h.id)
            FROM benchgate.hosts h WHERE h.repo_id = repo_key AND h.id = ANY (ARRAY(
                SELECT host_id FROM benchgate.uploads
                WHERE repo_id = repo_key AND id = ANY (upload_ids)))),
        'metas', (
            SELECT json_agg(json_build_object('id', m.id, 'text', m.meta::text) ORDER BY m.id)
            FROM benchgate.metas m WHERE m.repo_id = repo_key
             AND m.id = ANY (ARRAY(SELECT DISTINCT unnest(b.meta_ids) FROM unnest(blocks) b))),
        'files', (
            SELECT json_agg(m.meta || jsonb_build_object('id', m.id) ORDER BY m.id)
            FROM benchgate.metas m WHERE m.repo_id = repo_key
             AND m.id = ANY (ARRAY(SELECT DISTINCT unnest(b.file_ids) FROM unnest(blocks) b))),
        'sample_sets', (
            SELECT json_agg(json_build_object(
                       'id', s.id, 'samples', encode(array_send(s.samples), 'base64'),
                       'launch_sizes', s.launch_sizes) ORDER BY s.id)
            FROM benchgate.sample_sets s WHERE s.repo_id = repo_key
             AND s.id = ANY (ARRAY(SELECT DISTINCT unnest(b.sample_set_ids) FROM unnest(blocks) b))),
        'blocks', (
            SELECT json_agg(packed)
            FROM (SELECT b.series_id, s.source, s.name, s.scenario, s.runtime, s.metric, b.unit,
                         b.better, b.detailed, encode(b.records, 'base64') AS records
                  FROM (SELECT * FROM unnest(blocks) ORDER BY series_id, detailed DESC) b,
                       LATERAL (SELECT * FROM benchgate.series
                                WHERE repo_id = repo_key AND id = b.series_id LIMIT 1) s
                  ORDER BY b.series_id, b.detailed DESC) packed));
END $$;
COMMENT ON FUNCTION benchgate.rows_reply IS
    'Blocks in order of series, the detailed first, with all that they refer to in order of id.';
