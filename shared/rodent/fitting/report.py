"""A fit's report, as a table."""

import pandas as pd

from rodent.errors import RodentError
from rodent.schemas import Controller


def report_table(controller: Controller) -> pd.DataFrame:
    if controller.fit is None:
        raise RodentError("This experiment has not been fitted. Use the one that fit() returns.")
    if not controller.is_as_fitted:
        raise RodentError("The parameters have changed since the fit, so its report is void.")
    return pd.DataFrame([dict(row) for row in controller.fit.measures]).set_index("measure")
