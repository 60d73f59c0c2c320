"""Outputs: one module or package for each endpoint type, found through entry points.

What they share knows nothing of SQL or of files:

    kinds         the one type system: what a column holds, and how it widens
    pins          conversions to the types that `output.columns` asks for
    mending       values that no output can store as they are
    batch         records as typed columns
    refusals      setting records aside
    spool         keeping things on disk until they are needed
    lake          the settings of a folder on disk or in an object store
    store_errors  what went wrong in an object store, in plain words
"""
