"""Runs: from feeds to results, through compiled code where there is some and the interpreter where there is not."""
