"""Implements the crate's own traits for the runtime's recording stand-in."""

from collections.abc import Sequence

from reox_lsp._gates.compare import type_text
from reox_lsp._gates.compare.calls import quoted
from reox_lsp._gates.compare.instances import FAKE
from reox_lsp._gates.compare.outline import Declaration, Kind
from reox_lsp._gates.compare.signatures import applied, generics_of, signature_of, where_clause
from reox_lsp._gates.compare.type_text import RUNTIME
from reox_lsp._syntax.nodes import code_children


def fake_text(trait: Declaration, members: Sequence[Declaration]) -> str:
    """Empty for an `unsafe trait`, whose promises made-up answers would break."""
    if any(child.type == "unsafe" for child in trait.node.children):
        return ""
    listed = type_text.split(trait.field("type_parameters")[1:-1])
    parameters = ", ".join(type_text.split(text, "=")[0] for text in listed)
    conditions = type_text.split(where_clause(trait).removeprefix("where"))
    conditions += [f"{generic.name}: {RUNTIME}Make" for generic in generics_of(trait) if not generic.constant]
    body = " ".join(f"{member.conditions} {text}" for member in members if (text := _member(member)))
    return f"impl<{parameters}> {applied(trait)} for {FAKE} where {', '.join(conditions)} {{ {body} }}"


def object_text(trait: Declaration, members: Sequence[Declaration]) -> str:
    signatures = [signature_of(member) for member in members if "fn" in member.words]
    is_all = bool(signatures) and not trait.field("bounds")
    is_all &= all(found.receiver == "&self" and not found.parameters for found in signatures)
    is_all &= not any("unsafe" in found.modifiers for found in signatures)
    getters = " ".join(member.name for member in members) * is_all
    return f"{RUNTIME}own_object!({trait.name}, {str(is_all).lower()}, [{getters}]);"


def _member(member: Declaration) -> str:
    if member.node.type == "associated_type":
        return f"type {member.name} = {FAKE if member.field('bounds') else 'i32'};"
    if member.kind is Kind.VALUE and not member.field("value"):
        return f"const {member.name}: {member.field('type')} = 3 as _;"
    if member.kind is not Kind.PROMISE:
        return ""
    listed = member.node.child_by_field_name("parameters")
    parameters, shown = [], ["self"] * bool(signature_of(member).receiver)
    for node in code_children(listed) if listed else ():
        if node.type == "self_parameter":
            parameters.append(member.text_of(node))
        else:
            shown.append(f"__reox_{len(shown)}")
            parameters.append(f"{shown[-1]}: {member.text_of(node.child_by_field_name('type') or node)}")
    result = member.field("return_type") or "()"
    modifiers = " ".join(sorted(signature_of(member).modifiers))
    heading = (
        f"{modifiers} fn {member.name}{member.field('type_parameters')}({', '.join(parameters)}) -> {result}"
    )
    answer = f"{RUNTIME}answer!({quoted(member.name)}, [{' '.join(shown)}], {result})"
    return f"{heading} {where_clause(member)} {{ {answer} }}"
