"""Outputs: one module or package for each endpoint type, found through entry points.

What they share belongs to no one of them:

    kinds         the one type system: what a column holds, and how it widens
    widening      which kind a table's column gets, given the rows that it has
    pins          conversions to the types that `output.columns` asks for
    sanitize      values that no output can store as they are
    batch         records as typed columns
    columns       a table's columns, and finding and reading cells in them
    quoting       names and text in SQL
    refusals      setting records aside
    spool         keeping things on disk until they are needed
    settings      the settings of tables that belong to one pipeline
    lake          the settings of a folder on disk or in an object store
    store_errors  what went wrong in an object store, in plain words
"""
