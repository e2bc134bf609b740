-- Rows of an upload whose keys are stored already. measurements.sql describes a part.

CREATE OR REPLACE FUNCTION benchgate.difference(what text, stored text, given text) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN stored IS DISTINCT FROM given THEN
        format('its %s is %s, not %s', what, coalesce(stored, 'unset'), coalesce(given, 'unset'))
    END
$$;
COMMENT ON FUNCTION benchgate.difference IS 'How two values differ, in words; null if they do not.';

-- Samples that only one side has, and metas, are details: they may have been pruned or renamed.
-- So are an n and a deviation that the stored row lacks, which an older reader may have left out.
-- The report is no difference at all: its checksum changes with any one of its rows.
-- Numbers are compared as text, which is exact and tells the two zeros apart.
CREATE OR REPLACE FUNCTION benchgate.compare_with_stored(
    repo_key int, part jsonb, run_keys int[], series_ids int[], with_details boolean)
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
               CASE WHEN with_details OR m.n IS NOT NULL THEN
                   benchgate.difference('n', m.n::text, nullif(g.n, 0)::text) END,
               CASE WHEN with_details OR m.stddev IS NOT NULL THEN
                   benchgate.difference('stddev', m.stddev::text, nullif(g.stddev, 'NaN')::text) END,
               benchgate.difference('runtime version', m.runtime_version,
                                    uploads[g.upload] ->> 'runtime_version'),
               benchgate.difference('benchmark version', m.benchmark_version,
                                    uploads[g.upload] ->> 'benchmark_version'),
               CASE WHEN array_send(m.samples)
                         <> array_send((sets[g.samples] ->> 'samples')::float8[])
                    THEN 'its samples differ'
                    WHEN with_details
                     AND (m.meta, m.samples IS NULL, m.launch_sizes) IS DISTINCT FROM
                         (metas[g.meta], g.samples = 0,
                          (sets[g.samples] ->> 'launch_sizes')::int[])
                    THEN 'its details differ' END) END
    FROM unnest((columns ->> 'upload')::int[], (columns ->> 'series')::int[],
                (columns ->> 'value')::float8[], (columns ->> 'stddev')::float8[],
                (columns ->> 'n')::bigint[], (columns ->> 'unit')::int[],
                (columns ->> 'better')::int[], (columns ->> 'meta')::int[],
                (columns ->> 'samples')::int[])
         WITH ORDINALITY g (upload, series, value, stddev, n, unit, better, meta, samples, place)
    LEFT JOIN LATERAL (
        SELECT m.*, u.runtime_version, u.benchmark_version, s.samples, s.launch_sizes,
               (SELECT label FROM benchgate.hosts WHERE repo_id = repo_key AND id = u.host_id),
               (SELECT meta FROM benchgate.metas
                WHERE repo_id = repo_key AND id = m.meta_id AND with_details)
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

CREATE OR REPLACE FUNCTION benchgate.refuse_clash(
    repo_key int, run_key int, series_id int, difference text)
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

CREATE OR REPLACE FUNCTION benchgate.give_way(
    repo_key int, run int, series int, difference text, replacing boolean)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF NOT replacing THEN
        PERFORM benchgate.refuse_clash(repo_key, run, series, difference);
    END IF;
    PERFORM benchgate.remove_row(repo_key, run, series);
END $$;
COMMENT ON FUNCTION benchgate.give_way IS
    'Removes a stored row that an upload contradicts, or refuses an upload that may not replace.';

CREATE OR REPLACE FUNCTION benchgate.make_room(
    repo_key int, part jsonb, run_keys int[], series_ids int[], replacing boolean, OUT places int[],
    OUT replacements int[])
LANGUAGE plpgsql AS $$
DECLARE
    given record;
BEGIN
    places := '{}';
    replacements := '{}';
    FOR given IN
        SELECT * FROM benchgate.compare_with_stored(repo_key, part, run_keys, series_ids, replacing)
        WHERE is_new OR difference IS NOT NULL
    LOOP
        IF NOT given.is_new THEN
            PERFORM benchgate.give_way(repo_key, given.run, given.series, given.difference,
                                       replacing);
            replacements := array_append(replacements, given.place);
        END IF;
        places := array_append(places, given.place);
    END LOOP;
END $$;
COMMENT ON FUNCTION benchgate.make_room IS
    'The places of the rows that are to be written, and of those whose stored row was removed.';

CREATE OR REPLACE FUNCTION benchgate.opposite_series(repo_key int, own benchgate.series)
RETURNS SETOF int LANGUAGE sql STABLE AS $$
    SELECT s.id FROM benchgate.series s
    WHERE own.metric = 'error' AND s.metric <> 'error'
      AND s.repo_id = $1 AND benchgate.hash(s.name) = benchgate.hash(own.name)
      AND (s.name, s.source, s.runtime) = (own.name, own.source, own.runtime)
    UNION ALL SELECT s.id FROM benchgate.series s
    WHERE own.metric <> 'error'
      AND s.repo_id = $1 AND benchgate.hash(s.name) = benchgate.hash(own.name)
      AND benchgate.kind_hash(s.source, s.runtime, s.metric)
          = benchgate.kind_hash(own.source, own.runtime, 'error')
      AND (s.name, s.source, s.runtime, s.metric) = (own.name, own.source, own.runtime, 'error')
    OFFSET 0
$$;
COMMENT ON FUNCTION benchgate.opposite_series IS
    'For a benchmark''s "error" series its other series, and for any of those the "error" series.';

-- What one part or one report says stands as it is: older tools wrote counts beside a failure.
CREATE OR REPLACE FUNCTION benchgate.clear_opposites(
    repo_key int, part jsonb, run_keys int[], series_ids int[], replacing boolean)
RETURNS SETOF int LANGUAGE plpgsql AS $$
DECLARE
    columns jsonb := part -> 'rows';
    metas jsonb[] := ARRAY(SELECT jsonb_array_elements(part -> 'metas'));
    clash record;
BEGIN
    FOR clash IN
        WITH given AS MATERIALIZED (
            SELECT place, run_keys[upload] AS run, series_ids[series] AS series, value, file
            FROM unnest((columns ->> 'upload')::int[], (columns ->> 'series')::int[],
                        (columns ->> 'value')::float8[], (columns ->> 'file')::int[])
                 WITH ORDINALITY g (upload, series, value, file, place))
        SELECT g.place, g.run, opposite,
               CASE own.metric WHEN 'error' THEN 'it was measured, and these rows say it failed'
                               ELSE 'it failed, and these rows say it was measured' END AS difference
        FROM given g,
             LATERAL (SELECT * FROM benchgate.series
                      WHERE repo_id = repo_key AND id = g.series LIMIT 1) own,
             benchgate.opposite_series(repo_key, own) opposite,
             LATERAL (SELECT * FROM benchgate.measurements
                      WHERE repo_id = repo_key AND run_key = g.run AND series_id = opposite
                      LIMIT 1) m
        WHERE CASE own.metric WHEN 'error' THEN g.value ELSE m.value END <> 0
          AND (g.run, opposite) NOT IN (SELECT run, series FROM given)
          AND metas[g.file] IS DISTINCT FROM (SELECT meta FROM benchgate.metas
                                              WHERE repo_id = repo_key AND id = m.file_id)
    LOOP
        PERFORM benchgate.give_way(repo_key, clash.run, clash.opposite, clash.difference, replacing);
        RETURN NEXT clash.place;
    END LOOP;
END $$;
COMMENT ON FUNCTION benchgate.clear_opposites IS
    'In one run a benchmark either failed or was measured. Removes the stored rows that a part '
    'contradicts so, and gives the places of the rows that contradict them.';
