import pytest


@pytest.fixture
def office(make_office):
    made = make_office(None)
    made.workspace.rates.choose(made.drafter, "EUR")
    return made
