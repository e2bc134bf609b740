-- Reports as the harness wrote them. Rows name theirs by meta.report_sha256.

CREATE TABLE benchgate.reports (
    repo_id int NOT NULL REFERENCES benchgate.repos,
    sha256 text COLLATE "C" NOT NULL CHECK (sha256 ~ '^[0-9a-f]{64}$'),
    name text,
    bytes bigint NOT NULL,
    run_at timestamptz NOT NULL,
    content bytea NOT NULL,
    PRIMARY KEY (repo_id, sha256)
);
COMMENT ON TABLE benchgate.reports IS 'A report that an upload was asked to keep, in gzip.';
