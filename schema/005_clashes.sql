-- Rows of an upload whose keys are stored already. The next file describes a part.

CREATE FUNCTION benchgate.difference(what text, stored text, given text) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN stored IS DISTINCT FROM given THEN
        format('its %s is %s, not %s', what, coalesce(stored, 'unset'), coalesce(given, 'unset'))
    END
$$;
COMMENT ON FUNCTION benchgate.difference IS 'How two values differ, in words; null if they do not.';

-- Samples that only one side has, and metas, are details: they may have been pruned or renamed.
-- Numbers are compared as text, which is exact and tells the two zeros apart.
CREATE FUNCTION benchgate.compare_with_stored(repo_key int, part jsonb, run_keys int[],
                                              series_ids int[], with_details boolean)
RETURNS TABLE (place int, run int, series int, is_new boolean, difference text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    columns jsonb := part -> 'rows';
    units text[] := ARRAY(SELECT jsonb_array_elements_text(part -> 'units'));
    uploads jsonb[] := ARRAY(SELECT jsonb_array_elements(part -> 'uploads'));
    metas jsonb[] := ARRAY(SELECT jsonb_array_elements(part -> 'metas'));
    sets jsonb[] := ARRAY(SELECT jsonb_array_elements(part -> 'sample_sets'));
BEGIN
    RETURN QUERY
    SELECT g.place::int, run_keys[g.upload], series_ids[g.series], m.value IS NULL,
           CASE WHEN m.value IS NOT NULL THEN coalesce(
               benchgate.difference('unit', m.unit, units[g.unit]),
               benchgate.difference('value', m.value::text, g.value::text),
               benchgate.difference('host', m.label, uploads[g.upload] #>> '{host,label}'),
               benchgate.difference('direction', m.better, (ARRAY['lower', 'higher'])[g.better]),
               benchgate.difference('n', m.n::text, nullif(g.n, 0)::text),
               benchgate.difference('stddev', m.stddev::text, nullif(g.stddev, 'NaN')::text),
               benchgate.difference('runtime version', m.runtime_version,
                                    uploads[g.upload] ->> 'runtime_version'),
               benchgate.difference('benchmark version', m.benchmark_version,
                                    uploads[g.upload] ->> 'benchmark_version'),
               CASE WHEN array_send(m.samples)
                         <> array_send((sets[g.samples] ->> 'samples')::float8[])
                    THEN 'its samples differ'
                    WHEN with_details
                     AND (m.meta, m.file, m.samples IS NULL, m.launch_sizes) IS DISTINCT FROM
                         (metas[g.meta], metas[g.file], g.samples = 0,
                          (sets[g.samples] ->> 'launch_sizes')::int[])
                    THEN 'its details differ' END) END
    FROM unnest((columns ->> 'upload')::int[], (columns ->> 'series')::int[],
                (columns ->> 'value')::float8[], (columns ->> 'stddev')::float8[],
                (columns ->> 'n')::bigint[], (columns ->> 'unit')::int[],
                (columns ->> 'better')::int[], (columns ->> 'meta')::int[],
                (columns ->> 'file')::int[], (columns ->> 'samples')::int[])
         WITH ORDINALITY
         g (upload, series, value, stddev, n, unit, better, meta, file, samples, place)
    LEFT JOIN LATERAL (
        SELECT m.*, u.runtime_version, u.benchmark_version, s.samples, s.launch_sizes,
               (SELECT label FROM benchgate.hosts WHERE repo_id = repo_key AND id = u.host_id),
               (SELECT meta FROM benchgate.metas
                WHERE repo_id = repo_key AND id = m.meta_id AND with_details),
               (SELECT meta FROM benchgate.metas
                WHERE repo_id = repo_key AND id = m.file_id AND with_details) AS file
        FROM benchgate.measurements m
        CROSS JOIN LATERAL (SELECT * FROM benchgate.uploads
                            WHERE repo_id = repo_key AND id = m.upload_id LIMIT 1) u
        LEFT JOIN LATERAL (SELECT * FROM benchgate.sample_sets
                           WHERE repo_id = repo_key AND id = m.sample_set_id LIMIT 1) s ON true
        WHERE m.repo_id = repo_key AND m.run_key = run_keys[g.upload]
          AND m.series_id = series_ids[g.series]
        LIMIT 1) m ON true;
END $$;
COMMENT ON FUNCTION benchgate.compare_with_stored IS
    'For each row of a part, whether its key is new and else how the stored row differs.';

CREATE FUNCTION benchgate.refuse_clash(repo_key int, run_key int, series_id int, difference text)
RETURNS void LANGUAGE plpgsql STABLE AS $$
DECLARE
    message text;
BEGIN
    SELECT format('run "%s" (attempt %s) already has other values for %s of "%s" (%s, %s)',
                  r.run_id, r.run_attempt, s.metric, s.name, s.source, s.runtime)
    INTO message FROM benchgate.runs r, benchgate.series s
    WHERE r.repo_id = repo_key AND r.id = run_key AND s.repo_id = repo_key AND s.id = series_id;
    -- A role that may only write learns nothing of what is stored.
    IF repo_key = ANY (benchgate.granted_repo_ids('reader')) THEN
        message := message || ': ' || difference;
    END IF;
    RAISE USING MESSAGE = message, ERRCODE = 'BG400',
        HINT = 'use --variant NAME for another matrix job, --repeat N for a second measurement '
               'in this run, or --replace to overwrite';
END $$;
COMMENT ON FUNCTION benchgate.refuse_clash IS
    'Raises the error for other values under a stored key.';

CREATE FUNCTION benchgate.make_room(repo_key int, part jsonb, run_keys int[], series_ids int[],
                                    replacing boolean, OUT places int[], OUT replaced int)
LANGUAGE plpgsql AS $$
DECLARE
    given record;
BEGIN
    places := '{}';
    replaced := 0;
    FOR given IN
        SELECT * FROM benchgate.compare_with_stored(repo_key, part, run_keys, series_ids, replacing)
        WHERE is_new OR difference IS NOT NULL
    LOOP
        IF NOT given.is_new THEN
            IF NOT replacing THEN
                PERFORM benchgate.refuse_clash(repo_key, given.run, given.series, given.difference);
            END IF;
            DELETE FROM benchgate.measurements
            WHERE repo_id = repo_key AND run_key = given.run AND series_id = given.series;
            replaced := replaced + 1;
        END IF;
        places := array_append(places, given.place);
    END LOOP;
END $$;
COMMENT ON FUNCTION benchgate.make_room IS
    'The places of the rows that are to be written, after removing those that they replace.';
