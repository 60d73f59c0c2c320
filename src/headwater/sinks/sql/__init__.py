"""What the SQLite, DuckDB and PostgreSQL outputs share. Each of those adds a `Driver`.

sink        takes records, and gathers them into loads
grid        a batch as cells for the table's columns
loading     writes a load, less the rows that the table refuses
staged      the SQL that compares, upserts and marks by way of a temporary table
reading     live rows, and how records compare with them
layout      which column holds which field; `altering` and `pinning` change that
commits     what each transaction records in the `catalog`: checkpoint, fence, unpublished rows
"""
