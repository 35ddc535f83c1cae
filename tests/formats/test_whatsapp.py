"""WhatsApp writes its dates as the phone's locale does."""

from datetime import datetime

import pytest
from babel import Locale, localedata
from babel.dates import format_date, format_time

from inspector import InputError
from inspector.formats import read_text

MOMENTS = [datetime(2025, 12, 24, 0, 5), datetime(2025, 12, 25, 12, 30), datetime(2026, 1, 2, 21, 45)]
# Toki Pona, Anii, Shan, Latin and Torwali, which the manual names.
UNREAD = {"tok", "blo", "shn", "la", "trw"}


def chat(text):
    return [(m.time, m.speaker, m.content) for m in read_text(text, "chat").conversations[0].messages]


@pytest.mark.parametrize(("entry", "clock"), [("{} - Ana: hi\n", "short"), ("[{}] Ana: hi\n", "medium")])
def test_every_locale_is_read(entry, clock):
    locales = [each for each in map(Locale.parse, localedata.locale_identifiers()) if each.language not in UNREAD]
    stamps = {
        tuple(f"{format_date(m, 'short', each)}, {format_time(m, clock, locale=each)}" for m in MOMENTS): str(each)
        for each in locales
    }
    expected = [(moment.isoformat(), "Ana", "hi") for moment in MOMENTS]
    assert len(stamps) > 100
    assert [name for each, name in stamps.items() if chat("".join(map(entry.format, each))) != expected] == []


@pytest.mark.parametrize(
    "stamp",
    [
        "24/12/25, 9:05\u202fp.\u00a0m.",
        "2025/12/24 晚上9:05",
        "2025. 12. 24. 오후 9:05",
        "25. 12. 24. 21시 5분",
        "24.12.2025 klo 9.05 ip.",
        "24.12.25, 9:05 abends",
        "21:05, 24/12/2025",
        "2025-12-24, 21 h 05",
        "24 déc. 2025 à 21:05",
        "২৪/১২/২৫, ৯:০৫ PM",
        "۱۴۰۴/۱۰/۳،\u200f ۲۱:۰۵",
        "٤\u200f/٧\u200f/١٤٤٧ هـ، ٩:٠٥ م",
        "24/12/68 21:05",
    ],
)
def test_other_digits_words_and_calendars(stamp):
    text = f"{stamp} - Ana: hi\n"
    if "١٤٤٧" in stamp:  # A later day shows which number is the month.
        text += text.replace("٤\u200f/٧", "١٤\u200f/٧")
    assert chat(text)[0] == ("2025-12-24T21:05:00", "Ana", "hi")


def test_the_order_of_day_and_month_is_taken_from_evidence_or_asked_for():
    assert chat("01.02.26, 10:00 - Ana: hi")[0][0] == "2026-02-01T10:00:00"
    assert chat("02/01/26, 10:00 - Ana: hi\n01/02/26, 10:00 - Ana: hi")[1][0] == "2026-02-01T10:00:00"
    with pytest.raises(InputError, match=r"line 1: .*day or the month first.*--dates"):
        chat("١/٢/٢٠٢٦، ٢١:١٥ - Ana: hi")
    with pytest.raises(InputError, match="line 2: the date cannot be read"):
        chat("24/12/25, 10:00 - Ana: hi\n45/02/26, 10:00 - Ana: hi")


def test_a_date_inside_a_message_and_no_break_spaces_change_no_speaker():
    text = "24/12/25, 10:00 - Ana Gil: plan\n25.12.2025 18:00 - dinner"
    assert chat(text) == [("2025-12-24T10:00:00", "Ana Gil", "plan\n25.12.2025 18:00 - dinner")]
    assert chat(text.replace(" ", "\u00a0"))[0][1] == "Ana Gil"
