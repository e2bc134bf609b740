-- The results. Ids count from 1 within a repository and are given under its lock.
-- A name can be longer than an index entry, so indexes hold hashes; queries compare the text too.
--
-- While a table is tiny, any index that begins with repo_id looks as good as the right one, and a
-- plan made then serves a whole import. So each secondary index has a predicate, even one that is
-- always true, which confines it to queries on its own column.

CREATE TABLE benchgate.commits (
    repo_id int NOT NULL REFERENCES benchgate.repos,
    sha text COLLATE "C" NOT NULL,
    parents text[] NOT NULL,
    tree text,
    subject text,
    committed_at timestamptz,
    merged_pr int,
    PRIMARY KEY (repo_id, sha)
);
COMMENT ON TABLE benchgate.commits IS
    'A commit as an upload saw it, so that a shallow clone can find its ancestors.';

CREATE TABLE benchgate.runs (
    repo_id int NOT NULL REFERENCES benchgate.repos,
    id int NOT NULL,
    run_id text NOT NULL,
    run_attempt int NOT NULL,
    workflow text,
    event text,
    branch text,
    sha text COLLATE "C",
    head_sha text COLLATE "C",
    dirty boolean NOT NULL,
    pr int,
    run_url text,
    run_at timestamptz NOT NULL,
    is_baseline boolean NOT NULL,
    set_aside_at timestamptz,
    set_aside_by text,
    set_aside_reason text,
    PRIMARY KEY (repo_id, id),
    CHECK ((set_aside_at IS NULL) = (set_aside_reason IS NULL))
);
CREATE UNIQUE INDEX ON benchgate.runs (repo_id, run_id, run_attempt) WHERE run_id IS NOT NULL;
CREATE INDEX ON benchgate.runs (repo_id, sha) WHERE sha IS NOT NULL;
CREATE INDEX ON benchgate.runs (repo_id, head_sha) WHERE head_sha IS NOT NULL;
CREATE INDEX ON benchgate.runs (repo_id, pr) WHERE pr IS NOT NULL;
CREATE INDEX ON benchgate.runs (repo_id, run_at) WHERE run_at IS NOT NULL;
COMMENT ON TABLE benchgate.runs IS 'One attempt of a CI run, with all its jobs, on one commit.';
COMMENT ON COLUMN benchgate.runs.is_baseline IS
    'Neither of a pull request nor of a dirty tree. One that is set aside stays out regardless.';

CREATE TABLE benchgate.hosts (
    repo_id int NOT NULL REFERENCES benchgate.repos,
    id int NOT NULL,
    fingerprint bigint NOT NULL,
    label text NOT NULL,
    runner_label text,
    os_type text,
    os_platform text,
    os_release text,
    os_version text,
    os_arch text,
    cpu_model text,
    cpu_logical_cores bigint,
    total_memory_bytes bigint,
    runner_os text,
    runner_arch text,
    github_image_os text,
    github_image_version text,
    PRIMARY KEY (repo_id, id)
);
CREATE UNIQUE INDEX ON benchgate.hosts (repo_id, fingerprint) WHERE fingerprint IS NOT NULL;
COMMENT ON TABLE benchgate.hosts IS
    'A description of a machine. Those that share a label are comparable.';

CREATE TABLE benchgate.uploads (
    repo_id int NOT NULL,
    id int NOT NULL,
    run_key int NOT NULL,
    host_id int NOT NULL,
    variant text,
    runtime_version text,
    benchmark_version text,
    run_url text,
    run_at timestamptz NOT NULL,
    PRIMARY KEY (repo_id, id),
    FOREIGN KEY (repo_id, run_key) REFERENCES benchgate.runs ON DELETE CASCADE,
    FOREIGN KEY (repo_id, host_id) REFERENCES benchgate.hosts
);
CREATE INDEX ON benchgate.uploads (repo_id, run_key, run_at) WHERE run_key IS NOT NULL;
COMMENT ON TABLE benchgate.uploads IS
    'What the rows that one job sent have in common: their run, machine and versions.';

CREATE FUNCTION benchgate.hash(text, seed bigint DEFAULT 0) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT pg_catalog.hashtextextended($1, seed) $$;
COMMENT ON FUNCTION benchgate.hash IS 'Stands for a text of any length in an index.';

CREATE FUNCTION benchgate.kind_hash(source text, runtime text, metric text) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT benchgate.hash(source, benchgate.hash(runtime, benchgate.hash(metric)))
$$;
COMMENT ON FUNCTION benchgate.kind_hash IS 'Tells apart the series that share a name.';

CREATE TABLE benchgate.series (
    repo_id int NOT NULL,
    id int NOT NULL,
    source text NOT NULL,
    name text NOT NULL,
    scenario text NOT NULL,
    runtime text NOT NULL,
    metric text NOT NULL,
    PRIMARY KEY (repo_id, id)
);
CREATE UNIQUE INDEX series_identity ON benchgate.series
    (repo_id, benchgate.hash(name), benchgate.kind_hash(source, runtime, metric))
    WHERE name IS NOT NULL;
CREATE INDEX series_scenario ON benchgate.series (repo_id, benchgate.hash(scenario))
    WHERE scenario IS NOT NULL;
COMMENT ON TABLE benchgate.series IS
    'One metric of one benchmark on one runtime. Within a source, name and scenario pair for good.';

CREATE TABLE benchgate.metas (
    repo_id int NOT NULL,
    id int NOT NULL,
    meta jsonb NOT NULL,
    PRIMARY KEY (repo_id, id)
);
CREATE INDEX metas_content ON benchgate.metas (repo_id, benchgate.hash(meta::text))
    WHERE meta IS NOT NULL;
COMMENT ON TABLE benchgate.metas IS
    'A source''s own details, or a report''s name and checksum, kept once for all its rows.';

CREATE TABLE benchgate.sample_sets (
    repo_id int NOT NULL,
    run_key int NOT NULL,
    id bigint NOT NULL,
    samples float8[] NOT NULL,
    launch_sizes int[],
    PRIMARY KEY (repo_id, id),
    FOREIGN KEY (repo_id, run_key) REFERENCES benchgate.runs ON DELETE CASCADE
);
CREATE INDEX ON benchgate.sample_sets (repo_id, run_key) WHERE run_key IS NOT NULL;
COMMENT ON TABLE benchgate.sample_sets IS
    'Raw samples, which a median and a mean share. They lie apart to keep measurements narrow.';

-- No foreign keys: checking them would cost more than the rest of an upload together.
-- The widest columns come first, which leaves no padding between them.
CREATE TABLE benchgate.measurements (
    value float8 NOT NULL CHECK (abs(value) < 'Infinity'),
    stddev float8,
    n bigint,
    sample_set_id bigint,
    repo_id int NOT NULL,
    run_key int NOT NULL,
    series_id int NOT NULL,
    upload_id int NOT NULL,
    meta_id int,
    file_id int,
    unit text,
    better text CHECK (better IN ('lower', 'higher')),
    PRIMARY KEY (repo_id, run_key, series_id)
);
COMMENT ON TABLE benchgate.measurements IS 'The value of one series in one run.';
COMMENT ON COLUMN benchgate.measurements.sample_set_id IS 'The set may have been pruned.';
COMMENT ON COLUMN benchgate.measurements.file_id IS
    'The row of metas that holds report_file and report_sha256.';

-- Statistics taken of a few rows would have the planner believe that repo_id picks out just one.
ALTER TABLE benchgate.commits ALTER repo_id SET (n_distinct = 1);
ALTER TABLE benchgate.runs ALTER repo_id SET (n_distinct = 1);
ALTER TABLE benchgate.uploads ALTER repo_id SET (n_distinct = 1);
ALTER TABLE benchgate.series ALTER repo_id SET (n_distinct = 1);
ALTER TABLE benchgate.metas ALTER repo_id SET (n_distinct = 1);
ALTER TABLE benchgate.sample_sets ALTER repo_id SET (n_distinct = 1);
