"""The shipped tagger's accuracy does not fall. Each floor is up to three points under what it scores."""

import json

import pytest

# Of each user, so many messages from the start: both benchmarks together take about 40 processor-seconds.
MESSAGES = 60
FLOORS = {
    "memprivacy_bench.jsonl": {"f1_product": 59, "hidden": 86, "mask_precision": 72, "pl4_hidden": 88},
    "personamem_v2.jsonl": {"f1_product": 88, "hidden": 68, "mask_precision": 71, "pl4_hidden": 97},
}
EVERYDAY_FLOORS = {"hidden_en_zh": 96, "hidden_other": 95, "secrets_at_pl4": 97, "kept": 94, "harmless_untouched": 85}
SAMPLE_FLOORS = {"f1_product": 86, "hidden": 93, "mask_precision": 95, "pl4_hidden": 92}


def read(path):
    return list(map(json.loads, path.read_bytes().splitlines()))


@pytest.fixture
def shortfalls(cli, tmp_path):
    """The figures that are under their floors."""

    def measure(users, floors):
        (tmp_path / "gold.jsonl").write_text("\n".join(map(json.dumps, users)))
        result = cli("bench", "detect", tmp_path / "gold.jsonl", "--json")
        assert result.code == 0, result.err
        figures = json.loads(result.out)
        return {name: f"{figures[name]} < {floor}" for name, floor in floors.items() if figures[name] < floor}

    return measure


@pytest.mark.parametrize("name", FLOORS)
def test_the_default_detector_keeps_its_accuracy_on_a_benchmark(shared, shortfalls, name):
    users = [user | {"dialogues": user["dialogues"][:MESSAGES]} for user in read(shared / "bench" / name)]
    assert shortfalls(users, FLOORS[name]) == {}


def test_the_default_detector_keeps_its_accuracy_on_everyday_messages(shared, shortfalls):
    assert shortfalls(read(shared / "bench/everyday.jsonl"), EVERYDAY_FLOORS) == {}


def test_the_default_detector_keeps_its_accuracy_on_the_samples(pytestconfig, shortfalls):
    users = [user for path in sorted((pytestconfig.rootpath / "sample_data").glob("*.jsonl")) for user in read(path)]
    assert shortfalls(users, SAMPLE_FLOORS) == {}
