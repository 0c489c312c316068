"""Declares the body `vector`. It can be imported without the vector extra."""

from collections.abc import Iterator

from mochiface.bodies.body import Body
from mochiface.bodies.libraries import require_libraries
from mochiface.bodies.plugin import BodyConfig, BodyPlugin
from mochiface.bodies.vector.settings import VectorSettings
from mochiface.findings import Finding

_LIBRARIES = {"anki_vector": "wirepod-vector-sdk", "grpc": "grpcio"}


def _make(config: BodyConfig[VectorSettings]) -> Body:
    require_libraries(config.name, _LIBRARIES, "vector")
    from mochiface.bodies.vector.body import Vector, VectorWithFace

    kind = VectorWithFace if config.settings.stream_face else Vector
    return kind(config.settings, config.home, config.character["eye_color"])


def _check(config: BodyConfig[VectorSettings]) -> Iterator[Finding]:
    require_libraries(config.name, _LIBRARIES, "vector")
    from mochiface.bodies.vector.checks import check_vector

    return check_vector(config)


PLUGIN = BodyPlugin(make=_make, settings=VectorSettings, checks=[_check])
