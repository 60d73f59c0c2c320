SELECT pg_catalog.set_config('search_path', '', false);
CREATE TABLE public._headwater_damaged (
    id bigint NOT NULL,
    pipeline text NOT NULL,
    set_aside_at timestamp with time zone DEFAULT now() NOT NULL,
    document text,
    entries text
);
ALTER TABLE public._headwater_damaged ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public._headwater_damaged_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public._headwater_entries (
    pipeline text NOT NULL,
    key text NOT NULL,
    value json NOT NULL
);
CREATE TABLE public._headwater_pipelines (
    name text NOT NULL,
    document json,
    holder text,
    held_until timestamp with time zone,
    fence bigint NOT NULL,
    cancelled boolean DEFAULT false NOT NULL
);
CREATE TABLE public._headwater_runs (
    pipeline text NOT NULL,
    fence bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL,
    run json NOT NULL
);
CREATE TABLE public._headwater_versions (
    name text NOT NULL,
    version integer NOT NULL
);
INSERT INTO public._headwater_entries VALUES ('db', 'http:digests', '{"chunks":[[1800000000.0,"2QT5fiS674l8G4nb+UZHawz7RSk8fNc47mJ9XXRC4qUC8sIxNhtuO3VlUlNxXwqS"]],"overflowed":false}');
INSERT INTO public._headwater_entries VALUES ('lake', 'http:digests', '{"chunks":[[1800003600.0,"0Pd9j7RpOftek7cgMidOh9kE+X4kuu+JJE6Tg0oWgAI="]],"overflowed":false}');
INSERT INTO public._headwater_pipelines VALUES ('lake', '{"version":1,"pipelineId":"lake","updatedAt":"2027-01-15T09:00:00Z","lastTimestamp":"2027-01-15T09:00:00Z","lastID":null,"config":"headwater.yaml","identity":{"the input''s path":"6b93dcf0ea823702","the input''s dataField":"519b3ed503c6a825","the input''s key":"fc949a4dac6b077d","the source''s url":"84b9e0d4f9c58c60","the output":"099f246a707963f8"},"written":true,"unsettled":false,"receipt":"{\"folder\":\"lake/orders\",\"parts\":[\".20270115T090000.000Z-99d07f8e.jsonl.lake.tmp\"]}","entries":{}}', NULL, NULL, 1798714441257198, false);
INSERT INTO public._headwater_pipelines VALUES ('db', '{"version":1,"pipelineId":"db","updatedAt":"2027-01-15T09:00:00Z","lastTimestamp":"2027-01-15T08:00:00Z","lastID":null,"config":"headwater.yaml","identity":{"the input''s path":"6b93dcf0ea823702","the input''s dataField":"519b3ed503c6a825","the input''s key":"fc949a4dac6b077d","the source''s url":"84b9e0d4f9c58c60","the output":"faca25cc35e2ed63"},"written":true,"unsettled":true,"receipt":null,"entries":{}}', NULL, NULL, 1798714441283825, false);
INSERT INTO public._headwater_runs VALUES ('lake', 1798714441194680, '20270115080000000000-a320ed', 'succeeded', '{"id":"20270115080000000000-a320ed","pipeline":"lake","startedAt":"2027-01-15T08:00:00Z","trigger":"api","worker":"example:29983","status":"succeeded","duration":0.0,"read":3,"written":3,"dropped":0,"marked":0,"requests":1,"warnings":[],"error":null}');
INSERT INTO public._headwater_runs VALUES ('db', 1798714441224633, '20270115080000000000-eecc41', 'succeeded', '{"id":"20270115080000000000-eecc41","pipeline":"db","startedAt":"2027-01-15T08:00:00Z","trigger":"api","worker":"example:29983","status":"succeeded","duration":0.0,"read":3,"written":3,"dropped":0,"marked":0,"requests":1,"warnings":[],"error":null}');
INSERT INTO public._headwater_runs VALUES ('lake', 1798714441257198, '20270115090000000000-b2fd9c', 'stopped', '{"id":"20270115090000000000-b2fd9c","pipeline":"lake","startedAt":"2027-01-15T09:00:00Z","trigger":"api","worker":"example:29983","status":"stopped","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"requests":1,"warnings":[],"error":null}');
INSERT INTO public._headwater_runs VALUES ('db', 1798714441283825, '20270115090000000000-033ba7', 'stopped', '{"id":"20270115090000000000-033ba7","pipeline":"db","startedAt":"2027-01-15T09:00:00Z","trigger":"api","worker":"example:29983","status":"stopped","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"requests":1,"warnings":[],"error":null}');
INSERT INTO public._headwater_versions VALUES ('state', 1);
SELECT pg_catalog.setval('public._headwater_damaged_id_seq', 1, false);
ALTER TABLE ONLY public._headwater_damaged
    ADD CONSTRAINT _headwater_damaged_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public._headwater_entries
    ADD CONSTRAINT _headwater_entries_pkey PRIMARY KEY (pipeline, key);
ALTER TABLE ONLY public._headwater_pipelines
    ADD CONSTRAINT _headwater_pipelines_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public._headwater_runs
    ADD CONSTRAINT _headwater_runs_pkey PRIMARY KEY (pipeline, fence, id);
ALTER TABLE ONLY public._headwater_versions
    ADD CONSTRAINT _headwater_versions_pkey PRIMARY KEY (name);
