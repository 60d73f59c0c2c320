"""Each takes a safeguard out, by way of `put(target, value)`."""

import os

from headwater.engine.checkpoints import Checkpointer
from headwater.sinks import http
from headwater.sinks.files.folder import TableFolder
from headwater.sinks.sql.sink import SqlSink


def with_state_before_the_output(put):
    checkpoint = Checkpointer.checkpoint

    def backwards(self, progress, *, last):
        self._save(self._after(progress(), {}))
        checkpoint(self, progress, last=last)

    put("headwater.engine.checkpoints.Checkpointer.checkpoint", backwards)


def without_finishing_a_publish(put):
    def only_in_the_same_run(self, parts, *, resumed, publish=TableFolder.publish):
        return [] if resumed else publish(self, parts, resumed=False)

    put("headwater.sinks.files.folder.TableFolder.publish", only_in_the_same_run)


def without_undoing_a_flush(put):
    put("headwater.sinks.sql.commits.SqlCommits._undo", lambda *_: None)


def with_new_keys_in_each_run(put):
    start = http.HttpSink.__init__

    def salted(self, *args):
        start(self, *args)
        self._sender += os.urandom(8)

    put("headwater.sinks.http.HttpSink.__init__", salted)


def sending_only_at_close(put):
    waiting, send = [], http.HttpSink._send
    put("headwater.sinks.http.HttpSink._send", lambda _, batch: waiting.append(batch))

    def close(self):
        while waiting:
            send(self, waiting.pop(0))

    put("headwater.sinks.http.HttpSink.close", close)


def committing_only_at_close(put):
    flush, close = SqlSink.flush, SqlSink.close
    put("headwater.sinks.sql.sink.SqlSink.flush", lambda _: None)
    put("headwater.sinks.sql.sink.SqlSink.close", lambda it: (flush(it), it.publish(), close(it)))
