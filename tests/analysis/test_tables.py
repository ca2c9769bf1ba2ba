import numpy as np
import pandas as pd

from rodent.analysis import tables


def test_a_dataframe_holds_what_the_files_do_and_shares_no_memory(exp):
    run = exp.run(5000)
    frame, digest = run.to_dataframe(), run.digest()
    pd.testing.assert_frame_equal(frame, tables.to_arrow(run._recorded()).to_pandas())
    frame.loc[:, "x"] = np.nan
    assert run.digest() == digest
