"""Without any one of the safeguards of tokens, a history goes wrong."""

from headwater.net import client
from headwater.state.vault import FileSlot
from headwater.support.redaction import Secrets

from simulation import test_sign_in_histories as histories
from simulation.sabotages import Sabotage, giving


def only_from_the_config(self, name, *args, real=Secrets.add, **options):
    if name != "[access token]":
        real(self, name, *args, **options)


SABOTAGES = [
    Sabotage(
        histories.test_saving_a_refresh_token,
        "refresh token is lost",
        (FileSlot, "write", giving(None)),
    ),
    Sabotage(
        histories.test_logging_in_again_when_a_token_expires,
        "is stuck",
        (client, "_may_renew", giving(False)),
    ),
    Sabotage(
        histories.test_logging_in_again_only_once,
        "without end",
        (client, "_may_renew", giving(True)),
    ),
    Sabotage(
        histories.test_keeping_a_logins_token_out_of_the_error,
        "secret has leaked",
        (Secrets, "add", only_from_the_config),
    ),
]
