import sys

from pyscore.cli import main

sys.exit(main())
