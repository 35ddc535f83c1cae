import re

from scripts import reference

ROOT = reference.PAGE.parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "corpus/README.md"]


def test_the_reference_is_what_the_code_gives():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "run python scripts/reference.py"


def test_every_link_and_every_file_that_a_page_names_exists():
    missing = []
    for page in PAGES:
        text = page.read_text("utf-8")
        missing += [link for link in re.findall(r"]\((?!http)([^)#]+)", text) if not (page.parent / link).exists()]
        named = re.findall(r"`((?:inspector|tests|scripts|assets|store|service)/[\w/.]+)`", text)
        missing += [path for path in named if not ((ROOT / path).exists() or (ROOT / "inspector" / path).exists())]
    assert missing == []
