"""The fault campaign. Run it through private_network.sh, as `make chaos` does."""

import argparse
import collections
import contextlib
import io
import random
import shutil
import sys
import tempfile
import threading
from pathlib import Path

import brokers
import servers
from chaos_storm import Storm
from chaos_sweep import sweep


class KafkaEvents:
    def __init__(self, enter):
        self.server = enter(brokers.kafka())

    def prepare(self, name):
        self.server.create_topic(name)
        return {"kafka": {"brokers": self.server.brokers, "topic": name}}

    def bodies(self, name):
        return [record.value for record in self.server.read(name)]


class RocketMqEvents:
    def __init__(self, enter):
        self.server, self.reading = enter(brokers.rocketmq()), threading.Lock()

    def prepare(self, name):
        self.server.create_topic(name)
        self.server.create_group(name)
        return {"rocketmq": {"endpoint": self.server.endpoint, "topic": name, "consumer_group": name}}

    def bodies(self, name):
        with self.reading:
            return [message.body for message in self.server.read(name)]


BROKERS = {"rocketmq": RocketMqEvents, "kafka": KafkaEvents}


def campaign(folder, seed, broker_names, size, calls_to_fail=None):
    """One storm for each broker named, and then the sweep. Returns how often each fault struck."""
    faults = []
    try:
        with servers.mariadb(*servers.QUICK_MARIADB) as database, servers.temporal(durable=True) as temporal:
            for number, name in enumerate(broker_names):
                with contextlib.ExitStack() as stack:
                    broker = BROKERS[name](stack.enter_context)
                    Storm(database, temporal, broker, faults.append).run(folder, seed + number, size)
                print(f"The storm on {name} has passed; {len(faults)} faults so far.", file=sys.stderr)
            if calls_to_fail != 0:
                calls = sweep(folder, database, temporal, faults.append, seed, calls_to_fail)
                print(f"A small run makes {calls} calls.", file=sys.stderr)
    except BaseException:
        print(f"Failed with --seed {seed}. The workers' logs are in {folder}.", file=sys.stderr)
        raise
    return collections.Counter(faults)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--storms", nargs="*", choices=BROKERS, default=list(BROKERS), help="the broker of each")
    parser.add_argument("--size", type=int, default=4, help="deployments in each storm")
    parser.add_argument("--calls", type=int, help="how many calls the sweep fails (default: each, in both ways)")
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="reckon-chaos-"))
    # Each deployment prints its workers' logs, which only pytest knows to hide.
    with contextlib.redirect_stdout(io.StringIO()):
        faults = campaign(folder, options.seed, options.storms, options.size, options.calls)
    shutil.rmtree(folder)
    for name, count in faults.most_common():
        print(f"{count:6} {name}")
    print(f"{faults.total():6} faults with --seed {options.seed}, and every promise kept")


if __name__ == "__main__":
    main()
