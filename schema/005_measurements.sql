-- One part of an upload: rows of one repository, with the lists that they refer to.
-- "rows" is an object of columns. Each is an array literal in a string, which parses faster than
-- JSON and keeps every bit of a number, where jsonb would lose the sign of zero. References are
-- places counted from 1, so 0 stands for none, as do an n of 0 and a stddev of NaN.

CREATE FUNCTION benchgate.difference(what text, stored text, given text) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN stored IS DISTINCT FROM given THEN
        'its ' || what || ' is ' || coalesce(stored, 'unset') || ', not ' || coalesce(given, 'unset')
    END
$$;
COMMENT ON FUNCTION benchgate.difference IS 'How two values differ, in words; null if they do not.';

-- Samples that only one side has, and metas, are details: they may have been pruned or renamed.
CREATE FUNCTION benchgate.compare_with_stored(repo_key int, part jsonb, run_keys int[],
                                              series_ids int[])
RETURNS TABLE (place int, run_key int, series_id int, is_new boolean, difference text,
               details_differ boolean)
LANGUAGE sql STABLE AS $$
    SELECT g.place::int, run_keys[g.upload], series_ids[g.series], m.value IS NULL,
           CASE WHEN m.value IS NOT NULL THEN coalesce(
               benchgate.difference('unit', m.unit, (SELECT part -> 'units') ->> (g.unit - 1)),
               benchgate.difference('value', m.value::text, g.value::text),
               benchgate.difference('host', m.label, upload.given #>> '{host,label}'),
               benchgate.difference('direction', m.better, (ARRAY['lower', 'higher'])[g.better]),
               benchgate.difference('n', m.n::text, nullif(g.n, 0)::text),
               benchgate.difference('stddev', m.stddev::text, nullif(g.stddev, 'NaN')::text),
               benchgate.difference('runtime version', m.runtime_version,
                                    upload.given ->> 'runtime_version'),
               benchgate.difference('benchmark version', m.benchmark_version,
                                    upload.given ->> 'benchmark_version'),
               CASE WHEN array_send(m.samples) <> array_send((sample_set.given ->> 'samples')::float8[])
                    THEN 'its samples differ' END) END,
           m.value IS NOT NULL AND
           (m.meta, m.file, m.samples IS NULL, m.launch_sizes) IS DISTINCT FROM
           (CASE WHEN g.meta > 0 THEN (SELECT part -> 'metas') -> (g.meta - 1) END,
            CASE WHEN g.file > 0 THEN (SELECT part -> 'metas') -> (g.file - 1) END,
            g.samples = 0, (sample_set.given ->> 'launch_sizes')::int[])
    FROM unnest((part #>> '{rows,upload}')::int[], (part #>> '{rows,series}')::int[],
                (part #>> '{rows,value}')::float8[], (part #>> '{rows,stddev}')::float8[],
                (part #>> '{rows,n}')::bigint[], (part #>> '{rows,unit}')::int[],
                (part #>> '{rows,better}')::int[], (part #>> '{rows,meta}')::int[],
                (part #>> '{rows,file}')::int[], (part #>> '{rows,samples}')::int[])
         WITH ORDINALITY g (upload, series, value, stddev, n, unit, better, meta, file, samples, place)
    CROSS JOIN LATERAL (SELECT (SELECT part -> 'uploads') -> (g.upload - 1)) upload (given)
    CROSS JOIN LATERAL (
        SELECT CASE WHEN g.samples > 0 THEN (SELECT part -> 'sample_sets') -> (g.samples - 1) END
    ) sample_set (given)
    LEFT JOIN LATERAL (
        SELECT m.*, u.runtime_version, u.benchmark_version, s.samples, s.launch_sizes,
               (SELECT label FROM benchgate.hosts WHERE repo_id = repo_key AND id = u.host_id),
               (SELECT meta FROM benchgate.metas WHERE repo_id = repo_key AND id = m.meta_id),
               (SELECT meta FROM benchgate.metas WHERE repo_id = repo_key AND id = m.file_id) AS file
        FROM benchgate.measurements m
        CROSS JOIN LATERAL (SELECT * FROM benchgate.uploads
                            WHERE repo_id = repo_key AND id = m.upload_id LIMIT 1) u
        LEFT JOIN LATERAL (SELECT * FROM benchgate.sample_sets
                           WHERE repo_id = repo_key AND id = m.sample_set_id LIMIT 1) s ON true
        WHERE m.repo_id = repo_key AND m.run_key = run_keys[g.upload]
          AND m.series_id = series_ids[g.series]
        LIMIT 1) m ON true
$$;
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
COMMENT ON FUNCTION benchgate.refuse_clash IS 'Raises the error for other values under a stored key.';

CREATE FUNCTION benchgate.make_room(repo_key int, part jsonb, run_keys int[], series_ids int[],
                                    replacing boolean, OUT places int[], OUT replaced int)
LANGUAGE plpgsql AS $$
DECLARE
    given record;
BEGIN
    places := '{}';
    replaced := 0;
    FOR given IN
        SELECT * FROM benchgate.compare_with_stored(repo_key, part, run_keys, series_ids) c
        WHERE c.is_new OR c.difference IS NOT NULL OR (replacing AND c.details_differ)
    LOOP
        IF NOT given.is_new THEN
            IF NOT replacing THEN
                PERFORM benchgate.refuse_clash(repo_key, given.run_key, given.series_id,
                                               given.difference);
            END IF;
            DELETE FROM benchgate.measurements
            WHERE repo_id = repo_key AND run_key = given.run_key AND series_id = given.series_id;
            replaced := replaced + 1;
        END IF;
        places := array_append(places, given.place);
    END LOOP;
END $$;
COMMENT ON FUNCTION benchgate.make_room IS
    'The places of the rows that are to be written, after removing those that they replace.';

CREATE FUNCTION benchgate.add_measurements(repo_key int, part jsonb, run_keys int[],
                                           series_ids int[], places int[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    columns jsonb := part -> 'rows';
    upload_of int[] := columns ->> 'upload';
    series_of int[] := columns ->> 'series';
    value_of float8[] := columns ->> 'value';
    stddev_of float8[] := columns ->> 'stddev';
    n_of bigint[] := columns ->> 'n';
    unit_of int[] := columns ->> 'unit';
    better_of int[] := columns ->> 'better';
    meta_of int[] := columns ->> 'meta';
    file_of int[] := columns ->> 'file';
    samples_of int[] := columns ->> 'samples';
    units text[] := ARRAY(SELECT jsonb_array_elements_text(part -> 'units'));
    uploads jsonb := part -> 'uploads';
    upload_ids int[] := array_fill(NULL::int, ARRAY[cardinality(run_keys)]);
    upload int;
    meta_ids int[] := benchgate.find_or_add_metas(repo_key, part -> 'metas',
        ARRAY(SELECT meta_of[p] FROM unnest(places) p UNION SELECT file_of[p] FROM unnest(places) p));
    samples_base bigint := benchgate.add_sample_sets(repo_key, run_keys, part -> 'sample_sets',
        ARRAY(SELECT samples_of[p] FROM unnest(places) p WHERE samples_of[p] > 0));
BEGIN
    FOR upload IN SELECT DISTINCT upload_of[p] FROM unnest(places) p ORDER BY 1 LOOP
        upload_ids[upload] := benchgate.find_or_add_upload(repo_key, run_keys[upload],
                                                           uploads -> (upload - 1));
    END LOOP;

    INSERT INTO benchgate.measurements
    SELECT value_of[p], nullif(stddev_of[p], 'NaN'), nullif(n_of[p], 0),
           samples_base + nullif(samples_of[p], 0), repo_key, run_keys[upload_of[p]],
           series_ids[series_of[p]], upload_ids[upload_of[p]], meta_ids[meta_of[p]],
           meta_ids[file_of[p]], units[unit_of[p]], (ARRAY['lower', 'higher'])[better_of[p]]
    FROM unnest(places) p
    ORDER BY run_keys[upload_of[p]], series_ids[series_of[p]];
END $$;
COMMENT ON FUNCTION benchgate.add_measurements IS
    'Writes the rows at the places, with the uploads, metas and samples that they refer to.';

CREATE FUNCTION benchgate.drop_replaced(repo_key int, run_keys int[]) RETURNS void
LANGUAGE sql AS $$
    DELETE FROM benchgate.sample_sets WHERE repo_id = repo_key AND id = ANY (ARRAY(
        SELECT id FROM benchgate.sample_sets WHERE repo_id = repo_key AND run_key = ANY (run_keys)
        EXCEPT SELECT sample_set_id FROM benchgate.measurements
               WHERE repo_id = repo_key AND run_key = ANY (run_keys)));
    DELETE FROM benchgate.uploads WHERE repo_id = repo_key AND id = ANY (ARRAY(
        SELECT id FROM benchgate.uploads WHERE repo_id = repo_key AND run_key = ANY (run_keys)
        EXCEPT SELECT upload_id FROM benchgate.measurements
               WHERE repo_id = repo_key AND run_key = ANY (run_keys)));
$$;
COMMENT ON FUNCTION benchgate.drop_replaced IS
    'Removes the samples and uploads that no row of the runs refers to any longer.';

CREATE FUNCTION benchgate.store_part(part jsonb, replacing boolean, OUT stored int,
                                     OUT replaced int)
LANGUAGE plpgsql AS $$
DECLARE
    repo_key int := benchgate.lock_repo(part ->> 'repo', 'writer');
    run_keys int[] := ARRAY(SELECT benchgate.find_or_add_run(repo_key, upload)
                            FROM jsonb_array_elements(part -> 'uploads') upload);
    series_ids int[] := benchgate.find_or_add_series(repo_key, part -> 'series');
    places int[];
BEGIN
    PERFORM benchgate.add_commits(repo_key, part -> 'commits');

    -- A new run, or a matrix job with series of its own, has nothing to be compared with.
    IF EXISTS (SELECT FROM benchgate.measurements
               WHERE repo_id = repo_key AND run_key = ANY (run_keys)
                 AND series_id >= (SELECT min(id) FROM unnest(series_ids) id)
                 AND series_id <= (SELECT max(id) FROM unnest(series_ids) id)) THEN
        SELECT * INTO places, replaced
        FROM benchgate.make_room(repo_key, part, run_keys, series_ids, replacing);
    ELSE
        places := ARRAY(SELECT generate_series(1, (part ->> 'row_count')::int));
        replaced := 0;
    END IF;

    IF places <> '{}' THEN
        PERFORM benchgate.add_measurements(repo_key, part, run_keys, series_ids, places);
    END IF;
    IF replaced > 0 THEN
        PERFORM benchgate.drop_replaced(repo_key, run_keys);
    END IF;
    stored := cardinality(places) - replaced;
END $$;
COMMENT ON FUNCTION benchgate.store_part IS 'Stores one part, and counts what it wrote.';
