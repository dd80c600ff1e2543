import pytest

from shopforge.files.uses import FileUse, hold_for
from tests.support.packs import SOME_FILE


@pytest.mark.parametrize(("artworks", "is_offered"), [(1, False), (2, True)])
def test_going_on_without_lost_art_is_offered_only_if_some_would_be_left(artworks, is_offered):
    lost = FileUse(SOME_FILE, "artwork 1", "pack ferns", "ferns", artwork=1, artworks=artworks)
    assert ("go on without it" in hold_for([lost], can_edit=True).remedy) is is_offered
