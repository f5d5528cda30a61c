"""`python -m threadmod`."""

from threadmod.cli import main

main()
