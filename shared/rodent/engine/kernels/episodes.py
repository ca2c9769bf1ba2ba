"""One step of rats that something outside drives, each at its own point of its own episode."""

from typing import Any

import numpy as np

from rodent.engine.kernels.actions import forget
from rodent.engine.kernels.bound import unpack
from rodent.engine.kernels.compiling import entry, inline, seldom
from rodent.engine.kernels.episode_layout import (
    ACTION_BYTES,
    INTERRUPTED,
    OBSERVATIONS,
    SENSES,
    TERMINATED,
    TRUNCATED,
    Episodes,
    Ledger,
    Rig,
    Starts,
)
from rodent.engine.kernels.maths import bearing, random_bits, scramble, uniform
from rodent.engine.kernels.observation import island_under, observe
from rodent.engine.kernels.state_layout import BLOCK, DOORS_MOVED, OVER, Progress, Rows, State
from rodent.engine.kernels.stepping import advance
from rodent.engine.kernels.world_layout import NONE, ODOUR, Array, Protocol, Record

_EPISODE_DRAW = 3  # the baseline uses the other draws


@entry
def drive(address: int, kind: Any, steps: int, observations: Array) -> bool:
    """Restart the rats marked for it, take `steps` (0 or 1) with the others, and observe.

    With no step, only blocks with a restart are touched. Returns False, having changed
    nothing, if an action is NaN.
    """
    rig: Rig = unpack(address, kind)
    episodes, view = rig.episodes, rig.scratch[0]
    if steps and _any_nan(episodes.actions):  # of all threads' rats, so that they agree
        return False
    for block in range(rig.first_block, rig.last_block):
        state, first = _block_of(rig.state, block), block * BLOCK
        rats, restarts = state.rats[0], episodes.restart[first:]
        actions, restarting = episodes.actions[first:], False
        for i in range(state.size):
            view.actions[0, i, 0], view.actions[0, i, 1] = actions[i, 0], actions[i, 1]
            restarting |= restarts[i]
        if restarting:
            for i in range(state.size):
                if restarts[i]:
                    episode, sources = episodes.current[first + i], rig.world.fields.sources
                    _restart(episodes.starts, episodes.fresh, sources, episode, state, i)
                    # It spends this step standing still, and so ends it at step 0.
                    rats.step[i], view.actions[0, i, 0], view.actions[0, i, 1] = -steps, 0.0, 0.0
        elif not steps and rig.state.size > 1:
            continue

        row = rats.step[0] + 1
        rows = Rows(rig.rows.rat[row : row + steps], rig.rows.sources[row : row + steps])
        advance(rig.world, state, steps, view.actions[:], rig.world.schedule[:0], rows, not steps)
        for i in range(state.size if restarting else 0):
            if restarts[i]:  # even a turn of nothing rounds the heading
                episode = episodes.current[first + i]
                rats.heading_x[i], rats.heading_z[i] = episode.heading_x, episode.heading_z
        out = observations[first * OBSERVATIONS :]
        observe(rig.world, state, rig.sides, view, episodes.length, out)
        _keep_accounts(rig.world.protocol, episodes, rats, view, first, state.size, steps)
    return True


@inline
def _any_nan(actions: Array) -> bool:
    found = 0
    for rat in range(len(actions)):
        found |= np.isnan(actions[rat, 0]) | np.isnan(actions[rat, 1])
    return found != 0


@inline
def _block_of(state: State, block: int) -> State:
    first, sources = block * BLOCK, len(state.senses) // len(state.rats)
    return State(
        min(state.size - first, BLOCK),
        state.recorded,
        state.tallied,
        state.rats[block : block + 1],
        state.traits,
        state.senses[block * sources : (block + 1) * sources],
        state.shut[first:],
        state.visits[first:],
        state.memory,
        state.gas,
        state.openness[first if len(state.openness) > 1 else 0 :],
        state.history,
        state.trail,
        _progress_from(state.progress, first),
    )


@inline
def _progress_from(progress: Progress | None, first: int) -> Progress | None:
    if progress is None:
        return None
    watches, agenda, log, finals = progress
    return Progress(watches[first:], agenda[first:], log, finals)


@seldom
def _restart(
    starts: Starts, fresh: State, sources: Array, episode: Record, state: State, i: int
) -> None:
    rats, begun = state.rats[0], fresh.rats[0]
    episode.seed, episode.digest = episode.next_seed, 0
    episode.next_seed = random_bits(episode.seed, 0, _EPISODE_DRAW) >> np.uint64(1)
    x, z, facing = _draw_start(starts, episode.seed)
    pose = starts.poses[facing]
    episode.x, episode.z, episode.heading = x, z, pose.heading
    rats.x[i] = rats.last_x[i] = x
    rats.z[i] = rats.last_z[i] = z
    rats.heading_x[i] = episode.heading_x = pose.heading_x
    rats.heading_z[i] = episode.heading_z = pose.heading_z
    rats.turn[i] = rats.speed[i] = rats.moved[i] = 0.0
    rats.bumped[i], rats.pushed[i], rats.stale[i], rats.next_event[i] = 0, 0, 1, 0
    rats.next_event_step[i], rats.shut_gates[i] = begun.next_event_step[0], begun.shut_gates[0]
    rats.counted_region[i], rats.entered_at[i] = NONE, 0
    rats.moves[i] += 2  # so that no region is still held from the last episode
    for gate in range(state.shut.shape[1]):
        state.shut[i, gate] = fresh.shut[0, gate]
    rats.air_changed[i] |= DOORS_MOVED
    forget(state.progress, rats, i)
    for number in range(len(state.senses)):
        sense = state.senses[number]
        sense.active[i], sense.released[i] = fresh.senses[number].active[0], 0.0
        if sources[number].kind == ODOUR and not len(state.history):  # the odour is its own
            for cell in range(state.gas.shape[1]):
                state.gas[sense.frame[i], cell] = 0


@inline
def _draw_start(starts: Starts, seed: np.uint64) -> tuple[float, float, int]:
    """A seed's x and z, and the number of the pose whose heading it takes."""
    if not len(starts.triangles):
        return starts.poses[0].x, starts.poses[0].z, 0
    choice, place = random_bits(seed, 1, _EPISODE_DRAW), random_bits(seed, 2, _EPISODE_DRAW)
    share, low, high = uniform(choice, 0, 30), 0, len(starts.shares) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if starts.shares[middle] < share else (low, middle)
    corners, a, b = starts.triangles[low], uniform(place, 0, 30), uniform(place, 30, 30)
    a, b = (1 - a, 1 - b) if a + b > 1 else (a, b)
    x = corners[0, 0] + a * (corners[1, 0] - corners[0, 0]) + b * (corners[2, 0] - corners[0, 0])
    z = corners[0, 1] + a * (corners[1, 1] - corners[0, 1]) + b * (corners[2, 1] - corners[0, 1])
    return x, z, int(uniform(choice, 30, 30) * len(starts.poses))


@entry
def draw_starts(starts: Starts, seeds: Array, poses: Array) -> None:
    """Fill in the pose at which each seed's episode begins."""
    for number in range(len(seeds)):
        x, z, facing = _draw_start(starts, seeds[number])
        poses[number] = starts.poses[facing]
        poses[number].x, poses[number].z = x, z


@inline
def _keep_accounts(
    protocol: Protocol | None,
    episodes: Episodes,
    rats: Record,
    view: Record,
    first: int,
    count: int,
    steps: int,
) -> None:
    current, restarts = episodes.current[first:], episodes.restart[first:]
    for i in range(count):
        current[i].length = rats.step[i]
    if episodes.digests and steps:
        for i in range(count):
            digest = _extend_digest(current[i].digest, rats.turn[i], rats.x[i])
            extended = _extend_digest(digest, rats.speed[i], rats.z[i])
            current[i].digest = np.uint64(0) if restarts[i] else extended
    if episodes.facts.shape[1]:
        _note_facts(episodes.facts, rats, view, first, count)
    if protocol is not None:
        for i in range(count):
            episodes.over[first + i] = rats.status[i] == OVER
        for i in range(count if episodes.facts.shape[1] and len(protocol.islands) > 1 else 0):
            island = island_under(protocol.islands, rats, i)
            episodes.facts[0, first + i] -= island.x
            episodes.facts[1, first + i] -= island.z
    for i in range(count):
        restarts[i] = False


@inline
def _note_facts(facts: Array, rats: Record, view: Record, first: int, count: int) -> None:
    x, z, heading, region = facts[0][first:], facts[1][first:], facts[2][first:], facts[3][first:]
    entered, hit_wall = facts[4][first:], facts[5][first:]
    moved, step = facts[6][first:], facts[10][first:]
    for i in range(count):
        heading[i] = bearing(rats.heading_x[i], rats.heading_z[i])
    for i in range(count):
        x[i], z[i], region[i] = rats.x[i], rats.z[i], rats.region[i]
    for i in range(count):
        hit_wall[i], moved[i], step[i] = rats.bumped[i], rats.moved[i], rats.step[i]
    for i in range(count):
        entered[i] = (
            rats.region[i] if (rats.entered_at[i] == rats.step[i]) & (rats.step[i] > 0) else NONE
        )
    for kind in range(3):
        exposure = facts[7 + kind][first:]
        for i in range(count):
            exposure[i] = view.columns[SENSES + 5 * kind, i]


@inline
def _extend_digest(digest: np.uint64, action: float, place: float) -> np.uint64:
    return scramble(
        (digest ^ np.float64(action).view(np.uint64)) + np.float64(place).view(np.uint64)
    )


@entry
def digest_of(steps: Array) -> np.uint64:
    """The digest of an episode with these (turn, x, speed, z) rows."""
    digest = np.uint64(0)
    for step in steps:
        digest = _extend_digest(_extend_digest(digest, step[0], step[1]), step[2], step[3])
    return digest


@entry
def note_endings(address: int, kind: Any, written: int) -> int:
    """Make a record of each ended episode, `written` bytes into the actions. Returns how many."""
    ledger: Ledger = unpack(address, kind)
    count, copies = 0, len(ledger.current)
    for copy in range(copies):
        episode = ledger.current[copy]
        if not (ledger.ended[copy] and episode.length):
            continue
        ending = ledger.endings[count]
        ending.seed, ending.digest, ending.length = episode.seed, episode.digest, episode.length
        ending.x, ending.z, ending.heading = episode.x, episode.z, episode.heading
        ending.copy, ending.copies, ending.writer = copy, copies, ledger.writer
        ending.first = written - (episode.length * copies - copy) * ACTION_BYTES
        cut_short = TRUNCATED if episode.length >= ledger.length else INTERRUPTED
        ending.outcome = TERMINATED if ledger.terminated[copy] else cut_short
        ending.reward, ledger.rewards[copy] = ledger.rewards[copy], 0.0
        ending.check = _check_of(ledger.words[count])
        count += 1
    return count


@entry
def find_intact(words: Array, intact: Array) -> None:
    """Note whether each record, as a row of 32-bit words, agrees with its last one."""
    for number in range(len(words)):
        intact[number] = _check_of(words[number]) == words[number, -1]


@inline
def _check_of(words: Array) -> np.uint32:
    """FNV-1a, a word at a time."""
    check = np.uint32(0x811C9DC5)
    for number in range(len(words) - 1):
        check = np.uint32((check ^ words[number]) * np.uint32(0x01000193))
    return check
