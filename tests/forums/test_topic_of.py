from codecs import BOM_UTF8

import pytest

from threadmod.forums import smf, topic_of


@pytest.mark.parametrize("start", [b"", BOM_UTF8])
def test_only_the_pages_own_link_names_its_topic(start):
    link = b'<link rel="canonical" href="http://forum.test/index.php?topic=2.15">'
    assert topic_of(smf.SOFTWARE, start + b"<!DOCTYPE html><html><head>" + link + b"</head><body>") == 2
    assert topic_of(smf.SOFTWARE, start + b"<!DOCTYPE html><html><head></head><body>" + link) is None
