"""An author's own `Question`."""

import pytest

from opslib.course import Question, ask
from opslib.course.checking.records import QUESTION_TYPE


def texts(question):
    """The right option, then the wrong ones in order of their text."""
    options = sorted(question.options, key=lambda option: (not option.right, option.text))
    return [option.text for option in options]


def double(x):
    return 2 * x


def test_the_code_sees_numpy_opslib_and_the_authors_own_names():
    row = [3, 9]  # noqa: F841
    code = """
        x = np.array([double(value) for value in row])
        opslib.argmax(
            x
        )
    """
    question = Question("Which?", code, "Because.", {"x": "No.", "ERROR": "No error."})
    assert texts(question) == ["1", "An error", "[6, 18]"]
    assert question.code.startswith("x = ") and "x" not in globals()


def test_options_can_be_words_and_other_values():
    wrong = {"'It doubles'": "", "None": "", "{'a': (1,)}": "", "1 / 3": "", "0.3333": ""}
    question = Question("What?", "1 < 2", "", wrong)
    assert texts(question) == ["True", "0.3333", "It doubles", "None", "{'a': (1,)}", "≈0.33333"]


def test_an_option_that_changes_a_list_does_not_change_an_earlier_one():
    assert texts(Question("What?", "row = [1, 2]\nrow", "", {"row.pop()": ""})) == ["[1, 2]", "2"]


def test_a_hidden_answer_and_a_form():
    question = Question("How many?", "", "", {"1 / 2": ""}, answer="4 / 5", form="{:.0%}")
    assert texts(question) == ["80%", "50%"]


def test_an_error_can_be_the_right_answer():
    question = Question("What?", "x = np.ones(5)\nx.reshape(2, 3)", "", {"x": ""}, answer="ERROR")
    assert texts(question) == ["An error", "[1, 1, 1, 1, 1]"]


def test_the_right_option_has_no_fixed_place():
    questions = [Question(f"Question {n}?", "1", "", {"2": "", "3": ""}) for n in range(20)]
    places = {[option.text for option in each.options].index("1") for each in questions}
    assert places == {0, 1, 2}


def test_the_still_shows_no_answer_and_the_saved_output_holds_it():
    question = Question("<i>How many?", "1 + 2", "It adds.", {"1 * 2": "That multiplies."})
    widget = ask(question)
    bundle = widget._repr_mimebundle_()
    widget.close()
    shown = bundle["text/html"] + bundle["text/plain"]
    assert "It adds." not in shown and "That multiplies." not in shown
    assert "<i>" not in bundle["text/html"]
    assert {"text": "3", "why": "It adds.", "right": True} in bundle[QUESTION_TYPE]["options"]


@pytest.mark.parametrize(
    ("code", "wrong", "options", "words"),
    [
        ("2 + 2", {"2.0 * 2": ""}, {}, r"same value, 4: the right answer and '2.0 \* 2'"),
        ("1", {"2": "", "1 + 1": ""}, {}, r"same value, 2: '2' and '1 \+ 1'"),
        ("0.801", {"0.802": ""}, {"form": "{:.0%}"}, "same value, 80%"),
        ("[1]", {"2": ""}, {"form": "{:.0%}"}, "cannot write"),
        ("kernal", {"2": ""}, {}, "'kernal' raises NameError"),
        ("1", {"It doubles": ""}, {}, "add quotes: \"'It doubles'\""),
        ("1", {"Nothing": ""}, {}, "(?s)'Nothing' raises NameError.*add quotes"),
        ("1", {"2": ""}, {"form": ".2f"}, "needs braces"),
        ("np.ones(2)", {"2": ""}, {"form": "{:.2f}"}, "cannot write array"),
        ("1", {"2": ""}, {"form": "{x}"}, "cannot write 1"),
        ("1 +", {"2": ""}, {}, "the code raises SyntaxError"),
        ("x = [][0]\nx", {"2": ""}, {}, '(?s)raises IndexError.*answer="ERROR"'),
        ("1", {"1 / 0": ""}, {}, '(?s)ZeroDivisionError.*write "ERROR"'),
        ("1", {"2": ""}, {"answer": "ERROR"}, "raises nothing"),
        ("kernal", {"2": ""}, {"answer": "ERROR"}, "raises NameError"),
        ("x = 1", {"2": ""}, {}, "must end with an expression"),
        ("", {"2": ""}, {}, "must end with an expression"),
        ("print(1)", {"2": ""}, {}, "with no `print`"),
        ("1", {}, {}, "1 to 25 wrong options"),
        ("1", {2: "No."}, {}, "2 must be a string"),
        ("1", ["2"], {}, "needs a dictionary"),
        (1, {"2": ""}, {}, "1 must be a string"),
    ],
)
def test_a_fault_in_the_definition_is_refused_at_once(code, wrong, options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        Question("What?", code, "Because.", wrong, **options)
