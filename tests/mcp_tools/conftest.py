from tests.voice.conftest import (  # noqa: F401
    llm,
    own_models,
    smallest,
    spoken,
    start,
    wyoming,
)
