"""`python -m infra.npm ARGUMENTS`: runs npm on the portal, with the Node.js that builds it."""

import os
import sys

from rodent_infra.local.portal import SOURCES, npm_environment

if __name__ == "__main__":
    os.chdir(SOURCES)
    os.execvpe("npm", ["npm", *sys.argv[1:]], npm_environment())
