from pathlib import Path

import jupytext
import nbclient
import nbformat

import rodent

SCRIPT = Path(__file__).parents[2] / "docs" / "examples" / "dark_seeker.py"
NOTEBOOK = SCRIPT.with_suffix(".ipynb")


def test_the_notebook_is_the_script_with_no_outputs():
    cells, wanted = nbformat.read(NOTEBOOK, 4).cells, jupytext.read(SCRIPT).cells
    written, expected = ([(c.cell_type, c.source) for c in some] for some in (cells, wanted))
    assert written == expected, f"Run `jupytext --update --to ipynb {SCRIPT}`."
    assert not any(cell.get("outputs") for cell in cells)


def test_the_notebook_trains_a_rat_that_prefers_the_dark(tmp_path, monkeypatch):
    monkeypatch.delenv("COVERAGE_PROCESS_CONFIG", raising=False)  # tracing slows its kernel
    nbclient.execute(nbformat.read(NOTEBOOK, 4), cwd=tmp_path, timeout=300)
    exp, model = rodent.experiment("light_dark_box"), tmp_path / "dark_seeker.onnx"
    batch = exp.run_batch(range(500, 560), 300, start="random", model=model)
    assert batch.to_dataframe()["dark.time_s"].mean() > 0.85 * 30
    assert exp.run(300, model=model).summary()["regions"]["dark"]["steps"] > 200
