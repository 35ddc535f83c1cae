import json
import re

from inspector.core.resources import SAMPLES
from inspector.core.taxonomy import TYPES
from inspector.formats.samples import sample_conversations


def test_a_report_counts_everything_and_quotes_nothing_unless_asked(cli, tmp_path):
    label = {"original_text": "<script>Quix</script>", "privacy_type": "Quix's pet", "privacy_level": "PL2"}
    turn = {"role": "user", "content": "Meet <script>Quix</script>. " * 9, "privacy_info": [label]}
    (tmp_path / "odd").write_text(json.dumps({"dialogues": [turn]}))
    cli("import", *sorted(SAMPLES.glob("*.jsonl")), tmp_path / "odd", "--detector", "rules")
    cli("forget", "--value", "metformin", "--apply")
    assert cli("report", "--out", tmp_path / "r.html", "--level", "PL3").code == 0
    page = (tmp_path / "r.html").read_text(encoding="utf-8")

    private = {"Quix", *(each.owner for each in sample_conversations())}
    private |= {s.text(m.content) for each in sample_conversations() for m in each.messages for s in m.labels}
    assert [value for value in private if len(value) > 3 and value in page and value not in " ".join(TYPES)] == []
    for words in (
        "in 6 conversations",
        "Person 6",
        "Other: 9",
        "Request 1",
        "Listener 1",
        "The detector alone would hide",
    ):
        assert words in page
    assert not re.search("<script|src=|href=|url\\(|Failed", page)

    full = cli("report", "--with-values", "--level", "PL3").out
    assert ("Maya Okafor" in full, "&lt;script&gt;Quix" in full, "<script" in full) == (True, True, False)

    chinese = cli("report", "--language", "zh").out
    assert all(words in chinese for words in ('lang="zh"', "人员 6", "真实姓名", "其他", "请求 1"))
    words = set(
        re.findall(r"\b[A-Za-z]{3,}\b", re.sub(r"(?s)<style>.*</style>|<code>.*?</code>|<[^>]*>", " ", chinese))
    )
    assert words <= {"UTC", "WAL", "PIN"}
    assert "Quix&#39;s pet" in cli("report", "--language", "zh", "--with-values").out
    assert cli("report", "--language", "fr").code == 2


def test_an_empty_workspace_has_a_report_too(cli):
    assert "Nothing has been forgotten." in cli("report").out
