"""A local forum that speaks SMF's and phpBB's HTTP, for the demo, rehearsals and fault tests."""
