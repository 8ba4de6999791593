"""All clinical policy, as docs/calls.md describes it. It reads and writes no file."""
