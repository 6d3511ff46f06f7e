"""A workspace as a person has it. Asking about one must not wait for the gates to be imported."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._workspace.discovery import Workspace
from reox_lsp._workspace.homes import workspace_cache
from reox_lsp._workspace.layout import layout_of
from reox_lsp._workspace.settings import Settings
from reox_lsp._workspace.snapshots import take_snapshot


@dataclass(frozen=True)
class Subject:
    """`buffers` are the editor's unsaved texts."""

    workspace: Workspace
    settings: Settings
    buffers: Mapping[Path, bytes] = field(default_factory=dict)
    # Nobody has asked for this work yet, so it gives way to any other.
    is_ahead: bool = False

    @property
    def cache(self) -> Path:
        return workspace_cache(self.workspace.identity)

    def with_buffers(self, buffers: Mapping[Path, bytes]) -> "Subject":
        return replace(self, buffers=dict(buffers))

    async def snapshot(self) -> Snapshot:
        def take() -> Snapshot:
            return take_snapshot(
                layout_of(self.workspace, self.settings, self.buffers), self.buffers, self.cache
            )

        return await asyncio.to_thread(take)
