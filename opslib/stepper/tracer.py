"""Turns the events of `sys.settrace` into steps: calls, lines, exceptions and returns."""

import ast
import dis
from collections.abc import Collection, Mapping
from types import FrameType
from typing import Any

from opslib.guard import Refused
from opslib.stepper.arrays import is_array
from opslib.stepper.phrases import Phrase, describe, error_text
from opslib.stepper.recorder import Recorder
from opslib.stepper.source import Source
from opslib.stepper.steps import Step
from opslib.stepper.variables import Scope
from opslib.time_limit import TraceFunction

# What to say of a statement: if the next line is inside its block, and if it is not.
OUTCOMES: dict[type[ast.AST], tuple[str, str]] = {
    ast.If: ("finds its condition true", "finds its condition false"),
    ast.While: ("finds its condition true", "finds its condition false"),
    ast.For: ("", "ends its loop"),
    ast.With: ("enters its block", "leaves its block"),
    ast.match_case: ("matches", "does not match"),
    ast.ExceptHandler: ("catches the exception", "does not catch the exception"),
    ast.Raise: ("", "passes the exception on"),  # Python may report no event for a bare `raise`
}


class Tracer:
    """Records the code in `sources`. Given `entries`, it waits for a function of such a name."""

    def __init__(
        self, recorder: Recorder, sources: Mapping[int, Source], entries: Collection[str]
    ) -> None:
        self.recorder = recorder
        self.sources = sources
        self.entries = entries
        self.budget, self.variables = recorder.budget, recorder.variables
        self.stack = recorder.variables.stack
        self.origins: dict[int, tuple[BaseException, Step]] = {}  # by the exception's id
        self.interrupt: KeyboardInterrupt | None = None

    def trace(self, frame: FrameType, event: str, argument: Any) -> TraceFunction | None:
        if self.budget.stopped or (event == "call" and not self.is_recorded(frame)):
            return self.budget.trace(frame, event, argument)
        try:
            if event == "call":
                self.on_call(frame)
            elif event == "line":
                self.on_line(frame)
            elif event == "exception":
                self.on_exception(frame, argument[1])
            elif event == "return":
                self.on_return(frame, argument)
        except KeyboardInterrupt as interrupt:  # raised from here, it would turn the limits off
            self.on_exception(frame, interrupt)
        self.budget.trace(frame, event, argument)
        return self.trace

    def is_recorded(self, frame: FrameType) -> bool:
        has_begun = bool(self.stack) or not self.entries or frame.f_code.co_name in self.entries
        return has_begun and id(frame.f_code) in self.sources

    def on_call(self, frame: FrameType) -> None:
        source = self.sources[id(frame.f_code)]
        self.budget.spend("calls inside one another")
        self.recorder.finish_step([f"calls {source.name}"])
        self.stack.append(Scope(source, frame))
        self.variables.read(())

    def on_line(self, frame: FrameType) -> None:
        scope = self.stack[-1]
        line = frame.f_lineno - scope.source.first
        statement = scope.source.statements.get(line)
        # Python reports each line of a long statement, and each iteration of a comprehension.
        if statement is not scope.statement:
            self.end_statement(line, [])
            scope.statement = statement
            self.recorder.start_step([])

    def end_statement(self, next_line: int, ending: Phrase) -> None:
        scope, step = self.stack[-1], self.recorder.step
        statement = scope.statement
        if statement is None or step is None:
            return
        enters = next_line in statement.body
        has_raised = bool(step.ending)
        assigned = statement.assigns if not has_raised and (enters or not statement.body) else ()
        is_one_liner = statement.body and statement.body.start in statement.lines
        if statement.kind in OUTCOMES and not is_one_liner:
            words = OUTCOMES[statement.kind][0 if enters else 1]
            ending = [words] if words else []
        if statement.kind is ast.AugAssign and assigned:  # on an array, it works in place
            target = scope.values.get(assigned[0])
            if is_array(target) and (cells := self.variables.locate(target)):
                self.recorder.read(cells)
                self.recorder.write(cells)
                assigned = ()
        self.recorder.finish_step(ending, assigned)

    def on_exception(self, frame: FrameType, error: BaseException) -> None:
        step = self.recorder.step
        if isinstance(error, KeyboardInterrupt):  # not even a bare `except:` may swallow this
            self.interrupt = error
            self.budget.stop("It was interrupted.")
        elif isinstance(error, Refused):
            self.budget.stop(str(error))
        elif step is None or (isinstance(error, StopIteration) and "FOR" in instruction_at(frame)):
            return
        elif id(error) in self.origins:
            step.ending = ["passes the exception on"]
        else:
            self.origins[id(error)] = (error, step)
            step.raises, step.ending = True, [f"raises {error_text(error).rstrip('.')}"]

    def on_return(self, frame: FrameType, value: object) -> None:
        """End the function's last step. Python also reports a return when the function raises."""
        scope = self.stack[-1]
        ending: Phrase = []
        in_caller: Phrase = []
        if instruction_at(frame).startswith("RETURN"):
            array = self.variables.known.get(id(value)) if is_array(value) else None
            phrase: Phrase = [self.variables.name_of(array)] if array else describe(value)
            in_caller = ["gets ", *phrase, f" from {scope.source.name}"]
            if value is not None or (scope.statement and scope.statement.kind is ast.Return):
                ending = ["returns ", *phrase]
        self.end_statement(-1, ending)
        self.stack.pop()
        self.budget.spend("calls inside one another", -1)
        if self.stack:
            self.variables.read(())  # the helper's steps have told what it changed
            self.recorder.start_step(in_caller)


def instruction_at(frame: FrameType) -> str:
    return dis.opname[frame.f_code.co_code[frame.f_lasti]]
