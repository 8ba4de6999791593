import sys

from vep_acmg.cli.main import command

sys.exit(command())
