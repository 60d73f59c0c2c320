"""What the SQLite, DuckDB and PostgreSQL outputs share. Each of those adds a `Driver`.

sink        takes records, and gathers them into loads
grid        a batch as cells for the table's columns
loading     queues and writes loads, less the rows that the table refuses
staged      the SQL that compares, upserts and marks by way of a temporary table
reading     live rows, how records compare with them, and the console's view
layout      which column holds which field; `alter` changes the table
commits     what each transaction records: checkpoint, fence, unpublished rows
catalog     headwater's own tables, which hold those records and the engine's blobs
"""
