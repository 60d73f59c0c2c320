"""Without any one of the safeguards of tokens, a history goes wrong."""

from headwater.net import client
from headwater.state.vault import FileSlot
from headwater.support.redaction import Secrets

from support.simulation.aiming import breaks, giving, nesting

LOGGING_IN = nesting(signs_in="login")


@breaks(
    "refresh token is lost", nesting(signs_in="refresh token"), (FileSlot, "write", giving(None))
)
def test_saving_a_refresh_token(history):
    history.run()


@breaks("is stuck", LOGGING_IN, (client, "_may_renew", giving(False)))
def test_logging_in_again_when_a_token_expires(history):
    history.poll_calmly()


@breaks("without end", LOGGING_IN, (client, "_may_renew", giving(True)))
def test_logging_in_again_only_once(history):
    history.be_barred_for_a_run()


def only_from_the_config(self, name, *args, real=Secrets.add, **options):
    if name != "[access token]":
        real(self, name, *args, **options)


@breaks("secret has leaked", LOGGING_IN, (Secrets, "add", only_from_the_config))
def test_keeping_a_logins_token_out_of_the_error(history):
    history.be_barred_for_a_run()
