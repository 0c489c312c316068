from tests.voice.conftest import llm, own_models, start, wyoming  # noqa: F401
