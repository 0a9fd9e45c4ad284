#!/usr/bin/env python
from explorer.cli import main

if __name__ == "__main__":
    main()
