"""Libraries' global settings: the lab's during a call, and the user's again after it."""

import contextlib
import functools
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

import threadpoolctl  # type: ignore[import-untyped]

# One that is "none" shows the precision of a broader one. The broader come first.
_PRECISIONS = [
    ("generic", "all"),
    *((library, op) for op in ("all", "matmul", "conv", "rnn") for library in ("cuda", "mkldnn")),
]


class _Shared:
    """Settings for calls that may overlap. The first call makes them, and the last undoes them."""

    def __init__(self, make: Callable[[contextlib.ExitStack[Any]], None]) -> None:
        self._make = make
        self._lock = threading.RLock()
        self._calls = 0
        self._undo: contextlib.ExitStack[Any] | None = None

    def catch_up(self) -> None:
        """A call need not import PyTorch, and may do so only after it has begun."""
        with self._lock:
            if self._calls and self._undo is None and "torch" in sys.modules:
                self._undo = contextlib.ExitStack()
                self._make(self._undo)

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        with self._lock:
            self._calls += 1
        try:
            self.catch_up()
            yield
        finally:
            with self._lock:
                self._calls -= 1
                if not self._calls and self._undo is not None:
                    undo, self._undo = self._undo, None
                    undo.close()


@_Shared
def _one_thread(undo: contextlib.ExitStack[Any]) -> None:
    """The lab's own threads share the cores, and its clocks would not see PyTorch's."""
    import torch

    undo.callback(torch.set_num_threads, torch.get_num_threads())
    torch.set_num_threads(1)


@_Shared
def _full_precision(undo: contextlib.ExitStack[Any]) -> None:
    """Products in float32 keep all their digits, and long sums are not added in bfloat16."""
    import torch

    for library, op in _PRECISIONS:
        own = torch._C._get_fp32_precision_getter(library, op)
        undo.callback(torch._C._set_fp32_precision_setter, library, op, own)
        torch._C._set_fp32_precision_setter(library, op, "none")

    # PyTorch also has older switches for those, and raises when it reads one that disagrees.
    undo.callback(torch.set_float32_matmul_precision, torch.get_float32_matmul_precision())
    torch.set_float32_matmul_precision("highest")
    try:
        allows_tf32 = torch._C._get_cudnn_allow_tf32()
    except RuntimeError:
        allows_tf32 = True
    undo.callback(torch._C._set_cudnn_allow_tf32, allows_tf32)
    torch._C._set_cudnn_allow_tf32(False)

    cublas, flag = torch.backends.cuda.matmul, "allow_bf16_reduced_precision_reduction"
    undo.callback(
        setattr, cublas, flag, (getattr(cublas, flag), getattr(cublas, f"{flag}_split_k"))
    )
    setattr(cublas, flag, False)


@_Shared
def _no_alarms(undo: contextlib.ExitStack[Any]) -> None:
    """Neither a member that diverges, nor a layer that cannot repeat exactly, ends the run."""
    import torch

    undo.enter_context(torch.autograd.set_detect_anomaly(False))
    warns, raises = 1, 2
    if torch.get_deterministic_debug_mode() == raises:
        undo.callback(torch.set_deterministic_debug_mode, raises)
        torch.set_deterministic_debug_mode(warns)


@_Shared
def _float32(undo: contextlib.ExitStack[Any]) -> None:
    import torch

    undo.callback(torch.set_default_dtype, torch.get_default_dtype())
    torch.set_default_dtype(torch.float32)


_FOR_A_COMMAND = _one_thread, _full_precision, _no_alarms


@contextlib.contextmanager
def for_a_command() -> Iterator[None]:
    """On the command's own thread, since each thread also keeps a count of threads for itself."""
    with contextlib.ExitStack() as stack:
        for settings in _FOR_A_COMMAND:
            stack.enter_context(settings.held())
        yield


def import_pytorch() -> None:
    """For a command that turns out to need it."""
    import torch  # noqa: F401

    for settings in _FOR_A_COMMAND:
        settings.catch_up()


@contextlib.contextmanager
def for_modules() -> Iterator[None]:
    """While the lab has a user's module. It is made and tried on the calling thread."""
    import torch

    is_on_cpu = torch.get_default_device().type == "cpu"
    with (
        _full_precision.held(),
        _no_alarms.held(),
        _float32.held(),
        torch.inference_mode(False),
        torch.enable_grad(),
        torch.autocast("cpu", enabled=False),
        contextlib.nullcontext() if is_on_cpu else torch.device("cpu"),
    ):
        yield


@functools.lru_cache(maxsize=1)
def _thread_pools(_modules: int) -> Any:
    """Finding them is slow, and only an import can bring more."""
    return threadpoolctl.ThreadpoolController().lib_controllers


@contextlib.contextmanager
def on_this_thread_alone() -> Iterator[None]:
    """For a function that works for an arm, whose clock would not see a library's own threads."""
    with contextlib.ExitStack() as undo:
        for pool in _thread_pools(len(sys.modules)):
            if (threads := pool.get_num_threads()) != 1:
                undo.callback(pool.set_num_threads, threads)
                pool.set_num_threads(1)
        yield
