import pytest
from making import cloud, keep

from inspector import InputError
from inspector.core.taxonomy import TYPES, Level, Policy, read_policy
from inspector.masking.exposure import exposure
from inspector.masking.mask import Mode


def test_the_types_are_the_benchmarks(shared):
    rows = [line.split("\t") for line in (shared / "bench/types.tsv").read_text(encoding="utf-8").splitlines()[1:]]
    assert {row[1]: row[0] for row in rows} == {name: type.level for name, type in TYPES.items() if type.level != "PL1"}


def test_a_policy_file_overrides_types_and_adds_its_own(tmp_path):
    path = tmp_path / "policy.toml"
    path.write_text('level = "pl3"\nhide = ["Email"]\nshow = ["Income"]\n[types.Pet]\nlevel = "PL2"')
    policy = read_policy(path)
    hidden = [policy.hides(name, policy.types[name].level) for name in ("Email", "Income", "Pet", "Medical Health")]
    assert hidden == [True, False, False, True]


@pytest.mark.parametrize(
    "text", ["level =", 'levle = "PL2"', 'hide = ["Nope"]', "hide = 3", "[types.Pet]", 'level = "PL1"']
)
def test_a_bad_policy_file_is_named(tmp_path, text):
    (tmp_path / "policy.toml").write_text(text)
    with pytest.raises(InputError, match=r"policy\.toml"):
        read_policy(tmp_path / "policy.toml")


def test_a_value_keeps_its_placeholder_across_an_owners_conversations_only(workspace):
    keep(workspace, "{Email|a@x.org} and {Email|b@x.org}")
    assert cloud(workspace, keep(workspace, "Use b@x.org, or B@X.ORG").id) == ["Use <Email_2>, or <Email_2b>"]
    assert cloud(workspace, keep(workspace, "{Email|b@x.org}, not a@x.org", owner="Bo").id) == [
        "<Email_1>, not a@x.org"
    ]


def test_exposure_counts_what_is_hidden_and_what_is_not(workspace):
    chat = keep(workspace, "{Real Name|Ana Ruiz} has {Medical Health|asthma}", "Asthma again")
    policy = Policy(Level.PL3)
    found = exposure(workspace.mask(1, chat.messages, policy, Mode.TYPED), policy)
    assert (found.hidden, found.clear) == ({("PL3", "Medical Health"): 2}, {("PL2", "Real Name"): 1})
