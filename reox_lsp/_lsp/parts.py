"""The parts of the server, wired together."""

from pygls.lsp.server import LanguageServer

from reox_lsp._lsp.ahead import Ahead
from reox_lsp._lsp.companion import Companion
from reox_lsp._lsp.contracts import Engine, Scanner
from reox_lsp._lsp.diagnostics import Diagnostics
from reox_lsp._lsp.editor import Editor
from reox_lsp._lsp.findings import Findings
from reox_lsp._lsp.front import FrontService
from reox_lsp._lsp.jobs import Jobs
from reox_lsp._lsp.link import proxy
from reox_lsp._lsp.marks import Marks
from reox_lsp._lsp.spawning import Child


class Parts:
    def __init__(self, server: LanguageServer, scanner: Child) -> None:
        self._companions = scanning, working = Companion("scanner", scanner), Companion("engine")
        self.server = server
        self.engine: Engine = proxy(Engine, working.link)
        self.editor = Editor(server, proxy(Scanner, scanning.link))
        self.documents = self.editor.documents
        self.findings = Findings(self.editor)
        self.marks = Marks(self.documents)
        self.diagnostics = Diagnostics(self.editor, self.findings, self.marks)
        self.ahead = Ahead(self.editor, self.findings, self.engine)
        self.jobs = Jobs(self.editor, self.engine, self.ahead)
        working.served = FrontService(self.editor, self.jobs, self.marks, self.diagnostics)

    async def end(self) -> None:
        await self.ahead.stop()
        await self.jobs.cancel_all()
        self.findings.stop()
        for companion in self._companions:
            await companion.end()
