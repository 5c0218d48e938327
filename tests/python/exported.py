"""Values that strain exported code, and the checks that it computes what winze does."""

import numpy as np

import winze

LARGEST = np.finfo(float).max
EXTREMES = [5e-324, 1e-308, 1e-200, 2.0**-537, 1e-160, 2.0**-52, 0.5, 1, 2, 3, 2.5, 709.5, 2.0**512, 1e200, LARGEST]
AWKWARD = [0.0, np.nan, np.inf, -np.inf, *EXTREMES, *(-value for value in EXTREMES)]


def finder_with(formulas, X, y=None):
    y = np.arange(len(X)) % 7 / 3 if y is None else y
    finder = winze.FeatureDiscoverer(task="regression").fit(X[:30], y[:30])
    finder.remove_feature(*finder.features_)
    for formula in formulas:
        finder.add_formula(formula, X, y)
    return finder


def check_features(engine, finder, frame, rtol=0.0, **options):
    expected, got = finder.transform(frame), engine.run(finder, frame, **options)
    names = [feature.name for feature in finder.features_]
    assert list(got.columns) == (names if engine.dialect == "c" else list(finder.get_feature_names_out()))
    for name in names:
        np.testing.assert_allclose(got[name].to_numpy(float), expected[name], rtol=rtol, err_msg=name)


def check_model(engine, model, frame, atol=1e-13, **options):
    got = engine.run(model, frame, **options)
    if not hasattr(model, "classes_"):
        assert list(got.columns) == ["prediction"]
        np.testing.assert_array_equal(got["prediction"].to_numpy(float), model.predict(frame))
        return
    labels = [str(label).lower() if isinstance(label, bool) else label for label in model.classes_.tolist()]
    assert list(got.columns) == ["prediction", *(f"probability_{label}" for label in labels)]
    np.testing.assert_allclose(got.iloc[:, 1:].to_numpy(float), model.predict_proba(frame), rtol=0, atol=atol)
    assert got["prediction"].tolist() == model.predict(frame).tolist()
