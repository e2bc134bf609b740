-- What an upload overwrote. It refers to no samples, meta or upload, since those go with the row.

CREATE TABLE benchgate.replaced (
    repo_id int NOT NULL,
    run_key int NOT NULL,
    replacement int NOT NULL,
    series_id int NOT NULL,
    profile_kind text NOT NULL,
    replaced_at timestamptz NOT NULL,
    replaced_by text NOT NULL,
    context json,
    content json NOT NULL,
    PRIMARY KEY (repo_id, run_key, replacement, series_id, profile_kind),
    FOREIGN KEY (repo_id, run_key) REFERENCES benchgate.runs ON DELETE CASCADE
);
COMMENT ON TABLE benchgate.replaced IS 'A row or a profile as it was before it was replaced.';
COMMENT ON COLUMN benchgate.replaced.replacement IS 'Counts the uploads that replaced, in each run.';
COMMENT ON COLUMN benchgate.replaced.profile_kind IS 'Empty for a row.';
COMMENT ON COLUMN benchgate.replaced.context IS 'A row''s run, host and file, as an export has them.';
COMMENT ON COLUMN benchgate.replaced.content IS 'Its other fields, or the profile.';
