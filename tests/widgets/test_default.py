"""The default score, and lists of columns, in the explorer."""

import pytest

import pyscore as ps
from pyscore.widgets import explore
from tests.untidy import untidy

pytestmark = pytest.mark.filterwarnings("ignore::pyscore.PyscoreWarning")

DATA = untidy()


@pytest.mark.parametrize(("method", "kind"), [("boss", ps.CurvedBic), ("fges", ps.MixedBic)])
def test_it_shows_what_learn_finds_and_says(method, kind):
    explorer, found = explore(DATA, method=method), ps.learn(DATA, method=method)
    assert type(explorer.score) is kind
    assert (explorer.score, explorer.graph) == (found.score, found.graph)
    assert explorer.view.summary["notes"] == found.notes
    explorer.score = found.score.replace(penalty_discount=3)
    assert explorer.wait().view.summary["notes"] == found.notes
    explorer.score = found.score.replace(ranked=[])
    assert not any("was chosen" in note for note in explorer.wait().view.summary["notes"])


def test_a_list_of_columns_has_a_folded_control():
    explorer = explore(DATA, [("dose", "effect"), ("007", "income")], ps.CurvedBic(ranked="income"))
    ranked, curved = explorer.controls.fields["ranked"], explorer.controls.fields["curved"]
    assert (ranked.fold.selected_index, ranked.fold.titles, ranked.entry.value) == (
        None,
        ("Ranked: 1",),
        ("income",),
    )
    ranked.entry.label = ("007", "income")
    assert explorer.score.ranked == ("007", "income")
    ranked.entry.label += ("(none)",)
    assert explorer.score.ranked == ()
    for label, value in [("(none)", ()), ("dose", ("dose",)), ("(all that apply)", None)]:
        curved.entry.label = (label,)
        assert (explorer.score.curved, curved.entry.label) == (value, (label,))


def test_a_refused_list_returns_to_the_last_good_one():
    explorer = explore(DATA, [("group", "dose")], ps.MixedBic())
    ranked = explorer.controls.fields["ranked"]
    ranked.entry.label = ("group",)
    assert "no order" in explorer.error
    assert (explorer.score, ranked.entry.label) == (ps.MixedBic(), ("(none)",))
