"""Reads what the 3D scene has drawn, from the three.js objects themselves."""

CANVAS = "canvas[aria-label='The run in 3D']"
NO_WEBGL = """const real = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind.includes("webgl") ? null : real.call(this, kind, ...rest);
};"""


def drawn(page, step=None):
    """Wait until the scene is at rest, at `step` if one is given, and return what it shows.

    Positions are `[x, height, z]` in centimetres, and angles are degrees. The keys include:

    - `rat`: `position`, `heading`, `pitch`, `visible`
    - `doors`: by id, from 0 (closed) to 1 (open)
    - `sources`: by id, `position` and `on`
    - `zones`, `entries`: by the trigger's or entry point's id, `[x0, z0, x1, z1]` around its mark
    - `camera`: `name`, `position`, `heading`, `pitch`
    - `step`, `arena`, `overlay`, `trail` (its pieces), `materials`
    - counts: `builds`, `frames`, `geometries`, `textures`, `calls`, `triangles`
    """
    at_rest = """async ([selector, step]) => {
        for (const start = performance.now(); performance.now() - start < 30000; ) {
            await new Promise(requestAnimationFrame);
            const drawn = document.querySelector(selector)?.drawn;
            if (drawn?.atRest && (step === null || drawn.step === step)) return drawn;
        }
        throw new Error(`The scene never came to rest, at step ${step}.`);
    }"""
    return page.evaluate(at_rest, [CANVAS, step])


def choose_camera(page, name):
    """Choose a camera by its button, and return what is then drawn."""
    page.get_by_role("radiogroup", name="Camera").get_by_text(name, exact=True).click()
    return drawn(page)
