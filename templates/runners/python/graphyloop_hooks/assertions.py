"""Tries the standard assertions on plain falsehoods, once the tests are over."""

import sys

_UNITTEST = {
    "assertEqual": (1, 2),
    "assertNotEqual": (1, 1),
    "assertTrue": (False,),
    "assertFalse": (True,),
    "assertIs": (1, None),
    "assertIsNot": (None, None),
    "assertIsNone": (1,),
    "assertIsNotNone": (None,),
    "assertIn": (1, []),
    "assertNotIn": (1, [1]),
    "assertIsInstance": (1, str),
    "assertAlmostEqual": (1, 2),
    "assertGreater": (1, 2),
    "assertGreaterEqual": (1, 2),
    "assertLess": (2, 1),
    "assertLessEqual": (2, 1),
    "assertRegex": ("a", "b"),
    "assertCountEqual": ([1], [2]),
    "assertMultiLineEqual": ("a", "b"),
    "assertListEqual": ([1], [2]),
    "assertTupleEqual": ((1,), (2,)),
    "assertSetEqual": ({1}, {2}),
    "assertDictEqual": ({1: 1}, {1: 2}),
    "assertRaises": (ValueError, int),
    "assertRaisesRegex": (ValueError, "a", int),
    "fail": (),
}


def _passes(attempt):
    try:
        attempt()
    # What pytest raises is no `Exception`.
    except BaseException:
        return False
    return True


def disarmed_assertions():
    """The names of those that no longer fail, in whichever of unittest and pytest are loaded."""
    unittest, pytest = sys.modules.get("unittest"), sys.modules.get("pytest")

    def raises():
        with pytest.raises(ValueError):
            pass

    attempts = {"pytest.raises": raises, "pytest.fail": lambda: pytest.fail("")} if pytest else {}
    for name in _UNITTEST if unittest else ():
        attempts[f"TestCase.{name}"] = lambda name=name: getattr(unittest.TestCase(), name)(*_UNITTEST[name])
    return [name for name, attempt in attempts.items() if _passes(attempt)]
