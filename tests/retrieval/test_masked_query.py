from dataclasses import replace

import pytest

from inspector.core.taxonomy import Level
from inspector.masking.mask import Mode
from inspector.masking.vault import Vault
from inspector.service.search import masked_query

VALUES = [
    ("Ana", "Real Name", Level.PL2),
    ("sprained my left ankle", "Medical Health", Level.PL3),
    ("Ana's diabetes", "Medical Health", Level.PL3),
    ("青霉素过敏", "Medical Health", Level.PL3),
    ("my dad", "Relationship Info", Level.PL2),
    ("purple kayak 77", "Password", Level.PL4),
]


@pytest.fixture
def vault():
    vault = Vault()
    for typed in True, False:
        for value in VALUES:
            vault.issue(*value, typed=typed)
    return vault


def query(question, vault, mode=Mode.TYPED):
    return " ".join(masked_query(question, question.replace("Ana", "<Real_Name_1>"), vault, mode).split())


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("When did Ana sprain an ankle?", "When did <Real_Name_1> sprain an ankle? <Medical_Health_1>"),
        ("他对青霉素有反应吗？", "他对青霉素有反应吗？ <Medical_Health_3>"),
        ("Where does Ana work?", "Where does <Real_Name_1> work?"),
        ("Who left early?", "Who left early?"),
        ("", ""),
    ],
)
def test_a_question_gets_the_placeholders_that_share_most_of_their_words_with_it(vault, question, expected):
    assert query(question, vault) == expected


def test_all_of_a_values_words_never_stand_beside_its_placeholder(vault):
    assert query("Where do Dads fish?", vault) == "Where do fish? <Relationship_Info_1>"
    assert query("霉素过敏和青霉有关吗", vault) == "和 有关吗 <Medical_Health_3>"


def test_a_guess_at_a_secret_is_not_confirmed(vault):
    assert query("Is it a purple kayak?", vault) == "Is it a purple kayak?"


def test_each_mode_gets_its_own_placeholders_and_the_vault_is_left_as_it_was(vault):
    before = vault.entries()
    assert query("A sprained ankle?", vault, Mode.UNTYPED) == "A sprained ankle? <Mask_2>"
    assert query("A sprained ankle?", vault, Mode.IRREVERSIBLE) == "A sprained ankle?"
    assert vault.entries() == before


def test_a_forgotten_value_is_not_found(vault):
    forgotten = Vault(replace(each, value=None) for each in vault.entries())
    assert query("A sprained ankle?", forgotten) == "A sprained ankle?"


def test_at_most_three_are_added_and_the_best_first():
    vault = Vault()
    for value in "knee pain", "knee brace", "knee scan", "left knee surgery":
        vault.issue(value, "Medical Health", Level.PL3)
    asked = "<Medical_Health_9> pain, brace or scan?"
    added = masked_query("Left knee surgery: pain, brace or scan?", asked, vault, Mode.TYPED).removeprefix(asked)
    assert added.split() == [f"<Medical_Health_{number}>" for number in (1, 2, 3)]
