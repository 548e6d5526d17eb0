"""Calls a function under the tracer and within the limits."""

from contextlib import closing

from opslib.guard import Refused, guarded
from opslib.ops.checks import OperatorError
from opslib.ops.implementations import implementations_of
from opslib.stepper.arguments import detached, protected
from opslib.stepper.callables import Call, checked_call, module_of
from opslib.stepper.hooks import Hooks
from opslib.stepper.phrases import error_text
from opslib.stepper.recorder import Recorder
from opslib.stepper.steps import Recording
from opslib.stepper.tracer import Tracer
from opslib.time_limit import run_traced


def record(function: object, /, *args: object, **kwargs: object) -> Recording:
    """Record `function(*args, **kwargs)`. An OperatorError says why that cannot be done at all."""
    call = checked_call(function, *args, **kwargs)
    name = call.func.__name__
    # An operator is shown from its loop or its vectorized version on, without its checks.
    entries = [each.__name__ for each in implementations_of(call.func) or ()]
    recorder = Recorder()
    with closing(Hooks(recorder, module_of(call))) as hooks:
        copy = hooks.compiler.rewritten(call)
        if copy is None:
            raise OperatorError(
                f"step: the source of {name} cannot be found. Define it in a notebook cell without "
                "%%time, or in a file. If you have edited that file, restart the kernel."
            )
        with protected(copy) as safe:
            recording = run(safe, Tracer(recorder, hooks.compiler.sources, entries))
    if recording.steps:
        return recording
    if recording.failure:  # such as a missing argument, or an operator's refusal
        raise OperatorError(recording.failure.split(": ", 1)[-1])
    raise OperatorError(f"step: {name} has run no line. {recording.stopped}".strip())


def run(call: Call, tracer: Tracer) -> Recording:
    recorder = tracer.recorder
    recording = Recording(recorder.steps)
    try:
        with guarded(recorder.output, recorder.warn):
            result = run_traced(call, tracer.trace)
        recording = Recording(recorder.steps, detached(result))
    except Refused as refusal:
        recorder.budget.stop(str(refusal))
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # also SystemExit, and TimeUp
        _, origin = tracer.origins.get(id(error), (error, None))
        recording = Recording(recorder.steps, None, error_text(error), origin)
    if tracer.interrupt:
        raise tracer.interrupt
    recorder.finish_step([])  # if it was cut off
    if recorder.budget.stopped:
        return Recording(recorder.steps, stopped=recorder.budget.stopped)
    return recording
