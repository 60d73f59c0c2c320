"""A sample is one YAML file with all that a release left in a folder and in PostgreSQL.

SQLite and PostgreSQL are kept as dumps. What is binary or long is compressed with gzip.
`{folder}` stands for the config's folder, which Delta's log names.
"""

import gzip
import sqlite3
import subprocess
from contextlib import closing, suppress

import psycopg
import yaml
from released.outputs import POSTGRES

FOLDER = "{folder}"
LONGEST_TEXT = 8000


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text):
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def freeze(folder, path, notes, *, postgres):
    """`notes` are facts about the runs, which `restore` gives back."""
    sample = {"notes": notes}
    if (folder / "out.db").exists():
        with closing(sqlite3.connect(folder / "out.db")) as db:
            pragmas = [
                f"PRAGMA {name} = {db.execute(f'PRAGMA {name}').fetchone()[0]};"
                for name in ("page_size", "journal_mode", "user_version")
            ]
            sample["sqlite"] = _packed("\n".join([*pragmas, *db.iterdump(), ""]).encode(), folder)
    if postgres:
        dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", POSTGRES], text=True)
        lines = [it for it in dump.splitlines() if it and not it.startswith(("--", "\\", "SET "))]
        sample["postgres"] = _packed("\n".join([*lines, ""]).encode(), folder)
    sample["files"] = {
        it.relative_to(folder).as_posix(): _packed(it.read_bytes(), folder)
        if it.is_file()
        else None
        for it in sorted(folder.rglob("*"))
        if not it.name.startswith("out.db") and (it.is_file() or not any(it.iterdir()))
    }
    text = yaml.dump(sample, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)
    path.write_text(text, encoding="utf-8")


def _packed(content, folder):
    with suppress(UnicodeDecodeError):
        text = content.decode().replace(str(folder), FOLDER)
        if len(text) <= LONGEST_TEXT:
            return text
    assert bytes(folder) not in content, "a sample must work in any folder"
    return gzip.compress(content, mtime=0)


def _unpacked(content, folder):
    if isinstance(content, bytes):
        return gzip.decompress(content)
    return content.replace(FOLDER, str(folder)).encode()


def restore(path, folder):
    sample = yaml.load(path.read_bytes(), yaml.CSafeLoader)
    for name, content in sample["files"].items():
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            target.mkdir()
        else:
            target.write_bytes(_unpacked(content, folder))
    if "sqlite" in sample:
        with closing(sqlite3.connect(folder / "out.db")) as db:
            db.executescript(_unpacked(sample["sqlite"], folder).decode())
    if "postgres" in sample:
        with psycopg.connect(POSTGRES, autocommit=True) as db:
            db.execute(_unpacked(sample["postgres"], folder))
    return sample["notes"]
