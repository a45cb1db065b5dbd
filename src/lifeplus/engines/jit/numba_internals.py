"""Every use of Numba's private interfaces. Check this file before widening the versions in `pyproject.toml`."""

import pickle
from collections.abc import Callable
from functools import cache
from types import BuiltinFunctionType, SimpleNamespace
from typing import Any

from llvmlite import binding
from numba.core import caching, codegen, compiler, config, errors, serialize, sigutils, typeinfer
from numba.core.types.functions import BaseFunction
from numba.core.types.misc import unliteral

from lifeplus.engines.jit.code_cache import CodeCache

# Without Numba's runtime, code cannot allocate, and so need not count references to every array at every call.
OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True}


_NEEDLESS_PASSES = "inline_closure_likes", "nopython_rewrites", "dead_branch_prune", "inline_overloads"


class _LinkedOnly(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A code library that leaves linking, optimisation and machine code to the outermost caller.

    Numba's own library does all three for each function with all that it calls, and so repeats the work at every depth.
    """

    def __init__(self, generator: Any, name: str) -> None:
        super().__init__(generator, name)
        self._callees: dict[_LinkedOnly, None] = {}  # direct or not; each comes after all that it calls

    def add_linking_library(self, library: Any) -> None:
        if isinstance(library, _LinkedOnly):
            self._callees |= library._callees | {library: None}
        else:
            super().add_linking_library(library)

    def _get_module_for_linking(self) -> Any:
        """Return this function with all that it calls. LLVM links a function in only after one of its callers."""
        module, *callees = map(codegen.JITCodeLibrary._get_module_for_linking, (self, *reversed(self._callees)))
        module = module.clone()
        for callee in callees:
            module.link_in(callee, preserve=True)
        return module

    def _optimize_functions(self, _: object) -> None:
        pass

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, _: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> object:
        return SimpleNamespace(set_env=lambda *_: None)  # only a function that Python calls has an environment


_find_signature = BaseFunction.get_call_type


@cache
def _signature_or_refusal(function: Any, context: Any, arguments: tuple[Any, ...]) -> Any:
    try:
        return _find_signature(function, context, arguments, {})
    except errors.TypingError as error:
        return str(error)


def _remembered_signature(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
    """Find a call's signature as Numba does, but only once for each operator and types.

    Numba tries dozens of templates whenever it meets an operator, and that takes a tenth of its time.
    """
    if keywords or not isinstance(function.typing_key, BuiltinFunctionType):
        return _find_signature(function, context, arguments, keywords)
    if isinstance(found := _signature_or_refusal(function, context, tuple(arguments)), str):
        raise errors.TypingError(found)
    return found


class _InnerCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _LinkedOnly(self.state.targetctx.codegen(), function.__qualname__)
        # Numba compiles under one lock, so no other code is compiled while its method is replaced.
        functions: Any = BaseFunction
        before, functions.get_call_type = functions.get_call_type, _remembered_signature
        try:
            return super().compile_extra(function)
        finally:
            functions.get_call_type = before

    def define_pipelines(self) -> list[Any]:
        """Leave out the passes for closures and array expressions, which this project's compiled code never uses."""
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [(one, about) for one, about in pipeline.passes if one.name() not in _NEEDLESS_PASSES]
        pipeline.finalize()
        return [pipeline]


NO_PYTHON_CALLERS = {"no_cpython_wrapper": True, "pipeline_class": _InnerCompiler}


class _CompactLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A code library that does not unroll loops."""

    def _optimize_final_module(self) -> None:
        tuning = binding.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_unrolling, tuning.loop_interleaving, tuning.loop_vectorization = False, False, True
        passes = binding.create_pass_builder(self._codegen._tm, tuning)
        passes.getModulePassManager().run(self._final_module, passes)


class _CompactCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _CompactLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


COMPACT = {"pipeline_class": _CompactCompiler}


class _Cache(caching.NullCache):  # type: ignore[misc]
    """Presents a `CodeCache` through the interface that Numba's dispatchers call."""

    def __init__(self, store: CodeCache) -> None:
        self._store = store

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        code = self._store.load(_variant(signature, context.codegen()))
        return compiler.CompileResult._rebuild(context, *pickle.loads(code)) if code else None

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # an address in this process means nothing in the next
            self._store.save(_variant(signature, result.codegen), serialize.dumps(result._reduce()))


def _variant(signature: Any, generator: Any) -> str:
    arguments, _ = sigutils.normalize_signature(signature)
    return repr(([*map(str, arguments)], generator.magic_tuple(), config.OPT, config.BOUNDSCHECK))


def cache_on_disk(dispatcher: Any) -> None:
    """Make one dispatcher keep its code in a `CodeCache`. Other Numba code in the process is unaffected."""
    dispatcher._cache = _Cache(CodeCache(dispatcher.py_func))


def compile_now(dispatcher: Any, signature: object) -> None:
    """Compile for that signature, and forbid any other. The function may call itself before its name is bound."""
    with typeinfer.register_dispatcher(dispatcher):
        dispatcher.compile(signature)
    dispatcher.disable_compile()


def ignore_literals(dispatcher: Any) -> None:
    """Stop Numba from compiling a function again for each constant that it is called with."""
    template_for = dispatcher.get_call_template
    dispatcher.get_call_template = lambda given, named: template_for(tuple(map(unliteral, given)), named)
