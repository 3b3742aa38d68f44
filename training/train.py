"""`dialect-norm train` for accelerate: `accelerate launch training/train.py --recipe training/fin.yaml`."""

import sys

from dialect_norm.cli import main

if __name__ == "__main__":
    sys.argv.insert(1, "train")
    main()
