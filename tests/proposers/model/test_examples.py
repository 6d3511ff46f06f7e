from reox_lsp._domain.inputs import Case
from reox_lsp._proposers.model.examples import forms_of, imports_for
from tests.proposers.model.viewing import view

LIB = """
    mod inner {
        pub struct Counter(u8);
        impl Counter { pub fn step(&mut self) -> bool { true } fn hidden(&self) {} }
    }
    pub use inner::Counter;
"""


def test_a_method_is_called_by_its_public_path_and_may_say_nothing_of_private_fields(bench):
    seen = view(bench, LIB)
    step, hidden = (
        seen.package(bench.root / "src/lib.rs").named(name, "fn")[0] for name in ("step", "hidden")
    )
    forms = forms_of(
        step, Case((("counter", "Counter::new()"),), ("counter",)), "true", {"counter": "Counter(1)"}
    )
    plain = ["let counter = &mut Counter::new();", "assert!(counter.step());"]
    assert (forms[0], forms[2]) == ([*plain, "assert_eq!(*counter, Counter(1));"], plain)
    assert imports_for(seen, step, plain) == ["use sample::Counter;"]
    assert imports_for(seen, hidden, plain) is None
