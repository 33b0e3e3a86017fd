import pytest


@pytest.fixture(scope="session")
def indexer(resources):
    return resources.indexer
