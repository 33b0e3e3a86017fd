import pytest
from hypothesis import given
from hypothesis import strategies as st

from medgist.tasks.index.cues import tags
from medgist.tasks.index.cues.ages import age_tags, stated_ages


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("A 67-year-old man was admitted.", [tags.AGED]),
        ("A 3-day-old girl was jaundiced.", [tags.NEWBORN]),
        ("An 18-month-old boy fell.", [tags.INFANT]),
        ("She was 85 years old.", [tags.OVER_80]),
        ("We enrolled 120 women aged 19 to 24.", [tags.YOUNG_ADULT, tags.ADULT]),
        ("Children aged 6 months to 5 years were seen.", [tags.INFANT, tags.PRESCHOOL]),
        ("All were between 10 and 15 years of age.", [tags.CHILD, tags.ADOLESCENT]),
        ("We tested 6- to 12-year-olds.", [tags.CHILD]),
        ("The mean age was 54.3 years (range, 31–70 years).", [tags.ADULT, tags.MIDDLE_AGED, tags.AGED]),
        ("Their mean age was 60 ± 8 years.", [tags.MIDDLE_AGED, tags.AGED]),
        ("Residents aged 65 years or older took part.", [tags.AGED]),
        ("Adults aged ≥18 years took part.", [tags.YOUNG_ADULT, tags.ADULT]),
        ("Children under 2 years of age were vaccinated.", [tags.INFANT]),
        ("The mean age was 50 years, and follow-up lasted 3 years.", [tags.MIDDLE_AGED]),
        ("They were born at a gestational age of 28 weeks.", []),
        ("Age was associated with 5-year survival.", []),
        ("After adjusting for age, 12 patients remained.", []),
        ("Of those aged over 45% smoked.", []),
        ("The 300-year-old oak was sampled.", []),
    ],
)
def test_stated_ages_give_their_groups(sentence, expected):
    assert age_tags(sentence) == expected


@given(st.lists(st.sampled_from(["aged", "7", "0.5", "999", "-", "to", "±", "years", "days", "old", "<", "(", " "])))
def test_any_age_found_is_a_possible_one(pieces):
    for text in ("".join(pieces), " ".join(pieces)):
        assert all(0 <= low <= high < 125 for low, high in stated_ages(text))
