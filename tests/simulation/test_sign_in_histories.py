"""Histories aimed at signing in: tokens that rotate, expire or are refused."""

from support.simulation.aiming import history_of, nesting

LOGGING_IN = nesting(signs_in="login")


@history_of(nesting(signs_in="refresh token"))
def test_saving_a_refresh_token(history):
    history.run()


@history_of(LOGGING_IN)
def test_logging_in_again_when_a_token_expires(history):
    history.poll_calmly()


@history_of(LOGGING_IN)
def test_logging_in_again_only_once(history):
    history.be_barred_for_a_run()


@history_of(LOGGING_IN)
def test_keeping_a_logins_token_out_of_the_error(history):
    history.be_barred_for_a_run()
