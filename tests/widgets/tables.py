"""Tables that are hard to read in a picture."""

import pyscore as ps


def survey(size, rows=400):
    """Data and its graph. The names are long, and differ only in their middles."""
    model = ps.random_model(size, 3, "continuous", seed=1)
    names = {
        name: f"household_survey_wave_{at % 4 + 1}_question_{at // 4 + 1:02}_self_reported_monthly_total"
        for at, name in enumerate(model.names)
    }
    edges = [(names[tail], names[head]) for tail, head in model.dag.edges]
    return model.sample(rows).rename(names), ps.Graph(edges, names.values())
