"""What Podium's aggregates mean, in pandas. check_joins.py and join_speed.py compare with it."""

import pandas as pd

PANDAS_NAMES = {"spread": "std", "distinct": "nunique"}


def statistics(column: pd.Series) -> list[str]:
    if pd.api.types.is_datetime64_any_dtype(column):
        return ["min", "max", "distinct"]
    if pd.api.types.is_numeric_dtype(column):
        return ["count", "mean", "spread", "min", "max", "first", "last", "distinct"]
    return ["first", "last", "distinct"]


def aggregate(main: pd.DataFrame, history: pd.DataFrame, keys: list[str], order: str, prefix: str) -> pd.DataFrame:
    """Adds the statistics of a history to a table. Without an order, first and last follow the history's rows."""
    groups = (history.sort_values(order, kind="stable") if order else history).groupby(keys, sort=False, observed=True)
    wanted = {
        f"{prefix}_{name}_{statistic}": pd.NamedAgg(name, PANDAS_NAMES.get(statistic, statistic))
        for name in history.columns.drop(keys)
        for statistic in statistics(history[name])
    }
    summary = groups.agg(**wanted)
    summary[f"{prefix}_count"] = groups.size()
    joined = main.join(summary, on=keys)
    return joined.fillna({name: 0 for name in summary if str(name).endswith(("_count", "_distinct"))})
