"""All that format 1's release offered on the command line and in Python is still there. Additions are allowed."""

import json
from pathlib import Path

import pytest
from released.interface import describe

RELEASED = json.loads((Path(__file__).parent / "format1/interface.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def today():
    return describe()


def assert_accepts_as_much(new, old, name):
    assert (new["default"], new["takes_value"]) == (old["default"], old["takes_value"]), name
    assert new["required"] <= old["required"], name
    assert new["repeats"] >= old["repeats"], name
    assert set(new["choices"]) >= set(old["choices"]), name


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_a_command_keeps_its_arguments_and_flags(today, command):
    old, new = RELEASED["commands"][command], today["commands"][command]
    assert old["flags"].keys() - new["flags"].keys() == set()
    assert len(new["arguments"]) >= len(old["arguments"])
    for flag in old["flags"]:
        assert_accepts_as_much(new["flags"][flag], old["flags"][flag], flag)
    for place, argument in enumerate(old["arguments"]):
        assert_accepts_as_much(new["arguments"][place], argument, f"argument {place + 1}")
    added = [each for flag, each in new["flags"].items() if flag not in old["flags"]]
    assert not any(each["required"] for each in added + new["arguments"][len(old["arguments"]) :])


@pytest.mark.parametrize("name", RELEASED["names"])
def test_a_name_is_still_exported_and_keeps_its_bases(today, name):
    assert set(today["names"][name]) >= set(RELEASED["names"][name])


@pytest.mark.parametrize("method", RELEASED["shield"])
def test_a_shields_method_keeps_its_parameters(today, method):
    old, new = RELEASED["shield"][method], today["shield"][method]
    positional = [each for each in old if each["kind"] != "KEYWORD_ONLY"]
    assert new[: len(positional)] == positional
    rest = {each["name"]: each for each in new[len(positional) :]}
    for keyword in old[len(positional) :]:
        assert rest.pop(keyword["name"]) in (keyword, keyword | {"kind": "POSITIONAL_OR_KEYWORD"})
    assert all("default" in each or each["kind"].startswith("VAR_") for each in rest.values())
