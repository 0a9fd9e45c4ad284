#!/usr/bin/env python
import os
from pathlib import Path

from explorer.cli import main

if __name__ == "__main__":
    # Workers are processes of their own, and must find this checkout even if it was never installed.
    checkout = str(Path(__file__).resolve().parent)
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [checkout, os.environ.get("PYTHONPATH")]))
    main()
