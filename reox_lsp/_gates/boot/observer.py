"""Boots probed code, and reads from the serial port which probes fired."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._gates.boot.gate import failure_of
from reox_lsp._gates.reach.observer import BuildFailedError, Observation, Observer, Probe
from reox_lsp._gates.reach.probes import on_one_line
from reox_lsp._workspace.boot.signals import new_signal
from reox_lsp._workspace.builder import Build


class BootObserver(Observer):
    @property
    def has_checks(self) -> bool:
        return self._baseline.boot is not None

    def _helper(self) -> str:
        boot = self._project.settings.boot
        way, place = (
            ("port", boot.probe_port) if boot.probe_address is None else ("address", boot.probe_address)
        )
        send = on_one_line(__package__, f"send_to_{way}.rs").replace("PLACE", str(place))
        return on_one_line(__package__, "probe.rs").replace("SEND", send)

    def _exit_probes(self, snapshot: Snapshot) -> set[Probe]:
        """A kernel that ends early does not get through its script."""
        return set()

    def _arguments(self, probes: Sequence[Probe], exits: Collection[Probe]) -> dict[Probe, str]:
        return {probe: str(new_signal()) for probe in probes}

    async def _run_checks(
        self,
        probed: Snapshot,
        arguments: Mapping[Probe, str],
        exits: Collection[Probe],
        near: Collection[Path],
    ) -> Observation:
        booted = await self._project.boot(probed, probed=True)
        if isinstance(booted, Build):
            raise BuildFailedError(booted)
        expected = self._baseline.boot
        if failure := failure_of(expected, booted) if expected else "there is no boot check":
            return Observation(trouble=f"with probes in the code, {failure}", log=booted.transcript)
        fired = {probe for probe, signal in arguments.items() if int(signal) in booted.signals}
        return Observation(fired, log=booted.transcript)
