import pytest

import linlab as ll

X, SIGNS = ll.data.two_clouds(20, spread=0.3)
LABELS = ["yes" if sign > 0 else "no" for sign in SIGNS]


def test_text_labels_are_told_which_error_to_use():
    with pytest.raises(ValueError, match=r"pass error=ll\.error_rate"):
        ll.tune(ll.svc, X, LABELS, {"C": [1]})
    assert ll.tune(ll.svc, X, LABELS, {"C": [1]}, error=ll.error_rate).error == 0


@pytest.mark.parametrize(
    ("grid", "advice"), [({"lam": 1}, r"pass \{'lam': \[1\]\}"), ([1, 2], "must be a dict")]
)
def test_a_grid_of_the_wrong_form_is_told_the_right_one(grid, advice):
    with pytest.raises(ValueError, match=advice):
        ll.tune(ll.ridge, X, SIGNS, grid)
