import pytest
from making import cloud, keep

from inspector import Shield


def masked(workspace, *texts):
    return cloud(workspace, keep(workspace, *texts).id)[-1]


@pytest.mark.parametrize(
    ("label", "text", "expected"),
    [
        ("Medical Health|Hashimoto's thyroiditis", "my hashimoto's", "my <Medical_Health_2>'s"),
        ("Medical Health|确诊为白癜风", "白癜风能治吗", "<Medical_Health_2>能治吗"),
        ("Medical Health|患有痛风", "痛风能治吗", "<Medical_Health_2>能治吗"),
        ("Medical Health|20 mg of sertraline", "Is sertraline safe?", "Is <Medical_Health_2> safe?"),
        ("Medical Health|heart disease", "I know it by heart", "I know it by heart"),
        ("Real Name|Ivo Bright", "Ivo had a bright idea", "<Real_Name_1b> had a bright idea"),
        ("Relationship Info|my brother Ivo", "Ivo, my brother", "<Relationship_Info_2>, my brother"),
    ],
)
def test_the_core_of_a_label_is_hidden_again(workspace, label, text, expected):
    assert masked(workspace, f"{{{label}}}", text) == expected


@pytest.mark.parametrize(
    ("secret", "text", "expected"),
    [
        ("My PIN is 2031.", "On 2031-01-05 the 2031 plan starts", "On 2031-01-05 the 2031 plan starts"),
        ("My PIN is 2031.", "Is 2031 a good PIN?", "Is <PIN_1> a good PIN?"),
        ("My PIN is 4821.", "Is 4821 easy to guess?", "Is <PIN_1> easy to guess?"),
        ("My PIN is 4821.", "It costs $4821, port 4821, v1.4821", "It costs $4821, port 4821, v1.4821"),
        ("My PIN is 4821.", "7,4821,3", "7,<PIN_1>,3"),
        ("cvv 120", "Bake at 120 for an hour", "Bake at 120 for an hour"),
        ("My password is dragon.", "Draw a dragon", "Draw a dragon"),
        ("My password is dragon.", "dragon", "<Password_1>"),
        ("My password is zebrafinch.", "I tried zebrafinch again", "I tried <Password_1> again"),
    ],
)
def test_a_short_secret_is_not_given_away_by_hiding_it_where_it_stands_by_chance(secret, text, expected):
    guard = Shield(detector="rules")
    assert guard.mask(secret) != secret
    assert guard.mask(text) == expected


def test_the_same_holds_within_one_text():
    assert Shield(detector="rules").mask("My PIN is 2031. Due 2031-01-05.") == "My PIN is <PIN_1>. Due 2031-01-05."


@pytest.mark.parametrize(
    ("names", "numbers"),
    [
        ("Ana Silva,ana silva,Ana,Dr. Ana Silva", "1 1b 1c 1d"),
        ("Ana,Ana Silva,Silva", "1 1b 1c"),
        ("Ana Silva,Ana Ruiz,Ana,ANA,Ruiz", "1 2 3 3b 2b"),
        ("Ana Silva,Ana,Ana Ruiz", "1 3 2"),
        ("Mr Silva,Mrs Silva,王小明,小明", "1 2 3 3b"),
    ],
)
def test_spellings_share_a_number_and_an_ambiguous_name_has_its_own(workspace, names, numbers):
    text = "; ".join(f"{{Real Name|{name}}}" for name in names.split(","))
    expected = "; ".join(f"<Real_Name_{number}>" for number in numbers.split())
    chat = keep(workspace, text)
    assert cloud(workspace, chat.id) == [expected]
    workspace.invalidate()
    assert cloud(workspace, chat.id) == [expected]


def test_every_spelling_restores_exactly_and_similar_secrets_stay_apart(tmp_path):
    text = "608-555-0142, (608) 555-0142, a.b@x.org, ab@x.org, password: Tulip-42x, password: tulip-42x"
    first = Shield(detector="rules", workspace=tmp_path)
    sent = first.mask(text)
    first.close()
    assert sent.startswith("<Phone_Number_1>, <Phone_Number_1b>, <Email_1>, <Email_2>") and "<Password_2>" in sent
    later = Shield(detector="rules", workspace=tmp_path)
    assert later.restore(sent) == text
    later.close()
