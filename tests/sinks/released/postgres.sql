-- A dump of what release 0.1.0 wrote.
CREATE TABLE public._headwater_tables (
    name text NOT NULL,
    pipeline text,
    fence bigint,
    layout text
);
CREATE TABLE public.events (
    id bigint
);
CREATE TABLE public.orders (
    id bigint NOT NULL,
    total double precision,
    at timestamp with time zone,
    "in" jsonb,
    _synced_at text,
    late text,
    _deleted_at timestamp with time zone,
    _deleted_reason text
);
INSERT INTO public._headwater_tables VALUES ('orders', NULL, NULL, '{"key": ["id"], "found": [], "fields": {"id": ["id", "int", "bigint"], "total": ["total", "float", "double precision"], "at": ["at", "timestamp", "timestamp with time zone"], "in": ["in", "json", "jsonb"], "_synced_at": ["_synced_at", "text", "text"], "late": ["late", "null", "text"]}}');
INSERT INTO public._headwater_tables VALUES ('events', NULL, NULL, '{"key": [], "found": [], "fields": {"id": ["id", "int", "bigint"]}}');
INSERT INTO public.events VALUES (1);
INSERT INTO public.events VALUES (1);
INSERT INTO public.orders VALUES (1, 1.5, '2026-01-02 12:00:00+00', '{"a": 2, "b": 1}', 'theirs', NULL, NULL, NULL);
INSERT INTO public.orders VALUES (2, 2, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.orders VALUES (3, NULL, NULL, NULL, NULL, NULL, '2026-01-02 12:00:00+00', 'gone');
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT _headwater_key_16391 PRIMARY KEY (id);
ALTER TABLE ONLY public._headwater_tables
    ADD CONSTRAINT _headwater_tables_pkey PRIMARY KEY (name);
