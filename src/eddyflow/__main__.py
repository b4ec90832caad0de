"""`python -m eddyflow` is the `eddyflow` command."""

from eddyflow.cli import main

raise SystemExit(main())
