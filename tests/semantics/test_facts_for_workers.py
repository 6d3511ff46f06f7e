import pickle

from reox_lsp._domain.crates import Dialect
from reox_lsp._semantics.crate_facts import crate_facts
from reox_lsp._semantics.types import Type


def test_what_goes_to_a_worker_does_not_change_while_a_scan_uses_it():
    facts = crate_facts([b"type Size = u64;"], Dialect())
    sent = pickle.dumps(facts)
    assert facts.resolve(Type("Size")).name == "u64"
    assert pickle.dumps(facts) == sent
    assert pickle.loads(sent).resolve(Type("Size")).name == "u64"
