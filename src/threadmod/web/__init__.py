"""The review page: the desk's operations, on a phone. docs/web.md says how to reach it."""
