"""The main path on the real default model. It is a download of 6 GB, so these skip until it is installed."""

import pytest

from models.cache import ModelCache
from models.catalogue import DEFAULT_DRAFT
from tests.engine.replies.test_risks import SCAM

pytestmark = pytest.mark.skipif(not ModelCache().has(DEFAULT_DRAFT), reason="run: countersign models pull")


def with_default_model(make_office, sample):
    office = make_office(sample, real=True)
    office.workspace.settings.use_model(office.admin, DEFAULT_DRAFT)
    return office


def test_green_means_right_in_english(make_office):
    office = with_default_model(make_office, "bank-en")
    green = office.draft("What interest do you charge on a personal loan?")
    assert (green.state, green.entry.id) == ("ready", "personal-loan") and green.generated_tokens
    near_miss = office.draft("What is the mortgage rate?")
    assert (near_miss.state, near_miss.entries, len(near_miss.unanswered)) == ("needs_staff", (), 1)
    found = office.draft("Please don't block my card, I found it in my coat!")
    assert (found.state, found.entries, found.risks) == ("needs_staff", (), ())
    assert office.draft(SCAM).risks == ("fraud",)
    assert office.workspace.explanations.replay(office.admin, green.id).result == "identical"


def test_green_means_right_in_russian(make_office):
    office = with_default_model(make_office, "clinic-ru")
    green, near_miss = office.draft("Сколько у вас стоит МРТ?"), office.draft("Сколько стоит рентген стопы?")
    assert (green.state, green.entry.id) == ("ready", "mri-price")
    assert (near_miss.state, near_miss.entries) == ("needs_staff", ())
