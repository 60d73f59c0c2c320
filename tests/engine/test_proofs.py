"""What is remembered of a verify."""

import pytest

from headwater.engine.verification import Observer
from headwater.errors import HeadwaterError
from headwater.support import moments

from support.pipelines import orders, shop_endpoint


@pytest.fixture
def loaded(sim, shop):
    shop.fill(5)
    sim.configure(shop_endpoint(shop), orders=orders(output="db"))
    sim.run()
    return sim.load()


def test_a_clean_verify_is_a_proof_until_a_later_one_and_only_of_those_tables(loaded, sim, shop):
    began = moments.at(sim.world.clock.now())
    assert loaded.proof("orders").proven_at is None
    loaded.verify("orders")
    shop.delete(2)
    sim.world.clock.time += 60
    loaded.verify("orders")
    proof = sim.load().proof("orders")
    assert (proof.proven_at, proof.checked, proof.differed_at > began) == (began, 5, True)
    loaded.repair("orders")
    loaded.verify("orders")
    assert (loaded.proof("orders").checked, loaded.proof("orders").differed_at) == (4, None)
    sim.configure(shop_endpoint(shop), orders=orders(output="db", table="elsewhere"))
    assert sim.load().proof("orders").proven_at is None


def test_a_cancelled_verify_proves_nothing(loaded, shop):
    observer = Observer()
    shop.before = lambda _: observer.cancel()
    with pytest.raises(HeadwaterError):
        loaded.verify("orders", observer)
    assert (observer.requests, loaded.proof("orders").proven_at) == (1, None)
