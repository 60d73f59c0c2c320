"""Large state is saved by adding what changed to a journal."""

import pytest
from msgspec.structs import replace

from headwater.state.document import StateDocument
from headwater.state.files import StateFile

LARGE = StateDocument(entries={f"parent:{n}": {"since": "x" * 50} for n in range(5000)})


def edited(document, number):
    entries = document.entries | {"moving": {"n": number}}
    del entries[f"parent:{number}"]
    return replace(document, entries=entries, writing=str(number)), {"moving", f"parent:{number}"}


@pytest.fixture
def journalled(tmp_path):
    """The file, its journal, and the document at each of three checkpoints."""
    file, documents = StateFile(tmp_path / "p.json"), [LARGE]
    file.write(LARGE, None)
    for number in (1, 2):
        document, changed = edited(documents[-1], number)
        file.write(document, changed)
        documents.append(document)
    return file, tmp_path / ".p.journal.jsonl", documents


def test_a_checkpoint_writes_only_what_changed_and_the_last_one_folds_it_in(journalled):
    file, journal, documents = journalled
    assert journal.stat().st_size < 1000 and StateFile(file.path).read() == documents[2]
    file.write(documents[2], None)
    assert not journal.exists() and StateFile(file.path).read() == documents[2]


def test_a_torn_line_is_a_checkpoint_that_was_never_reached(journalled):
    file, journal, documents = journalled
    journal.write_bytes(journal.read_bytes()[:-20])
    later = StateFile(file.path)
    assert later.read() == documents[1]
    later.write(*edited(documents[1], 3))
    assert StateFile(file.path).read() == edited(documents[1], 3)[0]


def test_a_file_that_was_restored_takes_none_of_the_journal(journalled):
    file, *_ = journalled
    file.path.write_text('{"lastID": 7}')
    assert StateFile(file.path).read() == StateDocument(last_id=7, deliveries=1)
