"""The regression of a target on the components."""

from collections.abc import Sequence

import numpy as np

from composite_index.phrases import counted
from composite_index.report.document import ByName, Item, Section, Topic
from composite_index.report.grid import Grid
from composite_index.report.topics.components import MOST_COMPONENTS_SHOWN, component_names
from composite_index.stats.regression import Regression


def _components_grid(regression: Regression, components: Sequence[str]) -> Grid:
    with np.errstate(all="ignore"):
        t_values = regression.on_components / regression.errors
    t_values[np.isinf(t_values)] = np.nan  # a perfect fit has no error to divide by
    constant = [regression.mean, np.nan, np.nan, np.nan]
    slopes = np.column_stack([regression.on_components, regression.errors, t_values, regression.p_values])
    values = np.vstack([constant, slopes])
    return Grid("Term", ["Constant", *components], ["Coef", "SE", "t", "p"], values, [".6g", ".4g", ".2f", ".3f"])


def _columns_grid(regression: Regression, predictors: Sequence[str]) -> Grid:
    constant = [regression.intercept, np.nan]
    slopes = np.column_stack([regression.on_columns, regression.standardised])
    values = np.vstack([constant, slopes])
    return Grid("Term", ["Constant", *predictors], ["Coef", "Standardised"], values, [".6g", ".3f"])


def _r_squared_grid(regression: Regression) -> Grid:
    """R-squared with one component, two and so on, at least as far as the number that was used."""
    most_rows = max(MOST_COMPONENTS_SHOWN, len(regression.on_components))
    values = np.column_stack([regression.r2_by_count, regression.adjusted_by_count])[:most_rows]
    return Grid("Components", component_names(len(values), prefix=""), ["R-squared", "Adjusted"], values, ".4f")


def regression_section(regression: Regression, target: str, predictors: Sequence[str], n_retained: int) -> Section:
    """The equation on the components and on the columns, and what other numbers of components would give."""
    count = len(regression.on_components)
    components = component_names(count)
    r_squared = regression.r2_by_count[count - 1]
    equation: list[Item] = [
        f"With {counted(count, 'component')}, R-squared is {r_squared:.4f}.",
        _components_grid(regression, components),
        "The same equation in the columns' own units, after any --per, --log and --winsorize:",
        _columns_grid(regression, predictors),
    ]
    items = [*equation, _r_squared_grid(regression)]
    if count < n_retained:
        items.append(f"The table is singular, so only the {counted(count, 'component')} with any variance took part.")
    data = {
        "target": target,
        "r2": r_squared,
        "r2_by_components": regression.r2_by_count,
        "adjusted_r2_by_components": regression.adjusted_by_count,
        "target_mean": regression.mean,
        "component_coefficients": ByName(components, regression.on_components),
        "standard_errors": ByName(components, regression.errors),
        "p_values": ByName(components, regression.p_values),
        "intercept": regression.intercept,
        "coefficients": ByName(predictors, regression.on_columns),
        "standardised_coefficients": ByName(predictors, regression.standardised),
    }
    return Section(f"Regression of {target}", Topic.WEIGHTS, items, data, brief=equation)
