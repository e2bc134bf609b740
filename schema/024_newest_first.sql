-- What lets perf_results give its newest rows, or a commit's, without reading the others.
--
-- The view finds an upload's measurements by their run, which leads their key, and then matches the
-- upload's id. The planner would take the two conditions for independent, expect almost no rows, and
-- see no use in stopping early. So the second compares columns that it believes to vary little.
ALTER TABLE benchgate.uploads ADD id_to_match int GENERATED ALWAYS AS (id) STORED;
COMMENT ON COLUMN benchgate.uploads.id_to_match IS 'The id, in a join that has run_key too.';
ALTER TABLE benchgate.uploads ALTER id_to_match SET (n_distinct = 2),
                              ALTER id_to_match SET STATISTICS 1;
ALTER TABLE benchgate.measurements ALTER upload_id SET (n_distinct = 2),
                                   ALTER upload_id SET STATISTICS 1;

-- An analyst need not name a repository, so these do not begin with it. The predicate confines the
-- first to the view, and the views' collation the next two.
CREATE INDEX uploads_newest ON benchgate.uploads (run_at) WHERE id_to_match IS NOT NULL;
CREATE INDEX runs_by_sha ON benchgate.runs (sha COLLATE "default");
CREATE INDEX runs_by_head_sha ON benchgate.runs (head_sha COLLATE "default");
CREATE INDEX series_by_scenario ON benchgate.series USING hash (scenario);

ANALYZE benchgate.runs, benchgate.uploads, benchgate.series, benchgate.measurements;
