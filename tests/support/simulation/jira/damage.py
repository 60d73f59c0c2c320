"""What a user does to one row by hand, and what `verify` must call that."""

from typing import NamedTuple

from support.simulation.jira.directory import LISTS

DAMAGES = ["delete", "mark", "edit", "copy"]

_COMPARED = {  # a column that `verify` goes by: when flat, and when raw
    "issues": ("updated_at", "key"),
    "comments": ("updated_at", "updated"),
    "worklogs": ("updated_at", "updated"),
    "changelog": ("created_at", "created"),
    "sprint_issues": ("added_at", None),
    "field_history": ("started_at", None),
    "users": ("name", "displayName"),
}
_LONG_AGO = "'2001-01-01T00:00:00.000000Z'"


class Damage(NamedTuple):
    kind: str
    id: str


def damage(history, how, table, pick):
    """None if the table has no row that it must have."""
    wants, store = history.expect(swept=True).wants(table), history.store
    if not (ids := sorted(id for id, want in wants.items() if want.required)):
        return None
    id = ids[pick % len(ids)]
    where = f"WHERE id = '{id}'"
    if how == "edit" and table != "links":
        column = "name" if table in LISTS else None
        column = _COMPARED.get(table, (column, column))[history.config.raw]
        value = "key || '0'" if column == "key" else _LONG_AGO
        store.change(table, f'UPDATE {table} SET "{column}" = {value} {where}')
        return Damage("stale", id)
    if how == "copy":
        other = str(900_000 + next(history.jira.serial))
        names = [f'"{name}"' for name in store.live([table])[table][id] if name != "id"]
        columns = ", ".join(names)
        copy = f"SELECT '{other}', {columns} FROM {table} {where}"
        store.change(table, f"INSERT INTO {table} (id, {columns}) {copy}")
        return Damage("surplus", other)
    mark = f"UPDATE {table} SET _deleted_at = {_LONG_AGO}"
    store.change(table, f"{mark if how == 'mark' else f'DELETE FROM {table}'} {where}")
    return Damage("missing", id)
