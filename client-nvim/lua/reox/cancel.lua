-- Ends jobs. Neovim never cancels progress by itself.
local say = require("reox.say")
local server = require("reox.server")

local M = {}

function M.all()
  local clients = vim.lsp.get_clients({ name = "reox" })
  local busy = vim.tbl_filter(function(client)
    return next(client.progress.pending) ~= nil
  end, clients)
  -- A job that was only just asked for has no progress yet, so an idle server is asked too.
  local asked = #busy > 0 and busy or { server.current() }
  for _, client in ipairs(asked) do
    server.execute(client, "reox.cancel")
    require("reox.preview").discard_all(client.id)
  end
  if #asked == 0 then
    say.info("nothing is running.")
  end
end

function M.latest()
  local job = require("reox.status").latest_job()
  local client = job and vim.lsp.get_client_by_id(job.client_id)
  if not client then
    return say.info("nothing is running.")
  end
  client:notify("window/workDoneProgress/cancel", { token = job.token })
end

return M
