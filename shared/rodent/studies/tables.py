"""A study's record as tidy tables. Each row says that it is simulated, and what it assumes."""

from typing import Any

import pandas as pd

from rodent.schemas.study_results import Interval, StudyRecord


def animal_table(record: StudyRecord) -> pd.DataFrame:
    """Return a row for each animal of the cohorts and each read-out."""
    rows = [
        {
            "group": group.name,
            "animal": animal + 1,
            "readout": readout.id,
            "value": readout.groups[number].values[animal],
            "unit": readout.unit,
            "censored": readout.groups[number].censored[animal],
            **_marks(record, number),
            "seed": seed,
            **{f"parameter.{name}": values[animal] for name, values in group.parameters.items()},
        }
        for number, group in enumerate(record.groups)
        for animal, seed in enumerate(group.seeds)
        for readout in record.readouts
    ]
    return pd.DataFrame(rows).astype({"value": float})


def effect_table(record: StudyRecord) -> pd.DataFrame:
    """Return a row for each read-out and group against the control, in the cohort and the pool."""
    rows = []
    for readout in record.readouts:
        for number, comparison in enumerate(readout.comparisons, 1):
            for sample in ("cohort", "pool"):
                effect = getattr(comparison, sample)
                own, control = (getattr(readout.groups[n], sample) for n in (number, 0))
                rows.append(
                    {"readout": readout.id, "group": comparison.group, "sample": sample}
                    | _limits("difference", effect.difference)
                    | {"unit": readout.unit}
                    | _limits("hedges_g", effect.hedges_g)
                    | {
                        f"{whose}{name}": value
                        for whose, one in (("", own), ("control_", control))
                        for name, value in (
                            ("mean", one.mean.value if one.mean else float("nan")),
                            *one.model_dump(include={"animals", "censored", "missing"}).items(),
                        )
                    }
                    | _marks(record, number, 0)
                )
    return pd.DataFrame(rows)


def power_table(record: StudyRecord) -> pd.DataFrame:
    """Return a row for each read-out, group against the control, and number of animals a group."""
    return pd.DataFrame(
        {"readout": readout.id, "group": comparison.group, "animals": size}
        | _limits("power", power)
        | {"false_positive_rate": rate, "alpha": record.test_alpha, "test": readout.test}
        | _marks(record, number, 0)
        for readout in record.readouts
        for number, comparison in enumerate(readout.comparisons, 1)
        for size, power, rate in zip(
            record.sizes, comparison.power, readout.false_positive_rate, strict=True
        )
    )


def needed_table(record: StudyRecord) -> pd.DataFrame:
    """Return a row for each read-out and group against the control."""
    table = pd.DataFrame(
        {"readout": readout.id, "group": comparison.group}
        | {"animals_needed": comparison.needed.animals}
        | {"animals_needed_low": comparison.needed.low}
        | {"animals_needed_high": comparison.needed.high}
        | {"target_power": record.plan.power.target, "largest_size": record.sizes[-1]}
        | _limits("planned_power", comparison.planned_power)
        | _marks(record, number, 0)
        for readout in record.readouts
        for number, comparison in enumerate(readout.comparisons, 1)
    )
    return table.astype({name: "Int64" for name in table.columns if "needed" in name})


def _limits(name: str, interval: Interval | None) -> dict[str, float]:
    values = (interval.value, interval.low, interval.high) if interval else [float("nan")] * 3
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))


def _marks(record: StudyRecord, *groups: int) -> dict[str, Any]:
    return {
        "simulated": True,
        "assumed_effect": any(record.groups[number].assumed_effect for number in groups),
        "assumed_variation": record.plan.variation_source,
    }
