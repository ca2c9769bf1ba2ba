"""Times peer simulators on the arena of `bench_four_rooms.json`, each in its own environment."""

import subprocess
import sys
from pathlib import Path

from tests.benchmarks.timing import seconds

ROOT = Path(__file__).parents[2]
REQUIREMENTS = {"ratinabox": ["ratinabox==1.15.3"]}
DT = 0.05
# In metres: a cross with a 10 cm doorway in each arm, as eight thin walls.
STRETCHES = [(0.0, 0.2), (0.3, 0.5), (0.5, 0.7), (0.8, 1.0)]
CROSS = [wall for a, b in STRETCHES for wall in ([(0.5, a), (0.5, b)], [(a, 0.5), (b, 0.5)])]


def steps_per_second(peer, copies=1):
    """Install a peer if need be, and return its rate."""
    from uv import find_uv_bin

    home = ROOT / ".peers" / peer
    if not home.exists():
        subprocess.run([find_uv_bin(), "venv", "-q", "--python", sys.executable, home], check=True)
    install = [find_uv_bin(), "pip", "install", "-q", "--python", home, *REQUIREMENTS[peer]]
    subprocess.run(install, check=True)
    timing = [home / "bin" / "python", "-m", "tests.benchmarks.peers", peer, str(copies)]
    return float(subprocess.check_output(timing, cwd=ROOT, text=True).split()[-1])


def ratinabox(copies):
    """Its default random-walk agent, with no sensing."""
    import numpy as np
    from ratinabox.Agent import Agent
    from ratinabox.Environment import Environment

    arena = Environment()
    for wall in CROSS:
        arena.add_wall(np.array(wall))
    return Agent(arena, params={"dt": DT}).update


if __name__ == "__main__":
    name, count = sys.argv[1], int(sys.argv[2])
    print(count / seconds(globals()[name](count), at_least=1))
