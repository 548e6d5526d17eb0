"""One tiny input, and what each framework makes of it."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from opslib.course.checking.names import look_up
from opslib.course.frameworks.disagreements import DISAGREEMENTS
from opslib.course.frameworks.options import OPTIONS
from opslib.course.frameworks.recorded import (
    answer_of,
    recording,
    spell,
    with_version,
    without_setting,
)
from opslib.draw.card import Card, Part, prose, verbatim
from opslib.draw.markup import render
from opslib.ops.checks import OperatorError

# The one colour is a see-through grey, so the table follows the theme.
TABLE = """\
<table style="border-collapse:collapse;table-layout:auto;margin:8px 0;font-size:100%;color:inherit">
{% set cell = "text-align:left;vertical-align:top;padding:6px 12px;border-bottom:1px solid #8886" %}
<thead><tr>
{% for heading in ["Answer", "Given by", "The same in opslib"] %}
  <th style="{{ cell }}">{{ heading }}</th>
{% endfor %}
</tr></thead>
{% for answer, frameworks, options in rows %}
<tr>
  <td style="{{ cell }};font-family:monospace"><b>{{ answer }}</b></td>
  <td style="{{ cell }};white-space:nowrap">{{ frameworks | join("<br>" | safe) }}</td>
  <td style="{{ cell }};font-family:monospace">{{ options | join("<br>" | safe) }}</td>
</tr>
{% endfor %}
</table>"""


class Agreement(NamedTuple):
    """The frameworks and the opslib calls that give one answer."""

    frameworks: list[str]
    options: list[str]


@dataclass(frozen=True, repr=False, kw_only=True)
class Comparison(Card):
    """What `compare` found. `answers` is keyed on each answer as Python would print it."""

    answers: dict[str, Agreement]


def compare(case: str) -> Comparison:
    """Show what real frameworks answered to one small input, and the opslib options that agree.

    >>> compare("argmax.nan").answers["[1]"].frameworks
    ['NumPy', 'PyTorch']

    No framework needs to be installed. An unknown case lists the near ones, or all of them.
    """
    question, why = look_up("case", case, DISAGREEMENTS)
    recorded = recording().cases[case]
    groups: dict[str, Agreement] = defaultdict(lambda: Agreement([], []))
    for framework, answer in recorded.answers.items():
        default = without_setting(framework)
        # A framework with a setting is left out where the setting makes no difference.
        if framework == default or answer != recorded.answers.get(default):
            groups[spell(answer)].frameworks.append(framework)
    for option, call in OPTIONS[recorded.operator].items():
        answer = answer_of(call, list(recorded.inputs.values()), OperatorError)
        groups[spell(answer)].options.append(option)

    parts = [verbatim(recorded.spell_inputs()), table(groups), prose(why)]
    return Comparison(question, parts, answers=dict(groups))


def table(groups: dict[str, Agreement]) -> Part:
    lines = []
    rows = []
    for answer, group in groups.items():
        frameworks = list(map(with_version, group.frameworks)) or ["none of these frameworks"]
        options = group.options or ["no option"]
        lines += [f"{answer}: {', '.join(frameworks)}", f"    in opslib: {' or '.join(options)}"]
        rows.append((answer, frameworks, options))
    return Part("\n".join(lines), render(TABLE, rows=rows))
