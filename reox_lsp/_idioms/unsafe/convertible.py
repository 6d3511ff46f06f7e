"""Which pointer parameters can be references: those to which every caller lends memory of its own."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._idioms.unsafe import headers
from reox_lsp._idioms.unsafe.addresses import Address, Form
from reox_lsp._idioms.unsafe.bounds import is_never_negative
from reox_lsp._idioms.unsafe.certainty import always_runs
from reox_lsp._idioms.unsafe.lenders import is_alone, seen_through, why_not_lent
from reox_lsp._idioms.unsafe.needs import needs_of
from reox_lsp._idioms.unsafe.parameters import Parameter, borrowed_parameters, target_of
from reox_lsp._idioms.unsafe.passing import Passing, only_borrows, passings_in, swap_at
from reox_lsp._idioms.unsafe.program import Code, Program, Use
from reox_lsp._semantics.access import steps_of
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.stability import are_apart
from reox_lsp._syntax.expressions import arguments
from reox_lsp._syntax.nodes import enclosing, span_of


@dataclass(frozen=True, eq=False)
class Loan:
    """What one call passes. `source` is the caller's own parameter, `alias` a `let` on the way."""

    passing: Passing
    address: Address
    source: Parameter | None
    alias: Node | None = None


class Conversions:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.parameters = borrowed_parameters(program, None)
        self._by_binding = {each.binding: each for each in self.parameters.values()}
        self.loans: dict[Parameter, list[Loan]] = {}
        self.refusals: dict[Parameter, str] = {}
        for each in self.parameters.values():
            if why := self._gather(each):
                self.refusals[each] = why
        while lost := {each: why for each in self.alive if (why := self._why_not_yet(each))}:
            self.refusals |= lost

    @property
    def alive(self) -> list[Parameter]:
        return [each for each in self.loans if each not in self.refusals]

    def groups(self) -> Iterator[list[Parameter]]:
        """Those of one function go together, as do those that are handed from one to the next."""
        left = self.alive
        while left:
            group = [left[0]]
            for each in group:
                group += [other for other in left if other not in group and self._are_tied(each, other)]
            left = [each for each in left if each not in group]
            yield group

    def _are_tied(self, one: Parameter, other: Parameter) -> bool:
        sources = {loan.source for loan in self.loans[one]}, {loan.source for loan in self.loans[other]}
        return one.code is other.code or other in sources[0] or one in sources[1]

    def _gather(self, parameter: Parameter) -> str:
        program, code = self._program, parameter.code
        if not headers.is_plain(code):
            return f"`{code.entry.name}` has an attribute or a modifier that is not understood"
        if why := headers.why_signature_stays(program, code):
            return why
        loans = []
        for use in program.uses(code.entry).found:
            loan = self._loan(use, parameter)
            if loan is None:
                return f"`{use.code.entry.name}` passes a pointer that may be null or shared"
            if why := self._why_not(parameter, loan):
                return why
            loans.append(loan)
        self.loans[parameter] = loans
        return ""

    def _loan(self, use: Use, parameter: Parameter) -> Loan | None:
        program, code = self._program, use.code
        passings = passings_in(program, code).values() if code.node.type == "function_item" else ()
        passing = next(
            (each for each in passings if each.call == use.call and each.position == parameter.position), None
        )
        if passing is None or target_of(program, self.parameters, passing) is not parameter:
            return None
        address, binding = passing.address, passing.address.binding(code)
        if source := self._by_binding.get(binding) if binding else None:
            return Loan(passing, address, source)
        if address.form is not Form.POINTER:
            return Loan(passing, address, None)
        origin = seen_through(program, code, address)
        return Loan(passing, replace(origin[0], node=address.node), None, origin[1]) if origin else None

    def _why_not(self, parameter: Parameter, loan: Loan) -> str:
        code, address, name = loan.passing.code, loan.address, parameter.binding.name
        if swap_at(self._program, loan.passing):
            return "both of its pointers may be the same"
        if loan.source is None and (why := why_not_lent(self._program, code, address)):
            return why
        if self._overlaps(parameter, loan):
            return f"`{code.entry.name}` passes two pointers into `{code.source.of(address.root(code))}`"
        is_sequence = address.form is Form.START or (
            address.form is Form.POINTER and loan.source is not None and loan.source.is_slice
        )
        if address.form is Form.START and any(
            each.type == "index_expression" for each in steps_of(address.place)
        ):
            return "C code may run from one row into the next"
        if parameter.is_slice and not is_sequence:
            return f"the length of what `{code.entry.name}` passes is not known"
        if parameter.is_slice and address.index is not None and not self._only_goes_up(parameter, set()):
            return f"an index of `{name}` may be negative"
        is_read = any(
            each.index is None
            and not each.passed
            and always_runs(parameter.code, each.node, parameter.code.body)
            for each in parameter.accesses
        )
        if is_sequence and not parameter.is_slice and not is_read:
            return f"`{code.entry.name}` may pass a pointer to no element"
        return ""

    def _overlaps(self, parameter: Parameter, loan: Loan) -> bool:
        """Whether another address of the same variable is in use during the call."""
        program, passing, code = self._program, loan.passing, loan.passing.code
        for other in passings_in(program, code).values():
            is_near = span_of(other.call).contains(span_of(passing.call))
            if other is passing or not is_near:
                continue
            origin = seen_through(program, code, other.address)
            theirs = origin[0] if origin else other.address
            if theirs.binding(code) is not loan.address.binding(code):
                continue
            target = target_of(program, self.parameters, other)
            is_shared = not parameter.is_written and target is not None and not target.is_written
            # Both become `&`, or else a new borrow would end the other's.
            is_shared = is_shared and other.call == passing.call
            if not is_shared and not are_apart(code.analysis, loan.address.place, theirs.place):
                return True
        return False

    def _only_goes_up(self, parameter: Parameter, seen: set[Parameter]) -> bool:
        seen.add(parameter)
        program, code = self._program, parameter.code
        passed = [
            each
            for each in (*parameter.forwardings, *parameter.lendings)
            if each.address.form is Form.POINTER
        ]
        indices = [each.index for each in parameter.accesses] + [each.address.index for each in passed]
        indices += [each.index for swap in parameter.swaps for each in (swap.first, swap.second)]
        targets = (target_of(program, self.parameters, each) for each in passed)
        return all(is_never_negative(program, code, each) for each in indices if each) and all(
            self._only_goes_up(each, seen) for each in targets if each and each not in seen
        )

    def _why_not_yet(self, parameter: Parameter) -> str:
        """What depends on which other parameters change."""
        program = self._program
        for loan in self.loans[parameter]:
            code = loan.passing.code
            if loan.source in self.refusals and loan.source is not None:
                return f"`{code.entry.name}` passes on a pointer that stays raw"
            if (
                loan.source is None
                and not is_alone(program, code, loan.address)
                and not self._is_isolated(parameter.code)
            ):
                lent = code.source.of(loan.address.root(code))
                return f"`{parameter.code.entry.name}` may reach `{lent}` in another way"
        raw = [
            *parameter.lendings,
            *(
                each
                for each in parameter.forwardings
                if target_of(program, self.parameters, each) in self.refusals
            ),
        ]
        if any(
            one is not other and span_of(one.call).contains(span_of(other.call))
            for one in raw
            for other in (*raw, *parameter.forwardings)
        ):
            return f"two raw pointers into `{parameter.binding.name}` would be in use at once"
        if raw and not (parameter.accesses or parameter.swaps or len(raw) < len(parameter.forwardings)):
            return f"`{parameter.binding.name}` is only handed on as a raw pointer"
        return ""

    def _is_isolated(self, code: Code) -> bool:
        """Whether it and all that it calls will use no raw pointer, and call nothing unknown."""
        program, alive = self._program, self.alive
        pending = [code]
        for each in pending:
            if each.node.type != "function_item" or each.node.has_error:
                return False
            own = [one for one in alive if one.code is each]
            swaps = [swap.call for one in own for swap in one.swaps]
            gone = [*swaps, *(access.node for one in own for access in one.accesses)]
            gone += [passing.address.node for one in own for passing in (*one.forwardings, *one.lendings)]
            for need in needs_of(program, each):
                node = each.source.node_at(Span(need.point[1], need.point[1] + 1))
                if not (
                    need.harmless
                    or need.callee
                    or self._is_borrowing(each, node, own)
                    or _is_own_part(node, gone)
                ):
                    return False
            called = (
                program.code(callee)
                for mention, callee in program.package.callees(each.entry)
                if callee.kind in ("fn", "macro")
                and not callee.is_foreign
                and not any(call.start_byte == each.offset(mention.start) for call in swaps)
            )
            pending += [callee for callee in dict.fromkeys(called) if callee not in pending]
        return True

    def _is_borrowing(self, code: Code, node: Node, own: list[Parameter]) -> bool:
        """A call of a library's function, with no pointers but those parameters and literals."""
        call = enclosing(node, ("call_expression",))
        if call is None or not only_borrows(self._program, code, call):
            return False
        lent = {passing.address.node for each in own for passing in each.lendings}
        return all(each in lent or _is_number_or_literal(code, each) for each in arguments(call))


def _is_own_part(node: Node, expressions: list[Node]) -> bool:
    """Whether it is an operation of one of them, and not of an index inside."""
    holder = enclosing(node, ("arguments",))
    return any(
        span_of(each).contains(span_of(node))
        and (
            holder is None
            or span_of(holder).contains(span_of(each))
            or (
                each.type == "call_expression"
                and holder.parent == each
                and holder.parent.named_children[0].type != "field_expression"
            )
        )
        for each in expressions
    )


def _is_number_or_literal(code: Code, node: Node) -> bool:
    return type_of(code.analysis, node).is_scalar or code.source.of(node).startswith(('b"', 'c"'))
