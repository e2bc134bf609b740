-- Where CI keeps a row's report: meta.artifact, which "ingest --artifact" sets.

CREATE OR REPLACE FUNCTION benchgate.shell_word(word text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE WHEN word ~ '^[A-Za-z0-9_./:@%+,-]+$' THEN word
                ELSE '''' || replace(word, '''', '''"''"''') || '''' END
$$;
COMMENT ON FUNCTION benchgate.shell_word IS 'A text as one word of a POSIX shell.';

CREATE OR REPLACE FUNCTION benchgate.url_path(path text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT string_agg(CASE WHEN letter ~ '[A-Za-z0-9_./-]' THEN letter
                           ELSE regexp_replace(encode(convert_to(letter, 'UTF8'), 'hex'),
                                               '..', '%\&', 'g') END, '' ORDER BY place)
    FROM regexp_split_to_table(path, '') WITH ORDINALITY letters (letter, place)
$$;
COMMENT ON FUNCTION benchgate.url_path IS 'A path with all but its slashes escaped for a URL.';

-- Any writer can store a run's URL, so no command here names a token to send there.
CREATE OR REPLACE FUNCTION benchgate.download_command(
    repo text, run_id text, run_url text, meta jsonb)
RETURNS text LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    artifact text := meta ->> 'artifact';
    job text := substring(meta ->> 'artifact_job' FROM '^[0-9]+$');
    build text := regexp_replace(run_id, '-r[0-9]+$', '');
    github text[] := regexp_match(run_url, '^https?://([^/]+/[^/]+/[^/]+)/actions/runs/([0-9]+)');
    gitlab text[] := regexp_match(run_url, '^https?://([^/]+)/(.+)/-/(?:pipelines|jobs)/[0-9]');
    azure text := substring(run_url FROM '/_build/results\?buildId=([0-9]+)');
    words text[];
BEGIN
    IF run_url IS NULL AND build ~ '^[0-9]+$' THEN
        github := ARRAY[repo, build];
    END IF;
    words := CASE
        WHEN artifact IS NULL THEN NULL
        WHEN github IS NOT NULL THEN ARRAY[
            'gh', 'run', 'download', github[2],
            '--repo', regexp_replace(github[1], '^github\.com/', ''), '--name', artifact]
        WHEN gitlab IS NOT NULL AND job IS NOT NULL THEN ARRAY[
            'glab', 'api', '--hostname', gitlab[1],
            format('projects/%s/jobs/%s/artifacts/%s', replace(gitlab[2], '/', '%2F'), job,
                   benchgate.url_path(artifact))]
        WHEN azure IS NOT NULL THEN ARRAY[
            'az', 'pipelines', 'runs', 'artifact', 'download', '--run-id', azure,
            '--artifact-name', artifact, '--path', '.']
        WHEN run_url ~ '^https://buildkite\.com/' THEN ARRAY[
            'buildkite-agent', 'artifact', 'download', '--build', build, '--', artifact, '.']
        WHEN run_url ~ '^https?://.+/job/.+/[0-9]+/$' THEN ARRAY[
            'curl', '--fail', '--globoff', '--netrc-optional',
            run_url || 'artifact/' || benchgate.url_path(artifact)]
    END;
    RETURN string_agg(benchgate.shell_word(word), ' ' ORDER BY place)
    FROM unnest(words) WITH ORDINALITY listed (word, place);
END $$;
COMMENT ON FUNCTION benchgate.download_command IS
    'The shell command that fetches a row''s artifact from its CI service; null if none is known.';
