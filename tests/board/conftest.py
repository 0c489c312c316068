import pytest

from mochiface.export.board import build_bundle, write_bundle
from tests.board.rig import Rig


@pytest.fixture(scope="session")
def bundle(packs):
    return build_bundle(packs, "cat", {}, letters="猫😻")


@pytest.fixture(scope="session")
def exported(bundle, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    write_bundle(bundle, folder)
    return folder


@pytest.fixture
def rig(program, exported, tmp_path):
    return Rig(program("micropython"), exported, tmp_path)
