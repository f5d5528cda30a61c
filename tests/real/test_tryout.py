"""`threadmod try-out` on the real forum software."""

import os
import subprocess
import sys

import pytest

from tests.real.phpbb import unique
from tests.real.venues import on_phpbb, on_smf, write_profile
from threadmod.credentials import password_file
from threadmod.files import write_private


@pytest.mark.parametrize("venue_for", [on_smf, on_phpbb])
def test_every_step_works(venue_for, tmp_path):
    venue = venue_for(unique("Scratch"))
    write_profile(tmp_path, venue.site)
    write_private(password_file(tmp_path, venue.site.name, venue.moderator), venue.password)
    environment = os.environ | {"PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
    words = ["try-out", venue.url, "--account", venue.moderator, "--yes", "--state", tmp_path]
    done = subprocess.run([sys.executable, "-m", "threadmod", *words], env=environment, capture_output=True, text=True)
    print(done.stdout)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("\nok ") == (12 if venue.site.private_forum else 11)
