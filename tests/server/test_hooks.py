"""Webhooks, over a real socket."""

import hmac
from contextlib import contextmanager

import requests

from headwater.demo.jira import SampleJira
from headwater.server import app
from headwater.server.listener import serving

from support.pipelines import follow, live
from support.workers import until

SECRET = "a shared secret"


def signed(body, secret=SECRET, digest="sha256", header="X-Hub-Signature"):
    return {header: f"{digest}={hmac.new(secret.encode(), body, digest).hexdigest()}"}


@contextmanager
def hooked(project, **pipeline):
    with SampleJira(True) as jira:
        jira.site.add("ENG", 60)
        follow(project, jira, pipeline={"webhook": {"secret": SECRET}} | pipeline)
        with serving(project.path, "127.0.0.1", 0) as link:
            yield jira, link.partition("signin")[0] + "hooks/issues"


def test_a_signed_event_brings_the_edit_and_its_body_is_not_data(project):
    with hooked(project) as (jira, url):
        issue, body = jira.site.add("ENG", 0), b'{"issue": {"id": "666"}}'
        assert requests.post(url, body, headers=signed(body)).status_code == 202
        until(lambda: [run.status for run in project.load().runs("issues")] == ["succeeded"])
        assert str(issue.id) in live(project) and "666" not in live(project)
        assert project.load().runs("issues")[0].trigger == "webhook"


def test_only_a_fitting_signature_is_taken(project, monkeypatch):
    monkeypatch.setattr(app, "MAX_HOOK_BODY", 1000)
    body, big = b"not even JSON", b"x" * 1001
    with hooked(project, enabled=False) as (_, url):
        cases = [
            (body, signed(body, header="X-Hub-Signature-256"), 202),
            (body, signed(body, digest="sha1") | {"Host": "proxy.example"}, 202),
            (body, signed(body) | signed(b"", header="X-Hub-Signature-256"), 401),
            (body, signed(body, "another secret"), 401),
            (body + b" ", signed(body), 401),
            (body, signed(body, digest="md5"), 401),
            (body, {"X-Hub-Signature": "sha256=é"}, 401),
            (body, {}, 401),
            (big, signed(big), 413),
        ]
        found = [
            requests.post(url, sent, headers=headers).status_code for sent, headers, _ in cases
        ]
        assert found == [status for *_, status in cases]
        assert requests.post(f"{url}2", body, headers=signed(body)).status_code == 404


def test_a_secret_that_is_not_set_opens_nothing(project):
    secret = "${UNSET_SECRET}"
    with hooked(project, webhook={"secret": secret}) as (_, url):
        assert requests.post(url, b"", headers=signed(b"", secret)).status_code == 404
