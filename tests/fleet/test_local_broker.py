from concurrent.futures import ThreadPoolExecutor

import pytest
from kombu import Connection

from explorer.fleet import local_broker


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(local_broker, "LOCAL_BROKER_FOLDER", tmp_path / "broker")
    return tmp_path / "broker"


def send(queue, numbers):
    with Connection(transport=local_broker.Transport) as broker:
        for number in numbers:
            broker.Producer().publish(number, routing_key=queue, serializer="json")


def take_all(queue):
    with Connection(transport=local_broker.Transport) as broker:
        messages = iter(lambda: broker.default_channel.basic_get(queue, no_ack=True), None)
        return [message.payload for message in messages]


def test_each_queue_keeps_its_order_and_nothing_that_was_delivered(folder):
    send("shards", range(20))
    send("builds", [99])
    assert (take_all("shards"), take_all("builds")) == (list(range(20)), [99])
    assert list(folder.iterdir()) == []


def test_a_message_goes_to_one_of_the_workers_that_want_it():
    send("shards", range(100))
    with ThreadPoolExecutor(4) as workers:
        taken = [number for share in workers.map(take_all, ["shards"] * 4) for number in share]
    assert sorted(taken) == list(range(100))
