-- Format 1. Every table has a primary key, so that a publication for all tables does not break their updates.

CREATE TABLE _rowhaul.format (version integer PRIMARY KEY);

-- One row per target table.
CREATE TABLE _rowhaul.tables (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  schema_name text NOT NULL,
  table_name text NOT NULL,
  relation regclass,                   -- null until the first load commits
  storage text,                        -- its file numbers, which TRUNCATE changes
  adopted boolean NOT NULL DEFAULT false,
  superseded boolean NOT NULL DEFAULT false, -- a synced table's rows went to another name after its last run
  made jsonb NOT NULL DEFAULT '{}',    -- the columns, indexes and comments that are rowhaul's own
  UNIQUE (schema_name, table_name)
);
CREATE INDEX ON _rowhaul.tables ((schema_name || '.' || table_name));

-- One source's rows in a table, with their checkpoint. Only labelled tables have several.
CREATE TABLE _rowhaul.slices (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  table_id integer NOT NULL REFERENCES _rowhaul.tables,
  label text NOT NULL,                 -- empty for none
  epoch bigint NOT NULL DEFAULT 0,     -- taking the lock raises it, and every commit checks it
  claimed_at timestamptz,
    detached_at timestamptz,             -- once set, no run may touch the table
    detach_notes text[],                 -- what could not be carried over
  busy boolean NOT NULL DEFAULT false, -- a run may have left a stage behind
  staged_plan text,                    -- set while the stage holds a load that can be resumed
  stage_name text,                     -- of a migration's stage, which lies beside the table
  source text NOT NULL,
  source_schema text,
  source_table text,
  changes bigint NOT NULL DEFAULT 0,   -- counts the commits that changed its rows or columns
  address text,                        -- from here on, null until the first load commits
  server text,
  database text,
  plan text,                           -- the table plan's fingerprint; null voids the checkpoint
  row_count bigint NOT NULL DEFAULT 0,
  mark text,
  reconciled_at timestamptz,
  standing text,                       -- set while it is followed: live, joining, loading, healing or aside
  filtered boolean NOT NULL DEFAULT false,
  log_from text,                       -- where in the log its last snapshot lies
  log_until text,
  log_definition text,                 -- its source's columns as the log has them from there on
  log_note text,
  may_be_empty boolean NOT NULL DEFAULT false,  -- from here on, what the log has told and no snapshot has acted on yet
  now_called text[],                   -- schema and name after a rename; empty after a drop
  renamed_columns text[] NOT NULL DEFAULT '{}', -- old and new names in turn
  request text,                        -- what another run has asked its follower to do
  UNIQUE (table_id, label)
);

-- One row per followed source.
CREATE TABLE _rowhaul.streams (
  source text PRIMARY KEY,
  name text NOT NULL,                  -- of its slot and publication
  server text,
  position text,                       -- commits with the rows before it
  current_at timestamptz,              -- the time in the source that the live tables show
  heartbeat_at timestamptz NOT NULL DEFAULT now()
);

-- A cache of what the source's rows hashed to when they were last read or compared. Until they are live, a load's
-- digests mark the ranges that it has committed to its stage.
CREATE TABLE _rowhaul.digests (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  slice_id integer NOT NULL,
  live boolean NOT NULL DEFAULT false, -- false until the rows commit
  place integer[],                     -- orders a load's ranges, which only the source could compare
  after_key text[],
  up_to_key text[],
  row_count bigint NOT NULL,
  digest_sum bigint NOT NULL,
  entries bytea                        -- each row's key and digest, in binary COPY format
);
ALTER TABLE _rowhaul.digests ALTER entries SET STORAGE EXTERNAL;
CREATE INDEX ON _rowhaul.digests (slice_id);

CREATE TABLE _rowhaul.substitutions (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  slice_id integer NOT NULL,
  table_name text NOT NULL,
  key jsonb NOT NULL,
  column_name text NOT NULL,
  kind text NOT NULL,
  original bytea NOT NULL
);
CREATE INDEX ON _rowhaul.substitutions (slice_id);

CREATE TABLE _rowhaul.rejects (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  slice_id integer NOT NULL,
  table_name text NOT NULL,
  key jsonb NOT NULL,
  column_name text,
  error text NOT NULL,
  row_data jsonb NOT NULL
);
CREATE INDEX ON _rowhaul.rejects (slice_id);

-- Substitutions and rejects of rows that are still in a stage.
CREATE TABLE _rowhaul.pending (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  slice_id integer NOT NULL,
  key jsonb NOT NULL,
  column_name text,
  cause text NOT NULL,
  original bytea,                      -- for a substitution
  row_data jsonb                       -- for a reject
);
CREATE INDEX ON _rowhaul.pending (slice_id);

-- The enum, composite and range types that rowhaul created.
CREATE TABLE _rowhaul.types (
  type regtype PRIMARY KEY,
  origin text NOT NULL
);

-- The last build of each model's table or view, also once the model has left its project.
CREATE TABLE _rowhaul.models (
  schema_name text NOT NULL,
  relation_name text NOT NULL,
  project text NOT NULL,               -- the schema that its project builds in
  target text NOT NULL,
  model text NOT NULL,
  identity text NOT NULL,              -- outlives renames
  materialized text NOT NULL,
  outline text NOT NULL,               -- its query, with identities for models; empty if that is not known
  written text NOT NULL,               -- a hash of its query, with names for models
  variables text NOT NULL,             -- a hash of the values that it used
  grain text NOT NULL,                 -- the settings that belong to its fingerprint
  columns text[] NOT NULL,
  renamed_columns text[] NOT NULL,     -- the new names that its header declared
  first_built_at timestamptz NOT NULL DEFAULT now(),
  built_at timestamptz NOT NULL DEFAULT now(),
  superseded boolean NOT NULL DEFAULT false, -- it was handed on to another name after that
  PRIMARY KEY (schema_name, relation_name)
);

-- Every migration and rename of a model or a synced table. Rows are only ever added.
CREATE TABLE _rowhaul.migrations (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  created_at timestamptz NOT NULL DEFAULT now(),
  origin_schema text NOT NULL,
  origin_name text NOT NULL,
  destination_schema text NOT NULL,
  destination_name text NOT NULL,
  discovery text NOT NULL,
  decision text NOT NULL,
  archive text,                        -- what the table that had the destination's name is now called
  archive_is_users boolean NOT NULL    -- rowhaul did not make that table, so it never expires
);

-- Each table's latest runs. A new one pushes out the oldest that ended as it did.
CREATE TABLE _rowhaul.runs (
  id bigint GENERATED ALWAYS AS IDENTITY,
  source text NOT NULL,
  table_name text NOT NULL,            -- '*' when the whole source failed
  source_name text[],                  -- the source table's schema and name
  succeeded boolean NOT NULL,          -- whether it brought the table up to date
  finished_at timestamptz NOT NULL DEFAULT now(),
  seconds double precision NOT NULL,
  strategy text NOT NULL,
  reason text,
  status text NOT NULL,
  rows_read bigint NOT NULL,
  inserted bigint NOT NULL,
  updated bigint NOT NULL,
  deleted bigint NOT NULL,
  substituted bigint NOT NULL,
  set_aside bigint NOT NULL,
  fault text,                          -- whose it was, which decides the exit code
  error text,
  row_count bigint,                    -- in the table afterwards
  PRIMARY KEY (source, table_name, succeeded, id)
);

-- Each table's last verify.
CREATE TABLE _rowhaul.verifications (
  source text,
  table_name text,
  finished_at timestamptz NOT NULL DEFAULT now(),
  rows_read bigint NOT NULL,
  missing bigint NOT NULL,
  extra bigint NOT NULL,
  changed bigint NOT NULL,
  repaired boolean NOT NULL,
  error text,
  PRIMARY KEY (source, table_name)
);

-- What serve must not lose in a restart: when each source's last complete run began,
CREATE TABLE _rowhaul.schedules (source text PRIMARY KEY, started_at timestamptz NOT NULL);

-- which of a slice's changes the models have been built from,
CREATE TABLE _rowhaul.models_built (slice_id integer PRIMARY KEY, changes bigint NOT NULL);

-- and the failures whose recovery the webhook has yet to hear of. The error is kept until the failure itself is sent.
CREATE TABLE _rowhaul.alerts (source text, table_name text, unsent text, PRIMARY KEY (source, table_name));

-- A followed table has no runs to plot, so serve looks at it once a minute.
CREATE TABLE _rowhaul.samples (
  source text,
  table_name text,
  taken_at timestamptz DEFAULT now(),
  row_count bigint NOT NULL,
  lag_seconds double precision NOT NULL,
  PRIMARY KEY (source, table_name, taken_at)
);

-- One row per run that is spread over workers, while it lasts. Its orchestrator knows only the ids.
CREATE TABLE _rowhaul.submissions (
  id text PRIMARY KEY,
  lock bigint NOT NULL,                -- the advisory lock that its submitter holds
  role name NOT NULL DEFAULT session_user,
  options text[] NOT NULL,
  range_bytes bigint NOT NULL,
  sources text[] NOT NULL,
  settings text[] NOT NULL             -- a digest of each source's configuration
);

CREATE TABLE _rowhaul.steps (
  submission text REFERENCES _rowhaul.submissions ON DELETE CASCADE,
  unit integer,                        -- the tables that one worker takes together
  part integer,                        -- 0 for those tables; once a load is split, its ranges from 1 and its finish as -1
  attempt integer NOT NULL DEFAULT 0,  -- only the latest may commit
  made_at timestamptz NOT NULL DEFAULT now(),
  seen_at timestamptz,                 -- its worker's last sign of life
  done boolean NOT NULL DEFAULT false,
  slice_id integer,                    -- from here on, only for a split load; it is reserved until its finish is done
  epoch bigint,
  after_key text[],
  up_to_key text[],
  place integer[],
  rows_read bigint NOT NULL DEFAULT 0,
  substitutions text[] NOT NULL DEFAULT '{}', -- columns and counts in turn
  PRIMARY KEY (submission, unit, part)
);
CREATE INDEX ON _rowhaul.steps (slice_id) WHERE part = -1;

-- Each table of a submission: its progress, and then its result until the submitter has read it.
CREATE TABLE _rowhaul.reports (
  submission text REFERENCES _rowhaul.submissions ON DELETE CASCADE,
  unit integer,
  item integer,
  source text NOT NULL,
  source_schema text NOT NULL,
  source_table text NOT NULL,
  table_name text NOT NULL,
  phase text,
  rows_read bigint NOT NULL DEFAULT 0,
  notes text[] NOT NULL DEFAULT '{}',
  strategy text,                       -- from here on, null until the table has ended
  reason text,
  inserted bigint,
  updated bigint,
  deleted bigint,
  set_aside bigint,
  substitutions text[],                -- columns and counts in turn
  phases text[],                       -- names and seconds in turn
  fault text,
  error text,
  PRIMARY KEY (submission, unit, item)
);

CREATE FUNCTION _rowhaul.refuse(value text, type text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  RAISE data_exception USING MESSAGE = format('%s cannot hold the value %L unchanged', type, left(value, 80));
END $$;
