-- Raw reports, which "ingest --keep-report" stores once for each checksum.

CREATE OR REPLACE VIEW benchgate.perf_reports AS
SELECT repo.name AS repo, k.sha256 COLLATE "default" AS report_sha256, k.name AS report_file,
       k.run_at, k.bytes, octet_length(k.content) AS stored_bytes
FROM benchgate.repos repo JOIN benchgate.reports k ON k.repo_id = repo.id;

COMMENT ON VIEW benchgate.perf_reports IS 'A report that is kept. "export --report" gives it back.';
COMMENT ON COLUMN benchgate.perf_reports.run_at IS 'Of the newest run that it was kept for.';

CREATE OR REPLACE FUNCTION benchgate.import_report(repo_key int, item jsonb) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    given benchgate.reports := jsonb_populate_record(NULL::benchgate.reports, item - 'content');
BEGIN
    given.repo_id := repo_key;
    given.content := decode(item ->> 'content', 'base64');
    UPDATE benchgate.reports SET run_at = greatest(run_at, given.run_at)
    WHERE repo_id = repo_key AND sha256 = given.sha256;
    IF FOUND THEN
        RETURN false;
    END IF;
    INSERT INTO benchgate.reports VALUES (given.*);
    RETURN true;
END $$;
COMMENT ON FUNCTION benchgate.import_report IS 'Stores a report, and says whether it is new.';

CREATE OR REPLACE FUNCTION benchgate.keep_report(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'writer');
BEGIN
    RETURN jsonb_build_object('added', benchgate.import_report(repo_key, $1)::int);
END $$;
COMMENT ON FUNCTION benchgate.keep_report IS
    'Keeps a report: {repo, sha256, name, bytes, run_at, content}; the last is gzip in base64.';

INSERT INTO benchgate.writer_functions VALUES ('keep_report');

CREATE OR REPLACE FUNCTION benchgate.read_report(jsonb) RETURNS json
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_keys int[] := benchgate.granted_repo_ids('reader');
    wanted text := $1 ->> 'sha256';
    repo_key int;
    report json;
BEGIN
    IF $1 ->> 'repo' IS NOT NULL THEN
        repo_keys := ARRAY[benchgate.readable_repo($1 ->> 'repo')];
    END IF;
    FOREACH repo_key IN ARRAY coalesce(repo_keys, '{}') LOOP
        SELECT json_build_object('found', true, 'content', encode(content, 'base64')) INTO report
        FROM benchgate.reports WHERE repo_id = repo_key AND sha256 = wanted;
        IF FOUND THEN
            RETURN report;
        END IF;
    END LOOP;
    RETURN '{"found": false}';
END $$;
COMMENT ON FUNCTION benchgate.read_report IS
    'A kept report of one repository, or of any that is readable: {repo, sha256}.';

CREATE OR REPLACE FUNCTION benchgate.export_report(repo_key int, after text, bounds jsonb)
RETURNS TABLE (key text, item json) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT k.sha256 COLLATE "default",
           json_build_object('sha256', k.sha256, 'name', k.name, 'bytes', k.bytes, 'run_at', k.run_at,
                             'content', replace(encode(k.content, 'base64'), E'\n', ''))
    FROM benchgate.reports k
    WHERE k.repo_id = repo_key AND k.sha256 > coalesce(after, '') ORDER BY k.sha256 LIMIT 1;
END $$;
COMMENT ON FUNCTION benchgate.export_report IS 'The next kept report after a key.';

CREATE OR REPLACE FUNCTION benchgate.plan_report_pruning(jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.readable_repo($1 ->> 'repo');
    before timestamptz := $1 ->> 'before';
BEGIN
    RETURN jsonb_build_object('reports', count(*), 'bytes', coalesce(sum(octet_length(content)), 0))
    FROM benchgate.reports WHERE repo_id = repo_key AND run_at < before;
END $$;
COMMENT ON FUNCTION benchgate.plan_report_pruning IS 'Counts the old kept reports: {repo, before}.';

CREATE OR REPLACE FUNCTION benchgate.prune_reports(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'owner');
    before timestamptz := $1 ->> 'before';
    with_used boolean := $1 ->> 'with_used';
    doomed text[];
    counts jsonb;
BEGIN
    doomed := ARRAY(
        SELECT sha256 COLLATE "default" FROM benchgate.reports
        WHERE repo_id = repo_key AND run_at < before
        EXCEPT SELECT meta ->> 'report_sha256' FROM benchgate.metas
        WHERE repo_id = repo_key AND NOT with_used);
    SELECT jsonb_build_object('reports', count(*), 'bytes', coalesce(sum(octet_length(content)), 0))
    INTO counts FROM benchgate.reports WHERE repo_id = repo_key AND sha256 = ANY (doomed);
    DELETE FROM benchgate.reports WHERE repo_id = repo_key AND sha256 = ANY (doomed);
    RETURN counts;
END $$;
COMMENT ON FUNCTION benchgate.prune_reports IS
    'Removes old kept reports, or only those of them that no row names: {repo, before, with_used}.';
