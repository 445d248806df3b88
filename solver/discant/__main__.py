"""`python -m discant`."""

import sys

from discant.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
