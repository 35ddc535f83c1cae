import pytest
import torch
from tiny_models import tiny_model


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """Such small products gain nothing from threads or from sixteen bits."""
    monkeypatch.setattr("inspector.unlearning.base.has_bfloat16", lambda: False)
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)
