"""Times peers, each in its own environment. The simulators get `bench_four_rooms.json`'s arena."""

import itertools
import json
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from .timing import seconds

ROOT = Path(__file__).parents[2]
REQUIREMENTS = {
    "ratinabox": ["ratinabox==1.15.3"],
    "irsim": ["ir-sim==2.12.0"],
    "vmas": ["torch==2.13.0", "vmas==1.5.2"],
    "movement": ["movement==0.15.0"],
}
DT, RAYS, RANGE, RADIUS, START = 0.05, 8, 1.5, 0.03, (0.25, 0.25)
# In metres: a cross with a 10 cm doorway in each arm, as eight thin walls.
STRETCHES = [(0.0, 0.2), (0.3, 0.5), (0.5, 0.7), (0.8, 1.0)]
CROSS = [wall for a, b in STRETCHES for wall in ([(0.5, a), (0.5, b)], [(a, 0.5), (b, 0.5)])]
WALLS = [*itertools.pairwise([(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)]), *CROSS]


def installed(peer):
    """Install a peer if need be, and return its Python."""
    home = ROOT / ".peers" / peer
    if not (home / "bin" / "pip").exists():
        venv.create(home, with_pip=True, symlinks=True)
    subprocess.run([home / "bin" / "pip", "install", "-q", *REQUIREMENTS[peer]], check=True)
    return home / "bin" / "python"


def steps_per_second(peer, copies=1, *more):
    # From inside `tests`, since a peer may install a package of that name.
    timing = [installed(peer), "-m", "benchmarks.peers", peer, str(copies), *more]
    return float(subprocess.check_output(timing, cwd=ROOT / "tests", text=True).split()[-1])


def ratinabox(copies):
    """Its default random-walk agent, with no sensing."""
    import numpy as np
    from ratinabox.Agent import Agent
    from ratinabox.Environment import Environment

    arena = Environment()
    for wall in CROSS:
        arena.add_wall(np.array(wall))
    return Agent(arena, params={"dt": DT}).update


def irsim(copies):
    """A wheeled robot with an eight-beam lidar, which starts again when it hits a wall."""
    import irsim
    import numpy as np

    spread = 2 * np.pi * (1 - 1 / RAYS)
    robot = {
        "kinematics": {"name": "diff"},
        "shape": {"name": "circle", "radius": RADIUS},
        "state": [*START, 0],
        "goal": [0.75, 0.75, 0],
        "sensors": [{"name": "lidar2d", "number": RAYS, "range_max": RANGE, "angle_range": spread}],
    }
    scene = {
        "world": {"width": 1, "height": 1, "step_time": DT},
        "robot": [robot],
        "obstacle": [
            {"shape": {"name": "linestring", "vertices": ends}, "state": [0, 0, 0]}
            for ends in WALLS
        ],
    }
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "rooms.yaml")).write_text(json.dumps(scene))
        env = irsim.make(str(file), headless=True, log_level="ERROR")
    actions = itertools.cycle(np.random.default_rng(0).uniform([0, -1], [0.2, 1], (257, 2)))

    def step():
        env.step(next(actions)[:, None])
        if env.done():
            env.reset()
        env.get_lidar_scan()

    return step


def vmas(copies):
    """A pushed disc that collides with the walls and senses them with an eight-beam lidar."""
    import torch
    from vmas import make_env
    from vmas.simulator import core, scenario, sensors

    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    ends = torch.tensor(WALLS)

    class Rooms(scenario.BaseScenario):
        def make_world(self, batch_dim, device, **options):
            world = core.World(batch_dim, device, dt=DT)
            lidar = sensors.Lidar(world, n_rays=RAYS, max_range=RANGE)
            world.add_agent(core.Agent("rat", shape=core.Sphere(RADIUS), sensors=[lidar]))
            for number, (a, b) in enumerate(ends):
                line = core.Line(float(torch.dist(a, b)))
                world.add_landmark(core.Landmark(f"wall {number}", shape=line))
            return world

        def reset_world_at(self, env_index=None):
            self.world.agents[0].set_pos(torch.tensor(START), env_index)
            for wall, (a, b) in zip(self.world.landmarks, ends, strict=True):
                wall.set_pos((a + b) / 2, env_index)
                wall.set_rot(torch.atan2((b - a)[1:], (b - a)[:1]), env_index)

        def observation(self, agent):
            return torch.cat([agent.state.pos, agent.state.vel, agent.sensors[0].measure()], -1)

        def reward(self, agent):
            return -agent.state.pos.norm(dim=-1)

    env = make_env(Rooms(), num_envs=copies, device="cpu", seed=0)
    forces = itertools.cycle(2 * torch.rand(257, copies, 2) - 1)
    return lambda: env.step([next(forces)])


def movement(copies, outlines):
    """Which of some regions, given as JSON, holds each of so many samples."""
    import numpy as np
    import xarray
    from movement.roi import PolygonOfInterest, compute_region_occupancy

    regions = [PolygonOfInterest(corners, name=n) for n, corners in json.loads(outlines).items()]
    points = np.random.default_rng(0).uniform(0, 100, (copies, 2))
    samples = xarray.DataArray(points, dims=("time", "space"), coords={"space": ["x", "y"]})
    return lambda: compute_region_occupancy(samples, regions)


if __name__ == "__main__":
    name, count = sys.argv[1], int(sys.argv[2])
    print(count / seconds(globals()[name](count, *sys.argv[3:]), at_least=1))
