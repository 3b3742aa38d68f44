"""Upload a built benchmark to the Hub, with the options of `dialect-norm publish`.

python dataset_scripts/publish_benchmark.py DIR OWNER/NAME [--dry-run] [--public]
"""

import sys

from dialect_norm.cli import main

if __name__ == "__main__":
    sys.argv.insert(1, "publish")
    main()
